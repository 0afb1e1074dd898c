import { SILENCE } from './lattice.ts';
import type { Arc } from './latticeBuilder.ts';

interface FramedArcs {
  readonly arcs: Arc[];
  readonly stateIds: Int32Array;
}

/**
 * Kaldi's plain `Lattice` has an arc for each frame, with the word on the first. This joins each
 * chain of them into one arc. Kaldi numbers the nodes within chains after those between words, so
 * a step back in the numbering ends a chain, and a silence that follows is not taken for the word.
 */
export function joinFrames({ arcs, stateIds }: FramedArcs): FramedArcs {
  const nodeCount = 1 + arcs.reduce((max, arc) => Math.max(max, arc.target), 0);
  const degrees = new Int32Array(nodeCount);
  const successors = new Array<Arc | undefined>(nodeCount);
  for (const arc of arcs) {
    degrees[arc.origin]++;
    degrees[arc.target]++;
    successors[arc.origin] = arc;
  }
  const findNextInChain = ({ origin, target }: Arc): Arc | undefined => {
    const next = successors[target];
    return degrees[target] === 2 && target > origin && next?.word === SILENCE ? next : undefined;
  };

  const isWithinChain = new Uint8Array(nodeCount);
  const joinedIds = new Int32Array(stateIds.length);
  const joinedArcs: Arc[] = [];
  let stateCount = 0;
  for (const firstArc of arcs) {
    if (isWithinChain[firstArc.origin]) {
      continue;
    }
    const chain = { ...firstArc, graphCost: 0, acousticCost: 0, frames: 0, firstState: stateCount };
    for (let arc: Arc | undefined = firstArc; arc; arc = findNextInChain(arc)) {
      isWithinChain[arc.origin] = Number(arc !== firstArc);
      chain.target = arc.target;
      chain.graphCost += arc.graphCost;
      chain.acousticCost += arc.acousticCost;
      chain.frames += arc.frames;
      for (let frame = 0; frame < arc.frames; frame++) {
        joinedIds[stateCount++] = stateIds[arc.firstState + frame];
      }
    }
    joinedArcs.push(chain);
  }
  return { arcs: joinedArcs, stateIds: joinedIds };
}
