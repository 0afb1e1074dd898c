import { countTotalErrors } from '../../alignment/errorCounts.ts';
import { Lazy } from '../../base/lazy.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import {
  changesMeaning,
  ERROR_KINDS,
  type ErrorEvent,
  type ErrorKind,
} from '../kinds/errorKind.ts';
import { getErrorEvents } from './errorEvents.ts';
import { requireAlignment } from './requireAlignment.ts';

export interface KindTotal {
  readonly kind: ErrorKind;
  readonly changesMeaning: boolean;
  readonly events: number;
  readonly errors: number;
  /**
   * This kind's contribution to the error rate. The contributions of all kinds sum to the error
   * rate.
   */
  readonly errorRate: number | null;
  /** The indices of the utterances with an event of this kind, ascending. */
  readonly utterances: readonly number[];
}

/** All the events with the same words and kind. */
export interface Confusion extends Omit<ErrorEvent, 'steps' | 'baseKinds'> {
  readonly count: number;
  readonly errors: number;
  readonly utterances: readonly number[];
}

/** The three lists are complete, with the most frequent first. */
export interface ErrorProfile {
  /** One for each of the {@link ERROR_KINDS}, in their order. */
  readonly kinds: readonly KindTotal[];
  readonly confusions: readonly Confusion[];
  readonly insertions: readonly Confusion[];
  readonly deletions: readonly Confusion[];
}

interface EventCounts {
  readonly example: ErrorEvent;
  count: number;
  errors: number;
  readonly utterances: number[];
}

const getLazyProfiles = cachePerOwner((evaluation: Evaluation) =>
  evaluation.systems.map((_, index) => new Lazy(() => computeErrorProfile(evaluation, index))),
);

/** Requires a reference. */
export function getErrorProfile(evaluation: Evaluation, systemIndex: number): ErrorProfile {
  return getLazyProfiles(evaluation)[systemIndex].value;
}

function computeErrorProfile(evaluation: Evaluation, systemIndex: number): ErrorProfile {
  const byKind = new Map<string, EventCounts>();
  const byWords = new Map<string, EventCounts>();
  const utteranceCount = evaluation.utteranceIds.length;
  for (let utterance = 0; utterance < utteranceCount; utterance++) {
    evaluation.progress.report('Sorting errors', utterance / utteranceCount);
    for (const event of getErrorEvents(evaluation, systemIndex, utterance)) {
      countEvent(byKind, event.kind, event, utterance);
      countEvent(
        byWords,
        `${event.kind}\n${event.reference}\n${event.hypothesis}`,
        event,
        utterance,
      );
    }
  }
  const { referenceLength } = countTotalErrors(requireAlignment(evaluation, systemIndex));
  const kinds = ERROR_KINDS.map((kind): KindTotal => {
    const { count: events = 0, errors = 0, utterances = [] } = byKind.get(kind) ?? {};
    return {
      kind,
      changesMeaning: changesMeaning(kind),
      events,
      errors,
      errorRate: referenceLength === 0 ? null : errors / referenceLength,
      utterances,
    };
  });
  const allConfusions = Array.from(
    byWords.values(),
    ({ example: { kind, reference, hypothesis }, ...counts }): Confusion => ({
      kind,
      reference,
      hypothesis,
      ...counts,
    }),
  );
  allConfusions.sort((a, b) => b.count - a.count || b.errors - a.errors);
  return {
    kinds,
    confusions: allConfusions.filter(({ reference, hypothesis }) => reference && hypothesis),
    insertions: allConfusions.filter(({ reference }) => !reference),
    deletions: allConfusions.filter(({ hypothesis }) => !hypothesis),
  };
}

function countEvent(
  countsByKey: Map<string, EventCounts>,
  key: string,
  event: ErrorEvent,
  utterance: number,
): void {
  const counts = countsByKey.get(key) ?? { example: event, count: 0, errors: 0, utterances: [] };
  countsByKey.set(key, counts);
  counts.count++;
  counts.errors += event.steps.length;
  if (counts.utterances.at(-1) !== utterance) {
    counts.utterances.push(utterance);
  }
}
