import { Mark, type Phrase } from '../transcript/tokenizedTranscript.ts';
import { Markup } from '../transcript/transcript.ts';
import { countErrors } from './errorCounts.ts';

export function hasSeveralReferences({ marks }: Phrase): boolean {
  return marks?.[0] === Mark.ReferenceBoundary;
}

/** The text of one reference, which starts at `start` in the phrase that combines them all. */
interface ReferenceBranch extends Phrase {
  readonly start: number;
}

/** Returns the branch for which `align` gives the fewest errors; on a tie, the first. */
export function selectBestReference(
  { tokens, marks }: Phrase,
  align: (branch: Phrase) => Uint8Array,
): ReferenceBranch {
  const branches: ReferenceBranch[] = [];
  for (let start = 1; start < tokens.length;) {
    const end = marks!.indexOf(Mark.ReferenceBoundary, start);
    branches.push({
      start,
      tokens: tokens.subarray(start, end),
      marks: marks!.subarray(start, end),
    });
    start = end + (tokens[end] === Markup.Null ? 2 : 1);
  }
  const errorCounts = branches.map((branch) => countErrors(align(branch)).errors);
  return branches[errorCounts.indexOf(Math.min(...errorCounts))];
}
