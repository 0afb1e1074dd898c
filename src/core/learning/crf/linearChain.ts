import { SparseLinearLayer } from './sparseLinearLayer.ts';
import type { Sequences } from './model.ts';
import { getAttributeCount } from './sparseRows.ts';

/**
 * The lower bound on a score relative to the maximum, so that products of potentials do not
 * underflow to 0.
 */
const MIN_RELATIVE_SCORE = -200;

/** Forward-backward over one sequence at a time, rescaled at each word instead of using logs. */
export class LinearChain {
  readonly states: SparseLinearLayer;
  readonly transitions: SparseLinearLayer;
  readonly sequenceStarts: Int32Array;
  /**
   * After `runForwardBackward`: each word's label probabilities, from the start of the sequence.
   */
  readonly marginals: Float64Array;
  private readonly statePotentials: Float64Array;
  /** For each word, or once for all if transitions have no attributes. */
  private readonly pairPotentials: Float64Array;
  private readonly pairStride: number;
  /** The log of the potentials, where they are the same for all words. */
  private readonly sharedPairScores: Float64Array;
  private readonly inverseScales: Float64Array;
  private readonly backward: Float64Array;
  private readonly weightedBackward: Float64Array;
  /**
   * Expected minus observed counts. `pairResiduals` accumulates until it is passed to
   * `transitions`.
   */
  private readonly labelResiduals: Float64Array;
  private readonly pairResiduals: Float64Array;
  private readonly labelCount: number;

  constructor({ states, transitions, sequenceStarts }: Sequences, labelCount: number) {
    this.labelCount = labelCount;
    const pairCount = labelCount * labelCount;
    this.states = new SparseLinearLayer(states, labelCount, getAttributeCount(states));
    this.transitions = new SparseLinearLayer(
      transitions,
      pairCount,
      getAttributeCount(transitions),
    );
    const starts = sequenceStarts
      ? Int32Array.from(sequenceStarts)
      : states.starts.map((_, word) => word);
    const maxLength = starts.reduce(
      (currentMax, start, index) => Math.max(currentMax, start - starts[Math.max(index - 1, 0)]),
      1,
    );
    this.sequenceStarts = starts;
    this.marginals = new Float64Array(maxLength * labelCount);
    this.statePotentials = new Float64Array(maxLength * labelCount);
    this.pairStride = transitions ? pairCount : 0;
    this.pairPotentials = new Float64Array(Math.max(maxLength * this.pairStride, pairCount));
    this.sharedPairScores = new Float64Array(pairCount);
    this.inverseScales = new Float64Array(maxLength);
    this.backward = new Float64Array(labelCount);
    this.weightedBackward = new Float64Array(labelCount);
    this.labelResiduals = new Float64Array(labelCount);
    this.pairResiduals = new Float64Array(pairCount);
  }

  setWeights(stateWeights: Float64Array, transitionWeights: Float64Array): void {
    this.states.setWeights(stateWeights);
    this.transitions.setWeights(transitionWeights);
    if (this.pairStride === 0) {
      const { sharedPairScores, pairPotentials } = this;
      this.transitions.computeScores(0, sharedPairScores, 0);
      pairPotentials.set(sharedPairScores);
      const firstScore = sharedPairScores[0];
      const maxScore = firstScore - exponentiateScores(pairPotentials, 0, pairPotentials.length, 0);
      sharedPairScores.set(sharedPairScores.map((score) => score - maxScore));
    }
  }

  /**
   * Computes the marginals of the words from `start` to `end`. If `labels` is given, also
   * accumulates the gradients of both layers, and returns the negative log-likelihood of `labels`.
   */
  runForwardBackward(start: number, end: number, labels?: Int32Array): number {
    const labelledScore = this.computePotentials(start, end, labels);
    const logPartition = this.runForwardPass(end - start);
    this.runBackwardPass(start, end, labels);
    return logPartition - labelledScore;
  }

  private computePotentials(start: number, end: number, labels?: Int32Array): number {
    const { labelCount, pairStride, statePotentials, pairPotentials } = this;
    let labelledScore = 0;
    let previousLabel = 0;
    for (let word = start; word < end; word++) {
      const position = word - start;
      const label = labels ? labels[word] : 0;
      const pair = previousLabel * labelCount + label;
      this.states.computeScores(word, statePotentials, position * labelCount);
      labelledScore += exponentiateScores(
        statePotentials,
        position * labelCount,
        labelCount,
        label,
      );
      if (position > 0 && pairStride > 0) {
        this.transitions.computeScores(word, pairPotentials, position * pairStride);
        labelledScore += exponentiateScores(
          pairPotentials,
          position * pairStride,
          pairStride,
          pair,
        );
      } else if (position > 0) {
        labelledScore += this.sharedPairScores[pair];
      }
      previousLabel = label;
    }
    return labelledScore;
  }

