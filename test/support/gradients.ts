import assert from 'node:assert/strict';
import type { Objective } from '../../src/core/numeric/lbfgs.ts';

/** Checks every component of the gradient of `objective` against central differences. */
export function assertGradient(objective: Objective, weights: Float64Array) {
  const step = 1e-5;
  const gradient = new Float64Array(weights.length);
  objective(weights, gradient);
  gradient.forEach((derivative, index) => {
    const computeLoss = (shift: number) =>
      objective(weights.with(index, weights[index] + shift), new Float64Array(weights.length));
    assertClose(derivative, (computeLoss(step) - computeLoss(-step)) / (2 * step), 1e-6);
  });
}

export function assertClose(actual: number | null, expected: number, tolerance = 1e-9) {
  const isClose = actual !== null && Math.abs(actual - expected) <= tolerance;
  assert.ok(isClose, `${actual} is not within ${tolerance} of ${expected}`);
}
