import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  copySample,
  describeInEditor,
  waitUntil,
  openEditor,
  type Editor,
} from './support/index.ts';

const CONFIDENCE_BY_WORD = { quarterly: 0.04, margins: 0.2 } as Record<string, number>;
const createSegment = (text: string, start: number) => ({
  start,
  end: start + 5,
  text,
  avg_logprob: -0.3,
  no_speech_prob: 0.02,
  compression_ratio: 1.4,
  words: text.split(' ').map((word, index) => ({
    word: ` ${word}`,
    start: start + 0.4 * index,
    end: start + 0.4 * (index + 1),
    probability: CONFIDENCE_BY_WORD[word] ?? 0.99,
  })),
});
const SEGMENTS = [
  'we think that our margins will be better',
  'and the quarterly results are in line with that',
  'Thanks for watching!',
];

const MARKUP_ID = '[a](command:x)$(bug)<img/src=x>%28';
const FILES = {
  'more/whisper/talk.json': JSON.stringify(
    { segments: SEGMENTS.map((text, index) => createSegment(text, 5 * index)) },
    null,
    1,
  ),
  'more/large/ref.txt': 'big1 yes please\n',
  'more/large/hyp.ctm': '',
  'more/worse/ref.txt': 'w1 call my brother today\n',
  'more/worse/good.txt': 'w1 call my brother today\n',
  'more/worse/poor.txt': 'w1 call my mother today\n',
  'more/worse/poorer.txt': 'w1 tell my mother today\n',
  'more/pets/ref.txt': 'u1 The Hat, sat on the mat.\nu2 We walked home slowly.\n',
  'more/pets/alpha.txt': 'u1 the cat sat on the mat\nu2 we talked home slowly\n',
  'more/pets/beta.txt': 'u1 the cat sat on the mat\nu2 we walked home slowly\n',
  'more/captions/said.ref': 'please turn left at the next light\nthen go straight on\n',
  'more/captions/drive.srt':
    '1\n00:00:00,000 --> 00:00:02,000\nPlease turn left at the next night\n\n2\n00:00:02,000 --> 00:00:04,000\nthen go straight on\n',
  'more/table/results.csv': `id,reference,hyp_$(bug),hyp_b\n${MARKUP_ID},open the door,open the drawer,open a door\nx2,shut it now,shut it now,shut it now\n`,
};

