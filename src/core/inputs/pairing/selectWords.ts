import { getSharedIndexRange } from '../../base/indexRange.ts';
import { validateHypothesisCount } from '../../transcript/inputLimits.ts';
import { ABSENT, type WordSelection } from '../../transcript/tokenizedTranscript.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import type { UtteranceMapping } from './utteranceSet.ts';

/**
 * Selects the mapped words, grouped by utterance. Of an N-best list, selects the entries of rank 0.
 */
export function selectBestWords(mapping: UtteranceMapping, utteranceCount: number): WordSelection {
  const { transcript, utterances, wordUtterances, coveringEntries } = mapping;
  if (wordUtterances && coveringEntries) {
    return { transcript, entries: coveringEntries, ...groupWords(wordUtterances, utteranceCount) };
  }
  if (
    utterances.length === utteranceCount &&
    utterances.every((utterance, entry) => utterance === entry)
  ) {
    const words = getSharedIndexRange(transcript.words.ids.length);
    return { transcript, entries: utterances, offsets: transcript.entries.wordOffsets, words };
  }
  const [bestEntries = []] = groupEntriesByRank(mapping);
  return selectEntries(mapping, bestEntries, utteranceCount);
}

/** Returns one selection for each N-best rank after the first. */
export function selectAlternatives(
  mapping: UtteranceMapping,
  utteranceCount: number,
): WordSelection[] {
  const alternatives = mapping.transcript.entries.list ? groupEntriesByRank(mapping).slice(1) : [];
  validateHypothesisCount(alternatives.length + 1, mapping.transcript.path);
  return Array.from(alternatives, (entries = []) =>
    selectEntries(mapping, entries, utteranceCount),
  );
}

function groupEntriesByRank({ transcript, utterances }: UtteranceMapping): number[][] {
  const ranks = transcript.entries.list?.ranks;
  const byRank: number[][] = [];
  for (let entry = 0; entry < utterances.length; entry++) {
    if (utterances[entry] >= 0) {
      (byRank[ranks?.[entry] ?? 0] ??= []).push(entry);
    }
  }
  return byRank;
}

function selectEntries(
  { transcript, utterances, order }: UtteranceMapping,
  selectedEntries: number[],
  utteranceCount: number,
): WordSelection {
  const { ids, channels, wordOffsets, beginSeconds } = transcript.entries;
  if (transcript.keyType === 'segment' && beginSeconds) {
    selectedEntries.sort((a, b) => beginSeconds[a] - beginSeconds[b]);
  }
  if (order) {
    selectedEntries.sort((a, b) => order[a] - order[b]);
  }
  const entries = new Int32Array(utteranceCount).fill(ABSENT);
  const offsets = new Int32Array(utteranceCount + 1);
  const multiChannelUtterances = new Set<number>();
  for (const entry of selectedEntries) {
    const utterance = utterances[entry];
    offsets[utterance + 1] += wordOffsets[entry + 1] - wordOffsets[entry];
    if (entries[utterance] === ABSENT) {
      entries[utterance] = entry;
    } else if (channels && transcript.keyType === 'id' && ids[entry] === ids[entries[utterance]]) {
      multiChannelUtterances.add(utterance);
    }
  }
  const cursors = convertCountsToOffsets(offsets);
  const words = new Int32Array(offsets[utteranceCount]);
  for (const entry of selectedEntries) {
    let cursor = cursors[utterances[entry]];
    for (let word = wordOffsets[entry]; word < wordOffsets[entry + 1]; word++) {
      words[cursor++] = word;
    }
    cursors[utterances[entry]] = cursor;
  }
  for (const utterance of multiChannelUtterances) {
    interleaveChannels(transcript, words.subarray(offsets[utterance], offsets[utterance + 1]));
  }
  return { transcript, entries, offsets, words };
}

/**
 * Sorts `selectedWords` by begin time, as in a transcript of the whole call that merges the
 * channels.
 */
function interleaveChannels({ words }: Transcript, selectedWords: Int32Array): void {
  const { beginSeconds } = words;
  if (beginSeconds && selectedWords.every((word) => !Number.isNaN(beginSeconds[word]))) {
    selectedWords.sort((a, b) => beginSeconds[a] - beginSeconds[b] || a - b);
  }
}

function groupWords(
  wordUtterances: Int32Array,
  utteranceCount: number,
): Pick<WordSelection, 'offsets' | 'words'> {
  const offsets = new Int32Array(utteranceCount + 1);
  for (const utterance of wordUtterances) {
    if (utterance >= 0) {
      offsets[utterance + 1]++;
    }
  }
  const cursors = convertCountsToOffsets(offsets);
  const words = new Int32Array(offsets[utteranceCount]);
  wordUtterances.forEach((utterance, word) => {
    if (utterance >= 0) {
      words[cursors[utterance]++] = word;
    }
  });
  return { offsets, words };
}

/** Converts counts to offsets in place, and returns a copy for use as write cursors. */
function convertCountsToOffsets(offsets: Int32Array): Int32Array {
  for (let index = 1; index < offsets.length; index++) {
    offsets[index] += offsets[index - 1];
  }
  return offsets.slice();
}
