// The training ensembles of the older corpora. None reads a test part.
import { copyFileSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hashText } from '../../src/core/learning/countTable.ts';
import { createPermutation, createSeededRandom } from '../../src/core/numeric/random.ts';
import type { ExplicitSettings } from '../../src/core/settings/settingsSchema.ts';
import {
  blendHypotheses,
  EARNINGS_SYSTEMS,
  readEarningsCalls,
  concatenateSentences,
  readBooks,
  type Sentence,
} from './fusionTexts.ts';

export interface EnsembleSpec {
  readonly corpus:
    | 'primock57'
    | 'edacc'
    | 'fleurs'
    | 'causes'
    | 'earnings21'
    | 'crowdspeech'
    | 'librispeech'
    | 'an4 and prompts';
  readonly kind: string;
  readonly reference: string;
  readonly systems: readonly string[];
  readonly format?: string;
  readonly normalize: ExplicitSettings['normalize'];
  /** About how many contested slots to train on. */
  readonly slotCount?: number;
  /** The weight of each of its slots. Defaults to 1. */
  readonly weight?: number;
  /** Set where the corpus has several, so that a fold can leave out whole languages. */
  readonly language?: string;
  readonly hasSimulatedConfidences?: boolean;
}

/** Returns the hypothesis of each system of an ensemble for `sentence`. */
type HypothesisGenerator = (sentence: Sentence) => string[][];

/** Tables of transcribers have few ensembles, and one corpus's verbatim conventions have many. */
const TRANSCRIBER_WEIGHT = 2;
const VERBATIM_WEIGHT = 0.6;

const TO_CYRILLIC = 0x430 - 0x61;
const FIRST_HAN = 0x4e00;
const HAN_COUNT = 20_000;

const random = createSeededRandom(1);
const shuffleItems = <Item>(items: readonly Item[]): Item[] =>
  Array.from(createPermutation(items.length, random), (index) => items[index]);
const createGenerator =
  (names: string[]): HypothesisGenerator =>
  (sentence) =>
    names.map((name) => sentence[name] ?? []);

/** Some ensembles are transliterated, to simulate languages with no dictionary or no alphabet. */
function createRandomTransliterator(): (word: string) => string {
  const randomValue = random();
  if (randomValue < 0.25) {
    return (word) =>
      word.replace(/[a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + TO_CYRILLIC));
  }
  return randomValue < 0.35
    ? (word) => String.fromCharCode(FIRST_HAN + ((hashText(word) >>> 0) % HAN_COUNT))
    : (word) => word;
}

/**
 * Ensemble configurations. `names` lists good systems in random order; `badSystem` has a very high
 * error rate.
 */
const GENERATOR_FACTORIES: Record<
  string,
  (names: string[], badSystem: string) => HypothesisGenerator
> = {
  two: (names) => createGenerator(names.slice(0, 2)),
  three: (names) => createGenerator(names.slice(0, 3)),
  'four or five': (names) => createGenerator(names.slice(0, random() < 0.5 ? 4 : 5)),
  'six or more': (names, badSystem) =>
    createGenerator(random() < 0.5 ? names : [...names, badSystem]),
  'one very bad': (names, badSystem) =>
    createGenerator([...names.slice(0, random() < 0.6 ? 2 : 3), badSystem]),
  'near-copies': ([copied, ...others], badSystem) => {
    const original = random() < 0.3 ? badSystem : copied;
    const [noiseSystem, ...rest] = others.slice(0, 3 + Math.floor(2 * random()));
    const fractions = random() < 0.5 ? [0.05, 0.15, 0] : [0.1];
    return (sentence) => [
      ...createGenerator([original, ...rest])(sentence),
      ...fractions.map((fraction) =>
        blendHypotheses(sentence[original], sentence[noiseSystem], fraction, random),
      ),
    ];
  },
  'one much better': ([best, ...others]) => {
    const rest = createGenerator(others.slice(0, 2 + Math.floor(2 * random())));
    const fraction = 0.4 + 0.35 * random();
    return (sentence) => [
      blendHypotheses(sentence[best], sentence.ref, fraction, random),
      ...rest(sentence),
    ];
  },
  'a system and its improvement': ([base, noiseSystem, other]) => {
    const fraction = 0.6 * random();
    return (sentence) => {
      const first = blendHypotheses(sentence[base], sentence.ref, fraction, random);
      const second = blendHypotheses(
        blendHypotheses(first, sentence[noiseSystem], 0.08, random),
        sentence.ref,
        0.35,
        random,
      );
      return [first, second, sentence[other]];
    };
  },
  'missing utterances': (names) => (sentence) =>
    createGenerator(names.slice(0, 4))(sentence).map((words, index) =>
      random() < 0.3 * index - 0.3 ? [] : words,
    ),
};

