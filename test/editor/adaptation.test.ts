import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createSyntheticDecodes } from '../unit/confidence/syntheticDecodes.ts';
import {
  createTempDirectory,
  describeInEditor,
  openEditor,
  waitUntil,
  type Editor,
} from './support/index.ts';

const UTTERANCE_COUNT = 100;
const LABELLED_COUNT = 70;

describeInEditor('adapting the confidences', () => {
  let editor: Editor;
  let directory: string;
  const readProject = () => JSON.parse(readFileSync(path.join(directory, 'misheard.json'), 'utf8'));

  before(async () => {
    directory = createTempDirectory('adaptation');
    const files = createSyntheticDecodes(1, UTTERANCE_COUNT);
    const referenceLines = files['ref.txt'].split('\n').slice(-LABELLED_COUNT - 1);
    writeFileSync(path.join(directory, 'ref.txt'), referenceLines.join('\n'));
    writeFileSync(path.join(directory, 'a.ctm'), files['a.ctm']);
    editor = await openEditor({ directory, file: 'a.ctm' });
  });
  after(() => editor?.close());

  it('is turned on and off in Choose Model, and covers the words without a reference', async () => {
    await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
    await editor.runCommand('Misheard: Choose Model');
    await editor.pickItem(/Adapt to the reference/);
    await waitUntil(async () => assert.deepEqual(readProject(), { adapt: true }));
    const [, , , , firstWord] = readFileSync(path.join(directory, 'a.ctm'), 'utf8').split(' ');
    await waitUntil(async () =>
      assert.match(
        await editor.text.hover(firstWord),
        /likely right[^]*the reference of 70 utterances/,
      ),
    );
    await editor.takeScreenshot('adapted-hover');
    await editor.runCommand('Misheard: Choose Model');
    await editor.pickItem(/Stop adapting/);
    await waitUntil(async () => assert.deepEqual(readProject(), {}));
  });
});
