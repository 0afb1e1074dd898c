import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { encodeWavText, synthesizeNoise } from '../support/signals.ts';
import {
  createTempDirectory,
  describeInEditor,
  type Editor,
  openEditor,
  waitUntil,
} from './support/index.ts';
import { TranscriptPage } from './support/transcriptPage.ts';

const SENTENCE = 'The committee will meet again on Tuesday to review the budget.'.split(' ');
const SEGMENT_COUNT = 30;
const WORD_SECONDS = 0.3;

/** Whisper's JSON on one line. Its only error, `Thursday`, is in the last segment. */
function createWhisperJson() {
  const segments = Array.from({ length: SEGMENT_COUNT }, (_, id) => {
    const words = SENTENCE.map((word, index) => {
      const start = (id * SENTENCE.length + index) * WORD_SECONDS;
      const isWrong = id === SEGMENT_COUNT - 1 && word === 'Tuesday';
      return {
        word: ` ${isWrong ? 'Thursday' : word}`,
        start,
        end: start + WORD_SECONDS,
        probability: isWrong ? 0.1 : 0.98,
      };
    });
    const text = words.map(({ word }) => word).join('');
    return { id, start: words[0].start, end: words.at(-1)!.end, text, words };
  });
  return JSON.stringify({
    text: segments.map(({ text }) => text).join(''),
    segments,
    language: 'en',
  });
}

function createWorkspace() {
  const directory = createTempDirectory('transcript');
  const files = {
    'whisper/meeting.json': createWhisperJson(),
    'whisper/ref.txt': `${SENTENCE.join(' ')}\n`.repeat(SEGMENT_COUNT),
    'notes/alone/notes.txt': 'We met doctor cover it.\nAsk cover it, then leave.\n',
    'zh/ref.txt': 'u1 今天天气很好我们去公园散步\nu2 广州市房地产中介协会分析\n',
    'zh/chinese.txt': 'u1 今天天汽很好我们去公园散步\nu2 广州市房地产中介会分析\n',
    'ar/ref.txt': 'u1 ذهب الولد إلى المدرسة في الصباح\nu2 الطقس جميل جدا هذا اليوم\n',
    'ar/arabic.txt': 'u1 ذهب الولد إلى الحديقة في الصباح\nu2 الطقس جميل هذا اليوم\n',
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    writeFileSync(path.join(directory, name), text);
  }
  const samples = synthesizeNoise({
    seconds: SEGMENT_COUNT * SENTENCE.length * WORD_SECONDS,
    rate: 8000,
  });
  writeFileSync(
    path.join(directory, 'whisper/meeting.wav'),
    encodeWavText([samples], 8000),
    'latin1',
  );
  return directory;
}

