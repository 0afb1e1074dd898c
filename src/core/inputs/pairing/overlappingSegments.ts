import { Lazy } from '../../base/lazy.ts';
import type { TimeSpan } from '../../formats/json/wordItems.ts';
import { FIRST_WORD_ID, type Transcript } from '../../transcript/transcript.ts';
import { Vocabulary } from '../../transcript/vocabulary.ts';
import { searchAssignment, type OverlapWord } from './overlapSearch.ts';

/** Pairing precedes normalisation, so it compares runs of letters and digits, or Han and kana. */
const TOKEN = new Lazy(
  () =>
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+/gv,
);

export interface TimedSegment extends TimeSpan {
  readonly entry: number;
  readonly utterance: number;
}

/** Returns the runs of two or more `segments`, sorted by begin time, that overlaps connect. */
export function findOverlapGroups<Segment extends TimeSpan>(
  segments: readonly Segment[],
): Segment[][] {
  const groups: Segment[][] = [];
  let groupEnd = -Infinity;
  for (const segment of segments) {
    if (segment.beginSeconds < groupEnd) {
      groups.at(-1)!.push(segment);
    } else {
      groups.push([segment]);
    }
    groupEnd = Math.max(groupEnd, segment.endSeconds);
  }
  return groups.filter(({ length }) => length > 1);
}

/**
 * Times cannot tell which of two simultaneous segments a word belongs to. This changes
 * `wordUtterances` so that each word of a group is in the segment where it aligns best, among its
 * current one and those that it overlaps.
 */
export function reassignOverlappedWords(
  reference: Transcript,
  groups: readonly (readonly TimedSegment[])[],
  hypothesis: Transcript,
  wordUtterances: Int32Array,
): void {
  const vocabulary = new Vocabulary();
  const tokenizeReferenceWord = createWordTokenizer(reference, vocabulary);
  const tokenizeHypothesisWord = createWordTokenizer(hypothesis, vocabulary);
  const wordsByGroup = groups.map((): number[] => []);
  const groupByUtterance = new Map(
    groups.flatMap((segments, group) => segments.map(({ utterance }) => [utterance, group])),
  );
  wordUtterances.forEach((utterance, word) => {
    wordsByGroup[groupByUtterance.get(utterance) ?? -1]?.push(word);
  });
  groups.forEach((segments, group) => {
    const { ids, beginSeconds, durationSeconds } = hypothesis.words;
    // An alternation must stay within one segment.
    if (wordsByGroup[group].some((word) => ids[word] < FIRST_WORD_ID)) {
      return;
    }
    const words = wordsByGroup[group].filter((word) => tokenizeHypothesisWord(word).length > 0);
    const indexByUtterance = new Map(segments.map(({ utterance }, index) => [utterance, index]));
    const overlapWords = words.map((word): OverlapWord => {
      const wordBegin = beginSeconds![word];
      const wordEnd = wordBegin + (durationSeconds?.[word] || 0);
      const current = indexByUtterance.get(wordUtterances[word])!;
      const candidates = [current];
      // The current segment is the first that ends after the word's midpoint.
      for (
        let index = Math.max(0, current - 1);
        segments[index]?.beginSeconds <= wordEnd;
        index++
      ) {
        if (index !== current && segments[index].endSeconds > wordBegin) {
          candidates.push(index);
        }
      }
      return { tokens: tokenizeHypothesisWord(word), segments: candidates };
    });
    const { wordOffsets } = reference.entries;
    const segmentTokens = segments.map(({ entry }) =>
      Array.from({ length: wordOffsets[entry + 1] - wordOffsets[entry] }, (_, offset) =>
        tokenizeReferenceWord(wordOffsets[entry] + offset),
      ).flat(),
    );
    searchAssignment(segmentTokens, overlapWords).forEach((segment, index) => {
      wordUtterances[words[index]] = segments[segment].utterance;
    });
  });
}

function createWordTokenizer(
  { spellings, words }: Transcript,
  vocabulary: Vocabulary,
): (word: number) => readonly number[] {
  const tokensById = new Array<number[] | undefined>(spellings.length);
  return (word) => {
    const id = words.ids[word];
    return (tokensById[id] ??= Array.from(
      spellings[id].normalize('NFKC').toLowerCase().replace(/['’]/g, '').matchAll(TOKEN.value),
      ([token]) => vocabulary.intern(token),
    ));
  };
}
