import type { Evaluation } from '../corpus/evaluation.ts';
import { sum } from '../numeric/vectors.ts';
import { getEstimateInputs } from './estimate.ts';
import { estimateUtterances, getExpectedErrors } from './expectedErrors.ts';
import { CONTEXT_SECONDS, selectSpans, type TimedItem } from './spanSelection.ts';
import { findTokenTimes, joinWrittenWords } from './tokenText.ts';

/** The assumed duration of a token without times: 150 words a minute. */
const SECONDS_PER_TOKEN = 0.4;

export interface ReviewSpan {
  readonly id: string;
  readonly channel: string | null;
  /** With some context, on the transcript's time axis; null if its words have no times. */
  readonly beginSeconds: number | null;
  readonly endSeconds: number | null;
  readonly errors: number;
  readonly hasDroppedSpeech: boolean;
  readonly text: string;
  /** Inclusive indices of words in the system's transcript; null if the span has no words. */
  readonly firstWordIndex: number | null;
  readonly lastWordIndex: number | null;
}

export interface Review {
  /** The name of the system. */
  readonly system: string;
  /** The most expected errors per second first. */
  readonly spans: readonly ReviewSpan[];
  readonly durationSeconds: number;
  /** From the first to the last word of each recording and channel. */
  readonly totalSeconds: number;
  /** The fraction of the system's expected errors that `spans` hold. */
  readonly errorShare: number;
}

/** Has the tokens from `firstToken` up to `endToken`. Dropped speech has none. */
interface ReviewItem extends TimedItem {
  readonly firstToken: number;
  readonly endToken: number;
}

/** Items that one span may join: those of an utterance, or one span of dropped speech. */
interface ItemSequence {
  readonly utterance: number;
  readonly isTimed: boolean;
  readonly items: readonly ReviewItem[];
}

/**
 * Returns the spans of a system that hold the most expected errors in `fraction` of its duration.
 * The reference of `inputEvaluation` is not used. Throws an `InputError` if nothing is predicted.
 */
export function rankReviewSpans(
  inputEvaluation: Evaluation,
  systemIndex: number,
  fraction: number,
): Review {
  const evaluation = getEstimateInputs(inputEvaluation).unlabelled;
  const { name, tokenized } = evaluation.systems[systemIndex];
  const { recordings, channels } = evaluation.utteranceSet;
  const sequences = listSequences(evaluation, systemIndex);
  const totalSeconds = computeTotalSeconds(evaluation, sequences);
  const selected = selectSpans(
    sequences.map(({ items }) => items),
    fraction * totalSeconds,
  );
  const spans = selected.map(({ sequence, first, end, errors, durationSeconds }): ReviewSpan => {
    const { utterance, isTimed, items } = sequences[sequence];
    const { firstToken } = items[first];
    const { endToken } = items[end - 1];
    const hasWords = firstToken < endToken;
    const beginSeconds = items[first].beginSeconds - CONTEXT_SECONDS;
    return {
      id: recordings[utterance],
      channel: channels?.[utterance] ?? null,
      beginSeconds: isTimed ? roundToCentiseconds(Math.max(0, beginSeconds)) : null,
      endSeconds: isTimed ? roundToCentiseconds(beginSeconds + durationSeconds) : null,
      errors,
      hasDroppedSpeech: !hasWords,
      text: joinWrittenWords(tokenized, firstToken, endToken),
      firstWordIndex: hasWords ? tokenized.words[firstToken] : null,
      lastWordIndex: hasWords ? tokenized.words[endToken - 1] : null,
    };
  });
  const totalErrors = sum(estimateUtterances(evaluation, systemIndex).errors);
  return {
    system: name,
    durationSeconds: sum(selected.map(({ durationSeconds }) => durationSeconds)),
    totalSeconds,
    errorShare: totalErrors > 0 ? sum(spans.map(({ errors }) => errors)) / totalErrors : 0,
    spans,
  };
}

function roundToCentiseconds(seconds: number): number {
  return Math.round(100 * seconds) / 100;
}

function listSequences(evaluation: Evaluation, systemIndex: number): ItemSequence[] {
  const { tokenized } = evaluation.systems[systemIndex];
  const { tokenErrors, droppedSpans } = getExpectedErrors(evaluation, systemIndex);
  const utteranceSequences = evaluation.utteranceIds.map((_, utterance) => {
    const [first, end] = tokenized.offsets.subarray(utterance, utterance + 2);
    const times = Array.from({ length: end - first }, (_, position) =>
      findTokenTimes(evaluation, tokenized, first + position),
    );
    const items: ReviewItem[] = [];
    times.forEach((time, position) => {
      const token = first + position;
      const previous = items.at(-1);
      const previousEnd = previous?.endSeconds ?? times.find(Boolean)?.beginSeconds ?? 0;
      const { beginSeconds = previousEnd, endSeconds = previousEnd + SECONDS_PER_TOKEN } =
        time ?? {};
      const errors = tokenErrors[token];
      if (previous?.beginSeconds === beginSeconds && previous.endSeconds === endSeconds) {
        items[items.length - 1] = {
          ...previous,
          errors: previous.errors + errors,
          endToken: token + 1,
        };
      } else {
        items.push({ beginSeconds, endSeconds, errors, firstToken: token, endToken: token + 1 });
      }
    });
    return { utterance, isTimed: times.some(Boolean), items };
  });
  const droppedSequences = droppedSpans.map(
    ({ utterance, beginSeconds, endSeconds, deletions }) => ({
      utterance,
      isTimed: true,
      items: [{ beginSeconds, endSeconds, errors: deletions, firstToken: 0, endToken: 0 }],
    }),
  );
  return [...utteranceSequences.filter(({ items }) => items.length > 0), ...droppedSequences];
}

function computeTotalSeconds(evaluation: Evaluation, sequences: readonly ItemSequence[]): number {
  const { recordings, channels } = evaluation.utteranceSet;
  const byTimeAxis = Map.groupBy(sequences, ({ utterance, isTimed }) =>
    isTimed ? `${channels?.[utterance]} ${recordings[utterance]}` : utterance,
  );
  const durations = Array.from(byTimeAxis.values(), (group) => {
    const items = group.flatMap((sequence) => sequence.items);
    const begin = items.reduce((min, item) => Math.min(min, item.beginSeconds), Infinity);
    const end = items.reduce((max, item) => Math.max(max, item.endSeconds), -Infinity);
    return end - begin + 2 * CONTEXT_SECONDS;
  });
  return sum(durations);
}
