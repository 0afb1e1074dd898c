import { LatticeError, SILENCE, type Lattice } from './lattice.ts';

/** For one lattice; also the highest node number. */
const MAX_ARCS = 2_000_000;

/** Far above any real cost or time. Sums of larger values lose all precision. */
const MAX_MAGNITUDE = 1e10;

export interface Arc {
  origin: number;
  target: number;
  word: number;
  graphCost: number;
  acousticCost: number;
  /** In Kaldi's lattices: the arc's frame count, and the index of its first transition id. */
  frames: number;
  firstState: number;
  posterior: number;
}

export function createArc(origin: number, target: number): Arc {
  const costs = { graphCost: 0, acousticCost: 0, posterior: NaN };
  return { origin, target, word: SILENCE, frames: 0, firstState: 0, ...costs };
}

export function validateLatticeSize(count: number): void {
  if (count > MAX_ARCS) {
    throw new LatticeError(
      `It has more than ${MAX_ARCS.toLocaleString('en-US')} arcs or nodes. Prune it first.`,
    );
  }
}

/** The arcs on any path from `start` to `end`, in topological order. */
export function sortArcsTopologically(arcs: readonly Arc[], start: number, end: number): Arc[] {
  const nodeCount = 1 + arcs.reduce((max, arc) => Math.max(max, arc.origin, arc.target), end);
  const firstOutgoingArc = new Int32Array(nodeCount).fill(-1);
  const nextOutgoingArc = new Int32Array(arcs.length);
  const inDegrees = new Int32Array(nodeCount);
  for (let index = arcs.length - 1; index >= 0; index--) {
    const { origin, target } = arcs[index];
    nextOutgoingArc[index] = firstOutgoingArc[origin];
    firstOutgoingArc[origin] = index;
    inDegrees[target]++;
  }

  const queue = [...inDegrees.keys()].filter((node) => inDegrees[node] === 0);
  const isReached = new Uint8Array(nodeCount);
  isReached[start] = 1;
  const sortedArcs: Arc[] = [];
  for (const node of queue) {
    for (let index = firstOutgoingArc[node]; index >= 0; index = nextOutgoingArc[index]) {
      const arc = arcs[index];
      if (isReached[node]) {
        isReached[arc.target] = 1;
        sortedArcs.push(arc);
      }
      if (--inDegrees[arc.target] === 0) {
        queue.push(arc.target);
      }
    }
  }
  if (queue.length < nodeCount) {
    throw new LatticeError('It has a cycle.');
  }
  if (!isReached[end] || sortedArcs.length === 0) {
    throw new LatticeError('No path leads from its start to an end. Is the file cut short?');
  }
  return removeDeadEndArcs(end, sortedArcs, nodeCount);
}

function removeDeadEndArcs(end: number, sortedArcs: Arc[], nodeCount: number): Arc[] {
  const leadsToEnd = new Uint8Array(nodeCount);
  leadsToEnd[end] = 1;
  for (let index = sortedArcs.length - 1; index >= 0; index--) {
    leadsToEnd[sortedArcs[index].origin] |= leadsToEnd[sortedArcs[index].target];
  }
  return sortedArcs.filter((arc) => leadsToEnd[arc.target]);
}

/**
 * `arcs` comes from {@link sortArcsTopologically}. Without `getNodeTime`, times are cumulative
 * frame counts.
 */
export function createLattice(
  arcs: readonly Arc[],
  getNodeTime?: (node: number) => number,
): Lattice {
  const nodeIndices = new Map<number, number>();
  for (const { origin } of arcs) {
    if (!nodeIndices.has(origin)) {
      nodeIndices.set(origin, nodeIndices.size);
    }
  }
  // The last arc in topological order always leads to the end node.
  nodeIndices.set(arcs[arcs.length - 1].target, nodeIndices.size);

  const times = new Float64Array(nodeIndices.size);
  const origins = new Int32Array(arcs.length);
  const targets = new Int32Array(arcs.length);
  const words = new Int32Array(arcs.length);
  const graphCosts = new Float64Array(arcs.length);
  const acousticCosts = new Float64Array(arcs.length);
  arcs.forEach((arc, index) => {
    const origin = (origins[index] = nodeIndices.get(arc.origin)!);
    const target = (targets[index] = nodeIndices.get(arc.target)!);
    words[index] = arc.word;
    graphCosts[index] = arc.graphCost;
    acousticCosts[index] = arc.acousticCost;
    times[target] = Math.max(times[target], times[origin] + arc.frames);
  });
  if (getNodeTime) {
    nodeIndices.forEach((nodeIndex, node) => (times[nodeIndex] = getNodeTime(node)));
  }
  const isOutOfRange = (value: number): boolean => Math.abs(value) > MAX_MAGNITUDE;
  if ([times, graphCosts, acousticCosts].some((values) => values.some(isOutOfRange))) {
    throw new LatticeError('A score or a time is out of range.');
  }
  return { times, origins, targets, words, graphCosts, acousticCosts };
}
