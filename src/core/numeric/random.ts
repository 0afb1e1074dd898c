import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Gives the next number of a stream that is uniform over [0, 1). */
export type Random = () => number;

export function createSeededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // The generator's first outputs are correlated with a small seed.
  generator.jump();
  return () => (generator.next() >>> 0) / 2 ** 32;
}

/** The numbers below `count`, in random order. */
export function createPermutation(count: number, random: Random): Int32Array {
  const order = new Int32Array(count);
  for (let index = 0; index < count; index++) {
    const swapIndex = Math.floor(random() * (index + 1));
    order[index] = order[swapIndex];
    order[swapIndex] = index;
  }
  return order;
}
