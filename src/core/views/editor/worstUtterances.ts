import { countUtteranceErrors, type ErrorCounts } from '../../alignment/errorCounts.ts';
import type { Span } from '../../base/problem.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { toSourceLocation, findNearestSpan, type SourceLocation } from './sourceLocation.ts';

const MAX_UTTERANCES = 20;

export interface WorstUtterance {
  readonly id: string;
  readonly counts: ErrorCounts;
  /** In the system's file; in the reference, if the system lacks the utterance. */
  readonly location: SourceLocation | undefined;
}

/** The first system's utterances with the most errors. */
export function findWorstUtterances({ systems, utteranceIds }: Evaluation): WorstUtterance[] {
  const { alignment } = systems[0];
  if (!alignment) {
    return [];
  }
  const findStartSpan = (tokenized: TokenizedTranscript, utterance: number): Span | undefined =>
    findNearestSpan(tokenized, utterance, tokenized.offsets[utterance]);
  return utteranceIds
    .map((id, utterance) => ({ id, utterance, counts: countUtteranceErrors(alignment, utterance) }))
    .filter(({ counts }) => counts.errors > 0)
    .sort((a, b) => b.counts.errors - a.counts.errors)
    .slice(0, MAX_UTTERANCES)
    .map(({ id, utterance, counts }) => {
      const span =
        findStartSpan(alignment.hypothesis, utterance) ??
        findStartSpan(alignment.reference, utterance);
      return { id, counts, location: span && toSourceLocation(span) };
    });
}
