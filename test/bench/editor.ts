import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../../scripts/project.ts';
import { copySample, waitUntil, openEditor, type Editor } from '../editor/support/index.ts';
import { runInExtensionHost } from '../editor/support/host.ts';
import { Samples, type HostBenchmarkConfig } from './editorSamples.ts';
import { printEditorTable } from './editorTable.ts';
import { createCrowdFile, createHourLongFile, createLibrispeechFile } from './editorWorkloads.ts';

/** 102,000 utterances. */
const PANEL_COPIES = 39;
const IDLE_WAIT_MS = 2000;

async function measureInHost(): Promise<Samples> {
  const config: HostBenchmarkConfig = {
    files: {
      small: createLibrispeechFile(1),
      hour: createHourLongFile(),
      crowd: createCrowdFile(),
      large: createLibrispeechFile(19),
    },
    output: path.join(createTempDirectory('samples'), 'samples.json'),
  };
  process.env.MISHEARD_BENCH = JSON.stringify(config);
  const files = [path.join(import.meta.dirname, 'editorHost.ts')];
  assert.equal((await runInExtensionHost({ files, isQuiet: true })).failed, 0);
  return new Samples(JSON.parse(readFileSync(config.output, 'utf8')));
}

async function readActivationTime(editor: Editor): Promise<number> {
  await editor.runCommand('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: 'Misheard' });
  const [, ms] = /Activation: (\d+)ms/.exec(await row.innerText())!;
  await editor.runCommand('View: Close Editor');
  return Number(ms);
}

/** Runs in the panel's page: from a click or a keystroke there until the first row differs. */
function timeChange(control: HTMLElement, inputText?: string): Promise<number> {
  const getFirstRowId = () =>
    document.querySelector('#row-0 [role="rowheader"]')?.textContent ?? undefined;
  const initialId = getFirstRowId();
  const start = performance.now();
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (getFirstRowId() && getFirstRowId() !== initialId) {
        observer.disconnect();
        resolve(performance.now() - start);
      }
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    if (inputText === undefined) {
      control.click();
    } else {
      Object.assign(control, { value: inputText });
      control.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true }));
    }
  });
}

async function measurePanel(editor: Editor, samples: Samples): Promise<void> {
  const panel = editor.getWebview();
  const statusBarItem = editor.page.locator('.statusbar-item', { hasText: 'WER' }).first();
  const totals = panel.getByRole('table', { name: 'Error rates' });
  await samples.recordDuration('panel open', async () => {
    await statusBarItem.click();
    // Playwright's own polling backs off to 2 checks per second.
    await waitUntil(async () => assert.ok(await totals.isVisible()));
  });
  await panel.locator('body').evaluate('void (globalThis.__name = (target) => target)');
  const timeControl = async (name: string, control, inputText?: string) => {
    await editor.page.waitForTimeout(IDLE_WAIT_MS / 2);
    samples.add(name, await control.evaluate(timeChange, inputText));
  };
  await timeControl('panel table', panel.getByRole('tab', { name: 'Utterances' }));
  for (const name of ['espnet', 'Words', 'rnnt']) {
    await timeControl('panel sort', panel.getByRole('button', { name, exact: true }));
  }
  for (const word of ['garden', 'captain', 'water']) {
    await timeControl('panel filter', panel.locator('.search-field input'), word);
  }
}

async function measureInWindow(samples: Samples): Promise<void> {
  const editor = await openEditor({ directory: copySample(), file: 'baseline.ctm' });
  const waitForScore = () =>
    waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
  try {
    for (let round = 0; round < 3; round++) {
      await (round > 0 && editor.page.reload());
      await waitForScore();
      samples.add('activation', await readActivationTime(editor));
    }
    await editor.openFile(createLibrispeechFile(PANEL_COPIES));
    await waitForScore();
    await editor.page.waitForTimeout(3 * IDLE_WAIT_MS);
    await measurePanel(editor, samples);
  } finally {
    await editor.close();
  }
}

export async function benchEditor(): Promise<void> {
  const samples = await measureInHost();
  await measureInWindow(samples);
  printEditorTable(samples);
}
