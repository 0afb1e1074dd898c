// Arrays of vectors, whose four lanes belong to four different frames.

export const VECTOR_BYTES = 16;

export function loadVector(array: usize, index: i32): v128 {
  return v128.load(array + usize(index * VECTOR_BYTES));
}

export function storeVector(array: usize, index: i32, value: v128): void {
  v128.store(array + usize(index * VECTOR_BYTES), value);
}

/** Returns `sum + a * b`. */
export function multiplyAdd(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

export function scaleVector(vector: v128, factor: f32): v128 {
  return f32x4.mul(vector, f32x4.splat(factor));
}

export function mapLanes(vector: v128, transform: (value: f32) => f32): v128 {
  return f32x4(
    transform(f32x4.extract_lane(vector, 0)),
    transform(f32x4.extract_lane(vector, 1)),
    transform(f32x4.extract_lane(vector, 2)),
    transform(f32x4.extract_lane(vector, 3)),
  );
}
