import assert from 'node:assert/strict';
import path from 'node:path';
import { encodeWaveFromFloat32Channels } from '@echogarden/wave-codec';
import { findChromium } from '../../scripts/editor/find.ts';
import { createTempDirectory, runCliJson } from '../support/cli.ts';
import { joinSampleSpeech } from '../support/sampleSpeech.ts';
import { openExportedReport } from './support/exportedReport.ts';
import { describeInEditor, openEditor, waitUntil, type Editor } from './support/index.ts';

describeInEditor('dropped speech', () => {
  let editor: Editor;
  before(async () => {
    const { samples, words } = joinSampleSpeech('awb', 5);
    const lines = words
      .filter(({ start }) => start < 2.3 || start > 7)
      .map(
        ({ word, start, end, probability }) =>
          `call 1 ${start} ${(end - start).toFixed(2)}${word} ${probability}\n`,
      );
    const directory = createTempDirectory({
      'call.ctm': lines.join(''),
      'call.wav': encodeWaveFromFloat32Channels([samples], 16000),
    });
    editor = await openEditor({ directory, file: 'call.ctm' });
  });
  after(() => editor?.close());

  it('is marked where its words are missing, and listed as a problem', async () => {
    await waitUntil(async () => {
      const texts = await editor.text.getInlineTexts();
      assert.equal(texts.filter(({ text }) => /−\d+.words.dropped\?/.test(text)).length, 1);
    });
    assert.match(
      (await editor.getProblems()).join('\n'),
      /Dropped speech from 2\.\d s to [67]\.\d s/,
    );
  });
});

describe('the exported report', () => {
  (findChromium() ? it : it.skip)('lists the loops of a decode (needs Chromium)', async () => {
    const directory = createTempDirectory({
      'hyp.txt': `u1 good morning\nu2 ${'thank you '.repeat(12)}\n`,
    });
    runCliJson(directory, 'report hyp.txt -o report.html');
    const report = await openExportedReport(path.join(directory, 'report.html'));
    try {
      await report.showView('Errors');
      const table = report.page.getByRole('table', { name: 'Possible hallucinations' });
      assert.match(await table.innerText(), /u2\s+repetition loop\s+22/);
    } finally {
      await report.close();
    }
  });
});
