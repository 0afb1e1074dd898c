import {
  FIRST_WORD_ID,
  Markup,
  getWordSpeaker,
  type Transcript,
} from '../transcript/transcript.ts';

/** A number that is NaN counts as absent. */
export interface OutputWord {
  readonly spelling: string;
  readonly beginSeconds?: number;
  readonly durationSeconds?: number;
  readonly confidence?: number;
  readonly speaker?: string;
}

export interface OutputUtterance {
  readonly id: string;
  readonly channel?: string;
  readonly words: readonly OutputWord[];
}

/** Returns what is written for the transcript's word at index `word`. */
type WordReplacer = (outputWord: OutputWord, word: number) => OutputWord[];

/**
 * Converts a transcript for `writeTranscript`. The segments of a recording and channel become one
 * utterance, an N-best entry gets its rank as an id suffix, and an alternation is reduced to its
 * first branch.
 */
export function toOutputUtterances(
  transcript: Transcript,
  replaceWord: WordReplacer = (outputWord) => [outputWord],
): OutputUtterance[] {
  const { ids, channels, list } = transcript.entries;
  const utterances = new Map<string, OutputUtterance & { words: OutputWord[] }>();
  ids.forEach((entryId, entry) => {
    const id = list ? `${list.utteranceIds[entry]}-${list.ranks[entry] + 1}` : entryId;
    const channel = channels?.[entry] || undefined;
    const key = `${id} ${channel}`;
    const utterance = utterances.get(key) ?? { id, channel, words: [] };
    utterances.set(key, utterance);
    toOutputWords(transcript, entry, replaceWord).forEach((word) => utterance.words.push(word));
  });
  return [...utterances.values()];
}

/** If no word has times, the segment's duration is divided equally among the words. */
function toOutputWords(
  transcript: Transcript,
  entry: number,
  replaceWord: WordReplacer,
): OutputWord[] {
  const { entries, words, spellings } = transcript;
  const wordIndices = selectFirstBranches(
    words.ids,
    entries.wordOffsets[entry],
    entries.wordOffsets[entry + 1],
  );
  const begin = entries.beginSeconds?.[entry] ?? NaN;
  const secondsPerWord = ((entries.endSeconds?.[entry] ?? NaN) - begin) / wordIndices.length;
  const isTimed = wordIndices.some((word) => Number.isFinite(words.beginSeconds?.[word]));
  return wordIndices.flatMap((word, index) =>
    replaceWord(
      {
        spelling: spellings[words.ids[word]],
        beginSeconds: isTimed ? words.beginSeconds?.[word] : begin + index * secondsPerWord,
        durationSeconds: isTimed ? words.durationSeconds?.[word] : secondsPerWord,
        confidence: words.confidences?.[word],
        speaker: getWordSpeaker(transcript, word) || undefined,
      },
      word,
    ),
  );
}

function selectFirstBranches(ids: Int32Array, from: number, to: number): number[] {
  const wordIndices: number[] = [];
  const isPastFirstBranch: boolean[] = [];
  for (let word = from; word < to; word++) {
    if (ids[word] === Markup.Open) {
      isPastFirstBranch.push(false);
    } else if (ids[word] === Markup.Next) {
      isPastFirstBranch[isPastFirstBranch.length - 1] = true;
    } else if (ids[word] === Markup.Close) {
      isPastFirstBranch.pop();
    } else if (ids[word] >= FIRST_WORD_ID && !isPastFirstBranch.includes(true)) {
      wordIndices.push(word);
    }
  }
  return wordIndices;
}
