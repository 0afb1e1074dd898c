import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { decodeWaveToFloat32Channels } from '@echogarden/wave-codec';
import { writeMixedAudio } from '../support/mixedAudio.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';
import { synthesizeNoise, encodeWavText } from '../support/signals.ts';
import {
  copySample,
  describeInEditor,
  type Editor,
  waitUntil,
  openEditor,
  createTempDirectory,
} from './support/index.ts';

const LONG_TIMEOUT = { timeout: 240_000 };
const CONTEXT_SECONDS = 0.15;

/** Records the samples of each audio buffer when its playback ends. */
const RECORD_PLAYBACK_SCRIPT = `{
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...args) {
    const samples = Array.from(this.buffer.getChannelData(0));
    this.addEventListener('ended', () => (globalThis.playedSamples ??= []).push(samples));
    start.apply(this, args);
  };
}`;

/**
 * This browser allows autoplay after a click anywhere in the editor, so this script simulates a
 * stricter one.
 */
const BLOCK_AUTOPLAY_SCRIPT = `{
  Object.defineProperty(AudioContext.prototype, 'state', { value: 'suspended', configurable: true });
  Object.defineProperty(navigator.userActivation, 'hasBeenActive', { value: false });
  addEventListener('keydown', () => delete AudioContext.prototype.state);
}`;

async function openRecordingEditor(directory: string, file: string): Promise<Editor> {
  const editor = await openEditor({ directory, file });
  await editor.page.addInitScript(RECORD_PLAYBACK_SCRIPT);
  await waitUntil(async () => assert.match(await editor.getStatusBarText(), /WER/));
  return editor;
}

function waitForPlayback(editor: Editor): Promise<number[]> {
  return waitUntil(async () => {
    const samples = await editor
      .getWebview()
      .locator('body')
      .evaluate(() => globalThis.playedSamples?.shift());
    assert.ok(samples, 'nothing was played');
    return samples;
  });
}

function readSamples(file: string, begin = 0, end = Infinity): number[] {
  const { audioChannels, sampleRate } = decodeWaveToFloat32Channels(
    new Uint8Array(readFileSync(file)),
  );
  const firstSample = Math.max(0, Math.round(begin * sampleRate));
  return [...audioChannels[0].subarray(firstSample, Math.round(end * sampleRate))];
}

function assertSamplesEqual(actual: number[], expected: number[]): void {
  assert.equal(actual.length, expected.length);
  assert.ok(
    actual.every((sample, index) => Math.abs(sample - expected[index]) < 1e-4),
    'the played samples differ from the expected samples',
  );
}

/** The words of one utterance in a CTM, each with the span that playing it should cover. */
function readCtmWords(ctm: string, id: string) {
  const lines = readFileSync(ctm, 'utf8')
    .split('\n')
    .map((line) => line.split(/\s+/));
  return lines
    .filter(([recording]) => recording === id)
    .map(([, , begin, duration, word]) => ({
      word,
      span: [+begin - CONTEXT_SECONDS, +begin + +duration + CONTEXT_SECONDS],
    }));
}

async function takeScreenshots(editor: Editor, name: string): Promise<void> {
  for (const theme of ['light', 'dark'] as const) {
    await editor.page.mouse.move(0, 0);
    await editor.setTheme(theme);
    await editor.getWebview().locator(`body.vscode-${theme}`).waitFor();
    await editor.takeScreenshot(`${name}-${theme}`);
  }
}

