import { copyFileSync, mkdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../../scripts/project.ts';
import { getSharedDataPath } from '../support/sharedData.ts';
import {
  readEarningsCalls,
  writeCorpora,
  readCorpus,
  repeatCorpus,
  type Corpus,
} from './workloads.ts';

const WORDS_PER_HOUR = 10_000;

/** Nests the directory deeply enough that file discovery finds no other workload. */
function writeIsolatedCorpora(corpora: Record<string, Corpus>): string {
  const directory = path.join(createTempDirectory('editor'), 'a', 'b', 'c', 'd');
  mkdirSync(path.dirname(directory), { recursive: true });
  renameSync(writeCorpora(corpora), directory);
  return directory;
}

/**
 * Returns the file to open, whose siblings are its reference and two more systems. One copy has
 * 52,600 words.
 */
export function createLibrispeechFile(copies: number): string {
  const corpora = ['ref', 'espnet', 'rnnt', 'rnnt-lm'].map((name) => [
    `${name}.txt`,
    repeatCorpus(readCorpus(`librispeech/test-clean/${name}.txt`), copies),
  ]);
  return path.join(writeIsolatedCorpora(Object.fromEntries(corpora)), 'espnet.txt');
}

/** One earnings call as a single utterance, with three systems. */
export function createHourLongFile(): string {
  const [callId] = [...readEarningsCalls('ref')].find(
    ([, words]) => words.length >= WORDS_PER_HOUR,
  )!;
  const corpora = ['ref.txt', 'google.ctm', 'amazon.ctm', 'speechmatics.ctm'].map((name) => [
    name,
    new Map([[callId, readEarningsCalls(path.parse(name).name).get(callId)]]),
  ]);
  return path.join(writeIsolatedCorpora(Object.fromEntries(corpora)), 'google.ctm');
}

/** Seven transcriptions for each of 2,700 utterances. */
export function createCrowdFile(): string {
  const directory = writeIsolatedCorpora({});
  for (const name of ['ref.txt', 'crowd.tsv']) {
    copyFileSync(getSharedDataPath('crowdspeech/dev-clean', name), path.join(directory, name));
  }
  return path.join(directory, 'crowd.tsv');
}

/** Earnings calls joined into one recording of 100,000 words, with its reference and a second system. */
export function createTenHourFile(): string {
  const references = [...readEarningsCalls('ref')];
  const callIds: string[] = [];
  for (let wordCount = 0; wordCount < 10 * WORDS_PER_HOUR;) {
    const [id, words] = references[callIds.length];
    callIds.push(id);
    wordCount += words.length;
  }
  const corpora = ['ref.txt', 'google.ctm', 'amazon.ctm'].map((name) => {
    const calls = readEarningsCalls(path.parse(name).name);
    return [name, new Map([['call_1', callIds.flatMap((id) => calls.get(id)!)]])];
  });
  return path.join(writeIsolatedCorpora(Object.fromEntries(corpora)), 'google.ctm');
}
