import { Lazy } from '../../base/lazy.ts';

export const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const TOKEN = new Lazy(() => RegExp(`${UNSPACED_SCRIPT.source}|[\\p{L}\\p{M}\\p{N}]+`, 'gu'));

/**
 * Lower-case words, or characters of a script without spaces. Accurate enough to estimate text
 * similarity.
 */
export function tokenizeLoosely(text: string): string[] {
  return text.toLowerCase().match(TOKEN.value) ?? [];
}

/** The size of the multiset intersection of `first` and `second`. */
export function countSharedTokens(first: readonly string[], second: readonly string[]): number {
  const unmatchedCounts = new Map<string, number>();
  for (const token of first) {
    unmatchedCounts.set(token, (unmatchedCounts.get(token) ?? 0) + 1);
  }
  let sharedCount = 0;
  for (const token of second) {
    const unmatchedCount = unmatchedCounts.get(token) ?? 0;
    unmatchedCounts.set(token, unmatchedCount - 1);
    sharedCount += Number(unmatchedCount > 0);
  }
  return sharedCount;
}
