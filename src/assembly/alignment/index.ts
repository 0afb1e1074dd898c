// Used through src/core/alignment/alignmentKernel.ts. Arrays are passed by their addresses.
import { addAlignment } from './aligner';
import { getSubarray, getArenaMark, releaseToMark } from './arena';
import { Operations, Tokens } from './operations';

export { allocate, releaseAll } from './arena';
export { computeDistance } from './distance';
export { findCrossingColumn } from './scliteSplit';
export { clearSketchCache } from './similarity';
export {
  addVoter,
  alignVoters,
  alignWithNetwork,
  beginNetwork,
  writeCells,
} from './confusionNetwork';

export function createTokens(ids: StaticArray<i32>, length: i32): Tokens {
  return new Tokens(ids, length);
}

/** Returns the number of operations. */
export function alignPair(
  reference: Tokens,
  hypothesis: Tokens,
  usesSimilarity: bool,
  codes: StaticArray<u8>,
): i32 {
  const output = new Operations(codes);
  addAlignment(reference, hypothesis, usesSimilarity, output);
  return output.length;
}

/** Concatenated utterances. Utterance `index` starts at `offsets[index] - offsets[0]` in `ids`. */
@unmanaged
class Utterances {
  constructor(
    private readonly ids: StaticArray<i32>,
    private readonly offsets: StaticArray<i32>,
  ) {}

  getTokens(index: i32): Tokens {
    const offsets = this.offsets;
    const ids = getSubarray(this.ids, offsets[index] - offsets[0]);
    return new Tokens(ids, offsets[index + 1] - offsets[index]);
  }
}

export function createUtterances(ids: StaticArray<i32>, offsets: StaticArray<i32>): Utterances {
  return new Utterances(ids, offsets);
}

/**
 * Reads `offsets[0]`, and writes the end offset of each utterance's operations to `offsets[index +
 * 1]`.
 */
export function alignUtterances(
  references: Utterances,
  hypotheses: Utterances,
  count: i32,
  usesSimilarity: bool,
  codes: StaticArray<u8>,
  offsets: StaticArray<i32>,
): void {
  const output = new Operations(codes);
  const arenaMark = getArenaMark();
  for (let index = 0; index < count; index++) {
    addAlignment(references.getTokens(index), hypotheses.getTokens(index), usesSimilarity, output);
    offsets[index + 1] = offsets[0] + output.length;
    releaseToMark(arenaMark);
  }
}
