import type { FillerPredicate } from './disfluencies.ts';
import { assignKind, isGap, isUnclassified, findRuns, type Link } from './wordLinks.ts';

/** Shorter runs of deletions or insertions occur in ordinary misrecognition. */
const MIN_GAP_RUN_LENGTH = 4;

/**
 * Classifies an utterance in which one side has no words, and the other has a word that is not a
 * filler.
 */
export function classifyEmptySide(links: readonly Link[], isFiller: FillerPredicate): void {
  const isEmpty =
    !links.some((link) => link.referenceWord) || !links.some((link) => link.hypothesisWord);
  if (isEmpty && links.some((link) => !isFiller(link.referenceWord || link.hypothesisWord))) {
    classifyGapRun(links.filter(isGap));
  }
}

/** Classifies runs of errors in which one side has many more words than the other. */
export function classifyGapRuns(links: readonly Link[]): void {
  // A common word inside a long gap often matches by chance, and must not split the run.
  const isIsolatedMatch = (index: number): boolean =>
    [-2, -1, 1, 2].every((offset) => index + offset in links && isGap(links[index + offset]));
  for (const run of findRuns(links, (link, index) => link.isError || isIsolatedMatch(index))) {
    if (run.length < MIN_GAP_RUN_LENGTH) {
      continue;
    }
    const unclassified = run.filter(isUnclassified);
    const substitutionCount = unclassified.filter((link) => !isGap(link)).length;
    for (const side of ['referenceWord', 'hypothesisWord'] as const) {
      const gaps = unclassified.filter((link) => isGap(link) && link[side]);
      if (gaps.length >= MIN_GAP_RUN_LENGTH && gaps.length > substitutionCount) {
        // A filler or a repeat inside the run is reclassified as part of it.
        const span = run.slice(run.indexOf(gaps[0]), run.indexOf(gaps[gaps.length - 1]) + 1);
        const gapRun = span.filter((link) => isGap(link) && link[side] && isAbsorbable(link));
        gapRun.forEach((link) => (link.event = undefined));
        classifyGapRun(gapRun);
      }
    }
  }
}

function isAbsorbable({ event }: Link): boolean {
  return !event || event.kind === 'filler' || event.kind === 'repetition';
}

function classifyGapRun(gaps: readonly Link[]): void {
  assignKind(gaps, gaps[0]?.referenceWord ? 'droppedStretch' : 'nothingSaid');
}
