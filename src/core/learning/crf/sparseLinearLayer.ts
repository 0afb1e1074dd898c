import type { SparseRows } from './sparseRows.ts';

/**
 * A linear map from a word's attributes to the scores of its outcomes: labels or label pairs. Only
 * score differences matter, so scores are relative to the last outcome. For two labels this halves
 * the computation.
 */
export class SparseLinearLayer {
  /** The number of weights, laid out as in `Crf`. */
  readonly size: number;
  /**
   * One row for the bias, then one per attribute, with a column for each outcome except the last.
   */
  private readonly relativeWeights: Float64Array;
  private readonly gradients: Float64Array;
  /** A scratch row for the current word. */
  private readonly row: Float64Array;
  readonly rows: SparseRows | undefined;
  readonly outcomeCount: number;

  constructor(rows: SparseRows | undefined, outcomeCount: number, attributeCount: number) {
    this.rows = rows;
    this.outcomeCount = outcomeCount;
    this.size = (1 + attributeCount) * outcomeCount;
    this.relativeWeights = new Float64Array((1 + attributeCount) * (outcomeCount - 1));
    this.gradients = new Float64Array(this.relativeWeights.length);
    this.row = new Float64Array(outcomeCount - 1);
  }

  /** Attributes beyond the end of `weights` have weight 0. */
  setWeights(weights: Float64Array): void {
    const { outcomeCount, relativeWeights } = this;
    const end = Math.min(weights.length, this.size);
    let cell = 0;
    for (let last = outcomeCount - 1; last < end; last += outcomeCount) {
      for (let index = last - outcomeCount + 1; index < last; index++) {
        relativeWeights[cell++] = weights[index] - weights[last];
      }
    }
  }

  computeScores(word: number, scores: Float64Array, offset: number): void {
    const { rows, relativeWeights, row } = this;
    for (let outcome = 0; outcome < row.length; outcome++) {
      row[outcome] = 0;
    }
    if (rows) {
      gatherRows(rows, word, relativeWeights, row);
    }
    for (let outcome = 0; outcome < row.length; outcome++) {
      scores[offset + outcome] = relativeWeights[outcome] + row[outcome];
    }
    scores[offset + row.length] = 0;
  }

  /**
   * Adds one word's contribution to the gradient. `residuals` holds expected minus observed counts.
   */
  accumulateGradient(word: number, residuals: Float64Array): void {
    const { rows, gradients, outcomeCount } = this;
    for (let outcome = 0; outcome < outcomeCount - 1; outcome++) {
      gradients[outcome] += residuals[outcome];
    }
    if (rows) {
      scatterRows(rows, word, residuals, outcomeCount - 1, gradients);
    }
  }

  /** Adds the accumulated gradient to `gradient`, and resets it. */
  flushGradient(gradient: Float64Array): void {
    const { outcomeCount, gradients } = this;
    let cell = 0;
    for (let last = outcomeCount - 1; last < this.size; last += outcomeCount) {
      for (let index = last - outcomeCount + 1; index < last; index++) {
        gradient[index] += gradients[cell];
        gradient[last] -= gradients[cell++];
      }
    }
    gradients.fill(0);
  }
}

/** Adds the table's rows for the word's attributes to `totals`. */
function gatherRows(
  rows: SparseRows,
  word: number,
  table: Float64Array,
  totals: Float64Array,
): void {
  const { starts, attributes, values } = rows;
  const width = totals.length;
  const end = starts[word + 1];
  let entry = starts[word];
  // Unrolled by four, because the loop's checks cost more than an addition.
  for (; !values && entry + 3 < end; entry += 4) {
    const first = (attributes[entry] + 1) * width;
    const second = (attributes[entry + 1] + 1) * width;
    const third = (attributes[entry + 2] + 1) * width;
    const fourth = (attributes[entry + 3] + 1) * width;
    for (let column = 0; column < width; column++) {
      const firstPair = table[first + column] + table[second + column];
      const secondPair = table[third + column] + table[fourth + column];
      totals[column] += firstPair + secondPair;
    }
  }
  for (; entry < end; entry++) {
    const start = (attributes[entry] + 1) * width;
    const value = values ? values[entry] : 1;
    for (let column = 0; column < width; column++) {
      totals[column] += value * table[start + column];
    }
  }
}

/** Adds the first `width` of `amounts` to the table's rows for the word's attributes. */
function scatterRows(
  rows: SparseRows,
  word: number,
  amounts: Float64Array,
  width: number,
  table: Float64Array,
): void {
  const { starts, attributes, values } = rows;
  const end = starts[word + 1];
  let entry = starts[word];
  for (; !values && entry + 3 < end; entry += 4) {
    const first = (attributes[entry] + 1) * width;
    const second = (attributes[entry + 1] + 1) * width;
    const third = (attributes[entry + 2] + 1) * width;
    const fourth = (attributes[entry + 3] + 1) * width;
    for (let column = 0; column < width; column++) {
      const amount = amounts[column];
      table[first + column] += amount;
      table[second + column] += amount;
      table[third + column] += amount;
      table[fourth + column] += amount;
    }
  }
  for (; entry < end; entry++) {
    const start = (attributes[entry] + 1) * width;
    const value = values ? values[entry] : 1;
    for (let column = 0; column < width; column++) {
      table[start + column] += amounts[column] * value;
    }
  }
}
