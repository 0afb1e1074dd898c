import assert from 'node:assert/strict';
import { cpSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { SAMPLE_DIRECTORY } from '../../scripts/project.ts';
import { createTempDirectory } from '../support/cli.ts';
import { describeInEditor, openEditor, waitUntil, type Editor } from './support/index.ts';

const FILES = {
  'meeting/amazon.stm': 'call 1 s1 0 61 is the release steady not yet only the manual is missing\n',
  'meeting/ref.stm':
    'call 1 ann 0 20 is the release ready\ncall 1 bob 20 61 not yet only the manual is missing\n',
  'renamed/hyp.txt': 'r1 go in now\nr2 shut the door\n',
  'renamed/ref.txt': 'r1 go on now\nr2 shut the door\n',
  'renamed/v2.txt': 'r1 go on now\nr2 shut that door\n',
  'several/ann.txt': 's1 we are going to leave\ns2 open the window\n',
  'several/bob.txt': 's1 we are gonna leave\ns2 open that window now\n',
  'several/heard.txt': 's1 we are going to leave\ns2 open that widow now\n',
  'several/misheard.json': '{ "reference": ["ann.txt", "bob.txt"] }',
};

describeInEditor('references and models in several directories', () => {
  let editor: Editor;
  let directory: string;
  const waitForStatus = (pattern: RegExp) =>
    waitUntil(async () => assert.match(await editor.getStatusBarText(), pattern));

  before(async () => {
    directory = createTempDirectory(FILES);
    cpSync(SAMPLE_DIRECTORY, path.join(directory, 'data/train'), { recursive: true });
    cpSync(SAMPLE_DIRECTORY, path.join(directory, 'data/test'), { recursive: true });
    editor = await openEditor({ directory, file: 'meeting/amazon.stm' });
  });
  after(() => editor?.close());

  it("scores a system's STM against ref.stm, and clips no time label of its lanes", async () => {
    await waitForStatus(/WER 9\.09%.*against ref\.stm/);
    await editor.runCommand('Misheard: Show Report');
    const webview = editor.getWebview();
    await webview.getByRole('tab', { name: 'Speakers' }).click();
    await webview.locator('.lane-axis text').nth(2).waitFor();
    const overflow = await webview.locator('.lane-axis').evaluate((axis) => {
      const labels = [...axis.querySelectorAll('text')];
      return labels.at(-1)!.getBoundingClientRect().right - axis.getBoundingClientRect().right;
    });
    assert.ok(overflow <= 0, `the last label exceeds the axis by ${overflow} px`);
    await editor.runCommand('View: Close All Editors');
  });

  it('scores each utterance against the best of several references', async () => {
    await editor.openFile('several/heard.txt');
    await waitForStatus(/WER 11\.11%.*against ann\.txt and 1 more/);
    await editor.runCommand('Misheard: Show Report');
    const webview = editor.getWebview();
    await webview.getByRole('tab', { name: 'Utterances' }).click();
    await webview.getByText('open the window').click();
    await webview.locator('.slots').getByText('widow').waitFor();
    assert.doesNotMatch(await webview.locator('.slots').first().innerText(), /\bthe\b|[{/}]/);
    await editor.runCommand('View: Close All Editors');
  });

  it('follows a chosen reference that is renamed in the editor', async () => {
    await editor.openFile('renamed/hyp.txt');
    await waitForStatus(/WER 16\.67%.*against ref\.txt/);
    await editor.runCommand('Misheard: Choose Reference');
    await editor.pickItem('v2.txt');
    await waitForStatus(/WER 33\.33%.*against v2\.txt/);
    await editor.runCommand('File: Reveal Active File in Explorer View');
    await editor.page.locator('.explorer-folders-view').getByText('v2.txt').click();
    await editor.press('F2');
    const input = editor.page.locator('.explorer-folders-view input');
    await input.fill('v3.txt');
    await input.press('Enter');
    await editor.openFile('renamed/hyp.txt');
    await waitForStatus(/WER 33\.33%.*against v3\.txt/);
  });

  it('returns to ref.txt when the chosen reference is renamed on disk', async () => {
    renameSync(path.join(directory, 'renamed/v3.txt'), path.join(directory, 'renamed/v4.txt'));
    await waitForStatus(/WER 16\.67%.*against ref\.txt/);
    await editor.runCommand('Misheard: Choose Reference');
    const items = (await editor.getQuickPickItems()).join('\n');
    assert.match(items, /ref\.txt ?in use/);
    assert.doesNotMatch(items, /v3\.txt/);
    await editor.press('Escape');
  });

  it('uses a model that was trained in train/ for a decode in test/', async () => {
    await editor.openFile('data/train/warped.ctm');
    await waitForStatus(/against ref\.txt/);
    await editor.runCommand('Misheard: Train Model');
    await editor.pickItem('Confidence and causes');
    await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
    const input = editor.page.locator('.quick-input-box input');
    await waitUntil(async () => assert.match(await input.inputValue(), /model\.json$/));
    await editor.submitInput(path.join(directory, 'data/train/mine.json'));
    await editor.page.getByRole('button', { name: 'Use This Model' }).click({ timeout: 120_000 });
    await waitUntil(async () => {
      const project = readFileSync(path.join(directory, 'misheard.json'), 'utf8');
      assert.match(project, /"confidenceModel": "data\/train\/mine.json"/);
    });
    await editor.runCommand('View: Close All Editors');
    await editor.openFile('data/test/warped.ctm');
    await waitForStatus(/against ref\.txt/);
    await waitUntil(async () => assert.notDeepEqual(await editor.text.getInlineTexts(), []));
    await waitUntil(async () => {
      await editor.text.hover('kitchen');
      await editor.page
        .locator('.monaco-hover', { hasText: 'mine.json' })
        .waitFor({ timeout: 3000 });
    });
  });
});
