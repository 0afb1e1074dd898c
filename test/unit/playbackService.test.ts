import assert from 'node:assert/strict';
import { is } from 'valibot';
import { resolvePlan } from '../../src/core/inputs/plan.ts';
import { createEvaluation } from '../../src/core/session/createEvaluation.ts';
import { PlaybackService } from '../../src/core/views/audio/playbackService.ts';
import { requestSchema } from '../../src/protocol/webviewMessages.ts';
import { InMemoryFileSystem } from '../support/inMemoryFileSystem.ts';
import { encodeWavText } from '../support/signals.ts';

const SAMPLE_RATE = 4000;

/** Each sample's value encodes its time, in hundredths of a second. */
const createTimeRamp = (seconds: number) =>
  Float32Array.from(
    { length: seconds * SAMPLE_RATE },
    (_, index) => Math.floor((100 * index) / SAMPLE_RATE) / 2 ** 15,
  );
const createWav = (seconds: number) => encodeWavText([createTimeRamp(seconds)], SAMPLE_RATE);
const MP3_CONTENT = 'ID3 and so on';

function createPlaybackService(files: Record<string, string>, settings = {}) {
  const fileSystem = new InMemoryFileSystem(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`/data/${name}`, text])),
  );
  const [system, reference] = [/hyp|talk.*(srt|json)/, /ref/].map((pattern) =>
    [...fileSystem.files.keys()].find((name) => pattern.test(name)),
  );
  const references = reference ? [reference] : [];
  const plan = resolvePlan(fileSystem, { references, systems: [system], settings });
  return Object.assign(new PlaybackService(createEvaluation(plan)), {
    workspace: fileSystem,
  });
}

const roundSpan = (span) =>
  span && [span.beginSeconds, span.endSeconds].map((seconds) => +seconds.toFixed(3));

