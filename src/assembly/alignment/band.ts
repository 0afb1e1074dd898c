import { allocateArray } from './arena';
import { getMaxToken } from './operations';

/** Rows of the edit table that one machine word holds. */
export const STRIPE_ROWS = 64;

/** Flags for the horizontal delta: a cell's score minus that of its left neighbour, +1 or -1. */
const DELTA_PLUS: u8 = 1;
const DELTA_MINUS: u8 = 2;

/** The column range of one table row that can still contain a path with cost within the bound. */
@unmanaged
export class Frontier {
  row: i32 = 0;
  low: i32 = 0;
  high: i32 = 0;
  lowScore: i32 = 0;
  highScore: i32 = 0;

  copy(): Frontier {
    const copy = new Frontier();
    memory.copy(changetype<usize>(copy), changetype<usize>(this), offsetof<Frontier>());
    return copy;
  }
}

/**
 * Computes the unit-cost edit table one stripe of rows at a time with Myers's bit vectors (1999),
 * restricted to the cells where a path's cost can stay within `bound` (Ukkonen, 1985).
 */
@unmanaged
export class Band {
  bound: i32 = 0;
  frontier: Frontier = new Frontier();
  /** For each column, the encoded horizontal delta in the frontier row. */
  readonly horizontalDeltas: StaticArray<u8>;
  /** For each token, a bit mask of the rows in the current stripe that contain it. */
  private readonly matchMasks: StaticArray<u64>;

  constructor(
    private readonly reference: StaticArray<i32>,
    readonly rowCount: i32,
    private readonly hypothesis: StaticArray<i32>,
    readonly columnCount: i32,
  ) {
    const maxToken = max(getMaxToken(reference, rowCount), getMaxToken(hypothesis, columnCount));
    const matchMasks = allocateArray<u64>(maxToken + 1);
    // Only the masks of hypothesis tokens are read, so only they are cleared.
    for (let column = 0; column < columnCount; column++) {
      matchMasks[hypothesis[column]] = 0;
    }
    this.matchMasks = matchMasks;
    this.horizontalDeltas = allocateArray<u8>(columnCount + 1);
  }

  /**
   * Computes the next stripe. For each column, writes the masks of the rows with vertical delta +1
   * and -1 to `output`. Returns the column count.
   */
  advanceStripe(output: StaticArray<u64>): i32 {
    const frontier = this.frontier;
    const height = min(STRIPE_ROWS, this.rowCount - frontier.row);
    this.widenFrontier(height);
    for (let bit = 0; bit < height; bit++) {
      this.matchMasks[this.reference[frontier.row + bit]] |= u64(1) << bit;
    }
    this.computeStripe(height, output);
    for (let bit = 0; bit < height; bit++) {
      this.matchMasks[this.reference[frontier.row + bit]] = 0;
    }
    frontier.row += height;
    frontier.lowScore += height;
    return frontier.high - frontier.low + 1;
  }

  /**
   * Removes the cells at both ends of the frontier from which the last cell is unreachable within
   * `bound`. Returns false if no cell remains.
   */
  narrowFrontier(): bool {
    const frontier = this.frontier;
    const finalDiagonalColumn = frontier.row + this.columnCount - this.rowCount;
    while (frontier.lowScore + abs(frontier.low - finalDiagonalColumn) > this.bound) {
      if (frontier.low === frontier.high) {
        return false;
      }
      frontier.lowScore += decodeDelta(this.horizontalDeltas[++frontier.low]);
    }
    while (frontier.highScore + abs(frontier.high - finalDiagonalColumn) > this.bound) {
      frontier.highScore -= decodeDelta(this.horizontalDeltas[frontier.high--]);
    }
    return true;
  }

  /** Extends the frontier to the last column that a path within the bound can reach next. */
  private widenFrontier(height: i32): void {
    const frontier = this.frontier;
    const finalDiagonal = this.columnCount - this.rowCount;
    const remainingBudget = this.bound - frontier.highScore;
    const maxReachableColumn =
      ((remainingBudget + frontier.high + frontier.row + finalDiagonal) >> 1) + height;
    const high = min(this.columnCount, maxReachableColumn);
    while (frontier.high < high) {
      this.horizontalDeltas[++frontier.high] = DELTA_PLUS;
    }
  }

  private computeStripe(height: i32, output: StaticArray<u64>): void {
    const hypothesis = this.hypothesis;
    const matchMasks = this.matchMasks;
    const horizontalDeltas = this.horizontalDeltas;
    const high = this.frontier.high;
    const lastBit = height - 1;
    let verticalPlus = ~u64(0);
    let verticalMinus: u64 = 0;
    let score = this.frontier.lowScore + height;
    let cursor = 0;
    output[cursor++] = verticalPlus;
    output[cursor++] = verticalMinus;
    for (let column = this.frontier.low + 1; column <= high; column++) {
      const carryInPlus = u64(horizontalDeltas[column] & DELTA_PLUS);
      const carryInMinus = u64(horizontalDeltas[column] >> 1);
      const matches = matchMasks[hypothesis[column - 1]];
      const matchesWithCarry = matches | carryInMinus;
      const horizontalX =
        (((matchesWithCarry & verticalPlus) + verticalPlus) ^ verticalPlus) | matchesWithCarry;
      const verticalX = matches | verticalMinus;
      const horizontalPlus = verticalMinus | ~(horizontalX | verticalPlus);
      const horizontalMinus = verticalPlus & horizontalX;
      const carryOutPlus = i32(horizontalPlus >>> lastBit) & 1;
      const carryOutMinus = i32(horizontalMinus >>> lastBit) & 1;
      horizontalDeltas[column] = u8(carryOutPlus | (carryOutMinus << 1));
      score += carryOutPlus - carryOutMinus;
      const shiftedPlus = (horizontalPlus << 1) | carryInPlus;
      verticalPlus = (horizontalMinus << 1) | carryInMinus | ~(verticalX | shiftedPlus);
      verticalMinus = shiftedPlus & verticalX;
      output[cursor++] = verticalPlus;
      output[cursor++] = verticalMinus;
    }
    this.frontier.highScore = score;
  }
}

function decodeDelta(encodedDelta: u8): i32 {
  return encodedDelta === DELTA_MINUS ? -1 : i32(encodedDelta);
}
