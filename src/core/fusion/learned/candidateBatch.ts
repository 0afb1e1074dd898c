import { FeatureTableBuilder } from '../../learning/featureTable.ts';
import type { CandidateFeature, CompetitorFeature, MarginFeature } from './fusionFeatureNames.ts';
import type { UtteranceCandidates, SlotCandidate, WeightedVoter } from './utteranceCandidates.ts';

type CandidateValueGetter = (candidate: SlotCandidate) => number;
type VoterValueGetter = (voter: WeightedVoter, candidate: SlotCandidate) => number;

const FEATURE_SUFFIXES = ['', 'Lead', 'OfRival'];

/** The candidates of a batch of utterances, one per row, and their features. */
export class CandidateBatch extends FeatureTableBuilder<CandidateFeature> {
  /** By row. */
  readonly candidates: SlotCandidate[] = [];
  /** The first row of each contested slot, then the number of rows. */
  readonly groupStarts = [0];
  readonly candidateSets: readonly UtteranceCandidates[];
  private readonly requiredFeatures: ReadonlySet<string> | undefined;

  /** Only `requiredFeatures` are computed; all features if it is undefined. */
  constructor(
    candidateSets: readonly UtteranceCandidates[],
    requiredFeatures?: ReadonlySet<string>,
  ) {
    super(candidateSets.reduce((sum, { candidates }) => sum + candidates.length, 0));
    this.candidateSets = candidateSets;
    this.requiredFeatures = requiredFeatures;
    for (const { candidates } of candidateSets) {
      candidates.forEach((candidate, index) => {
        this.candidates.push(candidate);
        if (index + 1 === candidates.length || candidates[index + 1].slot !== candidate.slot) {
          this.groupStarts.push(this.candidates.length);
        }
      });
    }
    const tokens = this.candidates.map(({ token }) => token);
    candidateSets.at(0)?.statistics.tokenProperties.prefetchSpeech(tokens);
  }

  /** Whether any of `names` is required, by itself or for its margin or competitor's value. */
  isRequired(...names: CandidateFeature[]): boolean {
    const { requiredFeatures } = this;
    return names.some((name) =>
      FEATURE_SUFFIXES.some((suffix) => requiredFeatures?.has(name + suffix) ?? true),
    );
  }

  hasVoter(predicate: (voter: WeightedVoter) => unknown): boolean {
    return this.candidateSets.some(({ voters }) => voters.some(predicate));
  }

  /**
   * Calls `getValue` once for each utterance that has candidates, and returns the results by
   * candidate row.
   */
  mapUtterancesToRows<Value>(getValue: (candidateSet: UtteranceCandidates) => Value): Value[] {
    const values: Value[] = [];
    for (const { candidateSet, row } of this.candidates) {
      const isSameUtterance = row > 0 && this.candidates[row - 1].candidateSet === candidateSet;
      values.push(isSameUtterance ? values[row - 1] : getValue(candidateSet));
    }
    return values;
  }

  /** Adds the feature even if it is not required, for other features that depend on its values. */
  computeFeature(name: CandidateFeature, getValue: CandidateValueGetter): Float32Array {
    const { candidates } = this;
    const values = this.getColumn(name);
    for (let row = 0; row < values.length; row++) {
      values[row] = getValue(candidates[row]);
    }
    return values;
  }

  addFeature(name: CandidateFeature, getValue: CandidateValueGetter): void {
    if (this.isRequired(name)) {
      this.computeFeature(name, getValue);
    }
  }

  /**
   * Also adds the margin over the best other candidate, because the trees see one row at a time.
   */
  addWithMargin(name: MarginFeature, getValue: CandidateValueGetter): void {
    if (this.isRequired(name)) {
      this.addMargin(name, this.computeFeature(name, getValue));
    }
  }

  /** Also adds the value of the candidate's `competitor`. */
  addWithCompetitor(name: CompetitorFeature, getValue: CandidateValueGetter): void {
    if (!this.isRequired(name)) {
      return;
    }
    const values = this.computeFeature(name, getValue);
    const competitorValues = this.getColumn(`${name}OfRival`);
    for (let row = 0; row < values.length; row++) {
      competitorValues[row] = values[this.candidates[row].competitor.row];
    }
  }

  /** Adds each candidate's fraction of the slot's total `getWeight`, and its margin. */
  addWeightFraction(name: MarginFeature, getWeight: VoterValueGetter): void {
    if (!this.isRequired(name)) {
      return;
    }
    const { candidates, groupStarts } = this;
    const fractions = this.getColumn(name);
    for (let group = 1; group < groupStarts.length; group++) {
      let total = 0;
      for (let row = groupStarts[group - 1]; row < groupStarts[group]; row++) {
        const sum = sumOverVoters(candidates[row], getWeight);
        fractions[row] = sum;
        total += sum;
      }
      for (let row = groupStarts[group - 1]; row < groupStarts[group]; row++) {
        fractions[row] /= total;
      }
    }
    this.addMargin(name, fractions);
  }

  private addMargin(name: MarginFeature, values: Float32Array): void {
    const { groupStarts } = this;
    const margins = this.getColumn(`${name}Lead`);
    for (let group = 1; group < groupStarts.length; group++) {
      const start = groupStarts[group - 1];
      const end = groupStarts[group];
      for (let row = start; row < end; row++) {
        let best = NaN;
        for (let other = start; other < end; other++) {
          if (other !== row && (Number.isNaN(best) || values[other] > best)) {
            best = values[other];
          }
        }
        margins[row] = values[row] - best;
      }
    }
  }
}

export function sumOverVoters(candidate: SlotCandidate, getValue: VoterValueGetter): number {
  const { voters } = candidate;
  let sum = 0;
  for (let index = 0; index < voters.length; index++) {
    sum += getValue(voters[index], candidate);
  }
  return sum;
}

/** The mean weighted by voter `weight`, ignoring NaN. */
export function averageOverVoters<Group extends { readonly voters: readonly WeightedVoter[] }>(
  group: Group,
  getValue: (voter: WeightedVoter, group: Group) => number,
): number {
  const { voters } = group;
  let sum = 0;
  let weight = 0;
  for (let index = 0; index < voters.length; index++) {
    const value = getValue(voters[index], group);
    if (!Number.isNaN(value)) {
      sum += voters[index].weight * value;
      weight += voters[index].weight;
    }
  }
  return sum / weight;
}

/** Returns the maximum of `getValue` over the candidate's voters, ignoring NaN. */
export function findMaxOverVoters(candidate: SlotCandidate, getValue: VoterValueGetter): number {
  const { voters } = candidate;
  let maximum = NaN;
  for (let index = 0; index < voters.length; index++) {
    const value = getValue(voters[index], candidate);
    maximum = Number.isNaN(maximum) || value > maximum ? value : maximum;
  }
  return maximum;
}
