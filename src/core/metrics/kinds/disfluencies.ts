import {
  assignKind,
  hasDigit,
  isGap,
  isUnclassified,
  findRuns,
  getSideWords,
  type Link,
  type Side,
} from './wordLinks.ts';

const FILLER_PHRASES = ['you know', 'i mean'];

/** The maximum length, in words, of a phrase that is detected as repeated. */
const MAX_REPEAT_LENGTH = 12;

export type FillerPredicate = (word: string) => boolean;

/** "Um" and "er" are words in German and Portuguese. */
const UNIVERSAL_FILLER_PATTERN =
  /^(u+h+m*|h+m+|mm+|mhm+|e+h+m+|ä+h+m*|e+u+h+|э+м*|呃|嗯|えー+と?)$/u;
const ENGLISH_FILLER_PATTERN = /^(u+m+|e+rm?|a+h+|e+h+|huh|uhhuh|mmhmm)$/;

export function createFillerPredicate(isEnglish: boolean): FillerPredicate {
  return (word) =>
    UNIVERSAL_FILLER_PATTERN.test(word) || (isEnglish && ENGLISH_FILLER_PATTERN.test(word));
}

/** Classifies fillers that were deleted, inserted, or substituted for other fillers. */
export function classifyFillers(links: readonly Link[], isFiller: FillerPredicate): void {
  for (const link of links.filter(isUnclassified)) {
    if (
      (!link.referenceWord || isFiller(link.referenceWord)) &&
      (!link.hypothesisWord || isFiller(link.hypothesisWord))
    ) {
      assignKind([link], 'filler');
    }
  }
}

/** Classifies substitutions between a filler and a word, and deleted or inserted filler phrases. */
export function classifyNearFillers(run: readonly Link[], isFiller: FillerPredicate): void {
  run.forEach((link, index) => {
    const pair = run.slice(index, index + 2);
    const isPhrase = (side: Side): boolean =>
      FILLER_PHRASES.includes(getSideWords(pair, side).join(' '));
    if (isFiller(link.referenceWord) || isFiller(link.hypothesisWord)) {
      assignKind([link], 'filler');
    } else if (
      pair.every(isGap) &&
      pair.every(isUnclassified) &&
      (isPhrase('referenceWord') || isPhrase('hypothesisWord'))
    ) {
      assignKind(pair, 'filler');
    }
  });
}

/** Classifies repeats and false starts that the system deleted, and repeats that it inserted. */
export function classifyRepetitions(links: readonly Link[], isFiller: FillerPredicate): void {
  const repeats = new Set<Link>();
  // Aligned with a year in digits, "twenty twenty" is not a repetition.
  const nearDigits = new Set(
    findRuns(links, isUnclassified)
      .filter((run) => run.length > 1 && run.some(hasDigit))
      .flat(),
  );
  for (const side of ['referenceWord', 'hypothesisWord'] as const) {
    const isCandidate = (link: Link): boolean =>
      isUnclassified(link) && isGap(link) && link[side] !== '' && !nearDigits.has(link);
    if (!links.some(isCandidate)) {
      continue;
    }
    const contentLinks = links.filter((link) => link[side] && !isFiller(link[side]));
    contentLinks.forEach((link, index) => {
      if (
        isCandidate(link) &&
        (isRepeat(contentLinks, side, index) || isFalseStart(link[side], contentLinks[index + 1]))
      ) {
        repeats.add(link);
      }
    });
  }
  for (const run of findRuns(links, (link) => repeats.has(link))) {
    assignKind(run, 'repetition');
  }
}

/** Whether the word at `index` is in a phrase that occurs twice in a row. */
function isRepeat(links: readonly Link[], side: Side, index: number): boolean {
  for (let period = 1; period <= MAX_REPEAT_LENGTH; period++) {
    const isRepeatedAfterPeriod = (position: number): boolean =>
      position >= 0 &&
      position + period < links.length &&
      links[position][side] === links[position + period][side];
    for (const position of [index, index - period].filter(isRepeatedAfterPeriod)) {
      let start = position;
      let end = position + 1;
      while (end - start < period && isRepeatedAfterPeriod(start - 1)) {
        start--;
      }
      while (end - start < period && isRepeatedAfterPeriod(end)) {
        end++;
      }
      // If both copies were deleted, the repetition is not the cause of the error.
      const copies = links.slice(start, end + period);
      if (
        end - start === period &&
        (side === 'hypothesisWord' || copies.some((link) => link.hypothesisWord))
      ) {
        return true;
      }
    }
  }
  return false;
}

/**
 * Matches `th the` and `we we're`. Articles and short prepositions are excluded: they are prefixes
 * of too many words.
 */
function isFalseStart(word: string, next: Link | undefined): boolean {
  return (
    next !== undefined &&
    !next.isError &&
    next.referenceWord.startsWith(word) &&
    !/^(a|an|the|in|to)$/.test(word)
  );
}
