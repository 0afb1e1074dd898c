import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { findChromium } from '../../scripts/editor/find.ts';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { waitUntil } from './support/index.ts';
import { openExportedReport, VIEWS, type ExportedReport } from './support/exportedReport.ts';

const SPECIAL_TEXTS = ['<img/src=x>', '</script>', '=1+1', '__proto__', '../x'];
const SYSTEMS = ['<img src=x>', '__proto__', '=1+1'];

function createSpecialTextFiles(): Record<string, string> {
  const createLines = (shift: number) => [
    ...SPECIAL_TEXTS.map(
      (id, index) =>
        `${id} ${SPECIAL_TEXTS[(index + shift) % SPECIAL_TEXTS.length]} <img src=x> ok`,
    ),
    `he שלום עולם ${shift ? 'טוב' : 'גדול'} מאוד`,
    `zh 今天 天气 ${shift ? '很' : '真'} 好`,
  ];
  const rows = SPECIAL_TEXTS.map((text) => `${text}\t${text}\t${text}`);
  return Object.fromEntries([
    ['ref.txt', `${createLines(0).join('\n')}\n`],
    ['c.tsv', `id\tspeaker\t__proto__\n${rows.join('\n')}\n`],
    ...SYSTEMS.map((name, index) => [`${name}.txt`, `${createLines(index + 1).join('\n')}\n`]),
  ]);
}

describe('misheard report', function () {
  this.timeout(120_000);
  let directory: string;
  let report: ExportedReport;

  function writeReport(output: string, ...flags: string[]): string {
    const systems = SYSTEMS.map((name) => path.join(directory, `${name}.txt`));
    const settings = ['--normalize', 'none', '--format', 'kaldi', '--unit', 'word'];
    const { status, stderr } = runCli(directory, [
      'report',
      ...systems,
      ...settings,
      ...flags,
      '-o',
      output,
    ]);
    assert.equal(status, 0, stderr);
    return path.join(directory, output);
  }

  before(async function () {
    if (!findChromium()) {
      console.warn('SKIPPED, Chromium not found: the exported report');
      this.skip();
    }
    directory = createTempDirectory(createSpecialTextFiles());
    const file = writeReport(
      'report.html',
      '--ref',
      path.join(directory, 'ref.txt'),
      '--conditions',
      path.join(directory, 'c.tsv'),
    );
    report = await openExportedReport(file, { viewport: { width: 360, height: 800 } });
  });
  after(() => report?.close());

  it('contains no local directory name', () => {
    const html = readFileSync(path.join(directory, 'report.html'), 'utf8');
    const data = gunzipSync(Buffer.from(/gzip">([^<]*)/.exec(html)![1], 'base64')).toString();
    assert.match(data, /ref\.txt/);
    assert.ok(!(html + data).includes(path.basename(directory)));
  });

  it("shows users' text as text in every view, and fits a narrow window", async () => {
    for (const view of VIEWS) {
      await report.showView(view);
      const viewPanel = report.page.getByRole('tabpanel');
      assert.match(await viewPanel.innerText(), /<img.src=x>/, view);
      assert.equal(
        await viewPanel.evaluate((panel) => panel.scrollWidth - panel.clientWidth),
        0,
        view,
      );
      assert.equal(await report.page.locator('img').count(), 0, view);
    }
    assert.deepEqual(report.unexpectedEvents, []);
  });

  it('leads from any speaker or condition to its utterances', async () => {
    for (const name of ['WER by speaker', 'WER by __proto__']) {
      for (const text of SPECIAL_TEXTS) {
        await report.showView('Overview');
        await report.page
          .getByRole('table', { name })
          .getByRole('button', { name: text, exact: true })
          .last()
          .click();
        await waitUntil(async () => assert.deepEqual(await report.getIds(), [text]));
      }
    }
  });

  it('keeps its state when the page is loaded again', async () => {
    await waitUntil(async () =>
      assert.equal(await report.page.evaluate('history.state.filter?.value'), SPECIAL_TEXTS.at(-1)),
    );
    await report.page.reload();
    await waitUntil(async () => assert.deepEqual(await report.getIds(), [SPECIAL_TEXTS.at(-1)]));
    await report.page.getByRole('button', { name: /^Remove the filter/ }).click();
  });

  it('saves a table with its formulas escaped', async () => {
    const lines = (await report.download('Save Utterances as CSV')).split('\n');
    assert.match(lines[3], /^'=1\+1,.*,'=1\+1 <img/);
  });

  it('lays out Hebrew right to left, with keyboard navigation', async () => {
    await report.page.locator('.grid').press('End');
    await report.page.getByRole('grid', { name: /^Alignment of zh/ }).waitFor();
    await report.page.keyboard.press('ArrowUp');
    const slots = report.page.getByRole('grid', { name: /^Alignment of he/ });
    const getLeftEdge = async (slot: number) =>
      (await slots.locator(`#cell-${slot}-0`).boundingBox())!.x;
    assert.ok((await getLeftEdge(1)) < (await getLeftEdge(0)));
    await slots.press('ArrowRight');
    await waitUntil(async () => assert.equal(await slots.locator('.active').innerText(), 'עולם'));
  });

  it('queues words to review without a reference, and labels none as an error', async () => {
    const referenceFreeReport = await openExportedReport(writeReport('blind.html'));
    try {
      for (const view of VIEWS.toReversed()) {
        await referenceFreeReport.showView(view);
        assert.doesNotMatch(
          await referenceFreeReport.page.getByRole('tabpanel').innerText(),
          /Observed|substituted/,
        );
      }
      const firstMark = referenceFreeReport.page
        .getByRole('table', { name: 'Review queue' })
        .locator('mark')
        .first();
      const word = await firstMark.innerText();
      await firstMark.click();
      await waitUntil(async () =>
        assert.equal(await referenceFreeReport.page.locator('.slots .active').innerText(), word),
      );
      assert.deepEqual(referenceFreeReport.unexpectedEvents, []);
    } finally {
      await referenceFreeReport.close();
    }
  });

  it('rejects an output path that is not an HTML file', () => {
    assert.equal(runCli(directory, 'report ref.txt -o out.txt').status, 2);
  });
});
