import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/project.ts';
import { createSrt } from '../unit/editor/workspace.ts';
import {
  createTempDirectory,
  describeInEditor,
  openEditor,
  waitUntil,
  type Editor,
} from './support/index.ts';

const SAID = 'u1 go on now\nu2 shut the door\n';
const TALK = 'we think that our margins will be better this year';
const FILES = {
  'data/test/text': SAID,
  'data/test_raw/text': SAID.replace('go on', 'um go on'),
  'exp/alpha/decode/hyp.txt': SAID.replace('on', 'in'),
  'exp/beta/decode/hyp.txt': SAID.replace(' the door', ''),
  'talks/talk.srt': createSrt(TALK.replace('margins', 'martians')),
  'talks/my notes.txt': TALK,
  'models/mine.json': readFileSync(path.join(ROOT, 'media/models/fusion.json'), 'utf8'),
};

describeInEditor('the files that take part', () => {
  let editor: Editor;
  let directory: string;
  const waitForText = (read: () => Promise<string | string[]>, pattern: RegExp) =>
    waitUntil(async () => assert.match([await read()].flat().join('\n'), pattern));
  const waitForStatus = (pattern: RegExp) => waitForText(() => editor.getStatusBarText(), pattern);
  const getSideBarRows = () => editor.page.locator('.customview-tree .monaco-list-row:visible');
  const waitForSideBar = (pattern: RegExp) =>
    waitForText(() => getSideBarRows().allInnerTexts(), pattern);
  const writeFile = (file: string, text: string) => {
    mkdirSync(path.dirname(path.join(directory, file)), { recursive: true });
    writeFileSync(path.join(directory, file), text);
  };

  before(async () => {
    directory = createTempDirectory('selection');
    Object.entries(FILES).forEach(([file, text]) => writeFile(file, text));
    editor = await openEditor({ directory, file: 'exp/alpha/decode/hyp.txt' });
  });
  after(() => editor?.close());

  it('keep the chosen reference and the side bar while the user clicks through systems', async () => {
    await editor.pickItem(/data.test.text/);
    await waitForStatus(/WER 16\.67%/);
    await editor.runCommand('View: Show Misheard');
    for (const [name, rate] of [
      ['beta', /WER 33\.33%/],
      ['alpha', /WER 16\.67%/],
      ['beta', /WER 33\.33%/],
    ] as const) {
      await getSideBarRows()
        .filter({ hasText: RegExp(`^${name}`) })
        .click();
      await waitForStatus(rate);
      await waitForText(
        () => editor.page.locator('.sidebar .title-label').innerText(),
        /Misheard/i,
      );
      await getSideBarRows().filter({ hasText: /^u\d/ }).first().waitFor();
    }
    await waitForSideBar(/alpha/);
  });

  it('count every error for F7', async () => {
    await editor.goTo(1);
    await editor.press('F7');
    await waitForStatus(/Errors 1–2 of 2/);
  });

  it('follow a renamed and an added experiment', async () => {
    renameSync(path.join(directory, 'exp/alpha'), path.join(directory, 'exp/gamma'));
    await waitForSideBar(/^(?![^]*alpha)[^]*gamma/);
    writeFile('exp/delta/decode/hyp.txt', SAID.replace('now', 'know'));
    await waitForSideBar(/delta/);
  });

  it('are listed before a fusion, beside the chosen and the built-in model', async () => {
    await editor.runCommand('Misheard: Choose Model');
    await editor.pickItem('mine.json');
    await waitForText(
      async () => readFileSync(path.join(directory, 'misheard.json'), 'utf8'),
      /"fusionModel": "models\/mine.json"/,
    );
    writeFile('exp/beta/decode/corrected.txt', SAID);
    await waitUntil(async () => {
      await editor.runCommand('Misheard: Fuse Systems');
      await editor.page.locator('.quick-input-title', { hasText: 'Fuse Systems' }).waitFor();
      assert.match(
        (await editor.getQuickPickItems()).join('\n'),
        /3 files.*delta.*gamma.*Left out: corrected\.txt[^]*test.text[^]*mine\.json\nLearned voting/,
      );
    });
    await editor.takeScreenshot('fusion-inputs');
    await editor.press('Escape');
  });

  it('include a typed transcript after one question, until the file is turned off', async () => {
    await editor.openFile('talks/talk.srt');
    await editor.pickItem('my notes.txt');
    await waitForStatus(/WER 10\.00%.*against my notes\.txt/);
    await editor.runCommand('Misheard: Turn Off for This File');
    await waitUntil(async () => {
      assert.doesNotMatch(await editor.getStatusBarText(), /WER|Misheard/);
      assert.deepEqual(await editor.text.getInlineTexts(), []);
    });
    await editor.runCommand('Misheard: Turn On for This File');
    await waitForStatus(/WER 10\.00%/);
  });
});
