import { cachePerOwner, ResultCache } from '../../base/resultCache.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { FeatureSystem, ScoringInput } from './featureSources.ts';

/** A longer run is split at a segment boundary, so that one word is scored without much delay. */
const MAX_MERGED_TOKENS = 2000;

export interface MergedInput extends ScoringInput {
  /** For each utterance, the utterance that now has its tokens. Absent if nothing was merged. */
  readonly mergedUtterances?: Int32Array;
}

const getMergeCache = cachePerOwner((_: Corpus) => new ResultCache());

/**
 * A decoder's segments are a few words long, and its errors and loops cross them. So the first
 * segment of each run in a recording takes the tokens of the rest, which become empty. The indices
 * of tokens and utterances do not change. Segments with N-best lists are left as they are.
 */
export function mergeSegments(corpus: Corpus, scored: ScoringInput): MergedInput {
  const { system, tokenized, others } = scored;
  const hasLists = (): boolean => [system, ...others].some(({ nbest }) => nbest.length > 1);
  if (corpus.utteranceSet.pairingUnit !== 'segment' || hasLists()) {
    return scored;
  }
  const { mergedUtterances, merged } = getMergeCache(corpus).getOrCompute(tokenized, () => {
    const utterances = groupSegments(corpus, tokenized);
    return { mergedUtterances: utterances, merged: mergeTokens(tokenized, utterances) };
  });
  const mergeSystem = (other: FeatureSystem): FeatureSystem => ({
    name: other.name,
    nbest: [],
    tokenized: mergeTokens(other.tokenized, mergedUtterances),
  });
  return {
    ...scored,
    system: { name: system.name, nbest: [], tokenized: merged },
    tokenized: merged,
    others: others.map(mergeSystem),
    unmerged: scored,
    mergedUtterances,
  };
}

function groupSegments({ utteranceSet }: Corpus, { offsets }: TokenizedTranscript): Int32Array {
  const { recordings, channels } = utteranceSet;
  let first = 0;
  return Int32Array.from(recordings, (recording, utterance) => {
    const continuesRun =
      recording === recordings[first] &&
      channels?.[utterance] === channels?.[first] &&
      offsets[utterance + 1] - offsets[first] <= MAX_MERGED_TOKENS;
    first = continuesRun ? first : utterance;
    return first;
  });
}

function mergeTokens(
  tokenized: TokenizedTranscript,
  mergedUtterances: Int32Array,
): TokenizedTranscript {
  const offsets = tokenized.offsets.slice();
  const entries = tokenized.entries.slice();
  for (let utterance = entries.length - 1; utterance >= 0; utterance--) {
    const first = mergedUtterances[utterance];
    if (first !== utterance) {
      offsets[utterance] = offsets[utterance + 1];
      entries[first] = entries[first] === ABSENT ? entries[utterance] : entries[first];
    }
  }
  return { ...tokenized, offsets, entries };
}
