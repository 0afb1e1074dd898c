import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCliJson } from '../support/cli.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';
import { describeInEditor, type Editor, openEditor, waitUntil } from './support/index.ts';
import { TranscriptPage } from './support/transcriptPage.ts';

const readSharedFile = (name: string) => readFileSync(getSharedDataPath(name), 'utf8');
const readCall = (system: string, extension: string) =>
  readSharedFile(`earnings21/test/native/${system}/4387383.${extension}`);

describeWithData('the transcript view on public corpora', () =>
  describeInEditor('in the editor', function () {
    let editor: Editor;
    let transcript: TranscriptPage;
    let directory: string;

    before(async () => {
      directory = createTempDirectory({
        'earnings/call/ref.nlp': readCall('ref', 'nlp'),
        'earnings/call/google.nlp': readCall('google', 'nlp'),
        'earnings/call/kaldi.ctm': readCall('rev-kaldi', 'ctm'),
        'aishell/test/ref.txt': readSharedFile('aishell/ref.txt'),
        'aishell/test/hyp.txt': readSharedFile('aishell/hyp.txt'),
      });
      editor = await openEditor({ directory, file: 'earnings/call/kaldi.ctm' });
      transcript = new TranscriptPage(editor);
    });
    after(() => editor?.close());

    it('reads an Earnings-21 call: searches it, steps to an error and reveals its line', async () => {
      await transcript.open('earnings/call/kaldi.ctm');
      const lines = readCall('rev-kaldi', 'ctm').split('\n');
      const matchCount = lines.filter((line) => / revenue/.test(line)).length;
      await transcript.text.press('/');
      await editor.type('revenue');
      await transcript.waitForProgress(new RegExp(`^1 of ${matchCount}$`));
      await editor.press('Escape');
      await editor.press('n');
      await transcript.text.locator('[aria-current] [class*="is-"]').waitFor();
      await editor.takeScreenshot('transcript-earnings');
      await transcript.text.locator('.is-substitution').first().click();
      const word = await transcript.text.locator('[aria-current] .is-substitution').innerText();
      await editor.press('Enter');
      await waitUntil(async () => {
        const { line } = await editor.getCursor();
        assert.equal(lines[line - 1].split(' ')[4], word);
      });
    });

    it('saves the passages reviewed in full as a reference for score and --adapt', async () => {
      const callDirectory = path.join(directory, 'earnings/call');
      await transcript.open('earnings/call/kaldi.ctm');
      await transcript.text.press('r');
      await transcript.field.waitFor();
      await editor.takeScreenshot('review-earnings');
      await transcript.selectMode('In order');
      let wordCount = 0;
      for (const count of [1, 2, 3]) {
        const text = await transcript.field.inputValue();
        wordCount += text.split(' ').length;
        await transcript.field.fill(text.replace(/\S+/, 'zanzibar'));
        await editor.press('Enter');
        await transcript.waitForProgress(new RegExp(`^${count} of .* corrected: ${count}`));
      }
      await transcript.saveAs('ControlOrMeta+Shift+S', path.join(callDirectory, 'kaldi.ref.stm'));
      const inputs = '--ref kaldi.ref.stm kaldi.ctm';
      const [score] = runCliJson(callDirectory, `score ${inputs} --normalize none`).systems;
      assert.deepEqual([score.errors, score.referenceLength], [3, wordCount]);
      const { adaptation } = runCliJson(callDirectory, `annotate ${inputs} --adapt -o words.jsonl`);
      assert.equal(adaptation.utteranceCount, 3);
    });

    it('settles a suspect reference, and refuses to save over an input', async () => {
      const decodePath = path.join(directory, 'earnings/call/kaldi.ctm');
      await transcript.selectMode('Suspect references');
      await editor.takeScreenshot('review-reference');
      await transcript.field.fill('Zanzibar');
      await editor.press('Enter');
      await transcript.waitForProgress(/^1 of \d+ suspects/);
      const output = path.join(directory, 'earnings/call/ref.reviewed.txt');
      assert.equal(
        (await transcript.saveAs('ControlOrMeta+s', output)).split('Zanzibar').length,
        2,
      );
      await transcript.submitSaveDialog('ControlOrMeta+s', decodePath);
      await editor.page
        .locator('.quick-input-widget')
        .getByText(/already exists/)
        .waitFor();
      await editor.press('Enter');
      await editor.getWebview().getByRole('alert').getByText('is one of the inputs').waitFor();
      assert.equal(readFileSync(decodePath, 'utf8'), readCall('rev-kaldi', 'ctm'));
    });

    it('reads AISHELL by character, and corrects one', async () => {
      await transcript.open('aishell/test/hyp.txt');
      await transcript.text.press('n');
      await transcript.text.locator('[data-paragraph="1"] [aria-current]').waitFor();
      const wrongCharacter = transcript.text.locator('.is-substitution').first();
      await wrongCharacter.hover();
      assert.equal(await wrongCharacter.innerText(), '技');
      const tooltip = editor.getWebview().getByRole('tooltip');
      await waitUntil(async () => assert.match(await tooltip.innerText(), /reference has .\s*$/m));
      await editor.takeScreenshot('transcript-aishell');
      await transcript.text.press('e');
      assert.equal(await transcript.field.inputValue(), '各地的高校又迎来新技学子');
      await editor.takeScreenshot('review-aishell');
      await transcript.field.fill('各地的高校又迎来新一届学子');
      await editor.press('Enter');
      await transcript.waitForProgress(/^1 of 15000 .* corrected: 2/);
      const output = path.join(directory, 'aishell/test/hyp.reviewed.txt');
      assert.equal(
        await transcript.saveAs('ControlOrMeta+s', output),
        readSharedFile('aishell/hyp.txt').replace('新技学子', '新一届学子'),
      );
      await transcript.field.press('Escape');
      await transcript.waitForTexts('ins', ['一届']);
    });
  }),
);
