import type { Span } from '../base/problem.ts';
import type { Source } from '../base/source.ts';

export interface RuleLine extends Span {
  /** Without white space at either end. */
  readonly text: string;
}

/** The lines of a rule file that are not blank. */
export function splitRuleLines(source: Source): RuleLine[] {
  return Array.from(source.text.matchAll(/\S[^\r\n]*/g), ({ 0: line, index: start }) => {
    const text = line.trimEnd();
    return { source, start, end: start + text.length, text };
  });
}

/** The error for a rule line that contains U+FFFD. */
export const INVALID_ENCODING_MESSAGE =
  'This line has bytes that are not valid in the encoding; try --encoding.';
