import { MISSING_BIN, type BinnedFeatures } from './bins.ts';

/** Holds two sums for each bin of each feature in use: of the gradients and of the Hessians. */
export type Histogram = Float64Array;

export interface GradientSums {
  readonly gradient: number;
  readonly hessian: number;
}

export interface SplitCandidate {
  readonly gain: number;
  readonly feature: number;
  /** The highest bin that goes left. */
  readonly bin: number;
  readonly missingGoesRight: boolean;
  readonly left: GradientSums;
}

/** `gradients` holds each row's gradient and Hessian, interleaved. */
export function fillHistogram(
  histogram: Histogram,
  { bins, binStarts, featureCount }: BinnedFeatures,
  features: Int32Array,
  rows: Int32Array,
  gradients: Float64Array,
): void {
  const starts = features.map((feature) => 2 * binStarts[feature]);
  features.forEach((feature) =>
    histogram.fill(0, 2 * binStarts[feature], 2 * binStarts[feature + 1]),
  );
  // Processing two rows at a time shares the feature look-ups and overlaps their memory latency.
  for (let index = 0; index < rows.length; index += 2) {
    const hasSecond = index + 1 < rows.length;
    const firstRow = rows[index];
    const secondRow = hasSecond ? rows[index + 1] : firstRow;
    const firstGradient = gradients[2 * firstRow];
    const firstHessian = gradients[2 * firstRow + 1];
    const secondGradient = hasSecond ? gradients[2 * secondRow] : 0;
    const secondHessian = hasSecond ? gradients[2 * secondRow + 1] : 0;
    const firstBins = firstRow * featureCount;
    const secondBins = secondRow * featureCount;
    for (let featureIndex = 0; featureIndex < features.length; featureIndex++) {
      const feature = features[featureIndex];
      const start = starts[featureIndex];
      const firstCell = start + (bins[firstBins + feature] << 1);
      const secondCell = start + (bins[secondBins + feature] << 1);
      histogram[firstCell] += firstGradient;
      histogram[firstCell + 1] += firstHessian;
      histogram[secondCell] += secondGradient;
      histogram[secondCell + 1] += secondHessian;
    }
  }
}

export function subtractHistogram(
  parent: Histogram,
  child: Histogram,
  { binStarts }: BinnedFeatures,
  features: Int32Array,
): void {
  for (const feature of features) {
    for (let cell = 2 * binStarts[feature]; cell < 2 * binStarts[feature + 1]; cell++) {
      parent[cell] -= child[cell];
    }
  }
}

/** The split that lowers the loss most, to second order (Chen and Guestrin, 2016, equation 7). */
export function findBestSplit(
  histogram: Histogram,
  { binStarts }: BinnedFeatures,
  features: Int32Array,
  total: GradientSums,
  limits: { readonly l2: number; readonly minHessian: number },
): SplitCandidate | undefined {
  const { l2, minHessian } = limits;
  const parentGain = total.gradient ** 2 / (total.hessian + l2);
  let best: SplitCandidate | undefined;
  let bestGain = 1e-9;
  for (const feature of features) {
    const start = 2 * binStarts[feature];
    const binCount = binStarts[feature + 1] - binStarts[feature];
    const missingCell = start + 2 * MISSING_BIN;
    const hasMissing = histogram[missingCell + 1] > 1e-9;
    for (let side = hasMissing ? 0 : 1; side < 2; side++) {
      let gradient = side === 0 ? histogram[missingCell] : 0;
      let hessian = side === 0 ? histogram[missingCell + 1] : 0;
      for (let bin = 1; bin < binCount - 1; bin++) {
        gradient += histogram[start + 2 * bin];
        hessian += histogram[start + 2 * bin + 1];
        const rightGradient = total.gradient - gradient;
        const rightHessian = total.hessian - hessian;
        if (rightHessian < minHessian) {
          break;
        }
        const leftGain = (gradient * gradient) / (hessian + l2);
        const rightGain = (rightGradient * rightGradient) / (rightHessian + l2);
        const gain = leftGain + rightGain - parentGain;
        if (gain > bestGain && hessian >= minHessian) {
          // If the leaf has no missing values, they default to the side with the larger Hessian
          // sum.
          const missingGoesRight = hasMissing ? side === 1 : rightHessian > hessian;
          best = { gain, feature, bin, missingGoesRight, left: { gradient, hessian } };
          bestGain = gain;
        }
      }
    }
  }
  return best;
}