describe('PlaybackService', () => {
  it('times a word by its own row, else by its slot, else by its neighbours', () => {
    const service = createPlaybackService({
      'ref.txt': 'u1 a b c d\n',
      'hyp.ctm': 'u1 1 1 0.5 a\nu1 1 2 0.5 x\nu1 1 4 0.5 d\n',
      'audio/u1.wav': createWav(6),
    });
    const clipInfo = service.getAudioClipInfo(0);
    assert.deepEqual(roundSpan(clipInfo), [0, 6]);
    assert.deepEqual([...clipInfo.slotBegins].filter(Number.isFinite), [1, 2, 4]);
    assert.deepEqual(roundSpan(service.findTimeSpan(0, { row: 1, slot: 3 })), [4, 4.5]);
    assert.deepEqual(roundSpan(service.findTimeSpan(0, { row: 0, slot: 0 })), [1, 1.5]);
    const slot = clipInfo.slotBegins.findIndex(Number.isNaN);
    assert.deepEqual(
      roundSpan(service.findTimeSpan(0, { row: 0, slot })),
      slot === 1 ? [1, 2.5] : [2, 4.5],
    );
  });

  it('serves the whole utterance when words have no times', () => {
    const service = createPlaybackService({ 'hyp.txt': 'u1 a b\nu2 c\n', 'u1.wav': createWav(2) });
    assert.equal(service.findTimeSpan(0, { row: 0, slot: 1 }), null);
    assert.equal(service.readSamples(0, 0).length, 2 * SAMPLE_RATE);
    assert.match(service.getAudioClipInfo(1).hint, /^No audio found/);
  });

  it('reads only the requested block', () => {
    const service = createPlaybackService({
      'hyp.ctm': 'u1 1 100 1 a\n',
      'u1.wav': createWav(120),
    });
    const { workspace: fileSystem } = service;
    const readBytes = fileSystem.readBytes.bind(fileSystem);
    let totalBytes = 0;
    fileSystem.readBytes = (...args) => {
      const bytes = readBytes(...args);
      totalBytes += bytes.length;
      return bytes;
    };
    const samples = service.readSamples(0, 20);
    assert.ok(Math.abs(samples[0] - 10_000) <= 1 && Math.abs(samples.at(-1) - 10_499) <= 1);
    assert.ok(totalBytes < 2 * samples.length + 1000, `${totalBytes} bytes`);
    assert.equal(service.readSamples(0, 24).length, 0);
  });

  it('follows wav.scp and segments into a recording', () => {
    const service = createPlaybackService({
      'hyp.ctm': 'u1 1 0.5 0.25 a\n',
      segments: 'u1 call 7 9\n',
      'wav.scp': 'call far/away.wav\n',
      'far/away.wav': createWav(20),
    });
    assert.deepEqual(roundSpan(service.getAudioClipInfo(0)), [7, 9]);
    assert.deepEqual(roundSpan(service.findTimeSpan(0, { row: 0, slot: 0 })), [7.5, 7.75]);
    assert.equal(service.readSamples(0, 0).length, 2 * SAMPLE_RATE);
  });

  it("plays an STM's segment on its channel", () => {
    const service = createPlaybackService({
      'ref.stm': 'call A x 1 3 a\ncall B y 4 6 b\n',
      'hyp.ctm': 'call A 1.5 1 a\ncall B 5.5 0.8 b\n',
      'call.wav': encodeWavText(
        [new Float32Array(10 * SAMPLE_RATE), createTimeRamp(10)],
        SAMPLE_RATE,
      ),
    });
    assert.deepEqual(
      [0, 1].map((utterance) => roundSpan(service.getAudioClipInfo(utterance))),
      [
        [1, 3],
        [4, 6.3],
      ],
    );
    assert.equal(service.readSamples(0, 0)[0], 0);
    assert.ok(Math.abs(service.readSamples(1, 0)[0] - 400) <= 1);
  });

  it("plays a manifest's rows from their offsets, whether or not they have ids", () => {
    for (const ids of [[], ['u1', 'u2']]) {
      const rows = [2, 5.5].map((offset, row) =>
        JSON.stringify({ id: ids[row], audio_filepath: 'x/call.wav', offset, pred_text: 'a b' }),
      );
      const service = createPlaybackService({
        'hyp.jsonl': rows.join('\n'),
        'x/call.wav': createWav(8),
      });
      const spans = [0, 1].map((utterance) => roundSpan(service.getAudioClipInfo(utterance)));
      assert.deepEqual(spans, [
        [2, 5.5],
        [5.5, 8],
      ]);
    }
  });

  it('finds the recording beside subtitles, and plays a word by its subtitle', () => {
    const srt = '1\n00:00:01,000 --> 00:00:02,000\na b\n\n2\n00:00:03,000 --> 00:00:05,000\nc d\n';
    const withoutReference = createPlaybackService({
      'talk.en.srt': srt,
      'talk.wav': createWav(6),
    });
    assert.equal(withoutReference.getAudioClipInfo(0).path, '/data/talk.wav');
    const withReference = createPlaybackService({
      'talk.srt': srt,
      'ref.txt': 'a b\nc d\n',
      'talk.mp3': MP3_CONTENT,
      'talk.wav': createWav(6),
    });
    assert.equal(withReference.getAudioClipInfo(0).path, '/data/talk.wav');
    assert.deepEqual(roundSpan(withReference.findTimeSpan(0, { row: 1, slot: 3 })), [3, 5]);
  });

  it('finds the recording beside a Whisper file', () => {
    const words = [{ word: ' Hi', start: 1, end: 1.5, probability: 0.9 }];
    const json = JSON.stringify({
      text: ' Hi',
      segments: [{ id: 0, start: 1, end: 2, text: ' Hi', words }],
    });
    const service = createPlaybackService({ 'talk 1.json': json, 'talk 1.wav': createWav(2) });
    assert.deepEqual(roundSpan(service.findTimeSpan(0, { row: 0, slot: 0 })), [1, 1.5]);
  });

  it('returns a hint when audio cannot be played', () => {
    const getHint = (files, settings?) =>
      createPlaybackService({ 'hyp.txt': 'u1 a\nu2 b\n', ...files }, settings).getAudioClipInfo(0)
        .hint;
    assert.match(getHint({ 'u1.wav': 'words' }), /^u1.wav: This is neither/);
    assert.match(getHint({ segments: 'u1 call 7 9\n', 'call.wav': createWav(2) }), /ends before/);
    assert.match(getHint({}, { audio: '/gone' }), /no such directory/);
    assert.match(
      getHint({ 'u1.wav': createWav(1), 'u2.wav': createWav(1) }, { longForm: true }),
      /several audio files/,
    );
  });

  it('serves only audio files, and none from outside the directory', () => {
    const files = {
      'hyp.ctm': '../x 1 0 1 a\n__proto__ 1 0 1 a\n',
      'x.wav': createWav(1),
      'audio/y.wav': createWav(1),
    };
    const service = createPlaybackService(files, { audio: '/data/audio' });
    for (const utterance of [0, 1, 2]) {
      assert.match(service.getAudioClipInfo(utterance).hint, /^No audio found/);
    }
    const scpService = createPlaybackService({
      'hyp.ctm': 'u1 1 0 1 a\n',
      'wav.scp': 'u1 notes.mp3\n',
      'notes.mp3': 'text',
    });
    assert.throws(() => scpService.readSamples(0, 0), /neither/);
    assert.ok(is(requestSchema, { method: 'readSamples', args: [0, 1] }));
    assert.ok(!is(requestSchema, { method: 'readSamples', args: ['/data/x.wav', 0] }));
  });
});
