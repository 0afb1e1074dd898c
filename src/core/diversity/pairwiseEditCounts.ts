import { sum } from '../numeric/vectors.ts';
import { countErrors } from '../alignment/errorCounts.ts';
import { getPhrase, getTokens } from '../transcript/tokenizedTranscript.ts';
import type { Ensemble } from '../corpus/ensemble.ts';
import { EditDistance } from './editDistance.ts';
import type { MemberGroup } from './memberGroups.ts';

/**
 * Two voters that disagree always tie, and lose this fraction of their diversity; more voters lose
 * less. With one γ for all sizes, equation 31 would predict the same gain for a pair as for a large
 * ensemble.
 */
const TIE_LOSS = 0.9;

/** The numerator and denominator of an edit rate. */
interface EditCounts {
  edits: number;
  words: number;
}

/**
 * The errors of each member group and its distance to every other group: the inputs of equation 31.
 */
export class PairwiseEditCounts {
  private readonly errors: EditCounts[];
  /** Symmetric. The diagonal holds the distances within one group's N-best list. */
  private readonly distances: EditCounts[][];
  private readonly groups: readonly MemberGroup[];

  constructor(ensemble: Ensemble, groups: readonly MemberGroup[], utterances: readonly number[]) {
    this.groups = groups;
    const { reference, scorer, progress } = ensemble.inputs;
    const createEmptyCounts = (): EditCounts => ({ edits: 0, words: 0 });
    this.errors = groups.map(createEmptyCounts);
    this.distances = groups.map(() => groups.map(createEmptyCounts));
    this.distances.forEach((row, group) =>
      row.forEach((pairCounts, other) => (this.distances[other][group] = pairCounts)),
    );
    const groupByMember = new Map(
      groups.flatMap(({ members }, group) =>
        members.map((index) => [ensemble.members[index], group]),
      ),
    );
    const editDistance = new EditDistance(progress);
    utterances.forEach((utterance, index) => {
      progress.report('Comparing hypotheses', index / utterances.length);
      const voters = ensemble.getVoters(utterance).filter((member) => groupByMember.has(member));
      const voterGroups = voters.map((member) => groupByMember.get(member)!);
      const hypotheses = voters.map(({ tokenized }) => getTokens(tokenized, utterance));
      const counts =
        reference &&
        voters.map(({ tokenized }) =>
          countErrors(
            scorer.score(getPhrase(reference, utterance), getPhrase(tokenized, utterance)),
          ),
        );
      const lengths =
        counts?.map(({ referenceLength }) => referenceLength) ??
        hypotheses.map(({ length }) => length);
      voterGroups.forEach((group, voter) => {
        this.errors[group].edits += counts?.[voter].errors ?? NaN;
        this.errors[group].words += lengths[voter];
        for (let other = 0; other < voter; other++) {
          const pairCounts = this.distances[group][voterGroups[other]];
          pairCounts.edits += editDistance.computeDistance(hypotheses[voter], hypotheses[other]);
          pairCounts.words += (lengths[voter] + lengths[other]) / 2;
        }
      });
    });
  }

  /**
   * Edits per reference word or, without a reference, relative to the mean length of the two
   * hypotheses.
   */
  get matrix(): number[][] {
    return this.distances.map((row) => row.map((pairCounts) => computePooledRate([pairCounts])));
  }

  /** The mean error rate of the hypotheses of the groups in `subset`. Needs a reference. */
  computeAverageErrorRate(subset: readonly number[]): number {
    return computePooledRate(subset.map((group) => this.errors[group]));
  }

  /** Equation 31, given the γ of a very large ensemble. */
  predictErrorRate(subset: readonly number[], gamma: number): number {
    return this.computeAverageErrorRate(subset) - gamma * this.computeUsableDiversity(subset);
  }

  /** Returns the γ with which the prediction for `subset` equals `fusedErrorRate`. */
  solveGamma(subset: readonly number[], fusedErrorRate: number): number {
    const diversity = this.computeUsableDiversity(subset);
    return diversity > 0 ? (this.computeAverageErrorRate(subset) - fusedErrorRate) / diversity : 0;
  }

  /** Half the mean distance between hypotheses, discounted for small ensembles by `TIE_LOSS`. */
  private computeUsableDiversity(subset: readonly number[]): number {
    const pairs = subset.flatMap((group, index) =>
      subset.slice(index).map((other) => this.distances[group][other]),
    );
    const voterCount = sum(subset.map((group) => this.groups[group].members.length));
    return voterCount < 2 ? 0 : (computePooledRate(pairs) / 2) * (1 - TIE_LOSS / (voterCount - 1));
  }
}

function computePooledRate(counts: readonly EditCounts[]): number {
  return sum(counts.map(({ edits }) => edits)) / Math.max(1, sum(counts.map(({ words }) => words)));
}
