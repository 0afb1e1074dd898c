import { getSourceCache } from '../../base/source.ts';
import type { HypothesisList, Transcript } from '../../transcript/transcript.ts';
import { isNbestFileName } from '../fileNames.ts';
import { createListFromRankedIds, listAdjacentRankPairs } from './nbestRanks.ts';

/** Fewer similar pairs may occur by chance, as with two takes of one prompt. */
const MIN_COMPARED_PAIRS = 4;
const MAX_COMPARED_PAIRS = 500;
/** Alternatives for one utterance share most of their words; a speaker's utterances do not. */
const MIN_SHARED_WORD_FRACTION = 0.6;

export function withNbestList(
  transcript: Transcript,
  list: HypothesisList | undefined,
): Transcript {
  return { ...transcript, entries: { ...transcript.entries, list } };
}

/** The transcript as an N-best list, if all its ids end in a rank. The result is cached. */
export function withRanksFromIds(transcript: Transcript): Transcript | undefined {
  if (transcript.entries.list) {
    return transcript;
  }
  const { keyType, isNamedByFile, sources, entries, part = '' } = transcript;
  if (keyType !== 'id' || isNamedByFile || entries.starts.length === 0) {
    return undefined;
  }
  return getSourceCache(sources[0]).getOrCompute(`ranked ${part}`, [transcript], () => {
    const list = createListFromRankedIds(entries.ids);
    return list && withNbestList(transcript, list);
  });
}

/** The transcript as an N-best list if its name or its words show it to be one; else unchanged. */
export function withDetectedNbestList(transcript: Transcript): Transcript {
  const ranked = withRanksFromIds(transcript);
  const list = ranked?.entries.list;
  return list && (isNbestFileName(ranked.path) || containsAlternatives(ranked, list))
    ? ranked
    : transcript;
}

function containsAlternatives({ entries, words }: Transcript, list: HypothesisList): boolean {
  const getWordIds = (entry: number): Int32Array =>
    words.ids.subarray(entries.wordOffsets[entry], entries.wordOffsets[entry + 1]);
  const pairs = listAdjacentRankPairs(list).slice(0, MAX_COMPARED_PAIRS);
  let sharedWordCount = 0;
  let totalWordCount = 0;
  let identicalPairCount = 0;
  for (const [better, worse] of pairs) {
    const betterWordIds = new Set(getWordIds(better));
    sharedWordCount += getWordIds(worse).filter((id) => betterWordIds.has(id)).length;
    totalWordCount += getWordIds(worse).length;
    identicalPairCount += Number(getWordIds(better).join() === getWordIds(worse).join());
  }
  // Entries that mostly repeat each other are takes of one prompt.
  const areMostlyDistinct = identicalPairCount < 0.5 * pairs.length;
  return (
    pairs.length >= MIN_COMPARED_PAIRS &&
    areMostlyDistinct &&
    sharedWordCount > MIN_SHARED_WORD_FRACTION * totalWordCount
  );
}
