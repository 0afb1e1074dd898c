// The training ensembles of today's recognisers. None reads a test part.
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { createPermutation, createSeededRandom } from '../../src/core/numeric/random.ts';
import type { EnsembleSpec } from './fusionEnsembles.ts';

const FLEURS_LANGUAGES = ['de', 'en', 'es', 'fr', 'ja', 'ru', 'th', 'zh'];
/** Sampled uniformly. Three systems are the commonest use. */
const ENSEMBLE_SIZES = [2, 3, 3, 3, 3, 3, 4, 4, 5, 5, 7];
/** Recognisers that share an architecture and training data, and so many errors. */
const FAMILY_PATTERNS = [/whisper|distil/, /parakeet|canary/, /gemini/];
/** FLEURS has few contested slots, but all languages other than English. */
const FLEURS_WEIGHT = 2;
const SIMULATED_CONFIDENCE_FRACTION = 0.2;

const random = createSeededRandom(2);
const shuffleItems = <Item>(items: readonly Item[]): Item[] =>
  Array.from(createPermutation(items.length, random), (index) => items[index]);
const pickItem = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)];

/** The lines of a file by id. */
function readLines(file: string): Map<string, string> {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return new Map(lines.map((line) => [line.split(' ', 1)[0], line]));
}

/** A fifth of the ensembles begin with several members of one family. */
function pickSystems(names: readonly string[]): string[] {
  const shuffled = shuffleItems(names);
  const size = pickItem(ENSEMBLE_SIZES);
  const familyPattern = pickItem(FAMILY_PATTERNS);
  const family = random() < 0.2 ? shuffled.filter((name) => familyPattern.test(name)) : [];
  return [...new Set([...family.slice(0, size - 1), ...shuffled])].slice(0, size);
}

interface TextCorpus {
  readonly corpus: EnsembleSpec['corpus'];
  readonly directory: string;
  readonly ensembleCount: number;
  /** Each ensemble has one of these numbers of consecutive utterances. */
  readonly utteranceCounts: readonly number[];
  readonly isEnglish: boolean;
}

function createTextSpecs(textCorpus: TextCorpus, temporaryDirectory: string): EnsembleSpec[] {
  const { corpus, directory, ensembleCount, utteranceCounts, isEnglish } = textCorpus;
  const files = readdirSync(directory).filter((file) => file.endsWith('.txt'));
  const linesByFile = new Map(files.map((file) => [file, readLines(path.join(directory, file))]));
  const allIds = [...linesByFile.get('ref.txt')!.keys()];
  return Array.from({ length: ensembleCount }, () => {
    const names = pickSystems(files.filter((file) => file !== 'ref.txt'));
    const count = Math.min(allIds.length, pickItem(utteranceCounts));
    const start = Math.floor(random() * (allIds.length - count + 1));
    const ids = allIds.slice(start, start + count);
    const outputDirectory = mkdtempSync(path.join(temporaryDirectory, corpus));
    const [reference, ...systems] = ['ref.txt', ...names].map((file) => {
      const lines = ids.map((id) => `${linesByFile.get(file)!.get(id) ?? id}\n`);
      writeFileSync(path.join(outputDirectory, file), lines.join(''));
      return path.join(outputDirectory, file);
    });
    return {
      corpus,
      kind: names.length < 4 ? `${names.length} systems` : '4 or more systems',
      reference,
      systems,
      format: 'kaldi',
      normalize: isEnglish && random() < 0.3 ? 'english' : 'basic',
      hasSimulatedConfidences: random() < SIMULATED_CONFIDENCE_FRACTION,
    };
  });
}

