import { sum } from '../numeric/vectors.ts';
import { findLastIndexAtMost } from '../base/binarySearch.ts';

/** Pearson's correlation. Null if `first` or `second` is constant. */
export function computeCorrelation(
  first: readonly number[],
  second: readonly number[],
): number | null {
  const firstMean = sum(first) / first.length;
  const secondMean = sum(second) / second.length;
  let product = 0;
  let firstSquares = 0;
  let secondSquares = 0;
  for (let index = 0; index < first.length; index++) {
    product += (first[index] - firstMean) * (second[index] - secondMean);
    firstSquares += (first[index] - firstMean) ** 2;
    secondSquares += (second[index] - secondMean) ** 2;
  }
  // Equal values can differ from their mean by rounding.
  const hasVariance = Math.min(firstSquares, secondSquares) > 1e-18;
  return hasVariance ? product / Math.sqrt(firstSquares * secondSquares) : null;
}

/** Spearman's correlation. Tied values get their mean rank. */
export function computeRankCorrelation(
  first: readonly number[],
  second: readonly number[],
): number | null {
  return computeCorrelation(computeRanks(first), computeRanks(second));
}

function computeRanks(values: readonly number[]): number[] {
  // In single precision, values that differ only by rounding are tied.
  const sorted = Float32Array.from(values).sort();
  const negated = sorted.map((value) => -value).reverse();
  // The count of smaller values minus the count of larger values: the mean rank, up to scale and
  // offset.
  return values.map(
    (value) =>
      findLastIndexAtMost(sorted, Math.fround(value)) -
      findLastIndexAtMost(negated, -Math.fround(value)),
  );
}
