// The training decodes by today's recognisers: their native output, and ensembles of their text.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Corpus, Decode, InputKind } from './confidenceInputs.ts';
import { CorpusSlice, DATA_DIRECTORY, readLinesById, type Sampler } from './confidenceSlices.ts';

const FLEURS_LANGUAGES = ['de', 'en', 'es', 'fr', 'ja', 'ru', 'th', 'zh'];
const UNSPACED_LANGUAGES = ['ja', 'th', 'zh'];
const TEXT_INPUTS: InputKind[] = ['systems', 'bare'];
const WHISPER_INPUTS: InputKind[] = [
  ...Array<InputKind>(5).fill('native'),
  'nativeWords',
  'nativeSegments',
  'nativeSegments',
  'nativeSegmentsAndTimes',
  'ctm',
  'ctm',
  'confidences',
  'bare',
  'nativeAndSystems',
  'nativeAndSystems',
  'all',
  'systems',
];
const VENDOR_INPUTS: InputKind[] = ['native', 'ctm', 'confidences', 'nativeAndSystems', 'all'];

/** Omits a system that answered some utterance with raw JSON instead of a transcript. */
function listTextSystems(directory: string): string[] {
  const hasJson = (name: string): boolean =>
    readFileSync(path.join(DATA_DIRECTORY, directory, name), 'utf8').includes('{"');
  return readdirSync(path.join(DATA_DIRECTORY, directory))
    .filter((name) => name.endsWith('.txt') && !name.startsWith('ref') && !hasJson(name))
    .map((name) => name.slice(0, -'.txt'.length));
}

function createWhisperDecode(size: string, otherSize: string): Decode {
  const resolvePath = (name: string): string => path.join(DATA_DIRECTORY, 'causes/train', name);
  return {
    corpora: ['causes'],
    recognizer: `whisper-${size}`,
    reference: resolvePath('ref.txt'),
    systems: [size, otherSize].map((name) => resolvePath(`whisper-${name}`)),
    conditions: resolvePath('conditions.tsv'),
    maxWordCount: Infinity,
    inputs: WHISPER_INPUTS,
  };
}

function createVendorDecode(language: string, recognizer: string, sampler: Sampler): Decode {
  const directory = `fleurs/${language}/train`;
  const resolvePath = (name: string): string => path.join(DATA_DIRECTORY, directory, name);
  const otherSystems = sampler
    .shuffle(listTextSystems(directory).filter((name) => name !== recognizer))
    .slice(0, sampler.sampleLogUniform(1, 4));
  return {
    corpora: ['fleurs'],
    recognizer: UNSPACED_LANGUAGES.includes(language) ? `${recognizer}-unspaced` : recognizer,
    reference: resolvePath('ref.txt'),
    systems: [`native/${recognizer}`, ...otherSystems.map((name) => `${name}.txt`)].map(
      resolvePath,
    ),
    isEnglish: language === 'en',
    // Where each character is a token, errors come in long runs and say less per token.
    maxWordCount: UNSPACED_LANGUAGES.includes(language) ? 1800 : Infinity,
    inputs: VENDOR_INPUTS,
  };
}

/** Between two and six systems of `directory`, on a run of `minCount` to `maxCount` utterances. */
function createEnsembleDecode(
  directory: string,
  [minCount, maxCount]: readonly [number, number],
  sampler: Sampler,
): Decode {
  const [corpus, language] = directory.split('/');
  const ids = [...readLinesById(`${directory}/ref.txt`).keys()];
  const slice = new CorpusSlice(sampler.sampleConsecutiveIds(ids, minCount, maxCount));
  const names = sampler
    .shuffle(listTextSystems(directory))
    .slice(0, sampler.sampleLogUniform(2, 6));
  return {
    corpora: [corpus as Corpus],
    reference: slice.copy(`${directory}/ref`, '.txt'),
    systems: names.map((name) => slice.copy(`${directory}/${name}`, '.txt')),
    isEnglish: corpus !== 'fleurs' || language === 'en',
    maxWordCount: 1500,
    inputs: TEXT_INPUTS,
  };
}

export function createModernDecodes(sampler: Sampler): Decode[] {
  const createEnsembles = (count: number, directory: string, sizes: [number, number]): Decode[] =>
    Array.from({ length: count }, () => createEnsembleDecode(directory, sizes, sampler));
  return [
    createWhisperDecode('tiny', 'base'),
    createWhisperDecode('base', 'tiny'),
    ...FLEURS_LANGUAGES.flatMap((language) => [
      createVendorDecode(language, 'deepgram', sampler),
      createVendorDecode(language, 'elevenlabs', sampler),
      ...createEnsembles(7, `fleurs/${language}/train`, [20, 80]),
    ]),
    ...createEnsembles(50, 'primock57/train', [1, 1]),
    ...createEnsembles(45, 'edacc/train', [30, 200]),
  ];
}
