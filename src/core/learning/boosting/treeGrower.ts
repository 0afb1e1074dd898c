import { roundToPrecision } from '../../numeric/vectors.ts';
import { MISSING_BIN, type BinnedFeatures } from './bins.ts';
import {
  findBestSplit,
  fillHistogram,
  subtractHistogram,
  type SplitCandidate,
  type Histogram,
  type GradientSums,
} from './histogram.ts';
import type { Tree } from './model.ts';

export interface TreeLimits {
  readonly leafCount: number;
  readonly depth: number;
  readonly learningRate: number;
  /** The L2 penalty on leaf values. */
  readonly l2: number;
  /** The minimum sum of p(1 − p) over a leaf's rows. */
  readonly minHessian: number;
}

interface Leaf {
  readonly node: number;
  readonly depth: number;
  /** `sampledRows` determine the splits. `otherRows` are only partitioned by them. */
  readonly sampledRows: Int32Array;
  readonly otherRows: Int32Array;
  readonly sums: GradientSums;
  histogram?: Histogram;
  split?: SplitCandidate;
}

export interface GrownTree {
  readonly tree: Tree;
  readonly leaves: readonly Pick<Leaf, 'node' | 'sampledRows' | 'otherRows'>[];
}

/** Grows trees leaf-wise, always splitting the leaf with the highest gain. */
export class TreeGrower {
  private readonly histogramPool: Histogram[] = [];
  private readonly rightRows: Int32Array;
  /** For each bin, 1 if it goes right. */
  private readonly sides = new Uint8Array(256);
  private readonly binned: BinnedFeatures;
  /** Each row's gradient and Hessian, interleaved. The caller updates them for each tree. */
  private readonly gradients: Float64Array;
  private readonly limits: TreeLimits;

  constructor(binned: BinnedFeatures, gradients: Float64Array, limits: TreeLimits) {
    this.binned = binned;
    this.gradients = gradients;
    this.limits = limits;
    this.rightRows = new Int32Array(binned.columns[0].length);
  }

  /** Reorders `sampledRows` and `otherRows` in place. */
  growTree(sampledRows: Int32Array, otherRows: Int32Array, features: Int32Array): GrownTree {
    const root: Leaf = {
      node: 0,
      depth: 0,
      sampledRows,
      otherRows,
      sums: this.sumGradients(sampledRows),
    };
    this.evaluateLeaf(root, this.computeHistogram(root, features), features);
    const tree: Tree = { splits: [], values: [this.computeLeafValue(root)] };
    const leaves = [root];
    const getGain = (leaf: Leaf): number => leaf.split?.gain ?? 0;
    while (leaves.length < this.limits.leafCount) {
      const parent = leaves.reduce((best, leaf) => (getGain(leaf) > getGain(best) ? leaf : best));
      if (!parent.split) {
        break;
      }
      const { feature, bin, missingGoesRight } = parent.split;
      const children = this.createChildren(parent, parent.split, tree.values.length);
      const threshold = this.binned.edges[feature][bin - 1];
      tree.splits.push([parent.node, feature, threshold, missingGoesRight ? 1 : 0]);
      tree.values.push(...children.map((child) => this.computeLeafValue(child)));
      leaves.splice(leaves.indexOf(parent), 1, ...children);
      if (leaves.length < this.limits.leafCount && parent.depth + 1 < this.limits.depth) {
        this.evaluateChildren(parent.histogram!, children, features);
      } else {
        this.histogramPool.push(parent.histogram!);
      }
    }
    this.histogramPool.push(...leaves.flatMap((leaf) => leaf.histogram ?? []));
    return { tree, leaves };
  }

  /**
   * Computes only the smaller child's histogram, and gets the larger child's by subtracting it from
   * the parent's.
   */
  private evaluateChildren(
    parentHistogram: Histogram,
    [left, right]: Leaf[],
    features: Int32Array,
  ): void {
    const isLeftSmaller = left.sampledRows.length < right.sampledRows.length;
    const [smaller, larger] = isLeftSmaller ? [left, right] : [right, left];
    const smallerHistogram = this.computeHistogram(smaller, features);
    subtractHistogram(parentHistogram, smallerHistogram, this.binned, features);
    this.evaluateLeaf(smaller, smallerHistogram, features);
    this.evaluateLeaf(larger, parentHistogram, features);
  }

  private evaluateLeaf(leaf: Leaf, histogram: Histogram, features: Int32Array): void {
    leaf.histogram = histogram;
    leaf.split = findBestSplit(histogram, this.binned, features, leaf.sums, this.limits);
  }

  private computeHistogram(leaf: Leaf, features: Int32Array): Histogram {
    const { binStarts, featureCount } = this.binned;
    const histogram = this.histogramPool.pop() ?? new Float64Array(2 * binStarts[featureCount]);
    fillHistogram(histogram, this.binned, features, leaf.sampledRows, this.gradients);
    return histogram;
  }

  private createChildren(parent: Leaf, split: SplitCandidate, firstNode: number): Leaf[] {
    const sampledRows = this.partitionRows(parent.sampledRows, split);
    const otherRows = this.partitionRows(parent.otherRows, split);
    const rightSums = {
      gradient: parent.sums.gradient - split.left.gradient,
      hessian: parent.sums.hessian - split.left.hessian,
    };
    return [split.left, rightSums].map((sums, side) => ({
      node: firstNode + side,
      depth: parent.depth + 1,
      sampledRows: sampledRows[side],
      otherRows: otherRows[side],
      sums,
    }));
  }

  /** A stable partition, for cache locality. It is branchless to avoid mispredictions. */
  private partitionRows(rows: Int32Array, split: SplitCandidate): [Int32Array, Int32Array] {
    const column = this.binned.columns[split.feature];
    const { rightRows, sides } = this;
    sides.fill(0).fill(1, split.bin + 1);
    sides[MISSING_BIN] = split.missingGoesRight ? 1 : 0;
    let rightCount = 0;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      rows[index - rightCount] = row;
      rightRows[rightCount] = row;
      rightCount += sides[column[row]];
    }
    const leftCount = rows.length - rightCount;
    rows.set(rightRows.subarray(0, rightCount), leftCount);
    return [rows.subarray(0, leftCount), rows.subarray(leftCount)];
  }

  private sumGradients(rows: Int32Array): GradientSums {
    let gradient = 0;
    let hessian = 0;
    for (let index = 0; index < rows.length; index++) {
      gradient += this.gradients[2 * rows[index]];
      hessian += this.gradients[2 * rows[index] + 1];
    }
    return { gradient, hessian };
  }

  private computeLeafValue({ sums }: Leaf): number {
    const step = -sums.gradient / (sums.hessian + this.limits.l2) || 0;
    return roundToPrecision(this.limits.learningRate * step, 3);
  }
}