/** Deepgram's and ElevenLabs' replies with their confidences, beside systems that have none. */
function createFleursNativeSpecs(directory: string): EnsembleSpec[] {
  const nativeSystems = ['native/deepgram', 'native/elevenlabs'];
  const textSystems = ['chirp', 'gemini-lite', 'gpt-4o', 'mai', 'whisper'].map(
    (name) => `${name}.txt`,
  );
  return [
    [...nativeSystems, ...shuffleItems(textSystems).slice(0, pickItem([0, 1, 1]))],
    [pickItem(nativeSystems), ...shuffleItems(textSystems).slice(0, 2)],
  ].map((files) => ({
    corpus: 'fleurs',
    kind: 'native files',
    reference: path.join(directory, 'ref.txt'),
    systems: files.map((file) => path.join(directory, file)),
    normalize: 'basic',
  }));
}

function createFleursSpecs(
  directory: string,
  language: string,
  temporaryDirectory: string,
): EnsembleSpec[] {
  const textCorpus: TextCorpus = {
    corpus: 'fleurs',
    directory,
    ensembleCount: language === 'th' ? 5 : 18,
    utteranceCounts: [40, 80, 120],
    isEnglish: language === 'en',
  };
  return [
    ...createTextSpecs(textCorpus, temporaryDirectory),
    ...createFleursNativeSpecs(directory),
  ].map((spec) => ({ ...spec, language, weight: FLEURS_WEIGHT }));
}

/**
 * Whisper tiny and base with their confidences. A decode of a degraded recording's clean twin
 * stands for a further, stronger system.
 */
function createCausesSpecs(directory: string, temporaryDirectory: string): EnsembleSpec[] {
  const references = readLines(path.join(directory, 'ref.txt'));
  const degradedIds = [...references.keys()].filter((id) => !/_(clean|fast|no-speech)$/.test(id));
  const systemLists = [
    ['tiny', 'base'],
    ['tiny', 'base', 'base-twin'],
    ['tiny', 'base', 'tiny-twin'],
    ['tiny', 'tiny-twin', 'base-twin'],
  ];
  return Array.from({ length: 16 }, (_, index) => {
    const names = systemLists[index % systemLists.length];
    const ids = shuffleItems(names.length === 2 ? [...references.keys()] : degradedIds).slice(
      0,
      100,
    );
    const outputDirectory = mkdtempSync(path.join(temporaryDirectory, 'causes'));
    const reference = path.join(outputDirectory, 'ref.txt');
    writeFileSync(reference, ids.map((id) => `${references.get(id)}\n`).join(''));
    const systems = names.map((name) => {
      const [size, twin] = name.split('-');
      const systemDirectory = path.join(outputDirectory, `whisper-${name}`);
      mkdirSync(systemDirectory);
      for (const id of ids) {
        const sourceId = twin ? id.replace(/_[^_]+$/, '_clean') : id;
        copyFileSync(
          path.join(directory, `whisper-${size}`, `${sourceId}.json`),
          path.join(systemDirectory, `${id}.json`),
        );
      }
      return systemDirectory;
    });
    const kind = `${names.length} systems`;
    return { corpus: 'causes', kind, reference, systems, normalize: 'basic', slotCount: 1000 };
  });
}

/** Writes the generated ensembles to `temporaryDirectory`. */
export function createRecentEnsembleSpecs(
  dataDirectory: string,
  temporaryDirectory: string,
): EnsembleSpec[] {
  const textCorpora: TextCorpus[] = [
    {
      corpus: 'primock57',
      directory: path.join(dataDirectory, 'primock57/train'),
      ensembleCount: 90,
      utteranceCounts: [1, 3, 6],
      isEnglish: true,
    },
    {
      corpus: 'edacc',
      directory: path.join(dataDirectory, 'edacc/train'),
      ensembleCount: 60,
      utteranceCounts: [60, 300, 700],
      isEnglish: true,
    },
  ];
  return [
    ...textCorpora.flatMap((textCorpus) => createTextSpecs(textCorpus, temporaryDirectory)),
    ...FLEURS_LANGUAGES.flatMap((language) =>
      createFleursSpecs(
        path.join(dataDirectory, 'fleurs', language, 'train'),
        language,
        temporaryDirectory,
      ),
    ),
    ...createCausesSpecs(path.join(dataDirectory, 'causes/train'), temporaryDirectory),
  ];
}
