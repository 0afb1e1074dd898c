// Sentences with hypotheses from several systems, from which the training ensembles are generated.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Random } from '../../src/core/numeric/random.ts';
import { Aligner } from '../../src/core/alignment/aligner.ts';
import { Operation, convertToSteps } from '../../src/core/alignment/alignment.ts';
import { Vocabulary } from '../../src/core/transcript/vocabulary.ts';

/** The words of one utterance, by system. The reference is `ref`. */
export type Sentence = Record<string, string[]>;

export const EARNINGS_SYSTEMS = [
  'amazon',
  'google',
  'microsoft',
  'rev-espnet',
  'rev-kaldi',
  'speechmatics',
];

const vocabulary = new Vocabulary();
const aligner = new Aligner();

function alignWords(first: string[], second: string[]): ReturnType<typeof convertToSteps> {
  const internWords = (words: string[]): Int32Array =>
    Int32Array.from(words, (word) => vocabulary.intern(word));
  return convertToSteps(aligner.align(internWords(first), internWords(second)));
}

function readLines(file: string): string[][] {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return lines.map((line) => line.trim().split(/\s+/));
}

function readById(file: string): Map<string, string[]> {
  return new Map(readLines(file).map(([id, ...words]) => [id, words]));
}

/** Splits each call into sentences of 5 to 35 reference words. */
export function readEarningsCalls(dataDirectory: string, random: Random): Sentence[][] {
  const readSystem = (name: string): Map<string, string[]> =>
    readById(path.join(dataDirectory, `earnings21/train/${name}.txt`));
  const systems = [...EARNINGS_SYSTEMS, 'kaldi-libri'].map((name) => ({
    name,
    calls: readSystem(name),
  }));
  return [...readSystem('ref')].map(([id, referenceWords]) => {
    const sentences: Sentence[] = [];
    const sentenceByWord: Sentence[] = [];
    while (sentenceByWord.length < referenceWords.length) {
      const ref = referenceWords.slice(
        sentenceByWord.length,
        sentenceByWord.length + 5 + Math.floor(30 * random()),
      );
      const sentence = { ref, ...Object.fromEntries(systems.map(({ name }) => [name, []])) };
      sentences.push(sentence);
      sentenceByWord.push(...ref.map(() => sentence));
    }
    for (const { name, calls } of systems) {
      const hypothesisWords = calls.get(id) ?? [];
      let sentence = sentences[0];
      for (const { reference, hypothesis } of alignWords(referenceWords, hypothesisWords)) {
        sentence = sentenceByWord[reference] ?? sentence;
        sentence[name].push(...hypothesisWords.slice(hypothesis, hypothesis + 1));
      }
    }
    return sentences;
  });
}

/** A part's clips by `crowd1` to `crowd7`, and by `espnet`, which decoded the same sentences. */
export function readBooks(dataDirectory: string, part: string): Sentence[] {
  const decodes = readById(path.join(dataDirectory, 'librispeech', part, 'espnet.txt'));
  const references = [...readById(path.join(dataDirectory, 'librispeech', part, 'ref.txt'))];
  const decodeByReference = new Map(
    references.map(([id, referenceWords]) => [referenceWords.join(' '), decodes.get(id)]),
  );
  const clips = new Map<string, Sentence>();
  for (const [id, ref] of readById(path.join(dataDirectory, 'crowdspeech', part, 'ref.txt'))) {
    clips.set(id, { ref, espnet: decodeByReference.get(ref.join(' ')) ?? [] });
  }
  for (const [id, , ...words] of readLines(
    path.join(dataDirectory, 'crowdspeech', part, 'crowd.tsv'),
  ).slice(1)) {
    const clip = clips.get(id)!;
    clip[`crowd${Object.keys(clip).length - 1}`] = words;
  }
  return [...clips.values()].filter(({ espnet }) => espnet.length > 0);
}

/**
 * Returns `first`, with about `fraction` of the spans where `second` differs taken from `second`.
 */
export function blendHypotheses(
  first: string[],
  second: string[],
  fraction: number,
  random: Random,
): string[] {
  let takesSecond = random() < fraction;
  return alignWords(first, second).flatMap(({ operation, reference, hypothesis }) => {
    if (operation === Operation.Correct) {
      takesSecond = random() < fraction;
    }
    return (takesSecond ? second[hypothesis] : first[reference]) ?? [];
  });
}

export function concatenateSentences(sentences: readonly Sentence[]): Sentence {
  const names = Object.keys(sentences[0]);
  return Object.fromEntries(
    names.map((name) => [name, sentences.flatMap((sentence) => sentence[name])]),
  );
}
