import { NO_PROGRESS, type ProgressReporter } from '../base/progressReporter.ts';
import { searchLine, type LineSearchTrial } from './lineSearch.ts';
import { addScaled, dot } from './vectors.ts';

/** The number of iterations over which the loss decrease is compared with `tolerance`. */
const CONVERGENCE_WINDOW = 5;

/** Returns the loss, and adds its gradient to `gradient`, which is zero on entry. */
export type Objective = (weights: Float64Array, gradient: Float64Array) => number;

/**
 * Multiplies `vector` in place by `factor` and by an approximation of the inverse Hessian, up to
 * scale.
 */
export type Preconditioner = (vector: Float64Array, factor: number) => void;

/** `scales` approximates the diagonal of the inverse Hessian. */
export function createDiagonalPreconditioner(scales: Float64Array): Preconditioner {
  return (vector, factor) => {
    for (let index = 0; index < vector.length; index++) {
      vector[index] *= factor * scales[index];
    }
  };
}

interface Iteration {
  readonly iteration: number;
  readonly loss: number;
  readonly gradientNorm: number;
}

export interface MinimizeOptions {
  readonly maxIterations?: number;
  /** Stops when five iterations lower the loss by less than this fraction of it. */
  readonly tolerance?: number;
  /** The number of previous steps used to approximate the Hessian. */
  readonly memory?: number;
  /** Affects only the speed of convergence. */
  readonly precondition?: Preconditioner;
  readonly onIteration?: (iteration: Iteration) => void;
  readonly progress?: ProgressReporter;
}

export interface MinimizeResult {
  /** The best weights seen, whatever the outcome. */
  readonly weights: Float64Array;
  readonly loss: number;
  readonly iterations: number;
  /** `stuck`: no step along the gradient lowers the loss. */
  readonly outcome: 'converged' | 'outOfIterations' | 'stuck';
}

interface Point {
  readonly weights: Float64Array;
  readonly gradient: Float64Array;
}

/** One step, and how the gradient changed over it. */
interface Correction extends Point {
  readonly curvature: number;
}

/** L-BFGS (Nocedal and Wright, algorithm 7.5). */
export function minimize(
  objective: Objective,
  initial: ArrayLike<number>,
  options: MinimizeOptions = {},
): MinimizeResult {
  const { maxIterations = 200, tolerance = 1e-5, progress = NO_PROGRESS, onIteration } = options;
  const {
    memory = 6,
    precondition = createDiagonalPreconditioner(new Float64Array(initial.length).fill(1)),
  } = options;
  const createPoint = (): Point => ({
    weights: new Float64Array(initial.length),
    gradient: new Float64Array(initial.length),
  });
  let current = createPoint();
  let next = createPoint();
  current.weights.set(initial);
  let loss = objective(current.weights, current.gradient);
  const losses = [loss];
  const corrections: Correction[] = [];
  const direction = new Float64Array(initial.length);
  const evaluateStep = (step: number): LineSearchTrial => {
    progress.report('Fitting weights', (losses.length - 1) / maxIterations);
    next.weights.set(current.weights);
    addScaled(next.weights, step, direction);
    const trialLoss = objective(next.weights, next.gradient.fill(0));
    return { step, loss: trialLoss, slope: dot(next.gradient, direction) };
  };
  const createResult = (outcome: MinimizeResult['outcome']): MinimizeResult => {
    return { weights: current.weights, loss, iterations: losses.length - 1, outcome };
  };
  while (losses.length <= maxIterations) {
    computeDirection(direction, current.gradient, corrections, precondition);
    const start = { step: 0, loss, slope: dot(current.gradient, direction) };
    if (Math.abs(start.slope) <= Number.EPSILON * Math.abs(loss)) {
      return createResult('converged');
    }
    const initialStep = corrections.length > 0 ? 1 : 1 / Math.sqrt(dot(direction, direction));
    const accepted = start.slope < 0 ? searchLine(evaluateStep, start, initialStep) : start;
    if (accepted === start) {
      if (corrections.length === 0) {
        return createResult('stuck');
      }
      corrections.length = 0;
      continue;
    }
    const buffer = corrections.length === memory ? corrections.shift()! : createPoint();
    const correction = computeCorrection(next, current, buffer);
    if (correction.curvature > 0) {
      corrections.push(correction);
    }
    [current, next] = [next, current];
    loss = accepted.loss;
    const iteration = losses.push(loss) - 1;
    const { gradient } = current;
    onIteration?.({ iteration, loss, gradientNorm: Math.sqrt(dot(gradient, gradient)) });
    const previousLoss = losses.at(-1 - CONVERGENCE_WINDOW) ?? Infinity;
    if (previousLoss - loss <= tolerance * Math.abs(loss)) {
      return createResult('converged');
    }
  }
  return createResult('outOfIterations');
}

function computeCorrection(after: Point, before: Point, { weights, gradient }: Point): Correction {
  for (let index = 0; index < weights.length; index++) {
    weights[index] = after.weights[index] - before.weights[index];
    gradient[index] = after.gradient[index] - before.gradient[index];
  }
  return { weights, gradient, curvature: dot(weights, gradient) };
}

/** The two-loop recursion. */
function computeDirection(
  direction: Float64Array,
  gradient: Float64Array,
  corrections: readonly Correction[],
  precondition: Preconditioner,
): void {
  addScaled(direction.fill(0), -1, gradient);
  const alphas = new Float64Array(corrections.length);
  for (let index = corrections.length - 1; index >= 0; index--) {
    const correction = corrections[index];
    alphas[index] = dot(correction.weights, direction) / correction.curvature;
    addScaled(direction, -alphas[index], correction.gradient);
  }
  const latest = corrections.at(-1);
  const factor = latest
    ? latest.curvature / computeScaledSquaredNorm(latest.gradient, precondition)
    : 1;
  precondition(direction, factor);
  corrections.forEach((correction, index) => {
    const beta = dot(correction.gradient, direction) / correction.curvature;
    addScaled(direction, alphas[index] - beta, correction.weights);
  });
}

function computeScaledSquaredNorm(vector: Float64Array, precondition: Preconditioner): number {
  const scaled = vector.slice();
  precondition(scaled, 1);
  return dot(vector, scaled);
}
