import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  describeInEditor,
  type Editor,
  waitUntil,
  openEditor,
  createTempDirectory,
} from './support/index.ts';

const FILES = {
  'calls/ref.txt': 'u1 the cat sat down here\nu2 go home now my friend\n',
  'calls/step-500.txt': 'u1 a hat sad down here\nu2 no home now my friend\n',
  'calls/step-1k.txt': 'u1 the hat sat down here\nu2 no home now my friend\n',
  'calls/step-2k.txt': 'u1 the cat sat down here\nu2 no home now my friend\n',
  'news/ref.txt': 'n1 rain will fall today\nn2 markets rose again sharply\n',
  'news/step-1k.txt': 'n1 rein will fall today\nn2 markets rows again sharply\n',
  'news/step-2k.txt': 'n1 rain will fall today\nn2 markets rows again sharply\n',
};

describeInEditor('the benchmark view', () => {
  let editor: Editor;
  const locateTable = () => editor.getWebview().getByRole('table', { name: 'Benchmark' });

  before(async () => {
    const directory = createTempDirectory('benchmark');
    for (const [name, text] of Object.entries(FILES)) {
      mkdirSync(path.join(directory, path.dirname(name)), { recursive: true });
      writeFileSync(path.join(directory, name), text);
    }
    editor = await openEditor({ directory, file: 'calls/step-500.txt' });
    await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
    await editor.runCommand('Misheard: Show Report');
    await editor.getWebview().getByRole('tab', { name: 'Benchmark' }).click();
  });
  after(() => editor?.close());

  it('ranks the systems over the adjacent test sets, and draws their trend', async () => {
    await locateTable().waitFor();
    const rows = await locateTable().locator('tbody tr').allInnerTexts();
    assert.deepEqual(
      rows.map((row) => row.trim().split(/\s+/)),
      [
        ['step-2k', '1', '11.25%', '10.00%', '12.50%'],
        ['step-1k', '2', '22.50%', '20.00%', '25.00%'],
        ['step-500', '–', '–', '40.00%', 'missing'],
      ],
    );
    const trend = editor.getWebview().getByRole('region', { name: 'Trend of step-#' });
    await waitUntil(async () => assert.equal(await trend.locator('circle').count(), 5));
    await editor.takeScreenshot('report-benchmark');
  });

  it('opens the decode of a cell', async () => {
    await locateTable().getByRole('button', { name: '25.00%' }).click();
    await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER 25\.0/));
  });
});
