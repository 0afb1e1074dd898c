import { FIRST_WORD_ID, getWordSpelling, type Transcript } from '../../transcript/transcript.ts';
import { getEvidence, type EvidenceContext } from '../evidenceContext.ts';
import { findAudio, hasAudioCandidates, type AudioFile } from '../findAudio.ts';
import { getWrittenTimes } from '../writtenTimes.ts';

/** A range of an audio file, and the entries of a transcript that transcribe it. */
export interface AudioSource {
  readonly id: string;
  readonly file: AudioFile;
  /** By channel, as the transcript names it. */
  readonly entriesByChannel: Map<string | undefined, number[]>;
}

/** A word with its times in the audio file. */
export interface SpokenWord {
  /** Its index in the transcript. */
  readonly word: number;
  readonly spelling: string;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  /** If false, the times are those of its segment, or else of its whole source. */
  readonly isTimed: boolean;
}

/** Groups the entries of `transcript` by their audio, opening no audio file. */
export function findAudioSources(context: EvidenceContext, transcript: Transcript): AudioSource[] {
  if (context.settings.audio === undefined && !hasAudioCandidates(context, transcript)) {
    return [];
  }
  const { ids, list, channels } = transcript.entries;
  const sources = new Map<string, AudioSource>();
  const entriesById = Map.groupBy(ids.keys(), (entry) => list?.utteranceIds[entry] ?? ids[entry]);
  const idsWithoutAudio: string[] = [];
  for (const [id, entries] of entriesById) {
    const file = findAudio(context, transcript, id);
    if (!file) {
      idsWithoutAudio.push(id);
      continue;
    }
    const key = `${file.offsetSeconds} ${file.endSeconds} ${file.path}`;
    const source: AudioSource = sources.get(key) ?? {
      id,
      file,
      entriesByChannel: new Map<string | undefined, number[]>(),
    };
    sources.set(key, source);
    for (const entry of entries) {
      const channelEntries = source.entriesByChannel.get(channels?.[entry]) ?? [];
      source.entriesByChannel.set(channels?.[entry], channelEntries);
      channelEntries.push(entry);
    }
  }
  const origin = context.settings.audio ?? sources.values().next().value?.file.origin;
  if (origin !== undefined) {
    warnOfMissingAudio(context, origin, idsWithoutAudio, entriesById.size);
  }
  return [...sources.values()];
}

export function warnOfMissingAudio(
  context: EvidenceContext,
  origin: string,
  ids: readonly string[],
  recordingCount: number,
): void {
  if (ids.length > 0) {
    const count = `${ids.length} of ${recordingCount} recordings`;
    const message = `No audio for ${count}, such as "${ids[0]}": no audio file has that name.`;
    getEvidence(context).addWarning({ message, file: origin });
  }
}

/** Lists the words of `entries`, which belong to `file`. `endSeconds` is where its range ends. */
export function listSpokenWords(
  context: EvidenceContext,
  transcript: Transcript,
  { offsetSeconds }: AudioFile,
  endSeconds: number,
  entries: readonly number[],
): SpokenWord[] {
  const times = getWrittenTimes(context, transcript);
  const { wordOffsets, beginSeconds: entryBegins, endSeconds: entryEnds } = transcript.entries;
  const words: SpokenWord[] = [];
  for (const entry of entries) {
    const [entryBegin, entryEnd] = [entryBegins?.[entry] ?? NaN, entryEnds?.[entry] ?? NaN];
    const entryTimes =
      entryEnd >= entryBegin
        ? { beginSeconds: offsetSeconds + entryBegin, endSeconds: offsetSeconds + entryEnd }
        : { beginSeconds: offsetSeconds, endSeconds };
    for (let word = wordOffsets[entry]; word < wordOffsets[entry + 1]; word++) {
      if (transcript.words.ids[word] >= FIRST_WORD_ID) {
        const isTimed = times.endSeconds[word] >= times.beginSeconds[word];
        words.push({
          word,
          spelling: getWordSpelling(transcript, word),
          beginSeconds: isTimed
            ? offsetSeconds + times.beginSeconds[word]
            : entryTimes.beginSeconds,
          endSeconds: isTimed ? offsetSeconds + times.endSeconds[word] : entryTimes.endSeconds,
          isTimed,
        });
      }
    }
  }
  return words;
}
