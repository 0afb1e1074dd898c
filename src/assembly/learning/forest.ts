// Evaluates boosted trees on a block of rows at once, with one byte for each row.
// `compileForest` in src/core/learning/boosting/forest.ts documents the layout of the model.

const BLOCK_ROWS: usize = 32;
const FLOAT_BYTES: usize = 4;
const DOUBLE_BYTES: usize = 8;
const COLUMN_BYTES = BLOCK_ROWS * FLOAT_BYTES;

/**
 * Adds each tree's leaf value to `scores` (f64) for `rowCount` rows of `values` (f32). Both are
 * row-major, and padded to whole blocks. `buffer` has a block's bytes for each comparison and
 * tree, and its floats for each feature.
 */
export function addForestScores(
  comparisons: usize,
  splits: usize,
  treeStarts: usize,
  leafValues: usize,
  values: usize,
  scores: usize,
  buffer: usize,
  rowCount: usize,
  featureCount: usize,
  comparisonCount: usize,
  treeCount: usize,
  outputCount: usize,
): void {
  const leaves = buffer + comparisonCount * BLOCK_ROWS;
  const columns = leaves + treeCount * BLOCK_ROWS;
  for (let row: usize = 0; row < rowCount; row += BLOCK_ROWS) {
    transposeBlock(values + row * featureCount * FLOAT_BYTES, columns, featureCount);
    writeMasks(comparisons, comparisonCount, columns, buffer);
    writeLeaves(splits, treeStarts, treeCount, buffer, leaves);
    const blockScores = scores + row * outputCount * DOUBLE_BYTES;
    addLeafValues(leaves, leafValues, treeStarts, treeCount, outputCount, blockScores);
  }
}

function transposeBlock(values: usize, columns: usize, featureCount: usize): void {
  const stride = featureCount * FLOAT_BYTES;
  for (let row: usize = 0; row < BLOCK_ROWS; row += 2) {
    let source = values + row * stride;
    let destination = columns + row * FLOAT_BYTES;
    for (const end = source + stride; source < end; source += FLOAT_BYTES) {
      store<u32>(destination, load<u32>(source));
      store<u32>(destination, load<u32>(source + stride), FLOAT_BYTES);
      destination += COLUMN_BYTES;
    }
  }
}

/** For each comparison and row, writes 0xff if the row goes right. */
function writeMasks(comparisons: usize, count: usize, columns: usize, masks: usize): void {
  for (let index: usize = 0; index < count; index++) {
    const comparison = comparisons + 3 * index * FLOAT_BYTES;
    const column = columns + usize(load<f32>(comparison)) * COLUMN_BYTES;
    const threshold = v128.load32_splat(comparison, FLOAT_BYTES);
    const mask = masks + index * BLOCK_ROWS;
    // Every comparison with NaN is false, so "not below" sends missing values right.
    if (load<f32>(comparison, 2 * FLOAT_BYTES) !== 0) {
      v128.store(mask, v128.not(maskRowsBelow(column, threshold)));
      v128.store(mask, v128.not(maskRowsBelow(column + COLUMN_BYTES / 2, threshold)), 16);
    } else {
      v128.store(mask, maskRowsAtLeast(column, threshold));
      v128.store(mask, maskRowsAtLeast(column + COLUMN_BYTES / 2, threshold), 16);
    }
  }
}

function maskRowsBelow(column: usize, threshold: v128): v128 {
  return narrowMasks(
    f32x4.lt(v128.load(column), threshold),
    f32x4.lt(v128.load(column, 16), threshold),
    f32x4.lt(v128.load(column, 32), threshold),
    f32x4.lt(v128.load(column, 48), threshold),
  );
}

function maskRowsAtLeast(column: usize, threshold: v128): v128 {
  return narrowMasks(
    f32x4.ge(v128.load(column), threshold),
    f32x4.ge(v128.load(column, 16), threshold),
    f32x4.ge(v128.load(column, 32), threshold),
    f32x4.ge(v128.load(column, 48), threshold),
  );
}

function narrowMasks(first: v128, second: v128, third: v128, fourth: v128): v128 {
  return i8x16.narrow_i16x8_s(
    i16x8.narrow_i32x4_s(first, second),
    i16x8.narrow_i32x4_s(third, fourth),
  );
}

/** For each tree and row, writes the index of the leaf that the row reaches. */
function writeLeaves(
  splits: usize,
  treeStarts: usize,
  treeCount: usize,
  masks: usize,
  leaves: usize,
): void {
  const one = i8x16.splat(1);
  let split = splits;
  for (let tree: usize = 0; tree < treeCount; tree++) {
    const end = splits + 4 * load<usize>(treeStarts + 4 * tree, 4);
    let lower = i8x16.splat(0);
    let upper = lower;
    let newLeaf = lower;
    for (; split < end; split += 4) {
      const splitLeaf = v128.load8_splat(split);
      const mask = masks + (load<usize>(split) >> 8) * BLOCK_ROWS;
      newLeaf = i8x16.add(newLeaf, one);
      const lowerMoves = v128.and(i8x16.eq(lower, splitLeaf), v128.load(mask));
      const upperMoves = v128.and(i8x16.eq(upper, splitLeaf), v128.load(mask, 16));
      // `newLeaf` is greater than every earlier index.
      lower = i8x16.max_u(lower, v128.and(lowerMoves, newLeaf));
      upper = i8x16.max_u(upper, v128.and(upperMoves, newLeaf));
    }
    v128.store(leaves + tree * BLOCK_ROWS, lower);
    v128.store(leaves + tree * BLOCK_ROWS, upper, 16);
  }
}

/** Sums four rows at a time, so that their additions overlap. */
function addLeafValues(
  leaves: usize,
  leafValues: usize,
  treeStarts: usize,
  treeCount: usize,
  outputCount: usize,
  scores: usize,
): void {
  const stride = outputCount * DOUBLE_BYTES;
  for (let output: usize = 0; output < outputCount; output++) {
    for (let row: usize = 0; row < BLOCK_ROWS; row += 4) {
      let first: f64 = 0;
      let second: f64 = 0;
      let third: f64 = 0;
      let fourth: f64 = 0;
      for (let tree = output; tree < treeCount; tree += outputCount) {
        // A tree has one more leaf than splits.
        const values = leafValues + (load<usize>(treeStarts + 4 * tree) + tree) * DOUBLE_BYTES;
        const indices = leaves + tree * BLOCK_ROWS + row;
        first += load<f64>(values + DOUBLE_BYTES * load<u8>(indices));
        second += load<f64>(values + DOUBLE_BYTES * load<u8>(indices, 1));
        third += load<f64>(values + DOUBLE_BYTES * load<u8>(indices, 2));
        fourth += load<f64>(values + DOUBLE_BYTES * load<u8>(indices, 3));
      }
      const score = scores + row * stride + output * DOUBLE_BYTES;
      addScore(score, first);
      addScore(score + stride, second);
      addScore(score + 2 * stride, third);
      addScore(score + 3 * stride, fourth);
    }
  }
}

function addScore(score: usize, amount: f64): void {
  store<f64>(score, load<f64>(score) + amount);
}
