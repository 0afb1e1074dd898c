import type { Ensemble } from '../../corpus/ensemble.ts';
import { voteAsRover } from './roverVote.ts';
import { scoreCells, voteByScores, type Formula } from '../../alignment/network/voting.ts';
import type { VotingRule } from '../../alignment/network/votingRule.ts';

export interface FormulaOptions {
  readonly formula: Formula;
  /** For each system. */
  readonly weights?: readonly number[];
  /** If true, ties and confidences follow NIST rover. */
  readonly isNist?: boolean;
}

/** Decides each slot from its votes and their confidences alone. */
export function createFormulaRule(ensemble: Ensemble, options: FormulaOptions): VotingRule {
  const { voting, vocabulary } = ensemble.inputs;
  const { formula, weights: systemWeights, isNist } = options;
  const usesConfidences = isNist || voting.alpha < 1;
  const scoreName = usesConfidences ? 'voting score' : undefined;
  return {
    confidenceName: isNist ? "mean of the voters' confidences" : scoreName,
    computeVote: (utterance) => {
      const network = ensemble.getNetwork(utterance);
      const voters = ensemble.getVoters(utterance);
      const weights = systemWeights && voters.map(({ system }) => systemWeights[system]);
      const confidences = usesConfidences
        ? voting.computeConfidences(ensemble, utterance, network)
        : undefined;
      const scores = scoreCells({ network, confidences, weights }, formula, voting.alpha);
      const ranks = voters.map(({ rank }) => rank);
      return isNist
        ? voteAsRover(network, scores, confidences)
        : voteByScores(network, scores, ranks, vocabulary);
    },
  };
}
