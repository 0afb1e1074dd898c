import { findLastIndexAtMost } from './binarySearch.ts';
import { LatestResultCache } from './latestResultCache.ts';

/**
 * Stands in a `Source` for bytes that could not be decoded. It is a noncharacter, unlike U+FFFD,
 * which recognisers write for half of a character.
 */
export const UNDECODABLE_CHARACTER = '\uffff';

/** The text of one file. Every offset into it counts UTF-16 code units, as the editor does. */
export interface Source {
  readonly path: string;
  readonly text: string;
  /** What has been parsed from `text`. Use {@link getSourceCache}, which creates it. */
  cache?: LatestResultCache;
}

/** A 1-based line and column in a source. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export function getSourceCache(source: Source): LatestResultCache {
  return (source.cache ??= new LatestResultCache());
}

/** Built on first use, because scoring a clean file never needs line numbers. */
function getLineStarts(source: Source): number[] {
  return getSourceCache(source).getOrCompute('line starts', [], () => {
    const starts = [0];
    const lineBreak = /\r\n?|\n/g;
    while (lineBreak.test(source.text)) {
      starts.push(lineBreak.lastIndex);
    }
    return starts;
  });
}

export function offsetToPosition(source: Source, offset: number): Position {
  const starts = getLineStarts(source);
  const index = findLastIndexAtMost(starts, offset);
  return { line: index + 1, column: offset - starts[index] + 1 };
}

/** A line past the end gives the end of the text. */
export function positionToOffset(source: Source, { line, column }: Position): number {
  const starts = getLineStarts(source);
  return line > starts.length ? source.text.length : starts[line - 1] + column - 1;
}
