import path from 'node:path';
import type { ErrorCounts } from '../core/index.ts';
import { formatPercent } from '../node/text/layout.ts';

export { formatPercent };

/** Formats `probability` as a percentage, clamped to 1–99% so that it never appears certain. */
export function formatProbability(probability: number): string {
  return `${Math.min(99, Math.max(1, Math.round(100 * probability)))}%`;
}

export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function describeCounts(counts: ErrorCounts): string {
  const errors = [
    formatCount(counts.substitutions, 'substitution'),
    formatCount(counts.deletions, 'deletion'),
    formatCount(counts.insertions, 'insertion'),
  ];
  return `${errors.join(', ')} in ${formatCount(counts.referenceLength, 'word')}`;
}

/** Formats counts compactly, as in `2 S, 1 I`. */
function formatShortCounts({ substitutions, deletions, insertions }: ErrorCounts): string {
  const parts = Object.entries({ S: substitutions, D: deletions, I: insertions });
  return parts
    .flatMap(([abbreviation, count]) => (count > 0 ? `${count} ${abbreviation}` : []))
    .join(', ');
}

export function describeRate(rateName: string, counts: ErrorCounts): string {
  return counts.errors === 0
    ? 'no errors'
    : `${rateName} ${formatPercent(counts.errorRate)} · ${formatShortCounts(counts)}`;
}

/** Joins `words`, truncated to `maxWords`. */
export function formatPhrase(words: readonly string[], maxWords: number): string {
  const text = words.slice(0, maxWords).join(' ');
  return words.length > maxWords ? `${text} … ${words.length - maxWords} more` : text;
}

/** Returns the path of `file` relative to the directory of `baseFile`. */
export function getRelativeName(baseFile: string, file: string): string {
  return path.relative(path.dirname(baseFile), file) || path.basename(file);
}
