import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  describeInEditor,
  type Editor,
  waitUntil,
  openEditor,
  createTempDirectory,
} from './support/index.ts';

/** The workbench stores a page's state at intervals. */
const STATE_DELAY_MS = 6000;
const MARKUP_ID = '<img/src=x>';
const LONG_UTTERANCE_WORDS = Array.from({ length: 1000 }, (_, index) => `w${index}`);
const FILLER_LINES = Array.from({ length: 2000 }, (_, index) => `fill${index} all is well`);

function writeCorpus(): string {
  const directory = createTempDirectory('report');
  const writeTranscript = (
    name: string,
    first: string,
    second: string,
    longWords = LONG_UTTERANCE_WORDS,
  ) => {
    const lines = [
      `u1 ${first}`,
      `u2 ${second}`,
      `${MARKUP_ID} hello`,
      ...FILLER_LINES,
      `long1 ${longWords.join(' ')}`,
    ];
    writeFileSync(path.join(directory, name), `${lines.join('\n')}\n`);
  };
  writeTranscript('ref.txt', 'the cat sat down', 'go home');
  writeTranscript(
    'hyp-a.txt',
    'the hat sat down',
    'no dome',
    LONG_UTTERANCE_WORDS.with(900, 'oops'),
  );
  writeTranscript('hyp-b.txt', 'the hat sat down', 'no dome');
  // One error, because a copy of the reference is not taken for a system.
  writeTranscript(
    'hyp-c.txt',
    'the cat sat down',
    'go home',
    LONG_UTTERANCE_WORDS.with(500, 'slip'),
  );
  return directory;
}

describeInEditor('the report panel', () => {
  let editor: Editor;
  const locate = (selector: string) => editor.getWebview().locator(selector);
  const getSelectedId = () => locate('.grid [aria-selected="true"] [role="rowheader"]').innerText();
  const search = (text: string) => locate('.search-field input').fill(text);
  const waitForValue = (read: () => Promise<unknown>, expected: unknown) =>
    waitUntil(async () => assert.deepEqual(await read(), expected));
  const getWrongWords = () => locate('.slots .system .substitution').allInnerTexts();

  before(async () => {
    editor = await openEditor({ directory: writeCorpus(), file: 'hyp-a.txt' });
    await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
    await editor.runCommand('Misheard: Show Report');
  });
  after(() => editor?.close());

  it('totals the systems and the fusion', async () => {
    const names = editor
      .getWebview()
      .getByRole('table', { name: 'Error rates' })
      .getByRole('rowheader');
    await waitForValue(
      () => names.allInnerTexts(),
      ['hyp-a', 'hyp-b', 'hyp-c', 'Fusion', 'Oracle fusion'],
    );
    assert.match(
      await locate('.view').innerText(),
      /than the best system, hyp-c|as the best system/,
    );
    await editor.getWebview().getByRole('tab', { name: 'Utterances' }).click();
  });

  it("shows users' text as text", async () => {
    await waitForValue(() => locate('#row-2 [role="rowheader"]').innerText(), MARKUP_ID);
    assert.equal(await locate('img').count(), 0);
  });

  it('reaches the last of 2,004 rows by keyboard, drawing only a few', async () => {
    await locate('.grid').press('End');
    await waitForValue(getSelectedId, 'long1');
    assert.ok((await locate('.grid-row').count()) < 60);
  });

  it('jumps by the map to the error in a long recording', async () => {
    await locate('.map-strip span').first().click();
    await waitForValue(getWrongWords, []);
    await locate('.error-map [title^="1 error in hyp-a"]').click();
    await waitForValue(getWrongWords, ['oops']);
    assert.equal(
      await locate('.slots').evaluate((slots) => slots.scrollWidth - slots.clientWidth),
      0,
    );
  });

  it('searches words', async () => {
    await search('dome');
    await waitForValue(() => locate('.grid [role="rowheader"]').allInnerTexts(), ['u2']);
    await waitForValue(() => locate('.alignment-id').innerText(), 'u2');
    await search('');
  });

  it('sorts worst first, and reveals a clicked word', async () => {
    await editor.getWebview().getByRole('button', { name: 'hyp-a', exact: true }).click();
    await waitForValue(() => locate('#row-1 [role="rowheader"]').innerText(), 'u1');
    await locate('#row-1').click();
    await waitForValue(getWrongWords, ['hat', 'hat']);
    await locate('.slots .substitution').first().click();
    await waitForValue(() => editor.getCursor(), { line: 1, column: 11, selected: 3 });
  });

  it('follows an unsaved edit, keeping the selection and the sort', async () => {
    await editor.type('cat');
    await waitForValue(getWrongWords, ['hat']);
    await waitForValue(() => locate('#row-1 [role="rowheader"]').innerText(), 'long1');
    await waitForValue(getSelectedId, 'u1');
  });

  it('reveals a reference word by keyboard', async () => {
    for (const key of ['ArrowUp', 'ArrowRight', 'Enter']) {
      await locate('.slots').press(key);
    }
    await waitForValue(() => editor.getActiveTab(), 'ref.txt');
    await waitForValue(() => editor.getCursor(), { line: 1, column: 15, selected: 3 });
  });

  it('follows the cursor, and moves it in turn', async () => {
    await editor.goTo(2, 8);
    await waitForValue(() => locate('.alignment-id').innerText(), 'u2');
    await waitForValue(() => locate('.slots .active').innerText(), 'home');
    await locate('.grid').getByRole('rowheader', { name: 'long1' }).click();
    await locate('.grid').press('ArrowDown');
    await waitForValue(getSelectedId, 'u1');
    await editor.runCommand('View: Focus First Editor Group');
    await waitForValue(() => editor.getCursor(), { line: 1, column: 4, selected: 0 });
  });

  it('keeps the selection and the sort while it is hidden', async () => {
    const tab = editor.page.locator('.tab', { hasText: 'Misheard Report' });
    await tab.click();
    await editor.openFile('ref.txt');
    await editor.page.locator('iframe.webview').waitFor({ state: 'hidden' });
    await tab.click();
    await waitForValue(getSelectedId, 'u1');
    assert.equal(await locate('[aria-sort="descending"]').innerText(), 'hyp-a');
  });

  it('saves the table to the chosen path', async () => {
    await editor.getWebview().getByRole('button', { name: 'Save Utterances as CSV' }).click();
    const input = editor.page.locator('.quick-input-box input');
    await waitUntil(async () => assert.match(await input.inputValue(), /utterances\.csv$/));
    const output = await input.inputValue();
    await input.press('Enter');
    await waitForValue(async () => readFileSync(output, 'utf8').trimEnd().split('\n').length, 2005);
  });

  it('restores its state after the window is reloaded', async () => {
    await editor.page.waitForTimeout(STATE_DELAY_MS);
    // The address would open the first file again, on top of the report.
    const address = new URL(editor.page.url());
    address.searchParams.delete('payload');
    await editor.page.goto(address.href);
    await editor.page.locator('.tab', { hasText: 'Misheard Report' }).click();
    await waitForValue(getSelectedId, 'u1');
    assert.match(await locate('h1').innerText(), /hyp-a.txt against ref.txt/);
  });
});
