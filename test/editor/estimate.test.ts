import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { SHIPPED_SAMPLE_DIRECTORY } from '../../scripts/project.ts';
import {
  copySample,
  describeInEditor,
  openEditor,
  waitUntil,
  type Editor,
} from './support/index.ts';

describeInEditor('the Estimate view', () => {
  let editor: Editor;
  const getTable = (name: string) => editor.getWebview().getByRole('table', { name });

  before(async () => {
    const directory = copySample(SHIPPED_SAMPLE_DIRECTORY);
    ['ref.txt', 'moonshine.txt', 'pocketsphinx.ctm'].forEach((name) =>
      rmSync(path.join(directory, name)),
    );
    editor = await openEditor({ directory, file: 'whisper-base/office_05.json' });
    await editor.runCommand('Misheard: Estimate Errors Without a Reference');
  });
  after(() => editor?.close());

  it('ranks the conditions that the sample has, and no other', async () => {
    await waitUntil(async () => {
      const names = await getTable('Estimated causes').locator('tbody b').allInnerTexts();
      assert.equal(names[0], 'Overlapping speech');
      assert.deepEqual(
        names.filter((name) => !/^(Noise|Reverberation|Low bandwidth)$/.test(name)),
        ['Overlapping speech'],
      );
    });
    assert.match(
      await getTable('Estimated recordings').locator('tbody tr').first().innerText(),
      /office_05[^]*overlapping speech/,
    );
    await editor.takeScreenshot('estimate');
  });

  it('leads from an example to its word, whose cause is in words', async () => {
    await getTable('Estimated causes').locator('mark').first().click();
    await waitUntil(async () =>
      assert.match(
        await editor.getWebview().locator('.word-facts').innerText(),
        /predicted cause: overlapping speech/,
      ),
    );
  });
});
