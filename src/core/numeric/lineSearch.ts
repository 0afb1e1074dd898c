const SUFFICIENT_DECREASE = 1e-4;
const CURVATURE_COEFFICIENT = 0.9;
const MAX_TRIALS = 30;

/** The objective at some distance along a line. */
export interface LineSearchTrial {
  readonly step: number;
  readonly loss: number;
  readonly slope: number;
}

/**
 * Returns a step that meets the strong Wolfe conditions (Nocedal and Wright, algorithms 3.5 and
 * 3.6), or else the trial with the lowest loss, or `start` if none was lower. A returned step is
 * the last one passed to `evaluateStep`.
 */
export function searchLine(
  evaluateStep: (step: number) => LineSearchTrial,
  start: LineSearchTrial,
  initialStep: number,
): LineSearchTrial {
  let best = start;
  /** A minimum lies between this and `best`. */
  let bound: LineSearchTrial | undefined;
  let step = initialStep;
  for (let trialCount = 0; trialCount < MAX_TRIALS; trialCount++) {
    const trial = evaluateStep(step);
    const maxAcceptableLoss = start.loss + SUFFICIENT_DECREASE * step * start.slope;
    const isFinite = Number.isFinite(trial.loss + trial.slope);
    if (!isFinite || trial.loss > maxAcceptableLoss || trial.loss >= best.loss) {
      bound = trial;
    } else if (Math.abs(trial.slope) <= -CURVATURE_COEFFICIENT * start.slope) {
      return trial;
    } else {
      const hasPassedMinimum = trial.slope * (trial.step - best.step) > 0;
      bound = hasPassedMinimum ? best : bound;
      best = trial;
    }
    step = bound ? interpolateStep(best, bound) : 3 * step;
  }
  return best === start ? start : evaluateStep(best.step);
}

/** The minimiser of the cubic through both trials, clamped away from the ends of the interval. */
function interpolateStep(from: LineSearchTrial, to: LineSearchTrial): number {
  const width = to.step - from.step;
  const theta = from.slope + to.slope - (3 * (to.loss - from.loss)) / width;
  const gamma = Math.sign(width) * Math.sqrt(theta * theta - from.slope * to.slope);
  const fraction = 1 - (to.slope + gamma - theta) / (to.slope - from.slope + 2 * gamma);
  const clampedFraction = Number.isFinite(fraction) ? Math.min(Math.max(fraction, 0.1), 0.9) : 0.3;
  return from.step + clampedFraction * width;
}
