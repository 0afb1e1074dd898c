import { radixSort } from '../../numeric/radixSort.ts';
import { roundToPrecision } from '../../numeric/vectors.ts';

export const MISSING_BIN = 0;
/** Bin edges are computed from at most this many rows. */
const SAMPLE_SIZE = 50_000;
/**
 * Greater than every finite Float32, so that a split at this edge separates missing values from all
 * others.
 */
const TOP_EDGE = 1e39;

export interface BinnedFeatures {
  readonly featureCount: number;
  /** Row-major. Bin b holds the values from edge b − 2 to below edge b − 1. */
  readonly bins: Uint8Array;
  /** The same bins in column-major order, because a split reads one feature of many rows. */
  readonly columns: readonly Uint8Array[];
  readonly edges: readonly (readonly number[])[];
  /** The start index of each feature's bins in a histogram, followed by the total. */
  readonly binStarts: Int32Array;
}

/** The rows of `extraValues` are binned after those of `values`, and do not affect the edges. */
export function binFeatures(
  values: Float32Array,
  extraValues: Float32Array,
  featureCount: number,
  maxBins: number,
): BinnedFeatures {
  const edges = sampleFeatureValues(values, featureCount).map((sample) =>
    computeBinEdges(radixSort(sample), Math.min(maxBins, 250)),
  );
  // A feature's cuts are −∞, which is below any non-missing value, then its edges. NaN pads them to
  // its bin count.
  const cuts = Float64Array.from(
    edges.flatMap((featureEdges) => [-Infinity, ...featureEdges, NaN]),
  );
  const binStarts = new Int32Array(featureCount + 1);
  edges.forEach(
    ({ length }, feature) => (binStarts[feature + 1] = binStarts[feature] + length + 2),
  );
  const bins = new Uint8Array(values.length + extraValues.length);
  fillBins(bins, values, cuts, binStarts);
  fillBins(bins.subarray(values.length), extraValues, cuts, binStarts);
  const columns = edges.map((_, feature) => extractColumn(bins, featureCount, feature));
  return { featureCount, bins, columns, edges, binStarts };
}

function fillBins(
  bins: Uint8Array,
  values: Float32Array,
  cuts: Float64Array,
  binStarts: Int32Array,
): void {
  const featureCount = binStarts.length - 1;
  for (let rowStart = 0; rowStart < values.length; rowStart += featureCount) {
    for (let feature = 0; feature < featureCount; feature++) {
      const value = values[rowStart + feature];
      const start = binStarts[feature];
      bins[rowStart + feature] = Number.isNaN(value)
        ? MISSING_BIN
        : 1 + findLastCutAtMost(cuts, start, binStarts[feature + 1] - 1, value) - start;
    }
  }
}

function extractColumn(bins: Uint8Array, featureCount: number, feature: number): Uint8Array {
  const column = new Uint8Array(bins.length / featureCount);
  for (let row = 0; row < column.length; row++) {
    column[row] = bins[row * featureCount + feature];
  }
  return column;
}

/** For each feature, its finite values in a sample of the rows. */
function sampleFeatureValues(values: Float32Array, featureCount: number): Float32Array[] {
  const rowCount = values.length / featureCount;
  const size = Math.min(rowCount, SAMPLE_SIZE);
  const stride = rowCount / size;
  const samples = new Float32Array(featureCount * size);
  const ends = Int32Array.from({ length: featureCount }, (_, feature) => feature * size);
  for (let index = 0; index < size; index++) {
    // The offset varies to avoid aliasing with periodic rows, such as the candidates of consecutive
    // slots.
    const offset = (index * Math.SQRT2) % 1;
    const rowStart = Math.floor((index + offset) * stride) * featureCount;
    for (let feature = 0; feature < featureCount; feature++) {
      if (Number.isFinite(values[rowStart + feature])) {
        samples[ends[feature]++] = values[rowStart + feature];
      }
    }
  }
  return Array.from(ends, (end, feature) => samples.subarray(feature * size, end));
}

/** Computes bins of approximately equal frequency. A frequent value gets its own bin. */
function computeBinEdges(sorted: Float32Array, maxBins: number): number[] {
  const runEnds: number[] = [];
  for (let index = 1; index <= sorted.length; index++) {
    if (index === sorted.length || sorted[index] !== sorted[index - 1]) {
      runEnds.push(index);
    }
  }
  const edges: number[] = [];
  let binStart = 0;
  for (let run = 0; run + 1 < runEnds.length && edges.length + 1 < maxBins; run++) {
    const end = runEnds[run];
    const remainingBins = maxBins - edges.length;
    const size = Math.min(sorted.length / maxBins, (sorted.length - binStart) / remainingBins);
    const isNextFrequent = runEnds[run + 1] - end >= size;
    const wouldOverfillLastBin = remainingBins === 2 && end - binStart < sorted.length - end;
    const isFull = (end - binStart >= size || isNextFrequent) && !wouldOverfillLastBin;
    if (isFull || runEnds.length - run <= remainingBins) {
      edges.push(findShortDecimalBetween(sorted[end - 1], sorted[end]));
      binStart = end;
    }
  }
  return [...edges, TOP_EDGE];
}

function findShortDecimalBetween(low: number, high: number): number {
  const middle = (low + high) / 2;
  let digits = 1;
  while (Math.abs(roundToPrecision(middle, digits) - middle) > (high - low) / 4) {
    digits++;
  }
  return roundToPrecision(middle, digits);
}

/** Branchless binary search, because the branch would be mispredicted half the time. */
function findLastCutAtMost(cuts: Float64Array, start: number, end: number, value: number): number {
  let cut = start;
  for (
    let remainingCount = end - start;
    remainingCount > 1;
    remainingCount -= remainingCount >> 1
  ) {
    cut += (remainingCount >> 1) * +(value >= cuts[cut + (remainingCount >> 1)]);
  }
  return cut;
}
