import type { Objective } from '../numeric/lbfgs.ts';
import { softmax } from '../numeric/vectors.ts';
import { getEntryCount, scoreEntries, type NbestFeatureLists } from './nbestFeatureLists.ts';

export interface ScoredLists extends NbestFeatureLists {
  /** Each entry's errors against the reference. */
  readonly errors: Float64Array;
}

/** The edit distances between two systems' entries. */
export interface DistanceTable {
  readonly first: number;
  readonly second: number;
  /** For each utterance, a row for each entry of the first system. */
  readonly distances: readonly Uint16Array[];
}

/**
 * Equation 32 of Audhkhasi et al. (2014) over N-best lists, times the number of systems M: the
 * systems' expected errors, less γ / (M − 1) times the expected distance of each pair of them.
 */
export class RescoringCriterion {
  readonly systems: readonly ScoredLists[];
  private readonly tables: readonly DistanceTable[];
  readonly utterances: readonly number[];
  readonly gamma: number;

  constructor(
    systems: readonly ScoredLists[],
    tables: readonly DistanceTable[],
    utterances: readonly number[],
    gamma: number,
  ) {
    this.systems = systems;
    this.tables = tables;
    this.utterances = utterances;
    this.gamma = gamma;
  }

  /** Returns the cost of each entry of `system`, given the other systems' `weights`. */
  computeEntryCosts(system: number, weights: readonly Float64Array[]): Float64Array {
    const { starts, errors } = this.systems[system];
    const costs = errors.slice();
    const reward = this.gamma / (this.systems.length - 1);
    for (const { first, second, distances } of this.gamma === 0 ? [] : this.tables) {
      if (first !== system && second !== system) {
        continue;
      }
      const other = first === system ? second : first;
      const otherStarts = this.systems[other].starts;
      const posteriors = this.computePosteriors(other, weights[other]);
      for (const utterance of this.utterances) {
        const count = starts[utterance + 1] - starts[utterance];
        const otherCount = otherStarts[utterance + 1] - otherStarts[utterance];
        const [stride, otherStride] = first === system ? [otherCount, 1] : [1, count];
        for (let rank = 0; rank < count; rank++) {
          let expected = 0;
          for (let otherRank = 0; otherRank < otherCount; otherRank++) {
            const distance = distances[utterance][rank * stride + otherRank * otherStride];
            expected += posteriors[otherStarts[utterance] + otherRank] * distance;
          }
          costs[starts[utterance] + rank] -= reward * expected;
        }
      }
    }
    return costs;
  }

  /** Each entry's probability within its list. */
  computePosteriors(system: number, weights: Float64Array): Float64Array {
    const lists = this.systems[system];
    const posteriors = new Float64Array(getEntryCount(lists));
    for (const utterance of this.utterances) {
      scoreEntries(lists, weights, utterance, posteriors);
      softmax(posteriors, lists.starts[utterance], lists.starts[utterance + 1]);
    }
    return posteriors;
  }

  /**
   * Returns the terms that depend on `system`, and their derivative with respect to each entry's
   * log score.
   */
  computeRisk(
    system: number,
    weights: Float64Array,
    costs: Float64Array,
  ): { risk: number; gradients: Float64Array } {
    const { starts } = this.systems[system];
    const gradients = this.computePosteriors(system, weights);
    let risk = 0;
    for (const utterance of this.utterances) {
      let expected = 0;
      for (let entry = starts[utterance]; entry < starts[utterance + 1]; entry++) {
        expected += gradients[entry] * costs[entry];
      }
      for (let entry = starts[utterance]; entry < starts[utterance + 1]; entry++) {
        gradients[entry] *= costs[entry] - expected;
      }
      risk += expected;
    }
    return { risk, gradients };
  }

  /**
   * Returns the criterion as a function of the weights of `system`, with the other weights fixed.
   */
  createObjective(system: number, weights: readonly Float64Array[]): Objective {
    const costs = this.computeEntryCosts(system, weights);
    const { starts, attributes, values } = this.systems[system].features;
    return (systemWeights, weightGradient) => {
      const { risk, gradients } = this.computeRisk(system, systemWeights, costs);
      for (let entry = 0; entry < gradients.length; entry++) {
        for (let cell = starts[entry]; cell < starts[entry + 1]; cell++) {
          weightGradient[attributes[cell]] += gradients[entry] * (values ? values[cell] : 1);
        }
      }
      return risk;
    };
  }
}
