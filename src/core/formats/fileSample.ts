import type { Source } from '../base/source.ts';
import { getExtension } from './fileNames.ts';
import { LineScanner } from './scanning/lineScanner.ts';

const SAMPLED_LINES = 100;
const SAMPLED_FIELDS = 12;

export interface SampleLine {
  readonly text: string;
  /** The first `SAMPLED_FIELDS` fields; at least one. */
  readonly fields: readonly string[];
  readonly lastField: string;
}

/**
 * The first lines of a file, excluding blank lines and `;;` comments. Used for format detection.
 */
export interface FileSample {
  readonly source: Source;
  readonly extension: string;
  readonly lines: readonly SampleLine[];
}

export function createFileSample(source: Source, maxLines = SAMPLED_LINES): FileSample {
  const scanner = new LineScanner(source.text);
  const lines: SampleLine[] = [];
  while (lines.length < maxLines && scanner.nextRecord()) {
    const lineStart = scanner.start;
    const fields = [scanner.getField()];
    const { start, end } = scanner.findLastField();
    while (fields.length < SAMPLED_FIELDS && scanner.nextField()) {
      fields.push(scanner.getField());
    }
    const lastField = source.text.slice(start, end) || fields[0];
    lines.push({ text: source.text.slice(lineStart, end), fields, lastField });
  }
  return { source, extension: getExtension(source.path), lines };
}

/** The fraction of `items` that satisfy `predicate`; 0 if `items` is empty. */
export function computeFraction<T>(items: readonly T[], predicate: (item: T) => boolean): number {
  return items.filter(predicate).length / Math.max(items.length, 1);
}

/** At most `maxCount` of `items`, evenly spaced from the first to the last. */
export function sampleEvenly<T>(items: readonly T[], maxCount: number): readonly T[] {
  const stride = (items.length - 1) / (maxCount - 1);
  return items.length <= maxCount
    ? items
    : Array.from({ length: maxCount }, (_, index) => items[Math.round(index * stride)]);
}

export function getFirstFields(sample: FileSample): string[] {
  return sample.lines.map((line) => line.fields[0]);
}
