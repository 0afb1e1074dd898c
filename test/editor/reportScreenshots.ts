// Usage: npm run build && node test/editor/reportScreenshots.ts
// Retakes the screenshots of docs/reference/report.md, from an exported report of the sample.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT, SHIPPED_SAMPLE_DIRECTORY } from '../../scripts/project.ts';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { copySample } from './support/index.ts';
import { openExportedReport } from './support/exportedReport.ts';

const WIDTH_PX = 1000;
const COMMAND_LINE =
  'report --ref ref.txt whisper-base moonshine.txt pocketsphinx.ctm -o report.html';

async function main(): Promise<void> {
  const directory = copySample(SHIPPED_SAMPLE_DIRECTORY);
  const { status, stderr } = runCli(directory, COMMAND_LINE);
  assert.equal(status, 0, stderr);
  const report = await openExportedReport(path.join(directory, 'report.html'));
  const { page } = report;
  const takeScreenshot = async (name: string, height: number, colorScheme: 'light' | 'dark') => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: WIDTH_PX, height });
    // Charts are drawn again once their width is known.
    await page.waitForTimeout(500);
    await page.screenshot({ path: path.join(ROOT, 'docs', 'images', `report-${name}.png`) });
  };
  try {
    await report.showView('Overview');
    await takeScreenshot('overview', 700, 'light');
    await report.showView('Confidence');
    await takeScreenshot('confidence', 735, 'light');
    await report.showView('Errors');
    await page.getByRole('button', { name: 'sound-alike' }).first().click();
    await takeScreenshot('utterances', 600, 'dark');
  } finally {
    await report.close();
  }
}

/** Shows the two files that the guide creates. */
async function takeSpeakersScreenshot(): Promise<void> {
  const guide = readFileSync(path.join(ROOT, 'docs/guide/meetings.md'), 'utf8');
  const files = Array.from(
    guide.matchAll(/^cat > (\S+) <<END\n([^]*?)^END/gm),
    ([, name, text]) => [name, text],
  );
  const directory = createTempDirectory(Object.fromEntries(files));
  assert.equal(runCli(directory, 'report --ref said.stm heard.stm -o report.html').status, 0);
  const report = await openExportedReport(path.join(directory, 'report.html'), {
    viewport: { width: 800, height: 430 },
  });
  try {
    await report.showView('Speakers');
    await report.page.waitForTimeout(500);
    await report.page.screenshot({ path: path.join(ROOT, 'docs/images/report-speakers.png') });
  } finally {
    await report.close();
  }
}

await main();
await takeSpeakersScreenshot();
