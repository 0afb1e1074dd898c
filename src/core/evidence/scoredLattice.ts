import { findLastIndexAtMost } from '../base/binarySearch.ts';
import { findClosestPath } from '../formats/lattices/closestPath.ts';
import type { Lattice } from '../formats/lattices/lattice.ts';
import {
  computeArcCosts,
  computeArcPosteriors,
  computeBestPathCosts,
  type BestPathCosts,
} from '../formats/lattices/latticePaths.ts';
import { ABSENT } from '../transcript/tokenizedTranscript.ts';

/** A word with its time range, in the lattice's ids and ticks. */
export interface TimedLatticeWord {
  readonly word: number;
  readonly begin: number;
  readonly end: number;
}

/** One lattice at its acoustic scale, indexed for time-range queries. */
export class ScoredLattice {
  readonly posteriors: Float64Array;
  readonly bestPaths: BestPathCosts;
  readonly begins: Float64Array;
  readonly ends: Float64Array;
  readonly costs: Float64Array;
  private readonly arcsByBegin: Int32Array;
  private readonly sortedBegins: Float64Array;
  private readonly maxArcDuration: number;
  readonly lattice: Lattice;
  readonly acousticScale: number;

  constructor(lattice: Lattice, acousticScale: number) {
    this.lattice = lattice;
    this.acousticScale = acousticScale;
    const { times, origins, targets } = lattice;
    const costs = (this.costs = computeArcCosts(lattice, acousticScale));
    this.posteriors = lattice.posteriors ?? computeArcPosteriors(lattice, costs);
    this.bestPaths = computeBestPathCosts(lattice, costs);
    const begins = (this.begins = costs.map((_, arc) => times[origins[arc]]));
    this.ends = costs.map((_, arc) => times[targets[arc]]);
    this.arcsByBegin = origins.map((_, arc) => arc).sort((a, b) => begins[a] - begins[b]);
    this.sortedBegins = begins.slice().sort();
    this.maxArcDuration = this.ends.reduce(
      (maximum, end, arc) => Math.max(maximum, end - begins[arc]),
      0,
    );
  }

  /** Returns the arcs that overlap the range from `begin` to `end`. */
  findOverlappingArcs(begin: number, end: number): number[] {
    const { sortedBegins, arcsByBegin, ends } = this;
    const arcs: number[] = [];
    const first = findLastIndexAtMost(sortedBegins, begin - this.maxArcDuration) + 1;
    for (let index = first; sortedBegins[index] < end; index++) {
      const arc = arcsByBegin[index];
      if (ends[arc] > Math.max(begin, sortedBegins[index])) {
        arcs.push(arc);
      }
    }
    return arcs;
  }
}

/** Gives each word the times of its arc on the closest path; NaN if it has no arc. */
export function alignWordsToLattice(
  lattice: Lattice,
  costs: Float64Array,
  words: number[],
): TimedLatticeWord[] {
  const { times, origins, targets } = lattice;
  const arcs = findClosestPath(lattice, costs, words);
  return words.map((word, index) => {
    const arc = arcs?.[index] ?? ABSENT;
    return arc === ABSENT
      ? { word, begin: NaN, end: NaN }
      : { word, begin: times[origins[arc]], end: times[targets[arc]] };
  });
}
