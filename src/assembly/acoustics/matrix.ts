const FLOAT_BYTES: usize = 4;
/** One tile is two rows by four vectors, whose eight sums stay in registers. */
const TILE_COLUMNS: usize = 16;

/**
 * Adds `left` (`rowCount` by `innerCount`) times `right` (`innerCount` by `columnCount`) to
 * `output`. All are row-major f32. `rowCount` must be even, and `columnCount` a multiple of 16.
 */
export function addProduct(
  left: usize,
  right: usize,
  output: usize,
  rowCount: usize,
  innerCount: usize,
  columnCount: usize,
): void {
  const leftStride = innerCount * FLOAT_BYTES;
  const stride = columnCount * FLOAT_BYTES;
  for (let row: usize = 0; row < rowCount; row += 2) {
    for (let column: usize = 0; column < columnCount; column += TILE_COLUMNS) {
      const offset = column * FLOAT_BYTES;
      const tile = output + row * stride + offset;
      addTile(left + row * leftStride, leftStride, right + offset, tile, stride);
    }
  }
}

function addTile(left: usize, leftStride: usize, right: usize, tile: usize, stride: usize): void {
  let upper0 = v128.load(tile);
  let upper1 = v128.load(tile, 16);
  let upper2 = v128.load(tile, 32);
  let upper3 = v128.load(tile, 48);
  let lower0 = v128.load(tile + stride);
  let lower1 = v128.load(tile + stride, 16);
  let lower2 = v128.load(tile + stride, 32);
  let lower3 = v128.load(tile + stride, 48);
  for (const end = left + leftStride; left < end; left += FLOAT_BYTES, right += stride) {
    const upper = v128.load32_splat(left);
    const lower = v128.load32_splat(left + leftStride);
    let factors = v128.load(right);
    upper0 = f32x4.add(upper0, f32x4.mul(upper, factors));
    lower0 = f32x4.add(lower0, f32x4.mul(lower, factors));
    factors = v128.load(right, 16);
    upper1 = f32x4.add(upper1, f32x4.mul(upper, factors));
    lower1 = f32x4.add(lower1, f32x4.mul(lower, factors));
    factors = v128.load(right, 32);
    upper2 = f32x4.add(upper2, f32x4.mul(upper, factors));
    lower2 = f32x4.add(lower2, f32x4.mul(lower, factors));
    factors = v128.load(right, 48);
    upper3 = f32x4.add(upper3, f32x4.mul(upper, factors));
    lower3 = f32x4.add(lower3, f32x4.mul(lower, factors));
  }
  v128.store(tile, upper0);
  v128.store(tile, upper1, 16);
  v128.store(tile, upper2, 32);
  v128.store(tile, upper3, 48);
  v128.store(tile + stride, lower0);
  v128.store(tile + stride, lower1, 16);
  v128.store(tile + stride, lower2, 32);
  v128.store(tile + stride, lower3, 48);
}