describeInEditor('listening to the sample', () => {
  let editor: Editor;
  let directory: string;
  let id: string;
  const locate = (selector: string) => editor.getWebview().locator(selector);
  const getWords = () => readCtmWords(path.join(directory, 'baseline.ctm'), id);
  const getWavPath = () => path.join(directory, 'audio', `${id}.wav`);
  const selectUtterance = async (utteranceId: string) => {
    id = utteranceId;
    await locate('.search-field input').fill(id);
    await locate('.alignment-id').getByText(id).waitFor();
  };

  before(async () => {
    directory = copySample();
    [id] = /^\w+_\d+/m.exec(readFileSync(path.join(directory, 'baseline.ctm'), 'utf8'))!;
    rmSync(path.join(directory, 'audio', 'rms_30.wav'));
    editor = await openRecordingEditor(directory, 'baseline.ctm');
  });
  after(() => editor?.close());

  it('plays a word from its hover, and leaves the focus in the editor', async () => {
    const { word, span } = getWords()[2];
    await editor.text.hover(word, id);
    await editor.page.locator('.monaco-hover a', { hasText: /^Play$/ }).click();
    assertSamplesEqual(await waitForPlayback(editor), readSamples(getWavPath(), ...span));
    assert.equal(await editor.getActiveTab(), 'baseline.ctm');
  });

  it('plays a word and the utterance by keyboard, under a playhead', async () => {
    await locate('.slots').press('ArrowLeft');
    await locate('.word-facts', { hasText: getWords()[1].word }).waitFor();
    await locate('.slots').press('Space');
    assertSamplesEqual(
      await waitForPlayback(editor),
      readSamples(getWavPath(), ...getWords()[1].span),
    );
    await locate('.slots').press('Shift+Space');
    await waitUntil(async () =>
      assert.ok(parseFloat(await locate('.playhead').evaluate((line) => line.style.left)) > 5),
    );
    assertSamplesEqual(await waitForPlayback(editor), readSamples(getWavPath()));
    await locate('.playhead').waitFor({ state: 'detached' });
  });

  it("marks the alignment's wrong words on the waveform", async () => {
    await selectUtterance('awb_11');
    await waitUntil(async () => {
      const wrongWords = await locate('.word-label :is(.substitution, .insertion)').allInnerTexts();
      const row = locate('.slot-row.system').first();
      assert.ok(wrongWords.length > 0);
      assert.deepEqual(
        wrongWords,
        await row.locator('.substitution, .insertion, .shifted').allInnerTexts(),
      );
    });
    await takeScreenshots(editor, 'audio-sample');
  });

  it('offers a focused button where the browser blocks autoplay', async () => {
    const { word, span } = getWords()[1];
    await locate('body').evaluate(BLOCK_AUTOPLAY_SCRIPT);
    await editor.text.hover(word, id);
    await editor.page.locator('.monaco-hover a', { hasText: /^Play$/ }).click();
    await locate('.refused .play:focus', { hasText: 'Play word' }).waitFor();
    await editor.takeScreenshot('audio-refused');
    await editor.press('Enter');
    assertSamplesEqual(await waitForPlayback(editor), readSamples(getWavPath(), ...span));
  });

  it('only hints at missing audio', async () => {
    await selectUtterance('rms_30');
    assert.match(await locate('.audio-hint').innerText(), /^No audio found/);
    assert.equal(await locate('.play, .failure').count(), 0);
  });
});

describeInEditor('listening to long recordings and other formats', () => {
  const WORD_COUNT = 1200;
  let editor: Editor;
  let directory: string;
  const locate = (selector: string) => editor.getWebview().locator(selector);
  const resolvePath = (name: string) => path.join(directory, name);
  const isInstalled = (program: string) => !spawnSync(program, ['--version']).error;

  before(async () => {
    directory = createTempDirectory('recordings');
    const words = Array.from({ length: WORD_COUNT }, (_, index) => `w${index}`);
    const ctmLines = words.with(3, 'oops').map((word, index) => `long 1 ${index / 2} 0.4 ${word}`);
    const shortIds = ['packed', 'lossy'];
    writeFileSync(
      resolvePath('hyp.ctm'),
      [...ctmLines, ...shortIds.map((id) => `${id} 1 1 0.5 loud`), ''].join('\n'),
    );
    writeFileSync(resolvePath('ref.txt'), `long ${words.join(' ')}\npacked loud\nlossy loud\n`);
    writeFileSync(
      resolvePath('long.wav'),
      encodeWavText([synthesizeNoise({ seconds: WORD_COUNT / 2, rate: 8000 })], 8000),
      'latin1',
    );
    const burst = synthesizeNoise({ seconds: 3 }).fill(0, 0, 16000).fill(0, 24000);
    writeFileSync(resolvePath('burst.wav'), encodeWavText([burst]), 'latin1');
    if (isInstalled('sox')) {
      execFileSync('sox', [resolvePath('burst.wav'), resolvePath('packed.flac')]);
    }
    if (isInstalled('lame')) {
      execFileSync('lame', [
        '--quiet',
        '-b',
        '64',
        resolvePath('burst.wav'),
        resolvePath('lossy.mp3'),
      ]);
    }
    editor = await openRecordingEditor(directory, 'hyp.ctm');
    await editor.runCommand('Misheard: Show Report');
    await editor.getWebview().getByRole('tab', { name: 'Utterances' }).click();
  });
  after(() => editor?.close());

  it('follows the scrolled alignment, and plays from there', async () => {
    await locate('.word-label .substitution').getByText('oops').waitFor();
    await locate('.slots').evaluate((slots) => (slots.scrollTop = slots.scrollHeight / 2));
    const word = await waitUntil(async () => {
      const text = await locate('.word-label .word').nth(3).innerText();
      assert.ok(Math.abs(Number(text.slice(1)) - WORD_COUNT / 2) < WORD_COUNT / 4, text);
      return text;
    });
    await locate('.word-label').getByText(word, { exact: true }).click();
    const { span } = readCtmWords(resolvePath('hyp.ctm'), 'long')[Number(word.slice(1))];
    assertSamplesEqual(
      await waitForPlayback(editor),
      readSamples(resolvePath('long.wav'), ...span),
    );
    await editor.getWebview().getByRole('button', { name: 'Play from here' }).click();
    await editor.takeScreenshot('audio-long');
    assert.equal((await waitForPlayback(editor)).length, 10 * 8000);
    await editor.getWebview().getByRole('button', { name: 'Stop' }).click();
    await locate('.playhead').waitFor({ state: 'detached' });
  });

  async function playWord(id: string): Promise<number[]> {
    await locate('.search-field input').fill(id);
    await locate('.alignment-id').getByText(id).waitFor();
    await locate('body').evaluate(() => (globalThis.playedSamples = []));
    await editor.getWebview().getByRole('button', { name: 'Play word' }).click();
    return waitForPlayback(editor);
  }

  (isInstalled('sox') ? it : it.skip)('plays FLAC (needs sox)', async () => {
    assertSamplesEqual(await playWord('packed'), readSamples(resolvePath('burst.wav'), 0.85, 1.65));
  });

  (isInstalled('lame') ? it : it.skip)('plays MP3 (needs lame)', async () => {
    const actual = await playWord('lossy');
    const toSeconds = (index: number) => 0.85 + (0.8 * index) / actual.length;
    const isLoud = (sample: number) => Math.abs(sample) > 0.05;
    assert.ok(Math.abs(toSeconds(actual.findIndex(isLoud)) - 1) < 0.03);
    assert.ok(Math.abs(toSeconds(actual.findLastIndex(isLoud)) - 1.5) < 0.03);
  });
});

