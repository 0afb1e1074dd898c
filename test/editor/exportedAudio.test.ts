import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { findChromium } from '../../scripts/editor/find.ts';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { encodeWavText, synthesizeNoise } from '../support/signals.ts';
import { openExportedReport } from './support/exportedReport.ts';

const WORDS = ['alpha', 'bravo', 'charlie', 'delta'];

describe("an exported page's transcript", () => {
  before(function () {
    if (!findChromium()) {
      console.warn('SKIPPED, no Chromium found: the audio of an exported page');
      this.skip();
    }
  });

  it('has no audio or path, and plays the files that its reader opens', async () => {
    const samples = synthesizeNoise({ seconds: 2, rate: 8000 });
    const wav = Buffer.from(encodeWavText([samples], 8000), 'latin1');
    const lines = ['call1', 'call2'].flatMap((id) =>
      WORDS.map((word, index) => `${id} 1 ${index / 2} 0.5 ${word}_${id} 0.9\n`),
    );
    const directory = createTempDirectory({
      'hyp.ctm': lines.join(''),
      'private/audio/call1.wav': wav,
      'private/audio/call2.wav': wav,
    });
    assert.equal(
      runCli(directory, 'report hyp.ctm --audio private/audio -o report.html').status,
      0,
    );
    const file = path.join(directory, 'report.html');
    const [, encoded] = /id="snapshot"[^>]*>([^<]*)/.exec(readFileSync(file, 'utf8'))!;
    const snapshot = gunzipSync(Buffer.from(encoded, 'base64')).toString();
    assert.doesNotMatch(snapshot, /private|RIFF|UklGR/);

    const report = await openExportedReport(file);
    try {
      const { page } = report;
      await page.getByRole('tab', { name: 'Transcript' }).click();
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.getByRole('button', { name: 'Open Audio' }).click(),
      ]);
      await chooser.setFiles(
        ['call1', 'call2'].map((id) => path.join(directory, `private/audio/${id}.wav`)),
      );
      await page.getByText('charlie_call1').click();
      await page.locator('[aria-current]', { hasText: 'delta_call2' }).waitFor();
      await page.getByRole('button', { name: 'Play' }).waitFor();
      assert.deepEqual(
        report.unexpectedEvents.filter((event) => !event.startsWith('blob:')),
        [],
      );
    } finally {
      await report.close();
    }
  });
});
