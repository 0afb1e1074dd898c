import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { evaluateFiles } from '../../scripts/evaluateFiles.ts';
import { countTotalErrors } from '../../src/core/alignment/errorCounts.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';
import { openExportedReport, VIEWS } from './support/exportedReport.ts';
import {
  copySample,
  describeInEditor,
  waitUntil,
  openEditor,
  createTempDirectory,
  type Editor,
} from './support/index.ts';

/** For work on a whole corpus. */
const LONG_TIMEOUT = { timeout: 240_000 };

function copyCorpus(part: string): string {
  const directory = createTempDirectory('corpus');
  cpSync(getSharedDataPath(part), directory, {
    recursive: true,
    filter: (file) => !/\.(wav|flac)$/.test(file),
  });
  return directory;
}

async function saveAs(editor: Editor, file: string, message: RegExp): Promise<void> {
  await editor.page.locator('.quick-input-title', { hasText: /Save|Export/ }).waitFor();
  // The dialog fills in its default path once it has listed the directory.
  await waitUntil(async () =>
    assert.match(await editor.page.locator('.quick-input-box input').inputValue(), /\.\w+$/),
  );
  await editor.submitInput(file);
  await editor.page
    .locator('.notification-list-item-message', { hasText: message })
    .waitFor(LONG_TIMEOUT);
}

function defineExportTest(getDirectory: () => string, file: string): void {
  let editor: Editor;
  after(() => editor?.close());

  it('exports a report that opens with no network, and filters it', async () => {
    const directory = getDirectory();
    const output = path.join(directory, 'report.html');
    editor = await openEditor({ directory, file });
    await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
    const [, rate] = /WER ([\d.]+%)/.exec(await editor.getStatusBarText())!;
    await editor.runCommand('Misheard: Export Report');
    await saveAs(editor, output, /Exported the report/);

    const report = await openExportedReport(output);
    try {
      const { page } = report;
      const displayedRate = await page
        .getByRole('table', { name: 'Error rates' })
        .locator('b')
        .first()
        .innerText();
      assert.ok(Math.abs(parseFloat(displayedRate) - parseFloat(rate)) <= 0.05);
      for (const view of VIEWS) {
        await report.showView(view);
      }
      await report.showView('Errors');
      const confusion = page
        .getByRole('table', { name: /^Confusions/ })
        .locator('tbody tr')
        .first();
      const [, hypothesisText] = await confusion.locator('td').allInnerTexts();
      await confusion.getByRole('button').first().click();
      assert.equal(
        await page.locator('.slots .word.highlighted').first().innerText(),
        hypothesisText.split(' ')[0],
      );
      const filteredRows = JSON.parse(await report.download('Save Utterances as JSON'));
      await page.getByRole('button', { name: /^Remove the filter/ }).click();
      const allRows = JSON.parse(await report.download('Save Utterances as JSON'));
      assert.ok(filteredRows.length > 0 && filteredRows.length < allRows.length);
      await page.locator('.search-field input').fill(allRows.at(-1).Id);
      await waitUntil(async () => assert.deepEqual(await report.getIds(), [allRows.at(-1).Id]));
      assert.deepEqual(report.unexpectedEvents, []);
    } finally {
      await report.close();
    }
  });
}

describeWithData('the report on public corpora', () => {
  describeInEditor('choosing among the systems of Earnings-21', function () {
    this.timeout(2 * LONG_TIMEOUT.timeout);
    let editor: Editor;
    let directory: string;
    const showTab = (name: string) =>
      editor.getWebview().getByRole('tab', { name }).click(LONG_TIMEOUT);
    const getTable = (name: string) => editor.getWebview().getByRole('table', { name });

    before(async () => {
      directory = copyCorpus('earnings21/test/native');
      editor = await openEditor({ directory, file: 'amazon/4387383.nlp' });
      await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
      await editor.runCommand('Misheard: Show Report');
    });
    after(() => editor?.close());

    it('says whether amazon is better than google, and by which kinds of error', async () => {
      await showTab('Compare');
      await editor
        .getWebview()
        .getByLabel('with', { exact: true })
        .selectOption({ label: 'google' });
      const significance = editor.getWebview().locator('.verdict', { hasText: 'google' });
      assert.match(await significance.innerText(LONG_TIMEOUT), /amazon.*google|google.*amazon/);
      assert.match(await editor.getWebview().locator('.heading').innerText(), /11 utterances/);
      const difference = await editor.getWebview().locator('.figure dd').nth(2).innerText();
      const points = await getTable('Difference by kind').locator('td:last-child').allInnerTexts();
      const parseNumber = (text: string) => Number(text.replace('−', '-'));
      const total = points.reduce((sum, text) => sum + parseNumber(text), 0);
      assert.ok(Math.abs(total - parseNumber(difference)) < 0.06, `${total} against ${difference}`);
      await editor.takeScreenshot('earnings-compare');
      await editor.setTheme('dark');
      await getTable('Difference by kind')
        .getByRole('rowheader')
        .first()
        .getByRole('button')
        .click();
      await editor.getWebview().locator('.slots .highlighted').first().waitFor(LONG_TIMEOUT);
      assert.ok((await editor.getWebview().locator('.error-map').boundingBox())!.height > 80);
      await editor.takeScreenshot('earnings-utterances');
    });

    it('fuses the best three and saves a transcript with the displayed error rate', async () => {
      await showTab('Diversity');
      const threeSystemRow = getTable('Best subsets').locator('tbody tr').nth(2);
      const expectedRate = parseFloat(await threeSystemRow.locator('b').innerText(LONG_TIMEOUT));
      await editor.takeScreenshot('earnings-diversity');
      await threeSystemRow.getByRole('button', { name: /^Fuse and save/ }).click();
      await editor.getQuickPickItems();
      await editor.press('Enter');
      const output = path.join(directory, 'best.txt');
      await saveAs(editor, output, /Fused 3 hypotheses/);
      const paths = { reference: path.join(directory, 'ref'), systems: [output] };
      const [{ alignment }] = evaluateFiles(paths).systems;
      const rate = 100 * countTotalErrors(alignment!).errorRate!;
      assert.ok(Math.abs(rate - expectedRate) < 0.5, `${rate} against ${expectedRate}`);
    });
  });

  describeInEditor('exporting AN4', () => defineExportTest(() => copyCorpus('an4/test'), 'm2.ctm'));
});

describeInEditor('exporting the sample', () => defineExportTest(copySample, 'baseline.ctm'));
