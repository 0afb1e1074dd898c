import path from 'node:path';
import { createTempDirectory } from '../../scripts/project.ts';
import { copySample, openEditor, type Editor } from '../editor/support/index.ts';
import { Samples } from './editorSamples.ts';
import { createTenHourFile } from './editorWorkloads.ts';
import { printHeading, printRow } from './measure.ts';

const ROUND_COUNT = 3;
const IDLE_WAIT_MS = 3000;

/** Runs in the page. Returns the time of its first word, on the clock that all frames share. */
async function waitForFirstWord(): Promise<number> {
  while (!document.querySelector('.transcript-word')) {
    await new Promise(requestAnimationFrame);
  }
  return Date.now();
}

/** Runs in the page. Scrolls about four screens a second, and returns the frames' durations. */
async function timeScrolling(scroller: HTMLElement): Promise<number[]> {
  const durations: number[] = [];
  let previous = await new Promise(requestAnimationFrame);
  while (durations.length < 300) {
    scroller.scrollTop += 50;
    const now = await new Promise(requestAnimationFrame);
    durations.push(now - previous);
    previous = now;
  }
  return durations;
}

/** Runs in the page. Times from a jump to `fraction` of the text until a paragraph is there. */
async function timeJump(scroller: HTMLElement, fraction: number): Promise<number> {
  const { left, top, height } = scroller.getBoundingClientRect();
  const start = performance.now();
  scroller.scrollTop = fraction * scroller.scrollHeight;
  do {
    await new Promise(requestAnimationFrame);
  } while (!document.elementFromPoint(left + 10, top + height / 2)?.closest('.paragraph'));
  return performance.now() - start;
}

/** Returns the time at which `file` was requested, once its first word is shown. */
async function timeOpening(editor: Editor, file: string, samples: Samples, name: string) {
  await editor.runCommand('View: Close All Editors');
  await editor.press('F1');
  await editor.page.locator('.quick-input-box input').fill(file);
  await editor.page.locator('.quick-input-list').getByText(path.basename(file)).first().waitFor();
  await editor.page.waitForTimeout(IDLE_WAIT_MS);
  const start = Date.now();
  await editor.press('Enter');
  samples.add(name, (await editor.getWebview().locator('main').evaluate(waitForFirstWord)) - start);
  return start;
}

async function measureRound(editor: Editor, samples: Samples): Promise<void> {
  await timeOpening(editor, path.join(copySample(), 'baseline.ctm'), samples, 'short');
  const start = await timeOpening(editor, createTenHourFile(), samples, 'open');
  const page = editor.getWebview();
  const scroller = page.locator('.transcript-text');
  await page.locator('.paragraph [class*="confidence"]').first().waitFor();
  samples.add('predictions', Date.now() - start);
  for (const fraction of [0.9, 0.3, 0.6]) {
    samples.add('jump', await scroller.evaluate(timeJump, fraction));
  }
  (await scroller.evaluate(timeScrolling)).forEach((duration) => samples.add('frame', duration));
}

export async function benchTranscript(): Promise<void> {
  const samples = new Samples();
  const editor = await openEditor({
    directory: createTempDirectory('empty'),
    settings: { 'workbench.editorAssociations': { '*.ctm': 'misheard.transcript' } },
  });
  try {
    for (let round = 0; round < ROUND_COUNT; round++) {
      await measureRound(editor, samples);
    }
  } finally {
    await editor.close();
  }
  const formatMedian = (name: string) => `${samples.getMedian(name)} ms`;
  printHeading('A ten-hour transcript', 'Target', 'Measured', 'What is timed');
  printRow('Open', '1,000 ms', formatMedian('open'), 'Enter to marked errors');
  printRow('Open a short file', '', formatMedian('short'), 'The same, mostly starting the page');
  printRow('Predict', '', formatMedian('predictions'), 'Enter to confidences');
  printRow('Jump', '200 ms', formatMedian('jump'), 'Scroll bar to words');
  printRow(
    'Scroll',
    '17 ms',
    formatMedian('frame'),
    `A frame; longest ${samples.getMax('frame')} ms`,
  );
}
