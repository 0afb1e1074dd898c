import { minimize, createDiagonalPreconditioner, type Objective } from '../numeric/lbfgs.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import type { RescoringCriterion } from './rescoringCriterion.ts';

const MAX_SWEEPS = 6;
const MAX_ITERATIONS = 40;
/** Training stops when a sweep saves fewer than this many errors per utterance. */
const MIN_GAIN = 1e-4;

/** A system's initial weights, and the L2 penalty that pulls each towards its initial value. */
export interface WeightPrior {
  readonly weights: Float64Array;
  /** A penalty on the squared change. Without one, the risk falls forever as the weights grow. */
  readonly penalties: Float64Array;
}

/**
 * Minimises `criterion` for one system at a time (block coordinate descent) until a sweep gains
 * less than `MIN_GAIN`.
 */
export function trainWeights(
  criterion: RescoringCriterion,
  priors: readonly WeightPrior[],
  progress: ProgressReporter,
): Float64Array[] {
  const weights = priors.map((prior) => prior.weights);
  const sweeps = criterion.gamma === 0 ? 1 : MAX_SWEEPS;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    let gain = 0;
    priors.forEach((prior, system) => {
      const objective = addL2Penalty(criterion.createObjective(system, weights), prior);
      const initialLoss = objective(weights[system], new Float64Array(prior.weights.length));
      const result = minimize(objective, weights[system], {
        maxIterations: MAX_ITERATIONS,
        precondition: createDiagonalPreconditioner(prior.penalties.map((penalty) => 1 / penalty)),
        progress,
      });
      weights[system] = result.weights;
      gain += initialLoss - result.loss;
    });
    if (gain < MIN_GAIN * criterion.utterances.length) {
      break;
    }
  }
  return weights;
}

export function addL2Penalty(objective: Objective, prior: WeightPrior): Objective {
  return (weights, gradient) => {
    let loss = objective(weights, gradient);
    for (let index = 0; index < weights.length; index++) {
      const delta = weights[index] - prior.weights[index];
      loss += prior.penalties[index] * delta * delta;
      gradient[index] += 2 * prior.penalties[index] * delta;
    }
    return loss;
  };
}
