import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { AudioDirectory } from '../../../src/core/audio/audioDirectory.ts';
import { computeAudioFrames } from '../../../src/core/audio/audioFrames.ts';
import { openRecording, readAudioClip } from '../../../src/core/audio/readAudio.ts';
import { InputError } from '../../../src/core/base/problem.ts';
import { DiskFileSystem } from '../../../src/node/diskFileSystem.ts';
import { assertNear } from '../../support/featureColumns.ts';
import { InMemoryFileSystem } from '../../support/inMemoryFileSystem.ts';
import { createSeededRandom } from '../../support/random.ts';
import {
  concatenateSignals,
  synthesizeNoise,
  synthesizeVoice,
  encodeWavText,
} from '../../support/signals.ts';

const analyseSamples = (samples, sampleRate = 16000) =>
  computeAudioFrames({ samples, sampleRate, beginSeconds: 0 }, 1);
const trimEdges = (values) => [...values.subarray(5, -5)];
const assertAllNear = (values, expected, tolerance) =>
  assertNear(values, new Array(values.length).fill(expected), tolerance);
const openAudio = (text) => openRecording(new InMemoryFileSystem({ a: text }), 'a');

describe('frames of audio', () => {
  for (const rate of [8000, 16000, 22050, 44100, 48000]) {
    it(`have the pitch and loudness of a voice at ${rate} Hz`, () => {
      for (const hertz of [65, 90, 123, 180, 247, 330, 440]) {
        const frames = analyseSamples(synthesizeVoice(hertz, { rate }), rate);
        assert.equal(frames.pitch.length, 100);
        assertAllNear(trimEdges(frames.pitch), hertz, 0.01 * hertz);
        assertAllNear(trimEdges(frames.loudness), -20, 0.6);
        assertAllNear(trimEdges(frames.voicing), 1, 0.06);
      }
    });
  }

  it('follow a glide, and recover a fundamental that telephone filtering has removed', () => {
    const glide = trimEdges(
      analyseSamples(synthesizeVoice((seconds) => 100 + 100 * seconds)).pitch,
    );
    const expected = glide.map((_, frame) => 105.5 + frame);
    assertNear(glide, expected, 2);
    assertAllNear(
      trimEdges(analyseSamples(synthesizeVoice(110, { firstHarmonic: 3 })).pitch),
      110,
      1,
    );
  });

  it('keep the pitch at 5 dB of noise, and find none in noise, silence or an offset', () => {
    const hiss = synthesizeNoise({ rms: 0.056 });
    assertAllNear(
      trimEdges(
        analyseSamples(synthesizeVoice(140).map((sample, index) => sample + hiss[index])).pitch,
      ),
      140,
      3,
    );
    assert.ok(analyseSamples(hiss).pitch.every(Number.isNaN));
    for (const level of [0, 0.25]) {
      const silence = analyseSamples(new Float32Array(8000).fill(level));
      assertAllNear(trimEdges(silence.pitch), NaN, 0);
      assertAllNear(silence.loudness, -100, 0);
    }
  });

  it('have cepstra that ignore the gain and show the slope of the spectrum', () => {
    const [loud, soft] = [0.1, 0.01].map((rms) => analyseSamples(synthesizeNoise({ rms })).cepstra);
    assertNear(soft, [...loud], 0.01);
    assert.ok(analyseSamples(synthesizeVoice(200)).cepstra[0] > 0 && loud[0] < 0);
  });

  it('are none for a few samples', () => {
    assert.equal(analyseSamples(new Float32Array(10)).pitch.length, 0);
  });
});

describe('reading audio', () => {
  const [left, right] = [synthesizeVoice(100), synthesizeNoise()];
  const stereo = encodeWavText([left, right]);

  it('picks the channel that a CTM names, and else mixes them', () => {
    const readChannel = (channel) => readAudioClip(openAudio(stereo), 0.5, 0.6, channel).samples;
    const sliceSamples = (samples) => [...samples.subarray(8000, 9600)];
    ['1', 'A', '0'].forEach((channel) =>
      assertNear(readChannel(channel), sliceSamples(left), 1e-4),
    );
    ['2', 'b'].forEach((channel) => assertNear(readChannel(channel), sliceSamples(right), 1e-4));
    assertNear(
      readChannel(undefined),
      sliceSamples(left.map((sample, index) => (sample + right[index]) / 2)),
      1e-4,
    );
  });

  it('clamps a time range to the recording', () => {
    assert.equal(readAudioClip(openAudio(stereo), -1, 9).samples.length, 16000);
    assert.equal(readAudioClip(openAudio(stereo), 5, 9).samples.length, 0);
  });

  it('reads a WAV that was written to a pipe, or has a chunk of odd size', () => {
    const data = stereo.indexOf('data');
    const piped = `${stereo.slice(0, data + 4)}\xff\xff\xff\xff${stereo.slice(data + 8)}`;
    const tagged = `${stereo.slice(0, data)}LIST\x03\0\0\0abc\0${stereo.slice(data)}`;
    for (const text of [piped, tagged]) {
      assert.deepEqual(
        readAudioClip(openAudio(text), 0, 9),
        readAudioClip(openAudio(stereo), 0, 9),
      );
    }
  });

  it('names the cause of a read error', () => {
    assert.throws(() => openAudio(stereo.slice(0, 30)), /a: .*(cut short|Cannot read)/);
    assert.throws(() => openAudio('ID3 and so on'), /neither WAV nor FLAC/);
  });

  it('finds files by id, and never outside the directory', () => {
    const names = [
      'x.wav',
      'in/u1.WAV',
      'in/a/u2.flac',
      'in/a/u3.wav',
      'in/b/u3.wav',
      'in/c d.wav',
    ];
    const fileSystem = new InMemoryFileSystem(Object.fromEntries(names.map((name) => [name, ''])));
    const directory = new AudioDirectory(fileSystem, 'in');
    const found = ['u1', 'u2.mp3', 'b/u3', 'c_d'].map((id) => directory.findFile(id));
    assert.deepEqual(found, ['in/u1.WAV', 'in/a/u2.flac', 'in/b/u3.wav', 'in/c d.wav']);
    ['u3', '../x', '/x', 'a/../../x'].forEach((id) =>
      assert.equal(directory.findFile(id), undefined),
    );
  });
});

