import {
  minimize,
  type MinimizeResult,
  type MinimizeOptions,
  type Objective,
} from '../../numeric/lbfgs.ts';
import { addScaled, dot, roundToPrecision } from '../../numeric/vectors.ts';
import { LinearChain } from './linearChain.ts';
import type { Crf, LabelledSequences } from './model.ts';
import { createPreconditioner } from './preconditioner.ts';

/**
 * A long L-BFGS history halves the iteration count, and is used when its cost is small relative to
 * a pass over the data.
 */
const HISTORY_SIZE = { min: 6, max: 30, entriesPerCorrection: 10 };

export interface CrfOptions extends Omit<MinimizeOptions, 'memory' | 'precondition'> {
  readonly labelCount: number;
  /** The coefficient of the sum of squared weights in the loss, like crfsuite's `c2`. */
  readonly l2?: number;
}

export interface TrainedCrf extends Omit<MinimizeResult, 'weights'> {
  readonly model: Crf;
}

/** Maximum likelihood with an L2 penalty. The loss is a sum over sequences, in nats. */
export function trainCrf(data: LabelledSequences, options: CrfOptions): TrainedCrf {
  const { labelCount, l2 = 1 } = options;
  const chain = new LinearChain(data, labelCount);
  const { states, transitions } = chain;
  const wordCount = data.labels.length;
  const preconditionStates = createPreconditioner(states, wordCount, l2);
  const preconditionTransitions = createPreconditioner(transitions, wordCount, l2);
  const precondition = (vector: Float64Array, factor: number): void => {
    preconditionStates(vector.subarray(0, states.size), factor);
    preconditionTransitions(vector.subarray(states.size), factor);
  };
  const entriesPerAttribute = (data.states.attributes.length * labelCount) / states.size;
  const maxSizeForData = Math.floor(entriesPerAttribute / HISTORY_SIZE.entriesPerCorrection);
  const memory = Math.max(HISTORY_SIZE.min, Math.min(HISTORY_SIZE.max, maxSizeForData));
  const objective = createCrfObjective(chain, Int32Array.from(data.labels), l2);
  const initial = new Float64Array(states.size + transitions.size);
  const { weights, ...outcome } = minimize(objective, initial, {
    ...options,
    memory,
    precondition,
  });
  const roundedWeights = Array.from(weights, (weight) => roundToPrecision(weight));
  const stateWeights = roundedWeights.slice(0, states.size);
  const transitionWeights = roundedWeights.slice(states.size);
  return { model: { labelCount, stateWeights, transitionWeights }, ...outcome };
}

/** A function of the state weights followed by the transition weights. */
export function createCrfObjective(chain: LinearChain, labels: Int32Array, l2: number): Objective {
  const { states, transitions, sequenceStarts } = chain;
  return (weights, gradient) => {
    chain.setWeights(weights.subarray(0, states.size), weights.subarray(states.size));
    let loss = l2 * dot(weights, weights);
    for (let sequence = 0; sequence + 1 < sequenceStarts.length; sequence++) {
      loss += chain.runForwardBackward(
        sequenceStarts[sequence],
        sequenceStarts[sequence + 1],
        labels,
      );
    }
    addScaled(gradient, 2 * l2, weights);
    states.flushGradient(gradient.subarray(0, states.size));
    transitions.flushGradient(gradient.subarray(states.size));
    return loss;
  };
}
