import { countUtteranceErrors } from '../../alignment/errorCounts.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { readLexicon } from '../../formats/lexicon.ts';
import { findMetadataFile } from '../../inputs/plan.ts';
import { ErrorClassifier } from '../kinds/errorClassifier.ts';
import type { ErrorEvent } from '../kinds/errorKind.ts';
import { getTermList } from '../terms/termList.ts';
import { requireAlignment } from './requireAlignment.ts';

export const getErrorClassifier = cachePerOwner((evaluation: Evaluation): ErrorClassifier => {
  const { settings, fileSystem, vocabulary } = evaluation;
  const { reference } = requireAlignment(evaluation, 0);
  const lexiconPath = findMetadataFile(evaluation.plan, 'lexicon');
  const lexicon =
    lexiconPath === undefined ? undefined : readLexicon(fileSystem, lexiconPath, settings.encoding);
  const terms = getTermList(evaluation);
  return new ErrorClassifier({ settings, fileSystem, vocabulary, reference, lexicon, terms });
});

const getEventCaches = cachePerOwner((evaluation: Evaluation) =>
  evaluation.systems.map(() => new Map<number, readonly ErrorEvent[]>()),
);

/**
 * Returns the classified errors of `utterance`, in order. Requires a reference, and reads no other
 * utterance.
 */
export function getErrorEvents(
  evaluation: Evaluation,
  systemIndex: number,
  utterance: number,
): readonly ErrorEvent[] {
  const alignment = requireAlignment(evaluation, systemIndex);
  const cache = getEventCaches(evaluation)[systemIndex];
  let events = cache.get(utterance);
  if (!events && countUtteranceErrors(alignment, utterance).errors > 0) {
    events = getErrorClassifier(evaluation).classifyErrors(alignment, utterance);
    cache.set(utterance, events);
  }
  return events ?? [];
}
