import { ensureCapacity } from '../../base/ensureCapacity.ts';

/**
 * Storage that every chunk of audio reuses. V8 frees long-lived arrays only once they add up to
 * 64 MB, which each thread would otherwise hold.
 */
export class ReusableArray {
  private values = new Float32Array();

  /** Returns `length` values, which overwrite those of the previous call. */
  reserve(length: number): Float32Array {
    this.values = ensureCapacity(this.values, length);
    return this.values.subarray(0, length);
  }
}