describeInEditor('end-to-end workflows', () => {
  let editor: Editor;
  let directory: string;
  const waitForText = (read: () => Promise<string | string[]>, pattern: RegExp) =>
    waitUntil(async () => assert.match([await read()].flat().join('\n'), pattern));
  const waitForStatus = (pattern: RegExp) => waitForText(() => editor.getStatusBarText(), pattern);
  const getInlineTexts = async () => (await editor.text.getInlineTexts()).map(({ text }) => text);
  const getTexts = (selector: string) => editor.page.locator(selector).allInnerTexts();
  const saveAs = async (suggestedName: RegExp, file: string) => {
    await waitForText(
      () => editor.page.locator('.quick-input-box input').inputValue(),
      suggestedName,
    );
    await editor.submitInput(path.join(directory, file));
  };

  before(async () => {
    directory = copySample();
    for (const [file, text] of Object.entries(FILES)) {
      mkdirSync(path.dirname(path.join(directory, file)), { recursive: true });
      writeFileSync(path.join(directory, file), text);
    }
    editor = await openEditor({ directory, file: 'more/whisper/talk.json' });
  });
  after(() => editor?.close());

  it("steps through a Whisper file's lowest-confidence words, with no reference", async () => {
    await waitForStatus(/no reference/);
    await editor.goTo(1);
    await editor.press('F7');
    const waitForSelectedWord = async (ordinal: number) => {
      const pattern = RegExp(
        `#${ordinal} of \\d+ to check, “(\\w+)”: predicted \\d+% likely wrong`,
      );
      return waitUntil(async () => {
        const [, word] = pattern.exec(await editor.getStatusBarText())!;
        assert.equal((await editor.getCursor()).selected, word.length);
        return word;
      });
    };
    const firstWord = await waitForSelectedWord(1);
    await editor.press('F7');
    assert.deepEqual([firstWord, await waitForSelectedWord(2)].sort(), ['margins', 'quarterly']);
    await editor.press('Shift+F7');
    await waitForStatus(/#1 of /);
    await editor.runCommand('Show or Focus Hover');
    await waitForText(
      () => getTexts('.monaco-hover'),
      /Predicted: \d+% likely right[^]*no_speech_prob\W+0\.02/,
    );
    await waitForText(() => editor.getProblems(), /likely text on silence/);
  });

  it('corrects a reference by its quick fix, and undoes that', async () => {
    await editor.openFile('more/pets/alpha.txt');
    await waitForStatus(/WER 20\.00%/);
    await waitForText(() => editor.getProblems(), /both systems heard “cat” for “Hat,”/);
    await editor.page.locator('.markers-panel').getByText('Suspect reference').dblclick();
    await waitForStatus(/alpha: WER 20\.00%/);
    await waitUntil(async () => {
      await editor.press('ControlOrMeta+.');
      await editor.page.getByText('Change the reference to “cat”').waitFor({ timeout: 3000 });
    });
    await editor.press('Enter');
    await waitForStatus(/WER 10\.00%/);
    assert.equal((await editor.text.getLines())[0].text, 'u1 The Cat, sat on the mat.');
    await editor.press('ControlOrMeta+Z');
    await waitForStatus(/WER 20\.00%/);
    assert.equal(
      readFileSync(path.join(directory, 'more/pets/ref.txt'), 'utf8'),
      FILES['more/pets/ref.txt'],
    );
  });

  it('compares the files that are selected in the Explorer', async () => {
    const explorer = editor.page.locator('.explorer-folders-view');
    await explorer.getByText('baseline.ctm', { exact: true }).click();
    await explorer
      .getByText('low-rate.ctm', { exact: true })
      .click({ modifiers: ['ControlOrMeta'] });
    await explorer.getByText('baseline.ctm', { exact: true }).click({ button: 'right' });
    await editor.page.getByRole('menuitem', { name: 'Misheard' }).hover();
    // A menu ignores a click that comes as soon as it opens.
    await editor.page.getByRole('menuitem', { name: 'Compare Systems' }).click({ delay: 300 });
    const report = editor.getWebview();
    await report.getByRole('tab', { name: 'Compare', selected: true }).waitFor();
    await waitForText(() => report.locator('body').innerText(), /low-rate/);
    assert.doesNotMatch(await report.locator('body').innerText(), /warped/);
    await editor.runCommand('View: Close All Editors');
  });

  it('has a walkthrough', async () => {
    await editor.runCommand('Welcome: Open Walkthrough...');
    await editor.pickItem('Get Started with Misheard');
    await editor.getWebview().getByText('No set-up').waitFor();
    await editor.page.locator('.tab.active .codicon-close').click();
  });

  it('marks subtitles against a transcript', async () => {
    await editor.openFile('more/captions/drive.srt');
    await waitForText(getInlineTexts, /→light/);
  });

  it("marks each system of a table, and keeps the user's text as text", async () => {
    await editor.openFile('more/table/results.csv');
    await waitForText(getInlineTexts, /→door[^]*→the/);
    await waitForText(
      async () => (await getTexts('.codelens-decoration')).join().replaceAll('\u200b', ''),
      /hyp_\$\(bug\):\sWER\s33\.33%/,
    );
    await editor.runCommand('View: Show Misheard');
    await waitForText(
      () => getTexts('.customview-tree .monaco-list-row'),
      /\[a\]\(command:x\).*<img\/src=x>/,
    );
    assert.equal(
      await editor.page
        .locator(
          '.customview-tree .codicon-bug, .codelens-decoration .codicon-bug, .statusbar .codicon-bug, img[src=x]',
        )
        .count(),
      0,
    );
    await editor.goTo(2, FILES['more/table/results.csv'].split('\n')[1].indexOf('drawer') + 2);
    await editor.runCommand('Show or Focus Hover');
    await editor.page.locator('.monaco-hover').getByText('Open in report').click();
    await editor
      .getWebview()
      .getByRole('grid', { name: `Alignment of ${MARKUP_ID}` })
      .waitFor();
  });

  it('warns when the fusion is worse than the best system', async () => {
    await editor.openFile('more/worse/good.txt');
    await waitForStatus(/WER 0\.00%/);
    await editor.runCommand('Misheard: Fuse Systems');
    await editor.pickItem('Majority vote');
    await saveAs(/fused\.txt$/, 'more/worse/fused.txt');
    await waitForText(
      () => editor.getNotifications(),
      /made things worse.*WER 25\.00%.*good, has 0\.00%/,
    );
  });

  it('scores a file that is too large for the editor to share', async () => {
    const padding = `;; ${'x'.repeat(1020)}\n`.repeat(52 * 1024);
    writeFileSync(
      path.join(directory, 'more/large/hyp.ctm'),
      `big1 1 0 1 yes\nbig1 1 1 1 police\n${padding}`,
    );
    await editor.openFile('more/large/hyp.ctm');
    await waitForStatus(/WER 50\.00%/);
  });

  it('trains a confidence model, shows its evaluation, and then uses it', async () => {
    await editor.runCommand('View: Close All Editors');
    await editor.openFile('warped.ctm');
    await editor.runCommand('Misheard: Train Model');
    await editor.pickItem('Confidence and causes');
    await editor.pickItem('gender is f');
    await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
    await saveAs(/confidence\.model\.json$/, 'mine.json');
    await editor.page.getByRole('button', { name: 'Use This Model' }).click({ timeout: 60_000 });
    await waitForText(
      async () => (await editor.text.getLines()).map(({ text }) => text),
      /Trained on \d+ words[^]*NCE[^]*gender f/,
    );
    await waitForText(
      async () => readFileSync(path.join(directory, 'misheard.json'), 'utf8'),
      /"confidenceModel": "mine.json"/,
    );
    await editor.openFile('warped.ctm');
    await waitUntil(async () => {
      await editor.text.hover('kitchen');
      await editor.page
        .locator('.monaco-hover', { hasText: 'mine.json' })
        .waitFor({ timeout: 3000 });
    });
  });

  it('offers the default vote first, and tunes another', async () => {
    await editor.runCommand('Misheard: Fuse Systems');
    await waitForText(
      () => getTexts('.quick-input-list .monaco-list-row.focused'),
      /Learned voting\s*default/,
    );
    await editor.pickItem('Votes and confidence, tuned');
    await saveAs(/fused\.ctm$/, 'tuned.ctm');
    // Read once, since a notification with unexpected text would be dismissed before a retry.
    const notification = editor.page.locator('.notification-list-item-message', {
      hasText: 'tuned.ctm',
    });
    assert.match(await notification.innerText(), /Fused 3 hypotheses.*Tuned to alpha/);
    assert.ok(existsSync(path.join(directory, 'tuned.ctm')));
  });

  it('adapts the vote to the reference', async () => {
    await editor.runCommand('Misheard: Fuse Systems');
    await editor.pickItem('Learned voting, adapted');
    await saveAs(/fused\.ctm$/, 'adapted.ctm');
    const notification = editor.page.locator('.notification-list-item-message', {
      hasText: 'adapted.ctm',
    });
    assert.match(await notification.innerText(), /Adapted to the \d+ utterances.*expect/);
  });
});
