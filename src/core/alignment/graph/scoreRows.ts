/** One row of an edit table. Outside `low` to `high` its scores are infinite. */
export class ScoreRow {
  low = 0;
  high = -1;
  readonly scores: Float32Array;

  constructor(scores: Float32Array) {
    this.scores = scores;
  }

  clear(): void {
    for (let column = this.low; column <= this.high; column++) {
      this.scores[column] = Infinity;
    }
    this.low = 0;
    this.high = -1;
  }
}

export interface SavedRow {
  readonly node: number;
  readonly low: number;
  readonly scores: Float32Array;
}

/** The few rows that later rows still depend on: two, and two more for each open alternation. */
export class LiveRows {
  private readonly nodes: number[] = [];
  private readonly rows: ScoreRow[] = [];
  private freeRows: ScoreRow[] = [];
  private width = 0;

  reset(width: number): void {
    this.releaseWhere(() => true);
    if (width > this.width) {
      this.width = 2 * width;
      this.freeRows = [];
    }
  }

  get(node: number): ScoreRow {
    return this.rows[this.nodes.lastIndexOf(node)];
  }

  acquire(node: number): ScoreRow {
    const row = this.freeRows.pop() ?? new ScoreRow(new Float32Array(this.width).fill(Infinity));
    this.nodes.push(node);
    this.rows.push(row);
    return row;
  }

  releaseWhere(isFinished: (node: number) => boolean): void {
    const { nodes, rows } = this;
    let retainedCount = 0;
    for (let index = 0; index < nodes.length; index++) {
      if (isFinished(nodes[index])) {
        rows[index].clear();
        this.freeRows.push(rows[index]);
      } else {
        nodes[retainedCount] = nodes[index];
        rows[retainedCount++] = rows[index];
      }
    }
    while (nodes.length > retainedCount) {
      nodes.pop();
      rows.pop();
    }
  }

  areAllEmpty(): boolean {
    return this.rows.every(({ low, high }) => high < low);
  }

  save(): SavedRow[] {
    return this.rows.map(({ low, high, scores }, index) => ({
      node: this.nodes[index],
      low,
      scores: scores.slice(low, high + 1),
    }));
  }

  restore(savedRows: readonly SavedRow[]): void {
    this.reset(0);
    for (const { node, low, scores } of savedRows) {
      const row = this.acquire(node);
      row.scores.set(scores, low);
      row.low = low;
      row.high = low + scores.length - 1;
    }
  }
}
