import type { ProgressReporter } from '../../base/progressReporter.ts';
import { ABSENT, Mark } from '../../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { getSkipCost, isWordMatch, type StepCosts } from './stepCosts.ts';
import { LiveRows, type SavedRow, type ScoreRow } from './scoreRows.ts';
import { NodeKind, START_NODE, WordGraph } from './wordGraph.ts';

/** How the minimum-cost path enters a cell. Rows are the reference's nodes. */
export const Move = {
  Pair: 0,
  SkipColumn: 1,
  SkipRow: 2,
  PreviousBranch: 3,
  OtherBranch: 4,
} as const;

/** The number of moves stored for the backtrace, one byte each. Earlier pages are recomputed. */
const PAGE_CELLS = 1 << 25;
const INITIAL_SLACK_GAPS = 5;
const ROWS_PER_PROGRESS_REPORT = 256;

interface Checkpoint {
  readonly firstRow: number;
  readonly rows: readonly SavedRow[];
}

/**
 * The edit table of two word graphs under any step costs, with sclite's tie-breaking. Only cells on
 * a path within `costBound` are filled, and the bound grows until a path reaches the last cell.
 */
export class GraphTable {
  readonly reference = new WordGraph();
  readonly hypothesis = new WordGraph();
  private readonly liveRows = new LiveRows();
  private costBound = 0;
  private nextRow = START_NODE;
  private checkpoints: Checkpoint[] = [];
  private moves = new Uint8Array(4096);
  private pageLength = 0;
  private pageFirstRow = START_NODE;
  /** For each row, the offset in `moves` of its column 0. */
  private readonly rowOrigins: number[] = [];
  /** For each column, its token if it is a word, and the cost of skipping it. */
  private columnTokens = new Int32Array(0);
  private columnSkipCosts = new Float32Array(0);
  private hasColumnFragments = false;
  private readonly isFinished = (node: number): boolean =>
    this.reference.lastSuccessor[node] < this.nextRow;
  private readonly costs: StepCosts;
  private readonly vocabulary: Vocabulary;
  private readonly progress: ProgressReporter;

  constructor(costs: StepCosts, vocabulary: Vocabulary, progress: ProgressReporter) {
    this.costs = costs;
    this.vocabulary = vocabulary;
    this.progress = progress;
  }

  /**
   * Call after both graphs are loaded. `knownCost`, the cost of any valid path, avoids retries with
   * a larger bound.
   */
  fill(knownCost?: number): void {
    const { reference, hypothesis, costs } = this;
    this.loadColumns();
    const minCost = this.computeMinRemainingCost(START_NODE, START_NODE);
    for (let slack = Math.max(INITIAL_SLACK_GAPS * costs.gap, (knownCost ?? 0) - minCost); ;) {
      this.costBound = minCost + slack;
      this.checkpoints = [];
      this.openPage({ firstRow: START_NODE, rows: [] });
      const isComplete = this.fillRowsBefore(reference.lastNode + 1);
      if (
        isComplete &&
        this.liveRows.get(reference.lastNode).scores[hypothesis.lastNode] <= this.costBound
      ) {
        return;
      }
      // Errors tend to be spread evenly, so the fraction of rows filled predicts the slack that the
      // next attempt needs.
      slack *= (1.4 * (reference.lastNode + 1)) / this.nextRow;
    }
  }

  /** `row` must not increase from one call to the next. */
  getMove(row: number, column: number): number {
    while (row < this.pageFirstRow) {
      const endRow = this.pageFirstRow;
      this.checkpoints.pop();
      this.openPage(this.checkpoints.at(-1) ?? { firstRow: START_NODE, rows: [] });
      this.fillRowsBefore(endRow);
    }
    return this.moves[this.rowOrigins[row] + column];
  }

