import type { Evaluation } from '../../corpus/evaluation.ts';
import { readUtteranceSpeakers } from '../../formats/kaldiData.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../../transcript/transcript.ts';

/** An optional value for each utterance. */
export type UtteranceValues = readonly (string | undefined)[];

/** Speaker, chapter and sentence. */
const LIBRISPEECH_ID_PATTERN = /^\d+-\d+-\d{4}$/;

/**
 * Returns the tokenized transcript whose entries supply utterance metadata: the first reference, or else
 * the first system.
 */
export function getMetadataSource(evaluation: Evaluation): TokenizedTranscript {
  return evaluation.references.at(0) ?? evaluation.systems[0].tokenized;
}

/**
 * Maps `values`, indexed by entry, to utterances. An utterance has a value only if all entries
 * joined into it agree.
 */
export function mapEntryValuesToUtterances(
  tokenized: TokenizedTranscript,
  values: readonly string[],
): UtteranceValues {
  const { entries, offsets, words, transcript } = tokenized;
  return Array.from(entries, (firstEntry, utterance) => {
    if (firstEntry === ABSENT) {
      return undefined;
    }
    const { wordOffsets } = transcript.entries;
    for (let position = offsets[utterance]; position < offsets[utterance + 1]; position++) {
      const word = words[position];
      const isInFirstEntry = word >= wordOffsets[firstEntry] && word < wordOffsets[firstEntry + 1];
      if (!isInFirstEntry && values[getWordEntry(transcript, word)] !== values[firstEntry]) {
        return undefined;
      }
    }
    return values[firstEntry] || undefined;
  });
}

/** Returns the speakers given in the transcript, or else in a sibling `utt2spk` file. */
export function findExplicitSpeakers(evaluation: Evaluation): UtteranceValues | undefined {
  const tokenized = getMetadataSource(evaluation);
  const { entries, path } = tokenized.transcript;
  const transcriptSpeakers =
    entries.speakers && mapEntryValuesToUtterances(tokenized, entries.speakers);
  if (transcriptSpeakers?.some(Boolean)) {
    return transcriptSpeakers;
  }
  const speakerByUtteranceId = readUtteranceSpeakers(evaluation.fileSystem, path);
  const sidecarSpeakers =
    speakerByUtteranceId && evaluation.utteranceIds.map((id) => speakerByUtteranceId.get(id));
  // Kaldi requires utt2spk even if speakers are unknown; each speaker id then equals the utterance
  // id.
  const isInformative = sidecarSpeakers?.some(
    (speaker, utterance) => speaker && speaker !== evaluation.utteranceIds[utterance],
  );
  return isInformative ? sidecarSpeakers : undefined;
}

/**
 * Returns the first field of each id, if the id convention makes it the speaker and it splits the
 * utterances into non-trivial groups.
 */
export function inferSpeakersFromIds(evaluation: Evaluation): UtteranceValues | undefined {
  const ids = evaluation.utteranceIds;
  if (
    getMetadataSource(evaluation).transcript.format !== 'trn' &&
    !ids.every((id) => LIBRISPEECH_ID_PATTERN.test(id))
  ) {
    return undefined;
  }
  // As in sclite, a hyphen takes precedence.
  const speakers = ids.map((id) =>
    (/^([^-]+)-/.exec(id) ?? /^([^_]+)_/.exec(id))?.[1].toLowerCase(),
  );
  const speakerCount = new Set(speakers).size;
  return speakers.every(Boolean) && speakerCount > 1 && speakerCount < ids.length
    ? speakers
    : undefined;
}
