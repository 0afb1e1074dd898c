// The part of the editor's benchmark that runs in the extension host, where mocha starts it.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { WorkerPool } from '../../src/extension/engine/workerPool.ts';
import { WorkerSpy } from '../editor/support/workerSpy.ts';
import { Samples, type HostBenchmarkConfig } from './editorSamples.ts';

const EDIT_COUNT = 5;
const LEAK_TEST_EDIT_COUNT = 500;
/** How long the editor waits, by default, before it asks for a hover. */
const HOVER_DELAY_MS = 300;
const TARGET_LINE = 12;

const config: HostBenchmarkConfig = JSON.parse(process.env.MISHEARD_BENCH!);
const executeCommand = vscode.commands.executeCommand;
const samples = new Samples();
const tap = new WorkerSpy();

/**
 * Measures from the delivery of `event` to extensions until each kind of mark is passed to VS Code.
 */
async function timeMarks(name: string, file: string, event, action: () => Thenable<unknown>) {
  let start = NaN;
  const listener = event(() => (start ||= performance.now()));
  const timeResponse = async (method: string) => {
    await tap.waitForResponse(file, method);
    samples.add(`${name} ${method}`, performance.now() - start);
  };
  const [errors, predicted] = [timeResponse('getErrorMarks'), timeResponse('getConfidenceMarks')];
  await Promise.all([action(), errors]);
  listener.dispose();
  return { predicted };
}

const getWordPosition = ({ document }: vscode.TextEditor, line = TARGET_LINE) =>
  new vscode.Position(line, document.lineAt(line).text.search(/[a-z']+\W*(1)?$/i) + 1);

async function timeHover(name: string, editor: vscode.TextEditor, line: number) {
  const { uri } = editor.document;
  const start = performance.now();
  const hover = executeCommand('vscode.executeHoverProvider', uri, getWordPosition(editor, line));
  const wordInfoResponse = tap.waitForResponse(uri.fsPath, 'getWordFacts');
  await Promise.all([
    wordInfoResponse.then(() => samples.add(`${name} getWordFacts`, performance.now() - start)),
    hover.then(() => samples.add(`${name} whole`, performance.now() - start)),
  ]);
}

const openFile = (file: string) => vscode.window.showTextDocument(vscode.Uri.file(file));
const typeCharacter = (editor: vscode.TextEditor) =>
  editor.edit((edit) => edit.insert(getWordPosition(editor), 'x'));
const closeEditor = () => executeCommand('workbench.action.revertAndCloseActiveEditor');

async function timeOpening(name: string, file: string) {
  const visibilityEvent = vscode.window.onDidChangeVisibleTextEditors;
  const { predicted } = await timeMarks(`${name} open`, file, visibilityEvent, () =>
    openFile(file),
  );
  await sleep(HOVER_DELAY_MS);
  await timeHover(`${name} first`, await openFile(file), TARGET_LINE);
  await predicted;
}

async function timeEdits(name: string, file: string, count: number) {
  const editor = await openFile(file);
  const changeEvent = vscode.workspace.onDidChangeTextDocument;
  for (let edit = 0; edit < count; edit++) {
    const { predicted } = await timeMarks(`${name} edit`, file, changeEvent, () =>
      typeCharacter(editor),
    );
    await sleep(HOVER_DELAY_MS);
    await timeHover(`${name} edited`, editor, TARGET_LINE);
    await predicted;
    await timeHover(`${name} again`, editor, TARGET_LINE + 1);
  }
}

/** Taking a heap snapshot is the only way to force garbage collection in another thread. */
async function recordMemory(name: string) {
  let bytes = 0;
  for (const worker of tap.workers) {
    await finished((await worker.getHeapSnapshot()).resume());
    const heap = await worker.getHeapStatistics();
    bytes += heap.used_heap_size + heap.external_memory;
  }
  samples.add(name, bytes / 2 ** 20);
}

async function measureMemory(file: string) {
  const editor = await openFile(file);
  const editAndWait = (method: string) =>
    Promise.all([tap.waitForResponse(file, method), typeCharacter(editor)]);
  await editAndWait('getFindings');
  await recordMemory('memory before');
  for (let edit = 1; edit < LEAK_TEST_EDIT_COUNT; edit++) {
    await editAndWait(edit % 20 === 0 ? 'getConfidenceMarks' : 'getStatus');
  }
  await editAndWait('getFindings');
  await recordMemory('memory after');
  await closeEditor();
  await sleep(HOVER_DELAY_MS);
  await recordMemory('memory closed');
}

async function timeCancel(extensionPath: string, file: string) {
  const workers = new WorkerPool(path.join(extensionPath, 'dist', 'worker.js'));
  const request = { path: file, choice: {}, settings: {} };
  const fusion = ['fuseSystems', { output: path.join(path.dirname(file), 'fused.txt') }];
  for (const delayMs of [400, 800, 1600]) {
    for (const [method, args] of Object.entries({ runCommand: fusion, getFindings: [] })) {
      const source = new vscode.CancellationTokenSource();
      const reply = workers.query(request, method, args, { token: source.token });
      await sleep(delayMs);
      source.cancel();
      await samples.recordDuration(`cancel ${method}`, () => Promise.allSettled([reply]));
    }
  }
  workers.dispose();
}

it('measures the editor', async function () {
  this.timeout(170_000);
  const { files } = config;
  const extension = vscode.extensions.getExtension('misheard.misheard')!;
  await extension.activate();
  await openFile(path.join(extension.extensionPath, 'CHANGELOG.md'));
  await openFile(path.join(extension.extensionPath, 'package.json'));
  // The editor's own extensions start meanwhile.
  await sleep(3000);
  samples.add('unrelated', tap.queries.length);
  await executeCommand('workbench.action.closeAllEditors');

  for (const [name, file] of Object.entries(files)) {
    const delays = monitorEventLoopDelay({ resolution: 1 });
    delays.enable();
    for (let round = 0; round < (name === 'small' ? 4 : 1); round++) {
      await closeEditor();
      await timeOpening(name === 'small' && round === 0 ? 'cold' : name, file);
    }
    await timeEdits(name, file, name === 'large' ? 3 : EDIT_COUNT);
    delays.disable();
    samples.add(`${name} stall`, delays.max / 1e6);
  }
  await closeEditor();
  await measureMemory(files.small);
  await timeCancel(extension.extensionPath, files.large);
  writeFileSync(config.output, JSON.stringify(samples.byName));
});
