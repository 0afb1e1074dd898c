/** For up to ten groups no size has more subsets than this, so the search is exhaustive. */
const BEAM_WIDTH = 256;

/** For each size from 1, returns subsets of the indices below `count`, in ascending cost. */
export function rankSubsets(
  count: number,
  computeCost: (subset: readonly number[]) => number,
): number[][][] {
  const indices = Array.from({ length: count }, (_, index) => index);
  // The cost of a large subset is slow to compute, so the beam narrows as `count` grows.
  const beamWidth = Math.ceil(BEAM_WIDTH * Math.min(1, (10 / count) ** 4));
  const bySize: number[][][] = [];
  let beam: number[][] = [[]];
  while (bySize.length < count) {
    const expanded = beam.flatMap((subset) =>
      indices
        .filter((index) => !subset.includes(index))
        .map((index) => [...subset, index].sort((first, second) => first - second)),
    );
    const distinct = new Map(expanded.map((subset) => [subset.join(), subset]));
    beam = [...distinct.values()]
      .map((subset) => ({ subset, cost: computeCost(subset) }))
      .sort((first, second) => first.cost - second.cost)
      .slice(0, beamWidth)
      .map(({ subset }) => subset);
    bySize.push(beam);
  }
  return bySize;
}
