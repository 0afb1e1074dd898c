import { Markup } from '../../transcript/transcript.ts';
import {
  findMaxOverVoters,
  averageOverVoters,
  sumOverVoters,
  type CandidateBatch,
} from './candidateBatch.ts';
import type { SlotCandidate } from './utteranceCandidates.ts';

/**
 * Adds features of each candidate's voters. None is a raw voter count, so duplicating a system
 * changes little.
 */
export function addVoterFeatures(batch: CandidateBatch): void {
  const minCorpusErrors = batch.mapUtterancesToRows(({ voters }) =>
    voters.reduce((minimum, { output }) => Math.min(minimum, output.corpusError), Infinity),
  );
  const meanLengths = batch.mapUtterancesToRows((candidateSet) =>
    candidateSet.computeWeightedMean(({ tokens }) => tokens.length),
  );

  batch.addFeature('sources', ({ candidateSet }) => candidateSet.sourceCount);
  batch.addFeature('disagreement', ({ candidateSet }) => candidateSet.disagreement);
  batch.addFeature(
    'candidates',
    ({ candidateSet, slot }) => candidateSet.candidatesBySlot[slot].length,
  );
  batch.addWithMargin('votes', (candidate) => sumOverVoters(candidate, ({ votes }) => votes));
  batch.addWithMargin('weight', ({ weight }) => weight);
  batch.addWeightFraction('shareByRecord', ({ votes, output }) => votes / output.corpusError ** 2);
  batch.addWeightFraction(
    'shareByUtterance',
    ({ votes, output }) => votes / (output.utteranceError + 0.05),
  );
  batch.addWithMargin('bestRecord', (candidate) =>
    findMaxOverVoters(candidate, ({ output }, { row }) =>
      Math.log(minCorpusErrors[row] / output.corpusError),
    ),
  );
  batch.addWithMargin('bestInUtterance', (candidate) =>
    findMaxOverVoters(candidate, ({ output }) => -output.utteranceError),
  );
  batch.addFeature('length', (candidate) =>
    averageOverVoters(
      candidate,
      ({ tokens }, { row }) => (tokens.length + 1) / (meanLengths[row] + 1),
    ),
  );

  if (batch.hasVoter(({ output }) => output.tokenCounts)) {
    addSystemFeatures(batch);
  }
  if (batch.hasVoter(({ rank }) => rank > 0)) {
    addNbestFeatures(batch);
  }
}

function addSystemFeatures(batch: CandidateBatch): void {
  // Agreement between dissimilar systems is stronger evidence than between similar ones.
  batch.addFeature('spread', (candidate) =>
    averageOverVoters(
      candidate,
      ({ outputIndex }, { topVoter }) => topVoter.output.distances?.[outputIndex] ?? NaN,
    ),
  );
  // A vote against a word is weak evidence if the system never outputs that word.
  const computeUsageRatio = ({ candidateSet, token, slot, topVoter }: SlotCandidate): number => {
    const topVoterCount = topVoter.output.tokenCounts?.[token] ?? NaN;
    return averageOverVoters(candidateSet, (voter) =>
      candidateSet.getToken(slot, voter) === token
        ? NaN
        : ((voter.output.tokenCounts?.[token] ?? NaN) + 1) / (topVoterCount + 1),
    );
  };
  batch.addWithCompetitor('useByOthers', (candidate) =>
    candidate.token === Markup.Null ? NaN : computeUsageRatio(candidate),
  );
}

/** These features are NaN in an utterance for which no list has a second entry. */
function addNbestFeatures(batch: CandidateBatch): void {
  const hasLists = batch.mapUtterancesToRows(({ voters }) => voters.some(({ rank }) => rank > 0));
  const maskWithoutList = ({ row }: SlotCandidate, value: number): number =>
    hasLists[row] ? value : NaN;
  batch.addWeightFraction('shareOfFirsts', ({ rank, output }, candidate) =>
    maskWithoutList(candidate, rank === 0 ? output.votes : 0),
  );
  batch.addWeightFraction('shareOfEntries', ({ output }, candidate) =>
    maskWithoutList(candidate, output.votes / output.voters.length),
  );
  batch.addFeature('bestRank', (candidate) =>
    maskWithoutList(candidate, -findMaxOverVoters(candidate, ({ rank }) => -rank)),
  );
  batch.addWithMargin('bestPosterior', (candidate) =>
    maskWithoutList(
      candidate,
      findMaxOverVoters(candidate, ({ posterior }) => posterior),
    ),
  );
}
