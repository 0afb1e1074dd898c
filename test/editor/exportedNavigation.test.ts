import assert from 'node:assert/strict';
import path from 'node:path';
import { findChromium } from '../../scripts/editor/find.ts';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { openExportedReport, type ExportedReport } from './support/exportedReport.ts';
import { waitUntil } from './support/index.ts';

const UTTERANCE_COUNT = 400;
const LONG_WORDS = Array.from({ length: 180 }, (_, index) => `word${index}`);

/** System `a` has a distinct, low-confidence error in each short utterance, and `b` has none. */
function createFiles(): Record<string, string> {
  const createUtterances = (prefix: string, animal: string, lastWord: string) => [
    ['once', `the ${animal} sat`],
    ['thrice', `the ${animal} and the ${animal} and the ${animal} sat`],
    ['long', [...LONG_WORDS, lastWord].join(' ')],
    ...Array.from({ length: UTTERANCE_COUNT }, (_, index) => [
      `u${index}`,
      `say ${prefix}${index} now`,
    ]),
  ];
  const formatLines = (utterances: string[][]) =>
    utterances.map((fields) => `${fields.join(' ')}\n`).join('');
  const reference = formatLines(createUtterances('x', 'cat', 'end'));
  return {
    'ref.txt': reference,
    'a.txt': formatLines(createUtterances('y', 'hat', 'oops')),
    'b.txt': reference.replace('sat', 'sad'),
    'c.txt': reference.replace('now', 'no'),
  };
}

describe('navigating an exported report', function () {
  this.timeout(120_000);
  let report: ExportedReport;
  const getTable = (name: string) => report.page.getByRole('table', { name });
  const waitForValue = (read: () => Promise<unknown>, expected: unknown) =>
    waitUntil(async () => assert.deepEqual(await read(), expected));
  const getSelectedTab = () => report.page.getByRole('tab', { selected: true }).innerText();
  const countSavedRows = async (name: string) =>
    (await report.download(`Save ${name} as CSV`)).trimEnd().split('\n').length - 1;

  before(async function () {
    if (!findChromium()) {
      console.warn('SKIPPED, Chromium not found: navigating an exported report');
      this.skip();
    }
    const directory = createTempDirectory(createFiles());
    const { status, stderr } = runCli(
      directory,
      'report --ref ref.txt a.txt b.txt c.txt --format kaldi -o report.html',
    );
    assert.equal(status, 0, stderr);
    report = await openExportedReport(path.join(directory, 'report.html'), {
      viewport: { width: 1200, height: 700 },
    });
  });
  after(() => report?.close());

  it('focuses the views on the first Tab', async () => {
    await getTable('Error rates').waitFor();
    await report.page.keyboard.press('Tab');
    assert.equal(await report.page.locator(':focus').getAttribute('id'), 'tab-overview');
  });

  it('states its inputs, with the reasons on hover', async () => {
    const input = report.page.getByRole('region', { name: 'Inputs' }).getByRole('listitem').nth(1);
    assert.equal(await input.innerText(), 'a.txt: ids and words, paired by id');
    assert.match((await input.getAttribute('title'))!, /^role: .*\npairing: /s);
  });

  it('subtracts the second chosen system from the first, in either order', async () => {
    await report.showView('Compare');
    const getDifferences = async () => [
      await report.page.locator('.figure dt').nth(2).innerText(),
      (await report.page.locator('.figure dd').nth(2).innerText())[0],
      await getTable('Utterances that changed')
        .locator('tbody tr')
        .first()
        .locator('td')
        .allInnerTexts(),
    ];
    await waitForValue(getDifferences, ['a − b, points', '+', ['thrice', '3', '0', '+3']]);
    await report.page
      .getByLabel('Compare', { exact: true })
      .and(report.page.locator('select'))
      .selectOption({ label: 'b' });
    await waitForValue(getDifferences, ['b − a, points', '−', ['thrice', '0', '3', '−3']]);
  });

  it('saves every row of a list', async () => {
    assert.equal(await countSavedRows('Utterances that changed'), UTTERANCE_COUNT + 2);
    assert.equal(await countSavedRows('Words that changed'), UTTERANCE_COUNT + 3);
    await report.showView('Errors');
    assert.equal(await countSavedRows('Confusions of a'), UTTERANCE_COUNT + 2);
    await report.showView('Confidence');
    assert.ok((await countSavedRows('Review queue')) >= UTTERANCE_COUNT);
  });

  it('keeps the rows and the scroll position of the review queue on going back', async () => {
    const section = report.page.getByRole('region', { name: 'Review first' });
    const rows = section.locator('tbody tr');
    await section.getByRole('button', { name: 'Show more' }).click();
    await rows.nth(50).scrollIntoViewIfNeeded();
    const expectedTop = (await rows.nth(50).boundingBox())!.y;
    await rows.nth(50).getByRole('button').click();
    await report.page.getByRole('button', { name: 'Back to Confidence' }).click();
    await waitForValue(() => rows.count(), 62);
    await waitForValue(
      async () => (await section.locator('.visited').boundingBox())!.y,
      expectedTop,
    );
  });

  it('lists the errors that change the meaning first, each leading to its word', async () => {
    await report.showView('Errors');
    const table = getTable('Changes of meaning by a');
    await table.waitFor();
    assert.equal(await report.page.getByRole('table').first().innerText(), await table.innerText());
    await table.getByRole('button', { name: 'x2', exact: true }).click();
    await waitForValue(() => report.getIds(), ['u2']);
    await waitForValue(
      () => report.page.locator('.slots .word.highlighted').first().innerText(),
      'y2',
    );
  });

  it('opens a confusion on the utterance that has it most often', async () => {
    await report.showView('Errors');
    await getTable('Confusions of a').getByRole('button', { name: 'cat' }).click();
    await waitForValue(() => report.getIds(), ['thrice', 'once']);
    await waitForValue(() => report.page.locator('.alignment-id').innerText(), 'thrice');
  });

  it("follows the browser's Back and Forward", async () => {
    await report.page.goBack();
    await waitForValue(getSelectedTab, 'Errors');
    await report.page.goForward();
    await waitForValue(() => report.getIds(), ['thrice', 'once']);
  });

  it('keeps the selected word in view when the window is resized', async () => {
    await report.page.getByRole('button', { name: /^Remove the filter/ }).click();
    await report.page.getByRole('textbox', { name: 'Search ids and words' }).fill('oops');
    const word = report.page.locator('.slots .active');
    await waitForValue(() => word.innerText(), 'oops');
    await report.page.setViewportSize({ width: 400, height: 600 });
    await waitUntil(async () => {
      const slotsBox = (await report.page.locator('.slots').boundingBox())!;
      const { x, y } = (await word.boundingBox())!;
      assert.ok(x < 400 && y >= slotsBox.y && y < slotsBox.y + slotsBox.height);
    });
    assert.deepEqual(report.unexpectedEvents, []);
  });

  it('gives the search field its accessible name', async () => {
    assert.equal(
      await report.page.locator('.search-field').getAttribute('aria-label'),
      'Search ids and words',
    );
  });
});
