import { getSubarray, copyArray, allocateArray } from './arena';
import { Band, Frontier, STRIPE_ROWS } from './band';
import { reportProgress } from './host';
import { DELETION, INSERTION, SUBSTITUTION } from './operations';

/**
 * The number of stripe columns (16 bytes each) stored for the backtrace. Previous pages are
 * recomputed.
 */
const PAGE_COLUMNS = 1 << 21;

/**
 * The initial margin of the bound over the minimum possible distance. It suffices for most
 * utterances.
 */
const INITIAL_SLACK = 64;

/** The state at the start of a page. */
@unmanaged
class Checkpoint {
  constructor(
    readonly frontier: Frontier,
    readonly horizontalDeltas: StaticArray<u8>,
    readonly previous: Checkpoint | null,
  ) {}
}

/**
 * Exact unit-cost alignment in bounded memory. The bound increases until a path reaches the last
 * cell.
 */
@unmanaged
export class BandedTable {
  private readonly page: StaticArray<u64>;
  private pageColumns: i32 = 0;
  private pageFirstRow: i32 = 0;
  /** Null on the first page. */
  private checkpoint: Checkpoint | null = null;
  /** For each stripe, the page offset that corresponds to its column 0. */
  private readonly stripeOrigins: StaticArray<i32>;

  constructor(private readonly band: Band) {
    const stripeCount = band.rowCount / STRIPE_ROWS + 1;
    const width = band.columnCount + 1;
    this.stripeOrigins = allocateArray<i32>(stripeCount);
    this.page = allocateArray<u64>(2 * min(stripeCount, PAGE_COLUMNS / width + 2) * width);
  }

  fill(): void {
    const band = this.band;
    const minDistance = abs(band.rowCount - band.columnCount);
    const maxDistance = max(band.rowCount, band.columnCount);
    let slack: f64 = INITIAL_SLACK;
    let isWithinBound: bool;
    do {
      band.bound = i32(min(minDistance + slack, f64(maxDistance)));
      this.openPage(null);
      isWithinBound = true;
      while (isWithinBound && band.frontier.row < band.rowCount) {
        isWithinBound = this.addStripe();
      }
      // Errors are usually evenly distributed, so the slack is extrapolated from the row that this
      // attempt reached.
      slack = ceil((1.3 * slack * band.rowCount) / band.frontier.row);
    } while (!isWithinBound);
  }

  /**
   * Returns the last operation of a minimum-cost path to a cell whose words differ (Hyyrö, 2004).
   */
  getLastOperation(row: i32, column: i32): u8 {
    if (row <= this.pageFirstRow) {
      this.recomputePage(row);
    }
    const bit = u64(1) << ((row - 1) % STRIPE_ROWS);
    const cell = 2 * (this.stripeOrigins[(row - 1) / STRIPE_ROWS] + column);
    if ((this.page[cell] & bit) !== 0) {
      return DELETION;
    }
    const isLeftDeltaNegative = (this.page[cell - 1] & bit) !== 0;
    return isLeftDeltaNegative ? INSERTION : SUBSTITUTION;
  }

  /** False when every path exceeds the bound. */
  private addStripe(): bool {
    if (this.pageColumns > PAGE_COLUMNS) {
      this.startNextPage();
    }
    const frontier = this.band.frontier;
    this.stripeOrigins[frontier.row / STRIPE_ROWS] = this.pageColumns - frontier.low;
    this.pageColumns += this.band.advanceStripe(getSubarray(this.page, 2 * this.pageColumns));
    return this.band.narrowFrontier();
  }

  private startNextPage(): void {
    const frontier = this.band.frontier;
    const width = frontier.high - frontier.low + 1;
    const horizontalDeltas = allocateArray<u8>(width);
    copyArray(getSubarray(this.band.horizontalDeltas, frontier.low), horizontalDeltas, width);
    this.openPage(new Checkpoint(frontier, horizontalDeltas, this.checkpoint));
    reportProgress((0.5 * frontier.row) / this.band.rowCount);
  }

  private recomputePage(row: i32): void {
    while (row <= this.pageFirstRow) {
      this.openPage((this.checkpoint as Checkpoint).previous);
    }
    while (this.band.frontier.row < row) {
      this.addStripe();
    }
    reportProgress(1 - (0.5 * row) / this.band.rowCount);
  }

  private openPage(checkpoint: Checkpoint | null): void {
    const frontier = checkpoint ? checkpoint.frontier.copy() : new Frontier();
    if (checkpoint) {
      const width = frontier.high - frontier.low + 1;
      copyArray(
        checkpoint.horizontalDeltas,
        getSubarray(this.band.horizontalDeltas, frontier.low),
        width,
      );
    }
    this.band.frontier = frontier;
    this.checkpoint = checkpoint;
    this.pageColumns = 0;
    this.pageFirstRow = frontier.row;
  }
}
