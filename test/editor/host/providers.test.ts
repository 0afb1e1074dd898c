import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { WorkerPool } from '../../../src/extension/engine/workerPool.ts';
import { waitUntil } from '../support/waitUntil.ts';

const FILES = {
  'ref.txt': 'u1 the cat sat down\nu2 my cat walked home\nu3 good night\n',
  'hyp [1].txt': 'u1 the hat sat down\nu2 my hat walked\nu3 good night\n',
  'other.txt': 'u1 the hat sat down\nu2 my cat walked home\nu3 good knight\n',
  'third.txt': 'u1 the hat sat down\nu2 my cat walked home\nu3 could night\n',
};

describe('the providers', function () {
  this.timeout(60_000);
  const root = vscode.workspace.workspaceFolders![0].uri.fsPath;
  const getUri = (name: string) => vscode.Uri.file(path.join(root, 'deep', 'down', 'pets', name));
  const uri = getUri('hyp [1].txt');
  const hatPosition = new vscode.Position(0, 8);
  const executeCommand = <Result>(command: string, ...args: unknown[]) =>
    vscode.commands.executeCommand<Result>(command, ...args);
  const formatLocations = (locations: vscode.Location[]) =>
    locations.map(
      ({ uri, range }) =>
        `${path.basename(uri.fsPath)} ${range.start.line}:${range.start.character}`,
    );
  const getLensTitles = async () =>
    (await executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', uri)).map(
      ({ command }) => command?.title,
    );

  before(async () => {
    mkdirSync(path.dirname(uri.fsPath), { recursive: true });
    Object.entries(FILES).forEach(([name, text]) => writeFileSync(getUri(name).fsPath, text));
    await vscode.window.showTextDocument(uri);
    await waitUntil(async () => assert.equal((await getLensTitles()).length, 3));
  });
  after(() => executeCommand('workbench.action.closeAllEditors'));

  it("put each utterance's rate above it", async () =>
    assert.deepEqual(await getLensTitles(), [
      'WER 25.00% · 1 S',
      'WER 50.00% · 1 S, 1 D',
      'no errors',
    ]));

  it('list the utterances in the outline', async () => {
    const symbols = await executeCommand<vscode.DocumentSymbol[]>(
      'vscode.executeDocumentSymbolProvider',
      uri,
    );
    assert.deepEqual(
      symbols.map(({ name, range }) => `${name} ${range.start.line}`),
      ['u1 0', 'u2 1', 'u3 2'],
    );
  });

  it('go to the reference, and to each occurrence of a confusion', async () => {
    assert.deepEqual(
      formatLocations(await executeCommand('vscode.executeDefinitionProvider', uri, hatPosition)),
      ['ref.txt 0:7'],
    );
    assert.deepEqual(
      formatLocations(await executeCommand('vscode.executeReferenceProvider', uri, hatPosition)),
      ['hyp [1].txt 0:7', 'hyp [1].txt 1:6'],
    );
  });

  it('step through the errors', async () => {
    const editor = await vscode.window.showTextDocument(uri, {
      selection: new vscode.Range(0, 0, 0, 0),
    });
    for (const [command, word] of [
      ['nextError', 'hat'],
      ['previousError', 'walked'],
    ]) {
      await executeCommand(`misheard.${command}`);
      await waitUntil(async () => assert.equal(editor.document.getText(editor.selection), word));
    }
  });

  it('use only the files that were selected in the Explorer', async () => {
    const getReferenceDiagnostics = () =>
      vscode.languages
        .getDiagnostics(getUri('ref.txt'))
        .map(({ message }) => message)
        .join();
    await waitUntil(async () =>
      assert.match(getReferenceDiagnostics(), /all 3 systems heard “hat” for “cat”/),
    );
    await executeCommand('misheard.score', getUri('ref.txt'), [
      getUri('ref.txt'),
      uri,
      getUri('other.txt'),
    ]);
    await waitUntil(async () => assert.match(getReferenceDiagnostics(), /both systems/));
  });

  it('write no model once training is cancelled', async () => {
    const { extensionPath } = vscode.extensions.getExtension('misheard.misheard')!;
    const workers = new WorkerPool(path.join(extensionPath, 'dist/worker.js'));
    const source = new vscode.CancellationTokenSource();
    const request = { path: path.join(root, 'warped.ctm'), choice: {}, settings: {} };
    const trainingRequest = {
      output: path.join(root, 'model.json'),
    } as const;
    const training = workers.query(request, 'runCommand', ['trainConfidence', trainingRequest], {
      token: source.token,
    });
    setTimeout(() => source.cancel(), 50);
    await assert.rejects(training, vscode.CancellationError);
    workers.dispose();
    assert.ok(!existsSync(trainingRequest.output));
  });
});
