import { findLastIndexAtMost } from '../base/binarySearch.ts';
import { cachePerOwner, ResultCache } from '../base/resultCache.ts';
import { getPrediction } from '../confidence/prediction/prediction.ts';
import { BUILT_IN } from '../confidence/prediction/predictor.ts';
import type { HallucinationFlag } from '../confidence/hallucinations.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { getAcousticEvidence } from '../evidence/acoustics/acousticEvidence.ts';
import { CONDITIONS } from '../audio/conditions/acousticTracks.ts';
import { attributeError } from '../evidence/acoustics/attribution.ts';
import { sum } from '../numeric/vectors.ts';
import { ABSENT } from '../transcript/tokenizedTranscript.ts';

// The constants were chosen on `causes/train`. See docs/reference/estimate.md.

/** The fraction of wrong, unflagged words that are insertions rather than substitutions. */
const INSERTION_FRACTION = 0.15;
/** The rest of a loop takes the place of words that were said. */
const LOOP_INSERTION_FRACTION = 0.6;
/** Deletions outside dropped speech, for each wrong, unflagged word. */
const DELETIONS_PER_WRONG_WORD = 0.15;

/** Dropped speech, with times on the transcript's time axis. */
export interface DroppedSpan {
  readonly utterance: number;
  /** The nearest token, or `ABSENT` if the recording has none. */
  readonly token: number;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  readonly deletions: number;
  /** For each of `CONDITIONS`, the fraction of `deletions` that it explains. */
  readonly conditionShares: Float64Array;
}

/** The expected errors of one system, by token and by utterance. */
export interface ExpectedErrors {
  /** For each token, its probability of being wrong plus the deletions expected beside it. */
  readonly tokenErrors: Float64Array;
  readonly flagsByToken: ReadonlyMap<number, readonly HallucinationFlag[]>;
  readonly droppedSpans: readonly DroppedSpan[];
  /** Tokens without a confidence. They are given the mean of the others. */
  readonly unscoredCount: number;
  /** The remaining arrays are indexed by utterance. */
  readonly errors: Float64Array;
  readonly referenceLengths: Float64Array;
  readonly correctCounts: Float64Array;
}

const getCache = cachePerOwner((_: Evaluation) => new ResultCache());

/** `evaluation` must have no reference. */
export function getExpectedErrors(evaluation: Evaluation, systemIndex: number): ExpectedErrors {
  return getCache(evaluation).getOrCompute(evaluation.systems[systemIndex], () =>
    computeExpectedErrors(evaluation, systemIndex),
  );
}

function computeExpectedErrors(evaluation: Evaluation, systemIndex: number): ExpectedErrors {
  const droppedSpans = listDroppedSpeech(evaluation, systemIndex);
  const prediction = getPrediction(evaluation, systemIndex);
  const { offsets, tokens } = prediction.tokenized;
  const { utteranceCount } = evaluation.utteranceSet;
  const confidences = new Float64Array(tokens.length);
  prediction.scoreAll();
  for (let utterance = 0; utterance < utteranceCount; utterance++) {
    confidences.set(prediction.getConfidences(utterance), offsets[utterance]);
  }
  const scored = confidences.filter((confidence) => !Number.isNaN(confidence));
  const meanConfidence = sum(scored) / Math.max(1, scored.length);

  const tokenErrors = new Float64Array(tokens.length);
  const flagsByToken = new Map<number, readonly HallucinationFlag[]>();
  const errors = new Float64Array(utteranceCount);
  const referenceLengths = new Float64Array(utteranceCount);
  const correctCounts = new Float64Array(utteranceCount);
  for (let utterance = 0; utterance < utteranceCount; utterance++) {
    for (let token = offsets[utterance]; token < offsets[utterance + 1]; token++) {
      const wrong = 1 - (Number.isNaN(confidences[token]) ? meanConfidence : confidences[token]);
      const flags = prediction.getFlags(utterance, token - offsets[utterance]);
      const isFlagged = flags.length > 0;
      if (isFlagged) {
        flagsByToken.set(token, flags);
      }
      const insertions = getInsertionFraction(flags) * wrong;
      const deletions = isFlagged ? 0 : DELETIONS_PER_WRONG_WORD * wrong;
      tokenErrors[token] = wrong + deletions;
      errors[utterance] += tokenErrors[token];
      referenceLengths[utterance] += 1 - insertions + deletions;
      correctCounts[utterance] += 1 - wrong;
    }
  }
  for (const { utterance, deletions } of droppedSpans) {
    errors[utterance] += deletions;
    referenceLengths[utterance] += deletions;
  }
  const unscoredCount = tokens.length - scored.length;
  return {
    tokenErrors,
    flagsByToken,
    droppedSpans,
    unscoredCount,
    errors,
    referenceLengths,
    correctCounts,
  };
}

function getInsertionFraction(flags: readonly HallucinationFlag[]): number {
  if (flags.includes('textOnSilence')) {
    return 1;
  }
  return flags.includes('repetitionLoop') ? LOOP_INSERTION_FRACTION : INSERTION_FRACTION;
}

/** As in `annotate`, a user's model turns the built-in acoustic model off. */
function listDroppedSpeech(evaluation: Evaluation, systemIndex: number): DroppedSpan[] {
  if (getPrediction(evaluation, systemIndex).source.model !== BUILT_IN) {
    return [];
  }
  const { tokenized } = evaluation.systems[systemIndex];
  const { utterances } = evaluation.plan.pairing.mappings[systemIndex];
  const recordings = getAcousticEvidence(evaluation, tokenized).getRecordings();
  const spans = recordings.flatMap(({ entries, tracks, droppedSpeech, beginSeconds: offset }) =>
    droppedSpeech.map(
      ({ previousToken, nextToken, beginSeconds, endSeconds, expectedDeletions }) => {
        const token = previousToken === ABSENT ? nextToken : previousToken;
        const probabilities = CONDITIONS.map((name) =>
          name === 'noSpeech' ? 0 : tracks!.getMeanProbability(name, beginSeconds, endSeconds),
        );
        return {
          utterance:
            token === ABSENT
              ? utterances[entries[0]]
              : findLastIndexAtMost(tokenized.offsets, token),
          token,
          beginSeconds: beginSeconds - offset,
          endSeconds: endSeconds - offset,
          deletions: expectedDeletions,
          conditionShares: attributeError(probabilities),
        };
      },
    ),
  );
  return spans.filter(({ utterance }) => utterance >= 0);
}

/** Error counts and reference lengths, expected or measured, for each of some units. */
export interface ErrorColumns {
  readonly errors: Float64Array;
  readonly referenceLengths: Float64Array;
}

/**
 * Returns each utterance's expected counts. A reference has at least as many words as any system
 * gets right, so a system whose own estimate is shorter has deleted the difference.
 */
export function estimateUtterances(evaluation: Evaluation, systemIndex: number): ErrorColumns {
  const all = evaluation.systems.map((_, index) => getExpectedErrors(evaluation, index));
  const own = all[systemIndex];
  const referenceLengths = own.referenceLengths.map((length, utterance) =>
    Math.max(length, ...all.map(({ correctCounts }) => correctCounts[utterance])),
  );
  const errors = own.errors.map(
    (count, utterance) => count + referenceLengths[utterance] - own.referenceLengths[utterance],
  );
  return { errors, referenceLengths };
}
