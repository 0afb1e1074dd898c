import { readFileSync } from 'node:fs';
import path from 'node:path';
import { SAMPLE_DIRECTORY } from '../../scripts/project.ts';
import { openRecording } from '../../src/core/audio/readAudio.ts';
import { DiskFileSystem } from '../../src/node/diskFileSystem.ts';
import { concatenateSignals } from './signals.ts';

const readSampleLines = (name: string) =>
  readFileSync(path.join(SAMPLE_DIRECTORY, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(/\s+/));

/** Joins `count` clean utterances of the sample, and their decoded words, into one recording. */
export function joinSampleSpeech(voice: string, count: number) {
  const ids = readSampleLines('conditions.tsv')
    .filter(([id, , noise]) => id.startsWith(voice) && noise === 'clean')
    .slice(0, count)
    .map(([id]) => id);
  const ctmLines = readSampleLines('baseline.ctm');
  let offsetSeconds = 0;
  const parts = ids.map((id) => {
    const recording = openRecording(
      new DiskFileSystem(),
      path.join(SAMPLE_DIRECTORY, 'audio', `${id}.wav`),
    );
    const words = ctmLines
      .filter(([lineId]) => lineId === id)
      .map(([, , begin, duration, word, probability]) => ({
        word: ` ${word}`,
        start: +(offsetSeconds + Number(begin)).toFixed(2),
        end: +(offsetSeconds + Number(begin) + Number(duration)).toFixed(2),
        probability: Math.min(1, Number(probability)),
      }));
    offsetSeconds += recording.sampleCount / recording.sampleRate;
    return { words, samples: recording.read(0, recording.sampleCount)[0] };
  });
  return {
    samples: concatenateSignals(...parts.map(({ samples }) => samples)),
    words: parts.flatMap(({ words }) => words),
  };
}

/** Formats `words` as one segment of Whisper's JSON. */
export function formatWhisperJson(words: ReturnType<typeof joinSampleSpeech>['words']) {
  const text = words.map(({ word }) => word).join('');
  const segments =
    words.length > 0 ? [{ id: 0, start: words[0].start, end: words.at(-1)!.end, text, words }] : [];
  return JSON.stringify({ text, segments, language: 'en' });
}