  private loadColumns(): void {
    const { hypothesis } = this;
    if (hypothesis.size > this.columnTokens.length) {
      this.columnTokens = new Int32Array(2 * hypothesis.size);
      this.columnSkipCosts = new Float32Array(2 * hypothesis.size);
    }
    for (let column = 1; column < hypothesis.size; column++) {
      const isWord = hypothesis.kinds[column] === NodeKind.Word;
      this.columnTokens[column] = isWord ? hypothesis.phrase.tokens[column - 1] : ABSENT;
      this.columnSkipCosts[column] = getSkipCost(hypothesis, column, this.costs);
    }
    this.hasColumnFragments =
      hypothesis.phrase.marks?.some((mark) => mark & Mark.Fragment) ?? false;
    this.liveRows.reset(hypothesis.size);
  }

  private openPage({ firstRow, rows }: Checkpoint): void {
    this.liveRows.restore(rows);
    this.nextRow = this.pageFirstRow = firstRow;
    this.pageLength = 0;
  }

  /** False when every path exceeds the bound. */
  private fillRowsBefore(endRow: number): boolean {
    const { reference, liveRows } = this;
    while (this.nextRow < endRow) {
      const row = this.nextRow;
      if (row !== START_NODE && reference.kinds[row] === NodeKind.Unused) {
        this.nextRow++;
        continue;
      }
      liveRows.releaseWhere(this.isFinished);
      this.ensureCapacity();
      const current = liveRows.acquire(row);
      if (row !== START_NODE && reference.kinds[row] === NodeKind.Join) {
        this.joinRows(row, current);
      } else {
        this.fillRow(row, current);
      }
      this.pruneRow(row, current);
      this.nextRow++;
      if (current.high < current.low && this.areAllPathsPruned(row)) {
        return false;
      }
      if (this.nextRow % ROWS_PER_PROGRESS_REPORT === 0) {
        this.progress.report('Aligning a long recording', row / reference.size);
      }
    }
    return true;
  }

  private areAllPathsPruned(row: number): boolean {
    this.liveRows.releaseWhere((node) => node !== row && this.isFinished(node));
    return this.liveRows.areAllEmpty();
  }

  private ensureCapacity(): void {
    if (this.pageLength > PAGE_CELLS) {
      this.checkpoints.push({ firstRow: this.nextRow, rows: this.liveRows.save() });
      this.pageFirstRow = this.nextRow;
      this.pageLength = 0;
    }
    const requiredLength = this.pageLength + this.hypothesis.size;
    if (requiredLength > this.moves.length) {
      const moves = new Uint8Array(requiredLength + Math.min(requiredLength, PAGE_CELLS / 2));
      moves.set(this.moves);
      this.moves = moves;
    }
  }

