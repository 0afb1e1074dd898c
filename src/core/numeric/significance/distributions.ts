/** Below this the power series converges quickly, and above it the continued fraction. */
const SERIES_LIMIT = 3;
const TERM_COUNT = 100;

/** P(Z > z) for a standard normal Z, accurate far into the tail (Abramowitz and Stegun, 26.2). */
export function computeNormalTail(z: number): number {
  if (z < 0) {
    return 1 - computeNormalTail(-z);
  }
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  let nested = 0;
  if (z < SERIES_LIMIT) {
    for (let term = TERM_COUNT; term >= 1; term--) {
      nested = ((1 + nested) * z * z) / (2 * term + 1);
    }
    return 0.5 - density * z * (1 + nested);
  }
  for (let term = TERM_COUNT; term >= 1; term--) {
    nested = term / (z + nested);
  }
  return density / (z + nested);
}

/** P(X ≤ `successCount`) for X ~ Binomial(`trialCount`, 1/2). */
export function computeBinomialTail(successCount: number, trialCount: number): number {
  // Computed in log space, because 2 ** -trialCount underflows beyond about 1000 trials.
  let logProbability = -trialCount * Math.LN2;
  let total = Math.exp(logProbability);
  for (let count = 1; count <= successCount; count++) {
    logProbability += Math.log((trialCount - count + 1) / count);
    total += Math.exp(logProbability);
  }
  return total;
}

/**
 * Student's t at 0.975, accurate to 0.01 for at least 4 degrees of freedom (Abramowitz and Stegun,
 * 26.7.5).
 */
export function computeStudentCriticalValue(degreesOfFreedom: number): number {
  return (
    1.959964 +
    2.372272 / degreesOfFreedom +
    2.822499 / degreesOfFreedom ** 2 +
    2.55585 / degreesOfFreedom ** 3
  );
}
