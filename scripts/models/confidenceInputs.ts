import type { EvidenceKind } from '../../src/core/confidence/features/featureNames.ts';

export type Corpus =
  | 'an4'
  | 'causes'
  | 'crowdspeech'
  | 'earnings21'
  | 'edacc'
  | 'fleurs'
  | 'librispeech'
  | 'primock57'
  | 'prompts';

const TEXT: EvidenceKind[] = ['text', 'language'];
const CTM: EvidenceKind[] = [...TEXT, 'times', 'decoder'];
const NBEST: EvidenceKind[] = [...TEXT, 'nbest', 'scores'];
const NATIVE: EvidenceKind[] = [...CTM, 'recognizer', 'segments'];

/** Kinds of input, each with the evidence that it provides. */
export const EVIDENCE_BY_INPUT = {
  bare: TEXT,
  confidences: [...TEXT, 'decoder'],
  ctm: CTM,
  native: NATIVE,
  nativeWords: [...CTM, 'recognizer'],
  nativeSegments: [...TEXT, 'recognizer', 'segments'],
  nativeSegmentsAndTimes: [...TEXT, 'recognizer', 'segments', 'times'],
  nativeAndSystems: [...NATIVE, 'systems', 'doubts'],
  lattice: [...CTM, 'lattice'],
  latticeOnly: [...TEXT, 'lattice'],
  latticeAndNbest: [...CTM, ...NBEST, 'lattice'],
  unscored: [...TEXT, 'nbest'],
  nbest: NBEST,
  ctmAndNbest: [...CTM, ...NBEST],
  systems: [...TEXT, 'systems'],
  doubts: [...TEXT, 'systems', 'doubts'],
  timedSystems: [...TEXT, 'times', 'systems'],
  all: [...CTM, ...NBEST, 'systems', 'doubts'],
} satisfies Record<string, EvidenceKind[]>;
export type InputKind = keyof typeof EVIDENCE_BY_INPUT;

export interface Decode {
  /** The first is the corpus that its words count towards. */
  readonly corpora: readonly Corpus[];
  /** The first system's recogniser, if it is one that can be held out by name. */
  readonly recognizer?: string;
  readonly reference: string;
  readonly systems: readonly string[];
  readonly conditions?: string;
  readonly lexicon?: string;
  /** Defaults to true. */
  readonly isEnglish?: boolean;
  /** At most about this many words are sampled. Defaults to 1,000. */
  readonly maxWordCount?: number;
  /** Each word is masked to one of these kinds of input. */
  readonly inputs: readonly InputKind[];
}
