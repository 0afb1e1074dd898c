import type { KernelModel } from '../learningKernel.ts';
import type { BoostedTrees } from './model.ts';

/** As in `src/assembly/learning/forest.ts`. */
const BLOCK_ROWS = 32;

/**
 * Lays out trees for the kernel, which evaluates each distinct comparison once per block of rows.
 * A tree starts as leaf 0, and its split `k` moves the rows that go right to leaf `k + 1`.
 */
export function compileForest({ trees, featureCount, baseScores }: BoostedTrees): KernelModel {
  /** Three numbers for each: the feature, the threshold and the side of missing values. */
  const comparisons: number[] = [];
  const indicesByThreshold = Array.from(
    { length: 2 * featureCount },
    () => new Map<number, number>(),
  );
  const internComparison = (feature: number, threshold: number, missingSide: number): number => {
    const indices = indicesByThreshold[2 * feature + missingSide];
    if (!indices.has(threshold)) {
      indices.set(threshold, comparisons.length / 3);
      comparisons.push(feature, roundUpToFloat(threshold), missingSide);
    }
    return indices.get(threshold)!;
  };
  /** The lowest byte is the leaf that is split, and the others are the index of the comparison. */
  const splits: number[] = [];
  const treeStarts = [0];
  const leafValues: number[] = [];
  for (const tree of trees) {
    const firstLeaf = leafValues.push(tree.values[0]) - 1;
    const leafByNode = [0];
    tree.splits.forEach(({ 0: node, 1: feature, 2: threshold, 3: missingSide }, index) => {
      const leaf = leafByNode[node];
      splits.push((internComparison(feature, threshold, missingSide) << 8) | leaf);
      leafByNode.push(leaf, index + 1);
      leafValues[firstLeaf + leaf] = tree.values[2 * index + 1];
      leafValues.push(tree.values[2 * index + 2]);
    });
    treeStarts.push(splits.length);
  }
  const comparisonCount = comparisons.length / 3;
  return {
    functionName: 'addForestScores',
    arrays: [
      new Float32Array(comparisons),
      new Uint32Array(splits),
      new Uint32Array(treeStarts),
      new Float64Array(leafValues),
    ],
    featureCount,
    outputCount: baseScores.length,
    bufferByteCount:
      BLOCK_ROWS * (comparisonCount + trees.length + featureCount * Float32Array.BYTES_PER_ELEMENT),
    parameters: [featureCount, comparisonCount, trees.length, baseScores.length],
  };
}

const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Int32Array(FLOAT.buffer);

/** The least 32-bit float that is at least `threshold`. Features compare with both alike. */
function roundUpToFloat(threshold: number): number {
  FLOAT[0] = threshold;
  if (FLOAT[0] < threshold) {
    FLOAT_BITS[0] += threshold > 0 ? 1 : -1;
  }
  return FLOAT[0];
}
