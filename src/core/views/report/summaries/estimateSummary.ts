import { findLastIndexAtMost } from '../../../base/binarySearch.ts';
import { catchInputError } from '../../../base/catchInputError.ts';
import { InputError } from '../../../base/problem.ts';
import { EVIDENCE_NAMES } from '../../../confidence/features/featureNames.ts';
import type { EvaluatedSystem } from '../../../corpus/evaluatedSystem.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { getEstimateLabel } from '../../../quality/causeDescriptions.ts';
import { getEstimate } from '../../../quality/estimate.ts';
import type {
  CauseEstimate,
  CauseExample,
  RecordingEstimate,
  SystemEstimate,
} from '../../../quality/estimateResult.ts';
import { createSystemKey } from '../browsing/utteranceStore.ts';
import type { KeyedWordAddress } from '../reportViews.ts';

/** Predicting every system of a larger corpus would take most of the time of an export. */
const MAX_REDUNDANT_EXPORT_WORDS = 100_000;

export interface EstimatedExample extends CauseExample {
  /** Null if the report lacks the word, because the reference does not cover its recording. */
  readonly address: KeyedWordAddress | null;
}

export interface EstimatedCause extends Omit<CauseEstimate, 'examples'> {
  readonly examples: readonly EstimatedExample[];
}

/** `likeliestCause` and `flags` are display names. */
export interface EstimatedRecording extends RecordingEstimate {
  /** Its first utterance in the report, if any. */
  readonly utteranceId: string | null;
}

export interface EstimatedSystem extends Omit<
  SystemEstimate,
  'source' | 'causes' | 'kinds' | 'recordings'
> {
  readonly caveat: string | null;
  readonly hasAudio: boolean;
  readonly causes: readonly EstimatedCause[];
  readonly kinds: readonly EstimatedCause[];
  readonly recordings: readonly EstimatedRecording[];
}

export type EstimateSummary =
  | { readonly reason: string }
  | { readonly systems: readonly EstimatedSystem[]; readonly verdict: string | null };

export function computeEstimateSummary(evaluation: Evaluation): EstimateSummary {
  const estimate = catchInputError(() => getEstimate(evaluation));
  if (estimate instanceof InputError) {
    return { reason: estimate.problems[0].message };
  }
  const { recordings, utteranceIds } = evaluation.utteranceSet;
  const utterancesById = Map.groupBy(utteranceIds, (_, utterance) => recordings[utterance]);
  const systems = estimate.systems.map(({ source, ...system }, index): EstimatedSystem => {
    const addAddresses = (cause: CauseEstimate): EstimatedCause => ({
      ...cause,
      examples: cause.examples.map((example) => ({
        ...example,
        address: findAddress(evaluation, evaluation.systems[index], example.wordIndex),
      })),
    });
    return {
      ...system,
      caveat: source.caveat ?? null,
      hasAudio: source.evidence.includes(EVIDENCE_NAMES.audio),
      causes: system.causes.map(addAddresses),
      kinds: system.kinds.map(addAddresses),
      recordings: system.recordings.map((recording) => ({
        ...recording,
        likeliestCause: recording.likeliestCause && getEstimateLabel(recording.likeliestCause),
        flags: recording.flags.map(getEstimateLabel),
        utteranceId: utterancesById.get(recording.id)?.[0] ?? null,
      })),
    };
  });
  return { systems, verdict: estimate.best?.verdict ?? null };
}

/** Omits the estimates of a large comparison whose error rates are all measured. */
export function computeExportedEstimateSummary(evaluation: Evaluation): EstimateSummary {
  const { reference, systems } = evaluation;
  const isMeasured = reference && systems.every(({ coverage }) => coverage.extraUtterances === 0);
  const otherWordCount = (systems.length - 1) * systems[0].tokenized.tokens.length;
  return isMeasured && otherWordCount > MAX_REDUNDANT_EXPORT_WORDS
    ? { reason: 'The reference covers every recording. For the causes, run "misheard estimate".' }
    : computeEstimateSummary(evaluation);
}

function findAddress(
  { utteranceIds }: Evaluation,
  { name, tokenized: { words, offsets } }: EvaluatedSystem,
  wordIndex: number,
): KeyedWordAddress | null {
  const token = words.indexOf(wordIndex);
  if (token < 0) {
    return null;
  }
  const utterance = findLastIndexAtMost(offsets, token);
  return {
    id: utteranceIds[utterance],
    key: createSystemKey(name),
    position: token - offsets[utterance],
  };
}
