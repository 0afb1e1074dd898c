const MEDIAN_RADIUS = 3;

/** For each head and row, the weight of each frame. */
type Attention = readonly (readonly Float32Array[])[];

/**
 * Returns the first frame of each row, by dynamic time warping of the cross-attention as in
 * Whisper's own word timestamps. All rows must have the same length.
 */
export function alignTokens(attention: Attention): number[] {
  const similarity = averageStandardizedHeads(attention).map(applyMedianFilter);
  const frameCount = similarity[0].length;
  const totals = similarity.map(() => new Float64Array(frameCount));
  const getTotal = (row: number, frame: number): number =>
    row < 0 || frame < 0 ? -Infinity : totals[row][frame];
  const getEntryTotal = (row: number, frame: number): number =>
    Math.max(getTotal(row - 1, frame - 1), getTotal(row - 1, frame));
  similarity.forEach((values, row) => {
    for (let frame = 0; frame < frameCount; frame++) {
      const best = Math.max(getEntryTotal(row, frame), getTotal(row, frame - 1));
      totals[row][frame] = values[frame] + (row + frame === 0 ? 0 : best);
    }
  });
  const firstFrames = new Array<number>(similarity.length).fill(0);
  for (let row = similarity.length - 1, frame = frameCount - 1; row > 0; row--) {
    while (getTotal(row, frame - 1) >= getEntryTotal(row, frame)) {
      frame--;
    }
    firstFrames[row] = frame;
    frame -= Number(getTotal(row - 1, frame - 1) >= getTotal(row - 1, frame));
  }
  return firstFrames;
}

/** Each head is standardised over the rows, frame by frame. */
function averageStandardizedHeads(attention: Attention): Float32Array[] {
  const average = attention[0].map(({ length }) => new Float32Array(length));
  for (const rows of attention) {
    for (let frame = 0; frame < rows[0].length; frame++) {
      const mean = rows.reduce((sum, row) => sum + row[frame], 0) / rows.length;
      const variance = rows.reduce((sum, row) => sum + (row[frame] - mean) ** 2, 0) / rows.length;
      const scale = attention.length * (Math.sqrt(variance) + 1e-10);
      rows.forEach((row, index) => (average[index][frame] += (row[frame] - mean) / scale));
    }
  }
  return average;
}

function applyMedianFilter(values: Float32Array): Float32Array {
  const window = new Float32Array(2 * MEDIAN_RADIUS + 1);
  return values.map((_, center) => {
    for (let index = 0; index < window.length; index++) {
      window[index] =
        values[Math.max(0, Math.min(values.length - 1, center - MEDIAN_RADIUS + index))];
    }
    return window.sort()[MEDIAN_RADIUS];
  });
}
