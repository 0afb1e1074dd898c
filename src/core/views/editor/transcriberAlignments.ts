import { alignTranscripts } from '../../alignment/alignTranscripts.ts';
import type { Alignment } from '../../alignment/alignment.ts';
import { poolErrors, countUtteranceErrors, type ErrorCounts } from '../../alignment/errorCounts.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { EvaluatedSystem } from '../../corpus/evaluatedSystem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import type { Tokenizer } from '../../text/tokenizer.ts';
import { findPreviousIndices, type PreviousResult } from '../../transcript/previousResult.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';

/**
 * Cached alignments by rank and system. A tokenizer is reused across edits while the settings are
 * unchanged.
 */
const getAlignmentCache = cachePerOwner<Tokenizer, Map<string, PreviousResult<Alignment>>>(
  () => new Map(),
);

/**
 * Aligns the transcriptions at `rank` of a crowdsourced table. After an edit, only changed
 * transcriptions are realigned.
 */
export function alignTranscriptions(
  { reference, scorer, progress, tokenizer, utteranceIds }: Evaluation,
  system: EvaluatedSystem,
  rank: number,
): Alignment | undefined {
  if (rank === 0 || !reference) {
    return system.alignment;
  }
  const key = `${rank} ${system.name}`;
  const hypothesis = system.nbest[rank];
  const cached = getAlignmentCache(tokenizer).get(key);
  if (cached?.result.reference === reference && cached.result.hypothesis === hypothesis) {
    return cached.result;
  }
  const previous = cached && {
    alignment: cached.result,
    indices: findPreviousIndices(utteranceIds, cached.utteranceIds),
  };
  const result = alignTranscripts(reference, hypothesis, { scorer, progress, previous });
  getAlignmentCache(tokenizer).set(key, { utteranceIds, result });
  return result;
}

/**
 * Pools the errors of all transcriptions in a crowdsourced table. Undefined for other files, and
 * without a reference.
 */
export function countTranscriptionErrors(
  evaluation: Evaluation,
  system: EvaluatedSystem,
): ErrorCounts | undefined {
  if (!evaluation.reference || !system.transcript.entries.list?.transcribers) {
    return undefined;
  }
  const counts = system.nbest.flatMap(({ entries }, rank) => {
    const alignment = alignTranscriptions(evaluation, system, rank)!;
    return [...entries.keys()]
      .filter((utterance) => rank === 0 || entries[utterance] !== ABSENT)
      .map((utterance) => countUtteranceErrors(alignment, utterance));
  });
  return counts.length > 0 ? poolErrors(counts) : undefined;
}
