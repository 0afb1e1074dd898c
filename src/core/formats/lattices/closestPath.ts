import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { SILENCE, type Lattice } from './lattice.ts';

/** Nodes times words, at 12 bytes each. */
const MAX_CELLS = 8_000_000;
/** Outweighs any difference between the costs of two paths. */
const EDIT_COST = 1e7;

const Step = { Paired: 0, ArcAlone: 1, WordAlone: 2 } as const;
const STEP_KIND_COUNT = 3;

/**
 * Finds the path with the minimum edit distance to `words`, breaking ties by `arcCosts`. Returns
 * the arc of each word, or `ABSENT` for an unaligned word. Returns undefined above `MAX_CELLS`.
 */
export function findClosestPath(
  lattice: Lattice,
  arcCosts: Float64Array,
  words: ArrayLike<number>,
): Int32Array | undefined {
  const { origins, targets } = lattice;
  const width = words.length + 1;
  const cellCount = lattice.times.length * width;
  if (cellCount > MAX_CELLS) {
    return undefined;
  }
  const costs = new Float64Array(cellCount).fill(Infinity);
  const backpointers = new Int32Array(cellCount);
  const relaxCell = (cell: number, cost: number, step: number): void => {
    if (cost < costs[cell]) {
      costs[cell] = cost;
      backpointers[cell] = step;
    }
  };
  for (let wordCount = 0; wordCount < width; wordCount++) {
    relaxCell(wordCount, wordCount * EDIT_COST, Step.WordAlone);
  }
  for (let arc = 0; arc < origins.length; arc++) {
    const originRow = origins[arc] * width;
    const targetRow = targets[arc] * width;
    const word = lattice.words[arc];
    const arcOnlyCost = arcCosts[arc] + (word === SILENCE ? 0 : EDIT_COST);
    relaxCell(targetRow, costs[originRow] + arcOnlyCost, arc * STEP_KIND_COUNT + Step.ArcAlone);
    for (let wordCount = 1; wordCount < width; wordCount++) {
      relaxCell(
        targetRow + wordCount,
        costs[originRow + wordCount] + arcOnlyCost,
        arc * STEP_KIND_COUNT + Step.ArcAlone,
      );
      if (word !== SILENCE) {
        const pairedCost = arcCosts[arc] + (word === words[wordCount - 1] ? 0 : EDIT_COST);
        relaxCell(
          targetRow + wordCount,
          costs[originRow + wordCount - 1] + pairedCost,
          arc * STEP_KIND_COUNT + Step.Paired,
        );
      }
      relaxCell(
        targetRow + wordCount,
        costs[targetRow + wordCount - 1] + EDIT_COST,
        Step.WordAlone,
      );
    }
  }

  const arcs = new Int32Array(words.length).fill(ABSENT);
  let node = lattice.times.length - 1;
  for (let wordCount = words.length; wordCount > 0 && node > 0;) {
    const step = backpointers[node * width + wordCount];
    const kind = step % STEP_KIND_COUNT;
    const arc = (step - kind) / STEP_KIND_COUNT;
    if (kind !== Step.ArcAlone) {
      arcs[--wordCount] = kind === Step.Paired ? arc : ABSENT;
    }
    if (kind !== Step.WordAlone) {
      node = origins[arc];
    }
  }
  return arcs;
}
