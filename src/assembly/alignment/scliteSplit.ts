// Under sclite's costs (substitution 4, gap 3), a path costs 3 for each word of both sequences,
// less 2 * (3 * matches + substitutions). That gain is the length of the longest common subsequence
// after each word is expanded to three symbols: a separator, and the word twice (Tiskin, 2013).
// So it can be computed with bit vectors (Crochemore et al., 2001).
import { allocateArray } from './arena';
import { reportProgress } from './host';
import { getMaxToken, Tokens } from './operations';

const SYMBOLS_PER_WORD = 3;
/** A stripe fills 63 bits, and the top bit receives the carry. */
const STRIPE_WORDS = 21;
const CARRY_BIT: u64 = 63;
const STRIPE_MASK: u64 = ~u64(0) >>> 1;
/** Binary 001 in each word's bits. */
const SEPARATOR_MASK: u64 = STRIPE_MASK / 7;
const WORD_MASK: u64 = 0b110;
const STRIPES_PER_PROGRESS_REPORT = 256;

/**
 * Returns the column in which every path of at most `maxGapCount` gaps and of minimum cost crosses
 * `row`, or -1 if there are several. Reverses both sequences in place.
 */
export function findCrossingColumn(
  reference: Tokens,
  hypothesis: Tokens,
  row: i32,
  maxGapCount: i32,
): i32 {
  const forwardDeltas = computeRowDeltas(reference, hypothesis, row, maxGapCount);
  reverseTokens(reference);
  reverseTokens(hypothesis);
  const remainingRowCount = reference.length - row;
  const backwardDeltas = computeRowDeltas(reference, hypothesis, remainingRowCount, maxGapCount);
  // Relative to the gain of the best path through column 0.
  let gain = 0;
  let maxGain = 0;
  let bestColumn = 0;
  for (let index = 0; index < hypothesis.length; index++) {
    gain += i32(popcnt(forwardDeltas[index]));
    gain -= i32(popcnt(backwardDeltas[hypothesis.length - 1 - index]));
    if (gain >= maxGain) {
      bestColumn = gain > maxGain ? index + 1 : -1;
      maxGain = gain;
    }
  }
  return bestColumn;
}

/**
 * For each hypothesis word, three bits whose sum is the gain that it adds to an alignment with the
 * first `rowCount` reference words. Gains are exact on paths of at most `maxGapCount` gaps.
 */
function computeRowDeltas(
  reference: Tokens,
  hypothesis: Tokens,
  rowCount: i32,
  maxGapCount: i32,
): StaticArray<u8> {
  const columnCount = hypothesis.length;
  const maxToken = max(
    getMaxToken(reference.ids, rowCount),
    getMaxToken(hypothesis.ids, columnCount),
  );
  const matchMasks = allocateArray<u64>(maxToken + 1);
  const deltas = allocateArray<u8>(columnCount);
  memory.fill(changetype<usize>(matchMasks), 0, 8 * (maxToken + 1));
  memory.fill(changetype<usize>(deltas), 0, columnCount);
  const finalDiagonal = columnCount - reference.length;
  for (let firstRow = 0; firstRow < rowCount; firstRow += STRIPE_WORDS) {
    const endRow = min(rowCount, firstRow + STRIPE_WORDS);
    for (let row = firstRow; row < endRow; row++) {
      matchMasks[reference.ids[row]] |= WORD_MASK << (SYMBOLS_PER_WORD * (row - firstRow));
    }
    const separatorMask =
      SEPARATOR_MASK >>> (SYMBOLS_PER_WORD * (firstRow + STRIPE_WORDS - endRow));
    const firstColumn = max(0, firstRow + ((finalDiagonal - maxGapCount) >> 1));
    const endColumn = min(columnCount, endRow + ((finalDiagonal + maxGapCount) >> 1));
    let rowBits = STRIPE_MASK;
    for (let column = firstColumn; column < endColumn; column++) {
      const carries = u64(deltas[column]);
      const matches = matchMasks[hypothesis.ids[column]];
      const first = addSymbol(rowBits, separatorMask, carries & 1);
      const second = addSymbol(first & STRIPE_MASK, matches, (carries >>> 1) & 1);
      const third = addSymbol(second & STRIPE_MASK, matches, carries >>> 2);
      rowBits = third & STRIPE_MASK;
      deltas[column] = u8(
        (first >>> CARRY_BIT) | ((second >>> CARRY_BIT) << 1) | ((third >>> CARRY_BIT) << 2),
      );
    }
    for (let row = firstRow; row < endRow; row++) {
      matchMasks[reference.ids[row]] = 0;
    }
    if ((firstRow / STRIPE_WORDS + 1) % STRIPES_PER_PROGRESS_REPORT === 0) {
      reportProgress(f64(firstRow) / rowCount);
    }
  }
  return deltas;
}

/** Advances by one column of the expanded table. A zero bit is a row that adds to the length. */
function addSymbol(rowBits: u64, matches: u64, carry: u64): u64 {
  return (rowBits + carry + (rowBits & matches)) | (rowBits & ~matches);
}

function reverseTokens(tokens: Tokens): void {
  const ids = tokens.ids;
  for (let first = 0, last = tokens.length - 1; first < last; first++, last--) {
    const temporary = ids[first];
    ids[first] = ids[last];
    ids[last] = temporary;
  }
}
