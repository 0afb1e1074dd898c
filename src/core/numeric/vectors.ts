export function dot(first: Float64Array, second: Float64Array): number {
  let total = 0;
  for (let index = 0; index < first.length; index++) {
    total += first[index] * second[index];
  }
  return total;
}

/** `target += factor * addend` */
export function addScaled(target: Float64Array, factor: number, addend: Float64Array): void {
  for (let index = 0; index < target.length; index++) {
    target[index] += factor * addend[index];
  }
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) {
    total += values[index];
  }
  return total;
}

export function sigmoid(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

/** Turns a range of scores into probabilities, in place. Returns the log of the normaliser. */
export function softmax(scores: Float64Array, start = 0, end = scores.length): number {
  let maxScore = -Infinity;
  for (let index = start; index < end; index++) {
    maxScore = Math.max(maxScore, scores[index]);
  }
  let total = 0;
  for (let index = start; index < end; index++) {
    scores[index] = scores[index] === maxScore ? 1 : Math.exp(scores[index] - maxScore);
    total += scores[index];
  }
  for (let index = start; index < end; index++) {
    scores[index] /= total;
  }
  return maxScore + Math.log(total);
}

/** Rounds to `digits` significant digits, to keep stored models small. */
export function roundToPrecision(value: number, digits = 5): number {
  return Number(value.toPrecision(digits));
}
