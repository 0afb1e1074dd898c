import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { EngineClient } from '../../../src/extension/engine/engineClient.ts';
import { waitUntil } from '../support/waitUntil.ts';

describe('in the extension host', function () {
  this.timeout(60_000);
  const extension = vscode.extensions.getExtension('misheard.misheard')!;
  const file = path.join(vscode.workspace.workspaceFolders![0].uri.fsPath, 'baseline.ctm');

  async function getHoverText(uri: vscode.Uri, line: number, character: number) {
    const position = new vscode.Position(line, character);
    const hovers = await vscode.commands.executeCommand<vscode.Hover[]>(
      'vscode.executeHoverProvider',
      uri,
      position,
    );
    return (hovers[0].contents[0] as vscode.MarkdownString).value;
  }

  it('follows the normalisation setting', async () => {
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
    const { uri } = editor.document;
    const column = editor.document.lineAt(1).text.indexOf('left');
    await editor.edit((edit) => edit.replace(new vscode.Range(1, column, 1, column + 1), 'L'));
    await waitUntil(async () => assert.match(await getHoverText(uri, 1, column), /Left.*Correct/));
    await vscode.workspace.getConfiguration('misheard').update('normalize', 'none');
    await waitUntil(async () =>
      assert.match(await getHoverText(uri, 1, column), /Left.*Substitution/),
    );
    await vscode.workspace.getConfiguration('misheard').update('normalize', undefined);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  });

  it('opens a copy of the sample, not the installed files', async () => {
    await vscode.commands.executeCommand('misheard.openSample');
    const { document } = vscode.window.activeTextEditor!;
    assert.ok(!document.uri.fsPath.startsWith(extension.extensionPath));
    const installedFile = path.join(extension.extensionPath, 'media/sample/moonshine.txt');
    assert.equal(document.getText(), readFileSync(installedFile, 'utf8'));
  });

  describe('the worker', () => {
    const systems = ['warped.ctm', 'low-rate.ctm'].map((name) =>
      path.join(path.dirname(file), name),
    );
    const request = { path: file, choice: { systems }, settings: {} };
    let client: EngineClient;
    beforeEach(
      () => (client = new EngineClient(path.join(extension.extensionPath, 'dist/worker.js'))),
    );
    afterEach(() => client.dispose());

    it('gives no reply to a cancelled query', async () => {
      const source = new vscode.CancellationTokenSource();
      const reply = client.query(request, 'getScores', [], { token: source.token });
      source.cancel();
      await assert.rejects(reply, vscode.CancellationError);
    });

    it('preempts background work for a query, then resumes it', async () => {
      const order: string[] = [];
      await Promise.all([
        client
          .query(request, 'getScores', [], { isBackground: true })
          .then(({ length }) => order.push(`${length} scores`)),
        client.query(request, 'getStatus', []).then(() => order.push('status')),
      ]);
      assert.deepEqual(order, ['status', '3 scores']);
    });

    it('reports a crash and restarts', async () => {
      const { counts } = await client.query(request, 'getStatus', []);
      const crash = new Promise((resolve) => client.onDidCrash(resolve));
      await client['connection']!.worker.terminate();
      assert.match(String(await crash), /exit code/);
      assert.deepEqual((await client.query(request, 'getStatus', [])).counts, counts);
    });
  });
});
