import { countSharedTokens, tokenizeLoosely } from '../../formats/scanning/looseTokens.ts';
import type { Transcript } from '../../transcript/transcript.ts';

/** One reading of the files is clearly right if it pairs this many times the words of the other. */
const CLEAR_RATIO = 1.5;

export function isClearlyGreater(pairedCount: number, otherPairedCount: number): boolean {
  return pairedCount > CLEAR_RATIO * otherPairedCount;
}

/** The words of `entry` as written, joined by spaces. */
export function getEntryText({ entries, words, spellings }: Transcript, entry: number): string {
  const ids = words.ids.subarray(entries.wordOffsets[entry], entries.wordOffsets[entry + 1]);
  return Array.from(ids, (id) => spellings[id]).join(' ');
}

/** Compares two texts without regard to case, punctuation or word order. */
export function countPairedWords(first: string, second: string): number {
  return countSharedTokens(tokenizeLoosely(first), tokenizeLoosely(second));
}

/** Whether the transcripts have the same words, spelled alike, in entries of the same lengths. */
export function haveIdenticalWords(first: Transcript, second: Transcript): boolean {
  if (first === second) {
    return true;
  }
  const { wordOffsets } = first.entries;
  return (
    first.words.ids.length === second.words.ids.length &&
    first.words.ids.every(
      (id, word) => first.spellings[id] === second.spellings[second.words.ids[word]],
    ) &&
    wordOffsets.every((offset, entry) => offset === second.entries.wordOffsets[entry])
  );
}
