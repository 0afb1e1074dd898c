import type { Lattice } from './lattice.ts';

export function computeArcCosts(lattice: Lattice, acousticScale: number): Float64Array {
  const { graphCosts, acousticCosts } = lattice;
  const costs = new Float64Array(graphCosts.length);
  for (let arc = 0; arc < costs.length; arc++) {
    costs[arc] = graphCosts[arc] + acousticScale * acousticCosts[arc];
  }
  return costs;
}

/** Addition in the log semiring: `-log(exp(-first) + exp(-second))`. */
function logAddCosts(first: number, second: number): number {
  const minCost = Math.min(first, second);
  return minCost - Math.log1p(Math.exp(minCost - Math.max(first, second)));
}

/** The posterior probability of each arc, by the forward-backward algorithm. */
export function computeArcPosteriors(lattice: Lattice, costs: Float64Array): Float64Array {
  const { origins, targets, times } = lattice;
  const forward = new Float64Array(times.length).fill(Infinity, 1);
  const backward = new Float64Array(times.length).fill(Infinity, 0, -1);
  for (let arc = 0; arc < costs.length; arc++) {
    forward[targets[arc]] = logAddCosts(forward[targets[arc]], forward[origins[arc]] + costs[arc]);
  }
  for (let arc = costs.length - 1; arc >= 0; arc--) {
    backward[origins[arc]] = logAddCosts(
      backward[origins[arc]],
      backward[targets[arc]] + costs[arc],
    );
  }
  return costs.map((cost, arc) =>
    Math.exp(backward[0] - forward[origins[arc]] - cost - backward[targets[arc]]),
  );
}

/** For each node, the shortest path from the start node or to the end node. */
interface ShortestPaths {
  readonly costs: Float64Array;
  /** The unscaled acoustic part of each cost. */
  readonly acousticCosts: Float64Array;
  /** The backpointer: the arc of the path that is incident to the node. */
  readonly arcs: Int32Array;
}

function computeShortestPaths(
  lattice: Lattice,
  arcCosts: Float64Array,
  side: 'start' | 'end',
): ShortestPaths {
  const { origins, targets, times } = lattice;
  const [fromNodes, toNodes] = side === 'start' ? [origins, targets] : [targets, origins];
  const costs = new Float64Array(times.length).fill(Infinity);
  const acousticCosts = new Float64Array(times.length);
  const arcs = new Int32Array(times.length);
  costs[side === 'start' ? 0 : times.length - 1] = 0;
  for (let step = 0; step < arcCosts.length; step++) {
    const arc = side === 'start' ? step : arcCosts.length - 1 - step;
    const cost = costs[fromNodes[arc]] + arcCosts[arc];
    if (cost < costs[toNodes[arc]]) {
      costs[toNodes[arc]] = cost;
      acousticCosts[toNodes[arc]] = acousticCosts[fromNodes[arc]] + lattice.acousticCosts[arc];
      arcs[toNodes[arc]] = arc;
    }
  }
  return { costs, acousticCosts, arcs };
}

/** The arcs of the lowest-cost path, in order. */
export function findBestPath(lattice: Lattice, costs: Float64Array): number[] {
  const { arcs } = computeShortestPaths(lattice, costs, 'start');
  const path: number[] = [];
  for (let node = arcs.length - 1; node > 0; node = lattice.origins[arcs[node]]) {
    path.push(arcs[node]);
  }
  return path.reverse();
}

/** For each arc, the cost of the best complete path through it. Invariant under weight pushing. */
export interface BestPathCosts {
  readonly costs: Float64Array;
  readonly acousticCosts: Float64Array;
}

export function computeBestPathCosts(lattice: Lattice, arcCosts: Float64Array): BestPathCosts {
  const { origins, targets } = lattice;
  const fromStart = computeShortestPaths(lattice, arcCosts, 'start');
  const toEnd = computeShortestPaths(lattice, arcCosts, 'end');
  return {
    costs: arcCosts.map(
      (cost, arc) => fromStart.costs[origins[arc]] + cost + toEnd.costs[targets[arc]],
    ),
    acousticCosts: lattice.acousticCosts.map(
      (cost, arc) =>
        fromStart.acousticCosts[origins[arc]] + cost + toEnd.acousticCosts[targets[arc]],
    ),
  };
}
