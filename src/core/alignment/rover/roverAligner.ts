import { Operation } from '../alignment.ts';
import type { ProgressReporter } from '../../base/progressReporter.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { findFirstNonNullVoter } from '../network/confusionNetwork.ts';
import { Cost, CostTable, type CostRow } from './costTable.ts';
import type { NetworkBuffer } from './networkBuffer.ts';

/** The checkpoint interval of a long table. The backtrace recomputes the other rows. */
const BLOCK_ROWS = 64;
const INITIAL_SLACK = 10 * Cost.Gap;
const SLACK_GROWTH = 1.3;

/** Exceeds the rounding error of any sum. */
const TIE_TOLERANCE = 0.5;

/** The cheapest way into a cell through one entry of its slot. */
interface CellTransition {
  readonly cost: number;
  /** The slot is entered at this column, and the words after it are inserted. */
  readonly column: number;
  readonly isPaired: boolean;
}

/** Aligns a hypothesis with a row of slots as rover does, ties included. */
export class RoverAligner {
  private readonly table: CostTable;

  constructor(vocabulary: Vocabulary, progress: ProgressReporter) {
    this.table = new CostTable(vocabulary, progress);
  }

  align(slots: NetworkBuffer, words: Int32Array): Operation[] {
    if (slots.slotCount === 0 || slots.matchesExactly(words)) {
      const operation = slots.slotCount === 0 ? Operation.Insertion : Operation.Substitution;
      return new Array<Operation>(words.length).fill(operation);
    }
    const first = this.table.load(slots, words);
    const isShort = slots.slotCount <= BLOCK_ROWS;
    const checkpoints = isShort
      ? [first]
      : this.computeCheckpoints(first, slots.slotCount, words.length);
    const operations: Operation[] = [];
    const insertDownTo = (target: number): void => {
      for (; column > target; column--) {
        operations.push(Operation.Insertion);
      }
    };
    let row = slots.slotCount;
    let column = words.length;
    let bound = isShort ? Infinity : this.table.getCost(checkpoints.pop()!, column);
    for (const checkpoint of checkpoints.reverse()) {
      const rows = this.table.fillRows(checkpoint, { row, column, bound }, 1);
      for (; row > checkpoint.index; row--) {
        const currentRow = rows.pop()!;
        const transition = this.findBestTransition(
          slots,
          words,
          rows[rows.length - 1],
          currentRow,
          column,
        );
        insertDownTo(transition.column);
        operations.push(transition.isPaired ? Operation.Substitution : Operation.Deletion);
        column -= transition.isPaired ? 1 : 0;
      }
      bound = this.table.getCost(checkpoint, column);
    }
    insertDownTo(0);
    return operations.reverse();
  }

  /** Increases the bound until a path reaches the last cell. */
  private computeCheckpoints(first: CostRow, row: number, column: number): CostRow[] {
    const minCost = this.table.computeMinRemainingCost(0, 0, { row, column });
    for (let slack = INITIAL_SLACK; ;) {
      const bound = minCost + slack;
      const rows = this.table.fillRows(first, { row, column, bound }, BLOCK_ROWS);
      const last = rows[rows.length - 1];
      if (last.index === row && this.table.getCost(last, column) <= bound) {
        return rows;
      }
      // Errors tend to be spread evenly, so the fraction of rows reached estimates the slack that
      // is needed.
      slack *= SLACK_GROWTH * Math.max(1, row / (last.index + BLOCK_ROWS));
    }
  }

  /** The earliest entry wins a tie, and the word that created a slot precedes its nulls. */
  private findBestTransition(
    slots: NetworkBuffer,
    words: Int32Array,
    previousRow: CostRow,
    currentRow: CostRow,
    column: number,
  ): CellTransition {
    const { table } = this;
    const cost = table.getCost(currentRow, column);
    let from = column;
    while (
      table.getCost(currentRow, from - 1) + Cost.Gap <=
      table.getCost(currentRow, from) + TIE_TOLERANCE
    ) {
      from--;
    }
    const start = previousRow.index * slots.width;
    const firstToken = slots.tokens[start + findFirstNonNullVoter(slots, previousRow.index)];
    let transition = this.computeTransition(firstToken, words, previousRow, from, column);
    for (let voter = 0; transition.cost > cost && voter < slots.hypothesisCount; voter++) {
      transition = this.computeTransition(
        slots.tokens[start + voter],
        words,
        previousRow,
        from,
        column,
      );
    }
    return transition;
  }

  /** At equal cost pairing comes first, then inserting, then skipping. */
  private computeTransition(
    entry: number,
    words: Int32Array,
    previousRow: CostRow,
    from: number,
    to: number,
  ): CellTransition {
    const isNull = entry === Markup.Null;
    const mismatchCost = isNull ? Cost.WordOnNull : Cost.Mismatch;
    const skipCost = isNull ? Cost.SkipNull : Cost.Gap;
    const transition = { cost: Infinity, column: from, isPaired: false };
    for (let column = from; column <= to; column++) {
      const pairingCost = column > 0 && words[column - 1] === entry ? 0 : mismatchCost;
      const paired = Math.fround(this.table.getCost(previousRow, column - 1) + pairingCost);
      const inserted = Math.fround(transition.cost + Cost.Gap);
      const skipped = Math.fround(this.table.getCost(previousRow, column) + skipCost);
      transition.cost = Math.min(paired, inserted, skipped);
      if (paired === transition.cost || inserted > transition.cost) {
        transition.column = column;
        transition.isPaired = paired === transition.cost;
      }
    }
    return transition;
  }
}