  /** Leaves the forward probabilities in `marginals`. */
  private runForwardPass(length: number): number {
    const { labelCount, pairStride, statePotentials, pairPotentials, marginals: forward } = this;
    let logPartition = 0;
    let pendingScale = 1;
    for (let position = 0; position < length; position++) {
      const rowStart = position * labelCount;
      let scale = 0;
      for (let label = 0; label < labelCount; label++) {
        let incomingSum = position === 0 ? 1 : 0;
        let pair = position * pairStride + label;
        for (
          let previousIndex = Math.max(rowStart - labelCount, 0);
          previousIndex < rowStart;
          previousIndex++
        ) {
          incomingSum += forward[previousIndex] * pairPotentials[pair];
          pair += labelCount;
        }
        forward[rowStart + label] = incomingSum * statePotentials[rowStart + label];
        scale += forward[rowStart + label];
      }
      const inverseScale = 1 / scale;
      for (let label = 0; label < labelCount; label++) {
        forward[rowStart + label] *= inverseScale;
      }
      this.inverseScales[position] = inverseScale;
      pendingScale *= scale;
      if (pendingScale < 1e-100 || pendingScale > 1e100) {
        logPartition += Math.log(pendingScale);
        pendingScale = 1;
      }
    }
    return logPartition + Math.log(pendingScale);
  }

  private runBackwardPass(start: number, end: number, labels?: Int32Array): void {
    const {
      labelCount,
      marginals,
      backward,
      weightedBackward,
      statePotentials,
      inverseScales,
      labelResiduals,
    } = this;
    backward.fill(1);
    // A run without labels leaves pair marginals in `pairResiduals`.
    this.pairResiduals.fill(0);
    for (let word = end - 1; word >= start; word--) {
      const position = word - start;
      const rowStart = position * labelCount;
      for (let label = 0; label < labelCount; label++) {
        labelResiduals[label] = marginals[rowStart + label] *= backward[label];
        weightedBackward[label] =
          backward[label] * statePotentials[rowStart + label] * inverseScales[position];
      }
      if (labels) {
        labelResiduals[labels[word]]--;
        this.states.accumulateGradient(word, labelResiduals);
      }
      if (position > 0) {
        this.runBackwardStep(position);
      }
      if (position > 0 && labels) {
        this.pairResiduals[labels[word - 1] * labelCount + labels[word]]--;
        // Without transition attributes, the gradient is accumulated once per sequence.
        if (this.pairStride > 0 || position === 1) {
          this.transitions.accumulateGradient(word, this.pairResiduals);
          this.pairResiduals.fill(0);
        }
      }
    }
  }

  /** Updates `backward` for the previous word, and adds the pair marginals to `pairResiduals`. */
  private runBackwardStep(position: number): void {
    const {
      labelCount,
      marginals: forward,
      weightedBackward,
      pairPotentials,
      pairResiduals,
    } = this;
    const potentialsStart = position * this.pairStride;
    for (let previousLabel = 0; previousLabel < labelCount; previousLabel++) {
      const previousForward = forward[(position - 1) * labelCount + previousLabel];
      let outgoingSum = 0;
      for (let label = 0; label < labelCount; label++) {
        const pair = previousLabel * labelCount + label;
        const outgoing = pairPotentials[potentialsStart + pair] * weightedBackward[label];
        pairResiduals[pair] += previousForward * outgoing;
        outgoingSum += outgoing;
      }
      this.backward[previousLabel] = outgoingSum;
    }
  }
}

/**
 * Converts scores in place to potentials with maximum 1. Returns the log potential at
 * `targetIndex`.
 */
function exponentiateScores(
  scores: Float64Array,
  start: number,
  count: number,
  targetIndex: number,
): number {
  let maxScore = scores[start];
  for (let index = start + 1; index < start + count; index++) {
    maxScore = scores[index] > maxScore ? scores[index] : maxScore;
  }
  const targetScore = scores[start + targetIndex] - maxScore;
  for (let index = start; index < start + count; index++) {
    const score = scores[index] - maxScore;
    scores[index] =
      score === 0 ? 1 : Math.exp(score < MIN_RELATIVE_SCORE ? MIN_RELATIVE_SCORE : score);
  }
  return targetScore;
}