describe('audio that sox wrote', () => {
  if (spawnSync('sox', ['--version']).error) {
    it.skip('skipped: sox is not on the PATH');
    return;
  }
  const fileSystem = new DiskFileSystem();
  let directory;
  const resolvePath = (name) => path.join(directory, name);
  const convertAudio = (inputName, options, outputName) => {
    execFileSync('sox', [
      '-V1',
      '-D',
      resolvePath(inputName),
      ...options.split(' '),
      resolvePath(outputName),
    ]);
    return openRecording(fileSystem, resolvePath(outputName));
  };

  before(() => {
    directory = mkdtempSync(path.join(tmpdir(), 'misheard-audio-'));
    // Each part calls for another kind of subframe, or of stereo.
    const [buzz, hiss, silence] = [
      synthesizeVoice(120),
      synthesizeNoise({ rms: 0.5 }),
      new Float32Array(9000),
    ];
    const halved = buzz.map((sample) => sample / 2);
    const left = concatenateSignals(buzz, silence, hiss, buzz, halved, buzz);
    const right = concatenateSignals(
      halved,
      silence,
      synthesizeNoise({ seed: 2 }),
      buzz,
      buzz,
      synthesizeVoice(121),
    );
    writeFileSync(resolvePath('source.wav'), encodeWavText([left, right]), 'latin1');
  });
  after(() => rmSync(directory, { recursive: true }));

  const SOX_OPTIONS = [
    '-b 16',
    '-b 24',
    '-b 8 -c 1',
    '-b 24 -r 44100',
    '-r 11025 -c 1',
    '-r 48000 -c 6',
  ];
  for (const options of SOX_OPTIONS) {
    it(`is the same in FLAC as in WAV with ${options}, from any sample on`, () => {
      const wav = convertAudio('source.wav', options, 'same.wav');
      const tolerance = 2 ** (2 - Number(/-b (\d+)/.exec(options)?.[1] ?? 16)) * 0.3;
      const random = createSeededRandom(3);
      for (const level of [0, 8]) {
        const flac = convertAudio('same.wav', `-C ${level}`, 'same.flac');
        assert.deepEqual([flac.sampleRate, flac.sampleCount], [wav.sampleRate, wav.sampleCount]);
        const starts = [1, 2, 3].map(() => Math.floor(random() * (wav.sampleCount - 500)));
        for (const [first, end] of [[0, wav.sampleCount], ...starts.map((n) => [n, n + 500])]) {
          const expected = wav.read(first, end);
          flac
            .read(first, end)
            .forEach((channelSamples, n) =>
              assertNear(channelSamples, [...expected[n]], tolerance),
            );
        }
      }
    });
  }

  it('is read from FLAC that does not state its length', () => {
    const whole = convertAudio('source.wav', '-r 8000', 'whole.flac');
    const piped = openAudio(
      readFileSync(resolvePath('whole.flac')).fill(0, 22, 26).toString('latin1'),
    );
    assert.deepEqual(readAudioClip(piped, 0, 99), readAudioClip(whole, 0, 99));
  });

  it('is read as float, 32 bits, A-law and µ-law', () => {
    const [expected] = openRecording(fileSystem, resolvePath('source.wav')).read(100, 900);
    for (const options of ['-e float -b 32', '-e float -b 64', '-b 32', '-e a-law', '-e u-law']) {
      assertNear(
        convertAudio('source.wav', options, 'other.wav').read(100, 900)[0],
        [...expected],
        0.01,
      );
    }
  });

  it('is read correctly or rejected when a FLAC file is damaged', () => {
    const whole = convertAudio('source.wav', '-r 8000', 'whole.flac');
    const bytes = readFileSync(resolvePath('whole.flac'));
    const random = createSeededRandom(4);
    assert.throws(
      () => readAudioClip(openAudio(bytes.toString('latin1', 0, 20000)), 0, 9),
      /cut short/,
    );
    for (let trial = 0; trial < 60; trial++) {
      const damaged = Buffer.from(bytes);
      // The stream's own header, the first 42 bytes, has no checksum.
      damaged[42 + Math.floor(random() ** 3 * (bytes.length - 42))] ^= 1 << (trial % 8);
      try {
        assert.deepEqual(
          openAudio(damaged.toString('latin1')).read(0, 20000),
          whole.read(0, 20000),
        );
      } catch (error) {
        assert.ok(error instanceof InputError, error);
      }
    }
  });
});