/** Writes the generated ensembles to `temporaryDirectory`. */
export function createEnsembleSpecs(
  dataDirectory: string,
  temporaryDirectory: string,
): EnsembleSpec[] {
  const writeEnsemble = (
    sentences: Sentence[],
    generateHypotheses: HypothesisGenerator,
  ): Pick<EnsembleSpec, 'reference' | 'systems'> => {
    const directory = mkdtempSync(path.join(temporaryDirectory, 'ensemble'));
    const transliterate = createRandomTransliterator();
    const rows = sentences.map((sentence) => [sentence.ref, ...generateHypotheses(sentence)]);
    const [reference, ...systems] = rows[0].map((_, column) => {
      const file = path.join(directory, `${column}.txt`);
      writeFileSync(
        file,
        rows
          .map((row, index) => `utt_${index} ${row[column].map(transliterate).join(' ')}\n`)
          .join(''),
      );
      return file;
    });
    return { reference, systems };
  };
  const calls = readEarningsCalls(dataDirectory, random);
  const books = ['dev-clean', 'dev-other'].map((part) => readBooks(dataDirectory, part));
  const transcribers = [1, 2, 3, 4, 5, 6].map((number) => `crowd${number}`);
  const specs = createFileEnsembleSpecs(dataDirectory, temporaryDirectory);
  for (const [kind, buildGenerator] of Object.entries(GENERATOR_FACTORIES)) {
    for (let round = 0; round < 4; round++) {
      const [call, otherCall] = shuffleItems(calls);
      const sentences = [
        [concatenateSentences(call.slice(0, 100))],
        [call, otherCall].flat(),
        call.slice(0, 12),
        call,
      ];
      const generateHypotheses = buildGenerator(shuffleItems(EARNINGS_SYSTEMS), 'kaldi-libri');
      // Removing fillers makes the model less dependent on one corpus's transcription conventions.
      const normalize = random() < 0.6 ? 'english' : 'none';
      specs.push({
        corpus: 'earnings21',
        kind,
        normalize,
        ...writeEnsemble(sentences[round], generateHypotheses),
      });
    }
    for (const count of [8, 150, 600]) {
      const sentences = shuffleItems(shuffleItems(books)[0]).slice(0, count);
      for (const sentence of sentences) {
        sentence.bad = blendHypotheses(
          sentence.crowd7,
          shuffleItems(sentences.slice(0, 8))[0].ref,
          0.3,
          random,
        );
      }
      const generateHypotheses = buildGenerator(
        [...shuffleItems(['espnet', ...transcribers.slice(0, 2)]), ...transcribers.slice(2)],
        'bad',
      );
      specs.push({
        corpus: 'crowdspeech',
        kind,
        normalize: 'none',
        ...writeEnsemble(sentences, generateHypotheses),
      });
    }
  }
  // Unnormalised, the reference's fillers and numbers often match only a minority of the systems.
  for (const [index, call] of calls.entries()) {
    const names = shuffleItems(EARNINGS_SYSTEMS).slice(0, index % 3 > 0 ? undefined : 4);
    const hasBadSystem = index % 2 > 0;
    specs.push({
      corpus: 'earnings21',
      kind: hasBadSystem ? 'verbatim, one very bad' : 'verbatim',
      normalize: 'none',
      slotCount: 900,
      weight: VERBATIM_WEIGHT,
      ...writeEnsemble(call, createGenerator(hasBadSystem ? [...names, 'kaldi-libri'] : names)),
    });
  }
  return specs;
}

