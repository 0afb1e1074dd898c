import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { radixSort } from '../../../src/core/numeric/radixSort.ts';

describe('radix sort', () => {
  it('agrees with the built-in sort, and stays within a view', async () => {
    const property = fc.property(fc.float32Array({ noNaN: true, maxLength: 300 }), (values) => {
      const expected = values.slice();
      expected.subarray(1).sort();
      radixSort(values.subarray(1));
      assert.deepEqual(values, expected);
    });
    await fc.assert(property, { seed: 1 });
  });
});