describeWithData('listening to AN4', () => {
  describeInEditor('finding the main cause of errors in m2', function () {
    this.timeout(2 * LONG_TIMEOUT.timeout);
    let editor: Editor;
    after(() => editor?.close());

    it('leads from the worst condition to a wrong word, its sound and its predicted cause', async () => {
      const directory = createTempDirectory('an4');
      cpSync(getSharedDataPath('an4/test'), directory, {
        recursive: true,
        filter: (file) => !file.endsWith('.wav'),
      });
      mkdirSync(path.join(directory, 'audio'));
      writeMixedAudio(getSharedDataPath('an4/test'), path.join(directory, 'audio'));
      editor = await openRecordingEditor(directory, 'm2.ctm');
      const locate = (selector: string) => editor.getWebview().locator(selector);
      await editor.runCommand('Misheard: Show Report');

      const tables = editor
        .getWebview()
        .getByRole('table', { name: /^WER by (gender|noise|snr)$/ });
      await tables.nth(2).waitFor(LONG_TIMEOUT);
      const rows = tables.locator('tbody tr');
      const rates = (await rows.locator('td:nth-child(3)').allInnerTexts()).map(parseFloat);
      const worstRow = rows.nth(rates.indexOf(Math.max(...rates))).getByRole('rowheader');
      // By a plain edit distance over the files, women's speech comes to 60.2%, and 5 dB to 56.3%.
      assert.deepEqual([await worstRow.innerText(), Math.max(...rates)], ['f', 60.2]);
      await worstRow.getByRole('button').click();

      const id = await locate('.alignment-id').innerText(LONG_TIMEOUT);
      const conditions = readFileSync(path.join(directory, 'conditions.tsv'), 'utf8');
      assert.match(conditions, new RegExp(`^${id}\\tf\\t`, 'm'));
      const wrongWord = locate('.word-label .word:is(.substitution, .insertion)').first();
      await wrongWord.click(LONG_TIMEOUT);
      const actual = await waitForPlayback(editor);
      const index = await locate('.slot-row.system')
        .first()
        .locator('.word')
        .evaluateAll((cells) => cells.findIndex((cell) => cell.matches('.active')));
      const { word, span } = readCtmWords(path.join(directory, 'm2.ctm'), id)[index];
      assert.equal(await wrongWord.innerText(), word.toLowerCase());
      assertSamplesEqual(actual, readSamples(path.join(directory, 'audio', `${id}.wav`), ...span));

      const facts = await locate('.word-facts')
        .filter({ hasText: 'predicted cause' })
        .innerText(LONG_TIMEOUT);
      assert.match(facts, new RegExp(`^m2 “.${word}.”.*predicted cause: \\w`, 'i'));
      await takeScreenshots(editor, 'audio-an4');
    });
  });
});
