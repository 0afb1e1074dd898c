import { findAudio, type AudioFile } from '../../evidence/findAudio.ts';
import { getRecordingId } from '../../formats/fileNames.ts';
import { catchInputError } from '../../base/catchInputError.ts';
import { InputError } from '../../base/problem.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { TokenRange } from '../../review/alternatives.ts';
import { getWordEntry, type Transcript } from '../../transcript/transcript.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';

/** Finds the audio file of one transcript entry. */
export function findEntryAudioFile(
  evaluation: Evaluation,
  transcript: Transcript,
  entry: number,
): AudioFile | undefined {
  const { ids, list, sources, audioPaths } = transcript.entries;
  // Lines that are scored as one recording have no ids, so the id comes from the file name.
  const isSingleRecording =
    transcript.keyType === 'line' && evaluation.utteranceSet.pairingUnit === 'whole' && !audioPaths;
  const id = isSingleRecording
    ? getRecordingId(transcript.sources[sources[entry]].path)
    : (list?.utteranceIds[entry] ?? ids[entry]);
  return findAudio(evaluation, transcript, id);
}

/** The transcripts that can locate the audio of `utterance`, the opened system first. */
export function getAudioLookupTranscripts(
  { systems, reference }: Evaluation,
  utterance: number,
): TokenizedTranscript[] {
  const transcripts = reference ? [systems[0].tokenized, reference] : [systems[0].tokenized];
  return transcripts.filter(({ entries }) => entries[utterance] !== ABSENT);
}

export function findUtteranceAudioFile(
  evaluation: Evaluation,
  utterance: number,
): AudioFile | undefined {
  return getAudioLookupTranscripts(evaluation, utterance)
    .map(({ transcript, entries }) =>
      findEntryAudioFile(evaluation, transcript, entries[utterance]),
    )
    .find((file) => file !== undefined);
}

/** Finds the audio file of some of the first system's tokens. Undefined if it is ambiguous. */
export function findTokenAudioFile(
  evaluation: Evaluation,
  range: Omit<TokenRange, 'tokenized'>,
): AudioFile | undefined {
  const { tokenized } = evaluation.systems[0];
  const entry = findRangeEntry({ ...range, tokenized });
  const file = catchInputError(
    () =>
      (entry === ABSENT
        ? undefined
        : findEntryAudioFile(evaluation, tokenized.transcript, entry)) ??
      findUtteranceAudioFile(evaluation, range.utterance),
  );
  return file instanceof InputError ? undefined : file;
}

/** The entry of the first token or, for an empty range, that of the utterance. */
export function findRangeEntry({ tokenized, utterance, firstToken, endToken }: TokenRange): number {
  const { transcript, entries, words } = tokenized;
  return firstToken < endToken ? getWordEntry(transcript, words[firstToken]) : entries[utterance];
}

/** Opens no audio file. */
export function hasAudio(evaluation: Evaluation, utteranceId: string): boolean {
  const utterance = evaluation.utteranceIds.indexOf(utteranceId);
  const file = catchInputError(() => findUtteranceAudioFile(evaluation, utterance));
  return file !== undefined && !(file instanceof InputError);
}
