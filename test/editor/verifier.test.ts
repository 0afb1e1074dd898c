import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  INFERENCE_TIMEOUT_MS,
  itWithPaths,
  MISHEARD_TEXT,
  SPEECH_PATH,
  WHISPER_DIRECTORY,
} from '../support/verifier.ts';
import {
  createTempDirectory,
  describeInEditor,
  openEditor,
  waitUntil,
  type Editor,
} from './support/index.ts';

describeInEditor('Verify Against Audio', () => {
  let editor: Editor | undefined;
  after(() => editor?.close());

  itWithPaths(
    [WHISPER_DIRECTORY],
    'marks the word of a bare text that is not in the audio',
    async () => {
      const directory = createTempDirectory('verifier');
      const project = JSON.stringify({ systems: ['keys.txt'], verifier: WHISPER_DIRECTORY });
      copyFileSync(SPEECH_PATH, path.join(directory, 'keys.wav'));
      writeFileSync(path.join(directory, 'keys.txt'), `${MISHEARD_TEXT}\n`);
      writeFileSync(path.join(directory, 'misheard.json'), project);
      const openedEditor = (editor = await openEditor({ directory, file: 'keys.txt' }));

      await editor.runCommand('Misheard: Verify Against Audio');
      await waitUntil(async () =>
        assert.match(
          (await openedEditor.getQuickPickItems()).join('\n'),
          /Whisper small.*download/s,
        ),
      );
      await editor.press('Enter');
      const notification = editor.page.locator('.notification-list-item', {
        hasText: 'Verifying keys.txt',
      });
      await notification.waitFor();
      await notification.waitFor({ state: 'detached', timeout: INFERENCE_TIMEOUT_MS });

      await waitUntil(async () =>
        assert.match(await openedEditor.text.hover('bicycle'), /match\w* the audio poorly/),
      );
      assert.equal(readFileSync(path.join(directory, 'misheard.json'), 'utf8'), project);
    },
  );
});
