import { writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  getEvidenceKind,
  type EvidenceKind,
} from '../../src/core/confidence/features/featureNames.ts';
import { OOV } from '../../src/core/confidence/model/confidenceModel.ts';
import { collectExamples } from '../../src/core/confidence/training/collectExamples.ts';
import { gatherValues } from '../../src/core/confidence/training/confidenceExamples.ts';
import type { FeatureTable } from '../../src/core/learning/featureTable.ts';
import type { Random } from '../../src/core/numeric/random.ts';
import { lookUpPronunciations } from '../../src/core/text/pronunciation/pronunciationDictionary.ts';
import { DiskFileSystem } from '../../src/node/diskFileSystem.ts';
import { evaluateFiles } from '../evaluateFiles.ts';
import { ALL_FEATURES } from './confidenceFeatures.ts';
import { EVIDENCE_BY_INPUT, type Decode } from './confidenceInputs.ts';
import { TEMPORARY_DIRECTORY } from './confidenceSlices.ts';

/** The features and labels of some words of a decode, with all the evidence that it has. */
export interface TrainingSample
  extends FeatureTable, Pick<Decode, 'corpora' | 'recognizer' | 'inputs'> {
  /** The kinds of evidence that the decode has, which may be fewer than an input can have. */
  readonly evidence: readonly EvidenceKind[];
  readonly wrong: Uint8Array;
  readonly kinds: readonly (string | undefined)[];
  /** For each word, its speaker, recording or sentence. */
  readonly groups: readonly string[];
}

/** Uses CMUdict as the vocabulary of a recogniser that has none, so `oov` means a rare word. */
function writeLexicon(reference: string): string {
  const fileSystem = new DiskFileSystem();
  const text = fileSystem.readText(reference).toLowerCase();
  const words = [...new Set(text.match(/[\p{L}']+/gu))];
  const knownWords = words.filter((word) => lookUpPronunciations(fileSystem, word).length > 0);
  const file = path.join(TEMPORARY_DIRECTORY, 'lexicon.txt');
  writeFileSync(file, knownWords.join('\n'));
  return file;
}

export function createSample(decode: Decode, random: Random): TrainingSample {
  const { corpora, recognizer, inputs, conditions, isEnglish = true, maxWordCount = 1000 } = decode;
  const lexicon = decode.lexicon ?? (isEnglish ? writeLexicon(decode.reference) : undefined);
  const evidence = inputs.flatMap((input) => EVIDENCE_BY_INPUT[input]);
  const { examples, requiredEvidence } = collectExamples(
    evaluateFiles(decode, { lexicon, conditions }),
    {
      hypotheses: [{ system: 0 }],
      conditions: new Map(),
      evidence,
      selectFeatures: () => ALL_FEATURES.filter((name) => evidence.includes(getEvidenceKind(name))),
    },
  );
  const { rows, targets, kinds, groups } = examples;
  const [wrong, oov] = targets;
  const rowGroups = groups.flatMap((group, sequence) =>
    Array<string>(rows.offsets[sequence + 1] - rows.offsets[sequence]).fill(group),
  );
  const sampledRows = [...wrong.keys()].filter(() => random() * wrong.length < maxWordCount);
  return {
    corpora,
    recognizer,
    inputs,
    evidence: requiredEvidence,
    names: rows.names,
    values: gatherValues(rows, Int32Array.from(sampledRows)),
    wrong: Uint8Array.from(sampledRows, (row) => wrong[row]),
    kinds: sampledRows.map((row) => (lexicon !== undefined && oov[row] ? OOV : kinds[row])),
    groups: sampledRows.map((row) => rowGroups[row]),
  };
}