  private fillRow(row: number, current: ScoreRow): void {
    const { reference, hypothesis, columnTokens, columnSkipCosts, moves } = this;
    const { kinds, previous, otherBranch, lastSuccessor } = hypothesis;
    const { scores } = current;
    const previousRow = row === START_NODE ? undefined : this.liveRows.get(reference.previous[row]);
    // The first row has no previous row, so its own scores, still infinite, are used instead.
    const aboveScores = previousRow?.scores ?? scores;
    const isWord = row !== START_NODE && reference.kinds[row] === NodeKind.Word;
    const token = isWord ? reference.phrase.tokens[row - 1] : ABSENT;
    const hasFragments = this.hasColumnFragments || (reference.getMark(row) & Mark.Fragment) !== 0;
    const skipRowCost = row === START_NODE ? 0 : getSkipCost(reference, row, this.costs);
    const { substitution } = this.costs;
    const low = previousRow?.low ?? START_NODE;
    const origin = (this.rowOrigins[row] = this.pageLength - low);
    let lastReachableColumn = previousRow ? this.getLastReachableColumn(previousRow) : START_NODE;
    let column = low;
    for (; column <= lastReachableColumn; column++) {
      let bestScore =
        row === START_NODE && column === START_NODE
          ? 0
          : Math.fround(aboveScores[column] + skipRowCost);
      let move: number = Move.SkipRow;
      if (column !== START_NODE && kinds[column] === NodeKind.Join) {
        const isOtherBranchCheaper = scores[otherBranch[column]] < scores[previous[column]];
        bestScore = scores[isOtherBranchCheaper ? otherBranch[column] : previous[column]];
        move = isOtherBranchCheaper ? Move.OtherBranch : Move.PreviousBranch;
      } else if (column !== START_NODE && kinds[column] !== NodeKind.Unused) {
        const leftColumn = previous[column];
        const insertionScore = Math.fround(scores[leftColumn] + columnSkipCosts[column]);
        if (insertionScore <= bestScore) {
          bestScore = insertionScore;
          move = Move.SkipColumn;
        }
        if (isWord && columnTokens[column] !== ABSENT) {
          const isMatch =
            token === columnTokens[column] ||
            (hasFragments && isWordMatch(reference, row, hypothesis, column, this.vocabulary));
          const pairScore = isMatch
            ? aboveScores[leftColumn]
            : Math.fround(aboveScores[leftColumn] + substitution);
          if (pairScore <= bestScore) {
            bestScore = pairScore;
            move = Move.Pair;
          }
        }
      }
      scores[column] = bestScore;
      moves[origin + column] = move;
      if (
        lastSuccessor[column] > lastReachableColumn &&
        this.isWithinBound(bestScore, row, column)
      ) {
        lastReachableColumn = lastSuccessor[column];
      }
    }
    current.low = low;
    current.high = column - 1;
    this.pageLength += column - low;
  }

  /** The last column that can be entered from the row. */
  private getLastReachableColumn({ low, high }: ScoreRow): number {
    return high < low ? ABSENT : this.hypothesis.farthestSuccessor[high];
  }

  private joinRows(row: number, current: ScoreRow): void {
    const first = this.liveRows.get(this.reference.previous[row]);
    const second = this.liveRows.get(this.reference.otherBranch[row]);
    const nonEmptyRows = [first, second].filter(({ low, high }) => low <= high);
    if (nonEmptyRows.length === 0) {
      return;
    }
    current.low = Math.min(...nonEmptyRows.map(({ low }) => low));
    current.high = Math.max(...nonEmptyRows.map(({ high }) => high));
    const origin = (this.rowOrigins[row] = this.pageLength - current.low);
    for (let column = current.low; column <= current.high; column++) {
      const isOtherBranchCheaper = second.scores[column] < first.scores[column];
      current.scores[column] = (isOtherBranchCheaper ? second : first).scores[column];
      this.moves[origin + column] = isOtherBranchCheaper ? Move.OtherBranch : Move.PreviousBranch;
    }
    this.pageLength += current.high - current.low + 1;
  }

  /** Drops the cells at both ends from which the last cell cannot be reached within the bound. */
  private pruneRow(row: number, current: ScoreRow): void {
    const { scores } = current;
    while (
      current.low <= current.high &&
      !this.isWithinBound(scores[current.low], row, current.low)
    ) {
      scores[current.low++] = Infinity;
    }
    while (
      current.low <= current.high &&
      !this.isWithinBound(scores[current.high], row, current.high)
    ) {
      scores[current.high--] = Infinity;
    }
  }

  /** With a margin for rounding, so that no cell of a tied path is lost. */
  private isWithinBound(score: number, row: number, column: number): boolean {
    return score + this.computeMinRemainingCost(row, column) <= this.costBound + this.costs.gap / 2;
  }

  /**
   * A lower bound on the remaining cost, from the words that one side must still consume and the
   * other cannot match.
   */
  private computeMinRemainingCost(row: number, column: number): number {
    const { reference, hypothesis } = this;
    const deletions = reference.minRemainingWords[row] - hypothesis.maxRemainingWords[column];
    const insertions = hypothesis.minRemainingWords[column] - reference.maxRemainingWords[row];
    return this.costs.gap * Math.max(0, deletions, insertions);
  }
}
