import type { LowConfidenceWord, FlaggedRun, SuspectedReferenceError } from '../../core/index.ts';
import { formatProbability, formatCount } from '../formatting.ts';

const quoteWords = (words: readonly string[]): string => `“${words.join(' ')}”`;

export function describeLowConfidenceWord({
  word,
  confidence,
  rawScoreName,
  cause,
}: LowConfidenceWord): string {
  const scoreText =
    rawScoreName === undefined
      ? `predicted ${formatProbability(1 - confidence)} likely wrong`
      : `${rawScoreName} ${confidence.toFixed(2)}`;
  return `${quoteWords([word])}: ${scoreText}${cause === undefined ? '' : `; likeliest cause: ${cause}`}`;
}

export function describeFlaggedRun({ label, wordCount }: FlaggedRun): string {
  return `Possible hallucination: ${label} (${formatCount(wordCount, 'word')})`;
}

export function describeSuspectedError(
  { referenceWords, hypothesisWords }: SuspectedReferenceError,
  systemCount: number,
): string {
  const systemsText = systemCount === 2 ? 'both systems' : `all ${systemCount} systems`;
  if (hypothesisWords.length === 0) {
    return `Suspect reference: ${systemsText} left out ${quoteWords(referenceWords)}`;
  }
  const referenceText =
    referenceWords.length === 0 ? 'here too' : `for ${quoteWords(referenceWords)}`;
  return `Suspect reference: ${systemsText} heard ${quoteWords(hypothesisWords)} ${referenceText}`;
}

export function describeCorrection({
  referenceWords,
  hypothesisWords,
}: SuspectedReferenceError): string {
  if (hypothesisWords.length === 0) {
    return `Remove ${quoteWords(referenceWords)} from the reference`;
  }
  return referenceWords.length === 0
    ? `Add ${quoteWords(hypothesisWords)} to the reference`
    : `Change the reference to ${quoteWords(hypothesisWords)}`;
}
