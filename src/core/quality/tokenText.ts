import type { Evaluation } from '../corpus/evaluation.ts';
import { getWordTimes } from '../evidence/wordTimes.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { getWordEntry, getWordSpelling } from '../transcript/transcript.ts';

export interface TimeRange {
  readonly beginSeconds: number;
  readonly endSeconds: number;
}

/** Returns the times of a token's word, or else those of its segment. */
export function findTokenTimes(
  evaluation: Evaluation,
  tokenized: TokenizedTranscript,
  token: number,
): TimeRange | undefined {
  const word = tokenized.words[token];
  const times = getWordTimes(evaluation, tokenized);
  if (times.endSeconds[word] >= times.beginSeconds[word]) {
    return { beginSeconds: times.beginSeconds[word], endSeconds: times.endSeconds[word] };
  }
  const { entries } = tokenized.transcript;
  const entry = getWordEntry(tokenized.transcript, word);
  const beginSeconds = entries.beginSeconds?.[entry] ?? NaN;
  const endSeconds = entries.endSeconds?.[entry] ?? NaN;
  return endSeconds >= beginSeconds ? { beginSeconds, endSeconds } : undefined;
}

/** Returns the words of the tokens from `first` up to `end` as written, each once. */
export function joinWrittenWords(
  { transcript, words }: TokenizedTranscript,
  first: number,
  end: number,
): string {
  const distinctWords = new Set(words.subarray(first, end));
  return Array.from(distinctWords, (word) => getWordSpelling(transcript, word)).join(' ');
}
