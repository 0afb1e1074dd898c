import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { encodeWaveFromFloat32Channels } from '@echogarden/wave-codec';
import { openSession } from 'misheard';
import { ROOT, SAMPLE_DIRECTORY, SHIPPED_SAMPLE_DIRECTORY } from '../../scripts/project.ts';
import { CONDITIONS } from '../../src/core/audio/conditions/acousticTracks.ts';
import { openRecording } from '../../src/core/audio/readAudio.ts';
import { DiskFileSystem } from '../../src/node/diskFileSystem.ts';
import { CLI_PATH, createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { formatWhisperJson, joinSampleSpeech } from '../support/sampleSpeech.ts';
import { concatenateSignals, synthesizeNoise } from '../support/signals.ts';

const STORED_MODEL_PATH = path.join(
  import.meta.dirname,
  '../fixtures/version1/models/confidence-paper.json.gz',
);
const SAMPLE_RATE = 16000;
const speech = joinSampleSpeech('awb', 5);
const encodeWav = (...channels) => encodeWaveFromFloat32Channels(channels, SAMPLE_RATE);
const speechFiles = {
  'call.json': formatWhisperJson(speech.words),
  'call.wav': encodeWav(speech.samples),
};
const itWithFfmpeg = spawnSync('ffmpeg', ['-version']).error
  ? (title) => it.skip(`${title} (needs ffmpeg)`)
  : it;

async function annotateFile(directory, system = 'call.json', settings = {}) {
  const session = await openSession({
    systems: [path.join(directory, system)],
    config: false,
    ...settings,
  });
  const output = path.join(createTempDirectory(), 'words.jsonl');
  const result = await session.annotateWords({ output });
  const words = readFileSync(output, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return { ...result, words, warnings: result.problems.map(({ message }) => message).join('\n') };
}

const annotateAudio = (audio, words = speech.words) =>
  annotateFile(createTempDirectory({ 'call.json': formatWhisperJson(words), 'call.wav': audio }));
const computeMean = (words, name) =>
  words.reduce((sum, { causes }) => sum + causes[name], 0) / words.length;

function assertSameConditions(actual, expected, tolerance = 0.01) {
  assert.equal(actual.warnings, '');
  for (const name of CONDITIONS) {
    const difference = computeMean(actual.words, name) - computeMean(expected.words, name);
    assert.ok(Math.abs(difference) <= tolerance, `${name} differs by ${difference}`);
  }
}

function convertAudio(name, ...options) {
  const directory = createTempDirectory({
    'call.json': speechFiles['call.json'],
    source: speechFiles['call.wav'],
  });
  execFileSync('ffmpeg', ['-v', 'error', '-i', 'source', ...options, name], { cwd: directory });
  return directory;
}

describe('causes from the audio', () => {
  const previousCacheHome = process.env.XDG_CACHE_HOME;
  let clean;
  before(async () => {
    process.env.XDG_CACHE_HOME = createTempDirectory();
    clean = await annotateFile(createTempDirectory(speechFiles));
  });
  after(() => void (process.env.XDG_CACHE_HOME = previousCacheHome ?? ''));

  it('uses the audio beside a decode, and names no degradation for clean speech', () => {
    assert.equal(clean.warnings, '');
    assert.ok(clean.evidence.some((name) => name.startsWith('audio')));
    assert.ok(clean.words.every(({ causes }) => CONDITIONS.every((name) => name in causes)));
    assert.ok(clean.words.every(({ likeliestCause }) => !CONDITIONS.includes(likeliestCause)));
  });

  it('names no condition for clean speech that is cut tightly', async () => {
    const { samples, words } = joinSampleSpeech('awb', 1);
    const [{ start }, { end }] = [words[0], words.at(-1)];
    const shifted = words.map((word) => ({
      ...word,
      start: word.start - start,
      end: word.end - start,
    }));
    const result = await annotateAudio(
      encodeWav(samples.subarray(start * SAMPLE_RATE, end * SAMPLE_RATE)),
      shifted,
    );
    assert.ok(result.words.every(({ likeliestCause }) => !CONDITIONS.includes(likeliestCause)));
  });

  const noise = synthesizeNoise({ seconds: 15, rms: 0.06 });
  const talker = joinSampleSpeech('slt', 5).samples;
  const DEGRADATIONS = {
    noise: (sample, index) => sample + noise[index],
    overlappingSpeech: (sample, index) =>
      0.6 * sample + 0.4 * talker[(index + 9000) % talker.length],
    clipping: (sample) => Math.max(-0.5, Math.min(0.5, 30 * sample)),
    packetLoss: (sample, index) => (noise[Math.floor(index / 640)] > 0.05 ? 0 : sample),
  };
  for (const [name, degrade] of Object.entries(DEGRADATIONS)) {
    it(`finds ${name} in the half of a recording that has it`, async () => {
      const middle = speech.samples.length / 2;
      const samples = speech.samples.map((sample, index) =>
        index > middle ? degrade(sample, index) : sample,
      );
      const { words } = await annotateAudio(encodeWav(samples));
      const before = words.filter(({ begin }) => begin < middle / SAMPLE_RATE - 1.5);
      const after = words.filter(({ begin }) => begin > middle / SAMPLE_RATE + 0.5);
      assert.ok(computeMean(before, name) < 0.25 && computeMean(after, name) > 0.6);
      assert.ok(
        after.filter(({ likeliestCause }) => likeliestCause === name).length > after.length / 2,
      );
    });
  }

  it('tells reverberation from noise', async () => {
    const samples = new Float32Array(speech.samples.length);
    for (let delay = 0; delay < SAMPLE_RATE; delay += 37) {
      const gain = noise[delay] * 2 * 1000 ** (-delay / SAMPLE_RATE);
      for (let index = delay; index < samples.length; index++) {
        samples[index] += gain * speech.samples[index - delay];
      }
    }
    const { words } = await annotateAudio(encodeWav(samples));
    assert.ok(computeMean(words, 'reverberation') > 0.8 && computeMean(words, 'noise') < 0.3);
  });

  for (const system of ['whisper-base', 'pocketsphinx.ctm']) {
    it(`ranks the conditions that were added to the sample, and no other, for ${system}`, () => {
      const namesByCondition = {
        noise: 'noise',
        reverberation: 'reverberation',
        talker: 'overlappingSpeech',
        telephone: 'lowBandwidth',
        'no-speech': 'noSpeech',
      };
      const conditionsById = Object.fromEntries(
        readFileSync(path.join(SHIPPED_SAMPLE_DIRECTORY, 'conditions.tsv'), 'utf8')
          .split('\n')
          .map((line) => line.split('\t')),
      );
      const [{ causes, recordings }] = runCliJson(
        SHIPPED_SAMPLE_DIRECTORY,
        `estimate ${system}`,
      ).systems;
      assert.equal(causes[0].name, 'overlappingSpeech');
      assert.ok(causes.every(({ name }) => Object.values(namesByCondition).includes(name)));
      const explained = recordings.filter(({ likeliestCause }) => likeliestCause !== null);
      assert.ok(explained.length >= 6);
      for (const { id, likeliestCause } of explained) {
        assert.equal(likeliestCause, namesByCondition[conditionsById[id]], id);
      }
    });
  }

  const SILENCES = {
    'digital silence': encodeWav(new Float32Array(5 * SAMPLE_RATE)),
    'stereo in opposite phase': encodeWav(
      speech.samples,
      speech.samples.map((sample) => -sample),
    ),
  };
  for (const [title, audio] of Object.entries(SILENCES)) {
    it(`reports ${title}, and flags the text over it`, async () => {
      const thanks = [' Thank', ' you.'].map((word, start) => ({
        word,
        start,
        end: start + 1,
        probability: 0.9,
      }));
      const { words, warnings } = await annotateAudio(audio, thanks);
      assert.match(warnings, /"call" is silent/);
      for (const { likeliestCause, flags, confidence, causes } of words) {
        assert.deepEqual([likeliestCause, flags], ['noSpeech', ['textOnSilence']]);
        assert.ok(confidence < 0.1 && causes.noise < 0.05);
      }
    });
  }

  it('flags text over silence with the model of a user too', async () => {
    const directory = createTempDirectory({
      ...speechFiles,
      'call.wav': encodeWav(new Float32Array(speech.samples.length)),
    });
    const confidenceModel = path.join(ROOT, 'media/models/confidence.json');
    const { words, warnings } = await annotateFile(directory, 'call.json', { confidenceModel });
    assert.match(warnings, /"call" is silent/);
    assert.deepEqual(
      words.map(({ flags }) => flags),
      speech.words.map(() => ['textOnSilence']),
    );
    assert.ok(words.every(({ confidence }) => confidence < 0.1));
  });

  it('reports speech after the end of the transcript, but not a pause', async () => {
    const kept = speech.words.filter(({ end }) => end < 3);
    const directory = createTempDirectory({ ...speechFiles, 'call.json': formatWhisperJson(kept) });
    const { droppedSpeech } = await annotateFile(directory);
    const [{ beginSeconds, endSeconds, expectedDeletions }] = droppedSpeech;
    assert.equal(droppedSpeech.length, 1);
    assert.ok(
      Math.abs(beginSeconds - 3) < 1 && Math.abs(endSeconds - speech.words.at(-1).end) < 0.5,
    );
    assert.ok(Math.abs(expectedDeletions / (speech.words.length - kept.length) - 1) < 0.5);
    assert.match(
      runCli(directory, 'annotate call.json -o words.jsonl').stdout,
      /call: Dropped speech from/,
    );
    const padded = concatenateSignals(speech.samples, synthesizeNoise({ seconds: 8, rms: 0.003 }));
    assert.deepEqual((await annotateAudio(encodeWav(padded))).droppedSpeech, []);
  });

  it('reports all speech as dropped if the transcript of a recording is empty', async () => {
    const directory = createTempDirectory({
      ...speechFiles,
      'empty.json': formatWhisperJson([]),
      'empty.wav': speechFiles['call.wav'],
    });
    const { droppedSpeech } = await annotateFile(directory, '.');
    assert.deepEqual(
      droppedSpeech.map(({ id }) => id),
      ['empty'],
    );
  });

  it('reports the audio of another recording, and does not use it', async () => {
    const other = concatenateSignals(
      ...['rms', 'slt'].map((voice) => joinSampleSpeech(voice, 9).samples),
    );
    const own = ['awb', 'kal16'].map((voice) => joinSampleSpeech(voice, 9));
    const offset = own[0].samples.length / SAMPLE_RATE;
    const shifted = own[1].words.map((word) => ({
      ...word,
      start: word.start + offset,
      end: word.end + offset,
    }));
    const { words, warnings } = await annotateAudio(encodeWav(other), [
      ...own[0].words,
      ...shifted,
    ]);
    assert.match(warnings, /another recording/);
    assert.ok(words.every(({ causes }) => !('noise' in causes)));
  });

  it('does not take the audio of a repetition loop for another recording', async () => {
    const loop = speech.words.concat(speech.words).map((_, index, { length }) => ({
      word: [' this', ' will', ' not', ' pass'][index % 4],
      start: (speech.words.at(-1).end * index) / length,
      end: (speech.words.at(-1).end * (index + 0.7)) / length,
      probability: 0.5,
    }));
    const { samples } = joinSampleSpeech('rms', 5);
    assert.equal((await annotateAudio(encodeWav(samples), loop)).warnings, '');
  });

  it('finds speech on the right channel, also for a CTM that names the first', async () => {
    const audio = encodeWav(new Float32Array(speech.samples.length), speech.samples);
    const directory = createTempDirectory({ ...speechFiles, 'call.wav': audio });
    runCliJson(directory, 'convert call.json -o call.ctm');
    const [fromJson, fromCtm] = [
      await annotateFile(directory),
      await annotateFile(directory, 'call.ctm'),
    ];
    assertSameConditions(fromJson, clean);
    assertSameConditions(fromCtm, fromJson, 1e-5);
  });

  for (const [decodeName, audioName] of [
    ['call.mp3.json', 'call.mp3.wav'],
    ['call.json', 'call.mp3.wav'],
    ['Call.json', 'call.WAV'],
  ]) {
    it(`finds ${audioName} for ${decodeName}`, async () => {
      const files = {
        [decodeName]: speechFiles['call.json'],
        [audioName]: speechFiles['call.wav'],
      };
      assertSameConditions(await annotateFile(createTempDirectory(files), decodeName), clean, 0);
    });
  }

  it('counts the recordings that have no audio', async () => {
    const directory = createTempDirectory({
      ...speechFiles,
      'other.json': speechFiles['call.json'],
    });
    assert.match(
      (await annotateFile(directory, '.')).warnings,
      /No audio for 1 of 2 recordings.*"other"/,
    );
  });

  it('reads a WAV file that is 100 bytes short, or has floats on the scale of integers', async () => {
    assertSameConditions(await annotateAudio(speechFiles['call.wav'].subarray(0, -100)), clean);
    const scaled = speech.samples.map((sample) => sample * 2 ** 15);
    const floatWav = encodeWaveFromFloat32Channels([speech.samples], SAMPLE_RATE, 32, 3);
    floatWav.set(new Uint8Array(scaled.buffer), floatWav.length - scaled.byteLength);
    const recording = openRecording(
      new DiskFileSystem(),
      path.join(createTempDirectory({ audio: floatWav }), 'audio'),
    );
    assert.deepEqual(recording.read(0, recording.sampleCount), [speech.samples]);
  });

  itWithFfmpeg('reads a FLAC file that has an ID3 tag', async () => {
    const file = path.join(convertAudio('call.flac'), 'call.flac');
    const tag = Buffer.from(`ID3\x04\0\0\0\0\x01\x02${'\0'.repeat(130)}`, 'latin1');
    writeFileSync(file, Buffer.concat([tag, readFileSync(file)]));
    assertSameConditions(await annotateFile(path.dirname(file)), clean);
  });

  const ENCODINGS = [
    ['call.mp3', '-ar', '44100', '-ac', '2'],
    ['call.opus', '-b:a', '64k'],
    ['call.opus', '-b:a', '96k', '-ar', '48000', '-ac', '2'],
    ['call.ogg', '-c:a', 'libvorbis', '-q:a', '6'],
    ['call.m4a'],
  ];
  for (const [name, ...options] of ENCODINGS) {
    itWithFfmpeg(`decodes ${[name, ...options].join(' ')} as ffmpeg does`, async () => {
      const directory = convertAudio(name, ...options);
      const recording = openRecording(new DiskFileSystem(), path.join(directory, name));
      const [actual] = recording.read(0, recording.sampleCount);
      const filter = `pan=mono|c0=c0,aresample=${recording.sampleRate}`;
      const bytes = execFileSync(
        'ffmpeg',
        ['-v', 'error', '-i', name, '-af', filter, '-f', 'f32le', '-'],
        { cwd: directory, maxBuffer: 2 ** 26 },
      );
      const expected = new Float32Array(new Uint8Array(bytes).buffer);
      const computePower = (getSample) =>
        expected.reduce((sum, sample, index) => sum + getSample(sample, index) ** 2, 0);
      assert.ok(Math.abs(actual.length - expected.length) < 0.05 * recording.sampleRate);
      assert.ok(
        computePower((sample, index) => sample - (actual[index] ?? 0)) <
          0.01 * computePower((sample) => sample),
      );
      assertSameConditions(await annotateFile(directory), clean, 0.15);
    });
  }

  it('names the file and its format if that needs ffmpeg and there is none', () => {
    const header = 'NIST_1A\n   1024\nend_head\n';
    const directory = createTempDirectory({
      'call.json': speechFiles['call.json'],
      'call.sph': header,
    });
    const { stderr, status } = spawnSync(
      process.execPath,
      [CLI_PATH, 'annotate', 'call.json', '-o', 'words.jsonl'],
      {
        cwd: directory,
        encoding: 'utf8',
        env: { ...process.env, PATH: directory },
      },
    );
    assert.equal(status, 0);
    assert.match(stderr, /call\.sph.*SPHERE, which needs ffmpeg/);
  });

  it('says why a trained model cannot use the audio that it is given', async () => {
    const directory = createTempDirectory();
    cpSync(SAMPLE_DIRECTORY, directory, { recursive: true });
    const audio = path.join(directory, 'audio');
    readdirSync(audio).forEach((name) => writeFileSync(path.join(audio, name), 'ID3'));
    const confidenceModel = path.join(directory, 'model.json');
    writeFileSync(confidenceModel, gunzipSync(readFileSync(STORED_MODEL_PATH)));
    await assert.rejects(
      annotateFile(directory, 'baseline.ctm', { audio, confidenceModel }),
      /\.wav: This MP3 file is damaged/,
    );
  });

  it('caches the analysis until the audio changes', async () => {
    const cacheDirectory = path.join(
      (process.env.XDG_CACHE_HOME = createTempDirectory()),
      'misheard/audio',
    );
    const directory = createTempDirectory(speechFiles);
    await annotateFile(directory);
    // A cache entry of zeros has log-odds 0 for every condition.
    const entryPath = path.join(cacheDirectory, readdirSync(cacheDirectory)[0]);
    writeFileSync(entryPath, readFileSync(entryPath).fill(0));
    assert.equal((await annotateFile(directory)).words[0].causes.noSpeech, 0.5);
    writeFileSync(path.join(directory, 'call.wav'), speechFiles['call.wav']);
    assertSameConditions(await annotateFile(directory), clean, 0);
  });
});
