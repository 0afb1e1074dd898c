import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  describeInEditor,
  waitUntil,
  openEditor,
  createTempDirectory,
  type Editor,
} from './support/index.ts';

const FILES = {
  'both.code-workspace': JSON.stringify({ folders: [{ path: 'loose' }, { path: 'strict' }] }),
  'loose/ref.txt': 'a1 The Cat sat down\n',
  'loose/lenient.txt': 'a1 the cat sat town\n',
  'strict/ref.txt': 'b1 We Walked home slowly\n',
  'strict/exact.txt': 'b1 we walked home slowly\n',
  'strict/.vscode/settings.json': JSON.stringify({ 'misheard.normalize': 'none' }),
};

describeInEditor('an untrusted workspace of two folders', () => {
  let editor: Editor;
  const waitForStatus = (pattern: RegExp) =>
    waitUntil(async () => assert.match(await editor.getStatusBarText(), pattern));

  before(async () => {
    const root = createTempDirectory('roots');
    for (const [file, text] of Object.entries(FILES)) {
      mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
      writeFileSync(path.join(root, file), text);
    }
    editor = await openEditor({
      directory: path.join(root, 'both.code-workspace'),
      file: path.join(root, 'loose', 'lenient.txt'),
      isUntrusted: true,
    });
  });
  after(() => editor?.close());

  it('marks and scores in Restricted Mode', async () => {
    await waitForStatus(/Restricted Mode.*WER 25\.0/);
    await waitUntil(async () =>
      assert.match(JSON.stringify(await editor.text.getInlineTexts()), /→down/),
    );
  });

  it("uses each folder's own reference and settings", async () => {
    await editor.openFile('exact.txt');
    await waitForStatus(/WER 50\.0.*against ref\.txt/);
    await editor.openFile('lenient.txt');
    await waitForStatus(/WER 25\.0.*against ref\.txt/);
  });
});