/**
 * Ensembles of unmodified files, with their transcribers, N-best lists, scores, confidences and
 * times.
 */
function createFileEnsembleSpecs(
  dataDirectory: string,
  temporaryDirectory: string,
): EnsembleSpec[] {
  const specs: EnsembleSpec[] = [];
  const addSpec = (
    corpus: EnsembleSpec['corpus'],
    kind: string,
    part: string,
    files: string[],
    slotCount: number,
  ): void => {
    const [reference, ...systems] = ['ref.txt', ...files].map((file) =>
      path.resolve(dataDirectory, part, file),
    );
    const weight = corpus === 'crowdspeech' ? TRANSCRIBER_WEIGHT : 1;
    specs.push({ corpus, kind, reference, systems, normalize: 'none', slotCount, weight });
  };
  for (const part of ['dev-clean', 'dev-other']) {
    addSpec('crowdspeech', 'seven transcribers', `crowdspeech/${part}`, ['crowd.tsv'], 3500);
    const lines = readFileSync(
      path.join(dataDirectory, 'crowdspeech', part, 'crowd.tsv'),
      'utf8',
    ).split('\n');
    const subsampledPath = path.join(temporaryDirectory, `${part}.tsv`);
    writeFileSync(
      subsampledPath,
      lines.filter((_, index) => index % 7 < 2 || random() < 0.25).join('\n'),
    );
    addSpec(
      'crowdspeech',
      'two to five transcribers',
      `crowdspeech/${part}`,
      [subsampledPath],
      1500,
    );

    addSpec(
      'librispeech',
      'one list with scores',
      `librispeech/${part}`,
      ['espnet.nbest.txt'],
      3000,
    );
    const unscoredPath = path.join(temporaryDirectory, `${part}.nbest.txt`);
    copyFileSync(path.join(dataDirectory, 'librispeech', part, 'espnet.nbest.txt'), unscoredPath);
    addSpec('librispeech', 'one list without scores', `librispeech/${part}`, [unscoredPath], 1000);
  }
  const smallCorpus = 'an4 and prompts';
  addSpec(smallCorpus, 'three with confidences', 'an4/train', ['m1.ctm', 'm2.ctm', 'm3.ctm'], 2500);
  addSpec(smallCorpus, 'two with confidences', 'an4/train', ['m1.ctm', 'm3.ctm'], 700);
  addSpec(smallCorpus, 'two with confidences', 'an4/train', ['m2.ctm', 'm3.ctm'], 700);
  addSpec(
    smallCorpus,
    'three lists',
    'an4/train',
    ['m1.nbest.txt', 'm2.nbest.txt', 'm3.nbest.txt'],
    700,
  );
  addSpec(
    smallCorpus,
    'a list and two systems',
    'an4/train',
    ['m1.nbest.txt', 'm2.ctm', 'm3.ctm'],
    500,
  );
  addSpec(smallCorpus, 'one list with scores', 'an4/train', ['m2.nbest.txt'], 700);
  addSpec(smallCorpus, 'one list with scores', 'prompts/train', ['ps.nbest.txt'], 1500);
  const getNativePath = (name: string): string =>
    path.join(dataDirectory, 'earnings21/train/native', name);
  specs.push({
    corpus: 'earnings21',
    kind: 'native files',
    reference: getNativePath('ref'),
    systems: ['amazon', 'rev-kaldi', 'speechmatics'].map(getNativePath),
    normalize: 'basic',
    slotCount: 2000,
  });
  return specs;
}
