import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import * as vscode from 'vscode';
import { ChoiceStore } from '../../../src/extension/choiceStore.ts';
import { Decorations } from '../../../src/extension/decorations.ts';
import { registerCrashRecovery } from '../../../src/extension/engine/crashRecovery.ts';
import { WorkerPool } from '../../../src/extension/engine/workerPool.ts';
import { DocumentRegistry } from '../../../src/extension/documentRegistry.ts';
import { waitUntil } from '../support/waitUntil.ts';
import { WorkerSpy } from '../support/workerSpy.ts';

describe('crashes, races and cancellation', function () {
  this.timeout(60_000);
  const { extensionPath } = vscode.extensions.getExtension('misheard.misheard')!;
  const root = vscode.workspace.workspaceFolders![0].uri.fsPath;
  let workers: WorkerPool;
  let registry: DocumentRegistry;
  let spy: WorkerSpy;
  let disposables: vscode.Disposable[];

  function writeFiles(name: string, texts: Record<string, string>): string {
    const directory = path.join(root, 'strain', name, 'a', 'b', 'c');
    mkdirSync(directory, { recursive: true });
    Object.entries(texts).forEach(([file, text]) =>
      writeFileSync(path.join(directory, file), text),
    );
    return path.join(directory, 'hyp.txt');
  }

  async function openFixture(name: string) {
    const texts = { 'ref.txt': 'u1 the cat sat down\n', 'hyp.txt': 'u1 the hat sat town\n' };
    const file = writeFiles(name, texts);
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
    const correct = () => editor.edit((edit) => edit.replace(new vscode.Range(0, 7, 0, 8), 'c'));
    return { file, editor, correct };
  }

  const waitForErrorCount = (file: string, count: number) =>
    waitUntil(() => assert.equal(registry.getStatus(file)?.counts?.errors, count));
  const getQuickWorker = () => workers['quickClient']['connection']!.worker;

  beforeEach(() => {
    spy = new WorkerSpy();
    workers = new WorkerPool(path.join(extensionPath, 'dist/worker.js'));
    registry = new DocumentRegistry(
      workers,
      new ChoiceStore({ get: (_, fallback) => fallback, keys: () => [] }),
    );
    disposables = [registry, workers, spy];
  });
  afterEach(async () => {
    mock.restoreAll();
    vscode.Disposable.from(...disposables).dispose();
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  });

  it('restarts a crashed worker with the unsaved text and warns, then prompts after a second crash', async () => {
    const warning = mock.method(vscode.window, 'showWarningMessage', async () => undefined);
    const error = mock.method(vscode.window, 'showErrorMessage', async () => 'Restart');
    disposables.push(registerCrashRecovery(workers, registry));
    const { file, correct } = await openFixture('death');
    registry.retain(file);
    await correct();
    await waitForErrorCount(file, 1);
    for (const [notification, message] of [
      [warning, /engine stopped.*was restarted/],
      [error, /engine stopped.*again/],
    ] as const) {
      await getQuickWorker().terminate();
      assert.equal(registry.getStatus(file), undefined);
      assert.match(notification.mock.calls[0].arguments[0], message);
      await waitForErrorCount(file, 1);
    }
  });

  it('never paints a reply that an edit has outdated', async () => {
    const { file, correct } = await openFixture('stale');
    registry.retain(file);
    await waitForErrorCount(file, 2);
    const worker = getQuickWorker();
    const delayedEvents: unknown[][] = [];
    const emitEvent = worker.emit.bind(worker);
    const emitMock = mock.method(worker, 'emit', (event, message) =>
      message?.r?.[0]?.counterpart
        ? delayedEvents.push([event, message])
        : emitEvent(event, message),
    );
    const decorations = new Decorations(registry);
    disposables.unshift(decorations);
    const paintMock = mock.method(decorations['styles'], 'paintErrors');
    registry.refresh();
    await waitUntil(() => assert.ok(delayedEvents.length > 0));
    emitMock.mock.restore();
    await correct();
    delayedEvents.forEach((call) => emitEvent(...call));
    await waitUntil(() => assert.ok(paintMock.mock.callCount() > 0));
    for (const call of paintMock.mock.calls) {
      assert.deepEqual(
        call.arguments[1].flatMap(({ counterpart }) => counterpart),
        ['down'],
      );
    }
  });

  it('stays synchronised when the line endings change', async () => {
    const file = writeFiles('endings', {
      'ref.txt': 'u1 a b\nu2 c d\n',
      'hyp.txt': 'u1 a x\nu2 c y\n',
    });
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
    registry.retain(file);
    await editor.edit((edit) => edit.replace(new vscode.Range(0, 5, 0, 6), 'b'));
    await waitForErrorCount(file, 1);
    await editor.edit((edit) => edit.setEndOfLine(vscode.EndOfLine.CRLF));
    await editor.edit((edit) => edit.replace(new vscode.Range(1, 5, 1, 6), 'd'));
    await waitForErrorCount(file, 0);
  });

  it('has both workers free a file when its tab is closed', async () => {
    const { file } = await openFixture('close');
    const getWorkers = (calls) =>
      new Set(calls.filter((call) => call.file === file).map(({ worker }) => worker));
    await waitUntil(() => assert.equal(getWorkers(spy.queries).size, 2));
    spy.releases.length = 0;
    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
    await waitUntil(() => assert.equal(getWorkers(spy.releases).size, 2));
  });

  it('leaves the directory unchanged when a task is cancelled midway', async () => {
    const createText = (word: string) =>
      Array.from(
        { length: 100_000 },
        (_, index) => `u${index} the ${word} sat on mat ${index}\n`,
      ).join('');
    const texts = {
      'ref.txt': createText('cat'),
      'hyp.txt': createText('hat'),
      'out.trn': 'kept',
      'out.html': 'kept',
    };
    const file = writeFiles('cancel', { ...texts, 'other.txt': createText('bat') });
    const directory = path.dirname(file);
    const initialEntries = readdirSync(directory);
    for (const [command, outputName] of [
      ['fuseSystems', 'out.trn'],
      ['exportReport', 'out.html'],
    ] as const) {
      const output = path.join(directory, outputName);
      const source = new vscode.CancellationTokenSource();
      const options = { token: source.token, onProgress: () => source.cancel() };
      await assert.rejects(
        registry.runCommand(file, command, { output }, options),
        vscode.CancellationError,
      );
      assert.deepEqual(readdirSync(directory), initialEntries);
      assert.equal(readFileSync(output, 'utf8'), 'kept');
    }
  });
});
