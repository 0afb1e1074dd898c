import { combineKeys, hashText } from '../../learning/countTable.ts';
import { Markup } from '../../transcript/transcript.ts';
import { sumOverVoters } from './candidateBatch.ts';
import { NULL_WORD_KEY } from './ngrams.ts';
import type { UtteranceCandidates, SlotCandidate, WeightedVoter } from './utteranceCandidates.ts';

// The keys under which correct and incorrect candidates are counted.

type CountKeyFunction = (candidate: SlotCandidate, keys: Int32Array) => number;

const computePairKey: CountKeyFunction = ({ token, competitor }, keys) =>
  combineKeys(keys[token], keys[competitor.token]);

function computeSystemsKey(candidate: SlotCandidate): number {
  const getVoterKey = ({ output, rank }: WeightedVoter): number =>
    output.isTranscriber || rank > 0 ? 0 : output.sourceKey;
  return sumOverVoters(candidate, getVoterKey) | 0;
}

/** Stored keys depend on the hashes of these names. */
const KEY_FUNCTIONS_BY_NAME = {
  word: ({ token }, keys) => keys[token],
  pair: computePairKey,
  pairAfter: (candidate, keys) =>
    combineKeys(
      computePairKey(candidate, keys),
      keys[candidate.candidateSet.getPreviousToken(candidate.slot, candidate.topVoter)],
    ),
  pairBefore: (candidate, keys) =>
    combineKeys(
      computePairKey(candidate, keys),
      keys[candidate.candidateSet.getNextToken(candidate.slot, candidate.topVoter)],
    ),
  systems: (candidate) =>
    combineKeys(computeSystemsKey(candidate), Number(candidate.token === Markup.Null)),
  systemsAndWord: (candidate, keys) =>
    combineKeys(computeSystemsKey(candidate), keys[candidate.token]),
} satisfies Record<string, CountKeyFunction>;

export const COUNT_KEY_TYPES = Object.entries(KEY_FUNCTIONS_BY_NAME).map(([name, keyFunction]) => {
  const nameKey = hashText(name);
  const computeKey = (candidate: SlotCandidate): number =>
    combineKeys(nameKey, keyFunction(candidate, candidate.candidateSet.statistics.keys));
  return { name: `${name as keyof typeof KEY_FUNCTIONS_BY_NAME}Odds` as const, computeKey };
});

/** Returns one voter per source. */
export function getTopRankedVoters({ voters }: UtteranceCandidates): WeightedVoter[] {
  return voters.filter(({ rank }) => rank === 0);
}

/**
 * The key of the candidate's token together with the source and token of `voter` in this slot.
 * Transcribers are pooled.
 */
export function computeConfusionKey(
  { candidateSet, slot, token }: SlotCandidate,
  voter: WeightedVoter,
): number {
  const { keys } = candidateSet.statistics;
  const source = voter.output.isTranscriber ? NULL_WORD_KEY : voter.output.sourceKey;
  return combineKeys(combineKeys(source, keys[candidateSet.getToken(slot, voter)]), keys[token]);
}