describeInEditor('the transcript view', function () {
  let editor: Editor;
  let directory: string;
  let transcript: TranscriptPage;

  before(async () => {
    directory = createWorkspace();
    editor = await openEditor({ directory, file: 'whisper/meeting.json' });
    transcript = new TranscriptPage(editor);
  });
  after(() => editor?.close());

  it('is offered for a one-line JSON file, and steps to an error, plays and reveals it', async () => {
    await editor.page.getByRole('button', { name: 'Show Transcript' }).click();
    const page = editor.getWebview();
    await page.locator('.transcript-word').nth(1).click();
    await waitUntil(async () =>
      assert.doesNotMatch((await transcript.getTexts('[aria-current]'))[0], /^(The|committee)/),
    );
    await editor.press('n');
    await transcript.waitForTexts('[aria-current] .is-substitution', ['Thursday']);
    await page.locator('.paragraph .is-substitution').hover();
    await waitUntil(async () =>
      assert.match(
        await page.getByRole('tooltip').innerText(),
        /Substitution: the reference has Tuesday/,
      ),
    );
    await editor.takeScreenshot('transcript-whisper');
    await editor.press('Enter');
    const marks = editor.page.locator('.view-line [class*="TextEditorDecorationType"]');
    await marks.filter({ hasText: 'Thursday' }).first().waitFor();
    await editor.takeScreenshot('transcript-source');
  });

  it('reviews the worst span by keyboard, keeps the work when reopened, and saves a new file', async () => {
    const startReview = async () => {
      await transcript.open('whisper/meeting.json');
      await transcript.text.press('r');
    };
    await startReview();
    const text = await transcript.field.inputValue();
    await editor.takeScreenshot('review');
    // The field has the focus again after the command palette.
    await editor.runCommand('Notifications: Clear All Notifications');
    await transcript.field.and(editor.getWebview().locator(':focus')).waitFor();
    await editor.press('Enter');
    await transcript.waitForProgress(/^1 of .* corrected: 0/);
    await editor.press('ControlOrMeta+z');
    await transcript.waitForProgress(/^0 of/);
    await editor.type(text.replace(/\S+/, 'Zanzibar'));
    await editor.press('Enter');
    await transcript.waitForProgress(/^1 of .* corrected: 1/);
    await startReview();
    await transcript.waitForProgress(/^1 of .* corrected: 1/);
    const output = path.join(directory, 'whisper/meeting.reviewed.srt');
    assert.equal((await transcript.saveAs('ControlOrMeta+s', output)).split('Zanzibar').length, 2);
  });

  it('shows the correction in the transcript, and announces it', async () => {
    await transcript.field.press('Escape');
    await transcript.text.press('End');
    await transcript.waitForTexts('ins', ['Zanzibar']);
    await transcript.text.locator('ins').click();
    await editor.getWebview().getByText('corrected to Zanzibar').first().waitFor();
    assert.match(await transcript.text.ariaSnapshot(), /insertion: Zanzibar/);
    await editor.takeScreenshot('transcript-corrected');
  });

  it('marks the wrong character of Chinese text, as the text editor does', async () => {
    await editor.runCommand('View: Close All Editors');
    await editor.openFile('zh/chinese.txt');
    await waitUntil(async () => {
      const decorations = await editor.text.getDecorations();
      const underlined = decorations.filter(({ textDecoration }) =>
        textDecoration.includes('underline'),
      );
      assert.deepEqual(
        underlined.map(({ text }) => text),
        ['汽'],
      );
    });
    await editor.takeScreenshot('text-chinese');
    await editor.runCommand('Misheard: Show Transcript');
    await transcript.waitForTexts('[class*="is-"]', ['汽', '[−协]']);
    await editor.takeScreenshot('transcript-chinese');
  });

  it('keeps Arabic words in order, as the text editor does', async () => {
    await editor.openFile('ar/arabic.txt');
    await waitUntil(async () => {
      const decorations = await editor.text.getDecorations();
      assert.ok(
        decorations.some(({ text, border }) => text === 'الحديقة' && border.startsWith('2px')),
      );
    });
    assert.deepEqual(await editor.text.getInlineTexts(), []);
    await editor.takeScreenshot('text-arabic');
    await editor.page.locator('.statusbar-item', { hasText: 'Transcript' }).click();
    await transcript.waitForTexts('.is-substitution', ['الحديقة']);
    const words = editor.getWebview().locator('.paragraph').first().locator('.spoken');
    const lefts = await words.evaluateAll((elements) =>
      elements.map((element) => element.getBoundingClientRect().left),
    );
    assert.deepEqual(
      lefts,
      lefts.toSorted((a, b) => b - a),
    );
    await editor.takeScreenshot('transcript-arabic');
  });

  it('reviews Arabic from right to left, and saves the reviewed recording as a reference', async () => {
    await transcript.text.press('e');
    await transcript.field.fill('ذهب الولد إلى المدرسة في الصباح');
    assert.ok(await transcript.field.evaluate((field) => field.matches(':dir(rtl)')));
    await editor.takeScreenshot('review-arabic');
    await transcript.field.press('Enter');
    await transcript.waitForProgress(/^1 of 2 .* corrected: 1/);
    assert.equal(
      await transcript.saveAs('ControlOrMeta+Shift+S', path.join(directory, 'ar/arabic.ref.trn')),
      'ذهب الولد إلى المدرسة في الصباح (u1)\n',
    );
  });

  it('reviews a lone plain-text file, and applies a name wherever it recurs', async () => {
    await transcript.open('notes/alone/notes.txt');
    await transcript.text.press('r');
    await transcript.field.fill('We met doctor Kovit.');
    await editor.takeScreenshot('review-plain');
    await transcript.field.press('Shift+Enter');
    await transcript.waitForProgress(/replaced: 1/);
    assert.equal(
      await transcript.saveAs('ControlOrMeta+s', path.join(directory, 'notes/alone/fixed.txt')),
      'We met doctor Kovit.\nAsk Kovit, then leave.\n',
    );
  });
});
