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

const FILES = {
  'ref.txt': 'u1 the cat sat down here\nu2 go home now\n',
  'hyp-a.txt': 'u1 the cat down here\nu2 go home now\n',
  'hyp-b.txt': 'u1 the hat sat down here\nu2 no home now\n',
};

describeInEditor('the report panel and its files', () => {
  let editor: Editor;
  let directory: string;
  const locate = (selector: string) => editor.getWebview().locator(selector);
  const waitForText = (selector: string, pattern: RegExp) =>
    waitUntil(async () => assert.match(await locate(selector).innerText(), pattern));

  before(async () => {
    directory = createTempDirectory('report');
    Object.entries(FILES).forEach(([name, text]) =>
      writeFileSync(path.join(directory, name), text),
    );
    editor = await openEditor({ directory, file: 'hyp-a.txt' });
    await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
    await editor.runCommand('Misheard: Show Report');
  });
  after(() => editor?.close());

  it('never shows new rates under an old verdict without saying that it is updating', async () => {
    await editor.getWebview().getByRole('tab', { name: 'Compare' }).click();
    await waitForText('.verdict', /12\.50 points ahead/);
    await locate('main').evaluate((main) => {
      const states: string[] = (globalThis.displayedStates = []);
      const recordState = () =>
        states.push(
          ['.updating', '.figure dd', '.verdict']
            .map((selector) => main.querySelector(selector)?.textContent)
            .join('|'),
        );
      new MutationObserver(recordState).observe(main, {
        subtree: true,
        childList: true,
        characterData: true,
      });
    });
    await editor.runCommand('View: Focus First Editor Group');
    await editor.goTo(2, 7);
    await editor.type('x');
    await waitForText('.verdict', /the same error rate/);
    await waitForText('.updating', /^$/);
    const states: string[] = await locate('main').evaluate(() => globalThis.displayedStates);
    assert.ok(states.some((state) => state.startsWith('Updating…')));
    const isConsistent = (state: string) =>
      /^Updating…|^\|12\.50%\|.*ahead|^\|25\.00%\|.*same/.test(state);
    assert.deepEqual(
      states.filter((state) => !isConsistent(state)),
      [],
    );
    await editor.takeScreenshot('report-compare');
  });

  it('reveals a deleted word in the reference', async () => {
    await editor.getWebview().getByRole('tab', { name: 'Utterances' }).click();
    await locate('#row-0').click();
    await locate('.slots .gap.deletion').first().click();
    await waitUntil(async () =>
      assert.deepEqual(await editor.getCursor(), { line: 1, column: 15, selected: 3 }),
    );
    assert.equal(await editor.getActiveTab(), 'ref.txt');
  });

  it('stays on its file when a click on a word opens a sibling', async () => {
    await locate('.slots .system .substitution').first().click();
    await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
    await waitUntil(async () => assert.equal(await editor.getActiveTab(), 'hyp-b.txt'));
    await editor.goTo(2, 4);
    await waitForText('.alignment-id', /u2/);
    await waitForText('h1', /^hyp-a/);
  });

  it('switches to a sibling that the user opens, and keeps the utterance', async () => {
    await editor.openFile('hyp-a.txt');
    await editor.openFile('hyp-b.txt');
    await waitForText('h1', /^hyp-b/);
    await waitForText('.alignment-id', /u2/);
    await editor.takeScreenshot('report-sibling');
  });

  it('refuses to save a table onto an input', async () => {
    const referencePath = path.join(directory, 'ref.txt');
    const expectedText = readFileSync(referencePath, 'utf8');
    await editor.getWebview().getByRole('button', { name: 'Save Utterances as CSV' }).click();
    const input = editor.page.locator('.quick-input-box input');
    await waitUntil(async () => assert.match(await input.inputValue(), /utterances\.csv$/));
    await editor.submitInput(referencePath);
    await editor.page.locator('.quick-input-widget', { hasText: 'already exists' }).waitFor();
    await input.press('Enter');
    assert.match(await locate('.failure').innerText(), /is one of the inputs/);
    assert.equal(readFileSync(referencePath, 'utf8'), expectedText);
  });
});
