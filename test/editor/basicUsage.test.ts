import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  describeInEditor,
  waitUntil,
  openEditor,
  createTempDirectory,
  type Editor,
} from './support/index.ts';

const REFERENCE_TEXT = 'u1 the cat sat on the mat\nu2 we walked home slowly\n';
const FILES = {
  'notes/shopping.txt': 'Things to buy\n\nMilk, eggs and 2 loaves.\n',
  'notes/settings.json': '{ "beam": 13 }\n',
  'pets/ref.txt': REFERENCE_TEXT,
  'pets/alpha.txt': 'u1 the hat sat on the mat\nu2 we walked home slowly\n',
  'pets/beta.txt': 'u1 the cat sat on mat\nu2 we walked home slowly\n',
  'pets/gamma.txt': 'u1 the cat sat on the mat\nu2 we talked home so slowly\n',
  'two/ref-a.txt': 'k1 please call my brother\nk2 turn left at once\n',
  'two/ref-b.txt': 'k1 please call my mother\nk2 turn left at once\n',
  'two/first.txt': 'k1 please call my mother\nk2 turn left at once\n',
  'two/second.txt': 'k1 please tell my mother\nk2 turn left at once\n',
  'odd/ref.txt': 'x1 one two three four\n',
  'odd/hyp.ctm': 'x1 1 0 1 one\nx1 1 1 1 two\nx1 1 soon 1 three\nx1 1 3 1 [a](command:x)<b>`b\n',
};

describeInEditor('basic usage', () => {
  let editor: Editor;
  let directory: string;
  const waitForStatus = (pattern: RegExp) =>
    waitUntil(async () => assert.match(await editor.getStatusBarText(), pattern));
  const waitForNotification = (pattern: RegExp) =>
    waitUntil(async () => assert.match((await editor.getNotifications()).join('\n'), pattern));
  const waitForInlineTexts = (...texts: string[]) =>
    waitUntil(async () =>
      assert.deepEqual(
        (await editor.text.getInlineTexts()).map(({ text }) => text),
        texts,
      ),
    );
  const fuseToFile = async (file: string) => {
    await editor.runCommand('Misheard: Fuse Systems');
    await editor.pickItem('Majority vote');
    await waitUntil(async () =>
      assert.match(await editor.page.locator('.quick-input-box input').inputValue(), /fused\.txt$/),
    );
    await editor.submitInput(path.join(directory, file));
  };

  before(async () => {
    directory = createTempDirectory('everyday');
    for (const [file, text] of Object.entries(FILES)) {
      mkdirSync(path.dirname(path.join(directory, file)), { recursive: true });
      writeFileSync(path.join(directory, file), text);
    }
    editor = await openEditor({
      directory,
      file: 'pets/alpha.txt',
      settings: { 'misheard.marks.causes': false },
    });
  });
  after(() => editor?.close());

  it('follows unsaved edits to the hypothesis', async () => {
    await waitForStatus(/WER 10\.00%/);
    await waitForInlineTexts('→cat');
    await editor.goTo(2, 'u2 we '.length + 1);
    await editor.type('all ');
    await waitForStatus(/WER 20\.00%/);
    await editor.runCommand('File: Revert File');
    await waitForStatus(/WER 10\.00%/);
  });

  it("shows the last system's errors on the reference, and follows unsaved edits to it", async () => {
    await editor.openFile('pets/ref.txt');
    await waitForInlineTexts('≠hat');
    await editor.goTo(1, 'u1 the '.length + 1);
    await editor.type('big ');
    await editor.openFile('pets/beta.txt');
    await waitForInlineTexts('[−big]', '[−the]');
    await editor.openFile('pets/ref.txt');
    await editor.runCommand('File: Revert File');
    await waitForStatus(/beta: WER 10\.00%/);
  });

  it('follows a reference that changes on disk', async () => {
    await editor.openFile('pets/alpha.txt');
    writeFileSync(path.join(directory, 'pets/ref.txt'), REFERENCE_TEXT.replace('cat', 'rat'));
    await waitForInlineTexts('→rat');
    writeFileSync(path.join(directory, 'pets/ref.txt'), REFERENCE_TEXT);
    await waitForInlineTexts('→cat');
  });

  it('fuses the systems and compares the result with the best', async () => {
    await fuseToFile('pets/fused.txt');
    await waitForNotification(
      /Fused 3 hypotheses into fused.txt: WER 0.00%. The best system, alpha, has 10.00%/,
    );
    assert.equal(readFileSync(path.join(directory, 'pets/fused.txt'), 'utf8'), REFERENCE_TEXT);
  });

  it('excludes the fused output and a deselected system', async () => {
    await editor.runCommand('Misheard: Choose Systems');
    await editor.pickItem('gamma.txt');
    await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
    await editor.runCommand('Misheard: Score');
    await waitForNotification(/Other systems: beta 10.00%\. /);
  });

  it('ignores files that are not decodes', async () => {
    for (const file of ['notes/shopping.txt', 'notes/settings.json']) {
      await editor.openFile(file);
      await editor.page.waitForTimeout(700);
      assert.doesNotMatch(await editor.getStatusBarText(), /WER|Misheard|reference/);
      await waitForInlineTexts();
    }
  });

  it('asks once which of two references to use', async () => {
    await editor.openFile('two/first.txt');
    await waitUntil(async () =>
      assert.deepEqual((await editor.getQuickPickItems()).slice(0, 2), ['ref-a.txt', 'ref-b.txt']),
    );
    await editor.pickItem('ref-a.txt');
    await waitForStatus(/WER 12\.50% \| against ref-a.txt/);
    await editor.openFile('two/second.txt');
    await waitForStatus(/WER 25\.00% \| against ref-a.txt/);
  });

  it('reports a malformed line, and shows a word with markup literally', async () => {
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.openFile('odd/hyp.ctm');
    await waitForStatus(/WER/);
    assert.ok((await editor.text.hover('[a](command:x)<b>`b')).includes('[a](command:x)<b>`b'));
    const links = editor.page.locator('.monaco-hover .rendered-markdown a');
    assert.ok(!(await links.allInnerTexts()).includes('a'));
    await waitUntil(async () =>
      assert.match((await editor.getProblems()).join('\n'), /left out.*Ln 3/),
    );
  });

  it('opens the sample', async () => {
    await editor.runCommand('Misheard: Open Sample');
    await waitUntil(async () => assert.equal(await editor.getActiveTab(), 'moonshine.txt'));
    await waitForStatus(/WER \d.*against ref.txt/);
  });
});
