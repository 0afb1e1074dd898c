import { countErrors, poolErrors, type ErrorCounts } from '../alignment/errorCounts.ts';
import { ABSENT, getPhrase } from '../transcript/tokenizedTranscript.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import type { EvaluatedSystem } from '../corpus/evaluatedSystem.ts';

/**
 * The error counts of a whole N-best list, or of a table with several transcriptions of each
 * utterance.
 */
export interface ListErrors {
  readonly path: string;
  /** The length of the longest list. */
  readonly entries: number;
  /** If the best entry of each list were chosen. */
  readonly oracle: ErrorCounts;
  /** Every entry against its reference. */
  readonly allEntries: ErrorCounts;
}

/** Undefined without a reference or a list. */
export function computeListErrors(
  evaluation: Evaluation,
  { nbest }: EvaluatedSystem,
): ListErrors | undefined {
  const { reference, scorer, progress, utteranceIds } = evaluation;
  if (!reference || nbest.length === 0) {
    return undefined;
  }
  const byUtterance = utteranceIds.map((_, utterance) => {
    progress.report('Scoring the lists', utterance / utteranceIds.length);
    const referencePhrase = getPhrase(reference, utterance);
    return nbest
      .filter((tokenized, rank) => rank === 0 || tokenized.entries[utterance] !== ABSENT)
      .map((tokenized) =>
        countErrors(scorer.score(referencePhrase, getPhrase(tokenized, utterance))),
      );
  });
  const selectFewerErrors = (best: ErrorCounts, candidate: ErrorCounts): ErrorCounts =>
    candidate.errors < best.errors ? candidate : best;
  return {
    path: nbest[0].transcript.path,
    entries: nbest.length,
    oracle: poolErrors(byUtterance.map((list) => list.reduce(selectFewerErrors))),
    allEntries: poolErrors(byUtterance.flat()),
  };
}
