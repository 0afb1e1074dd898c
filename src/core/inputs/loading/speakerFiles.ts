import { createProblem } from '../../base/problem.ts';
import { shareAnyId, withIds } from '../../transcript/entryIds.ts';
import { getEntrySpan, type Transcript } from '../../transcript/transcript.ts';

/** A numbered suffix marks consecutive parts, whose times cannot be interleaved. */
const ID_WITH_SUFFIX = /^(.+)[-_.](?!(?:part|chunk|seg|segment)?\d+$)([^-_.]+)$/i;

/**
 * Returns a function that removes the suffix from the recording ids of timed segments, if they
 * pair across `transcripts` only without it. That joins a file for each speaker, such as
 * `visit1_doctor` and `visit1_patient`, into the recording `visit1`.
 */
export function createSpeakerFileMerger(
  transcripts: readonly Transcript[],
): (transcript: Transcript) => Transcript {
  const sharesIds = (first: Transcript, second: Transcript): boolean =>
    shareAnyId(first.entries.ids, second.entries.ids);
  const mergedTranscripts = new Map<Transcript, Transcript>();
  for (const transcript of transcripts.filter(({ keyType }) => keyType === 'segment')) {
    const unpaired = transcripts.filter((other) => !sharesIds(transcript, other));
    const merged = unpaired.length > 0 ? removeIdSuffixes(transcript) : undefined;
    const pairsWith = (other: Transcript): boolean =>
      [other, removeIdSuffixes(other)].some(
        (variant) => variant && merged && sharesIds(merged, variant),
      );
    if (merged && (unpaired.some(pairsWith) || isOneRecordingBesideFile(merged, unpaired))) {
      mergedTranscripts.set(transcript, merged);
    }
  }
  return (transcript) => mergedTranscripts.get(transcript) ?? transcript;
}

/** A single file without ids pairs with one recording, whatever its name. */
function isOneRecordingBesideFile(merged: Transcript, others: readonly Transcript[]): boolean {
  const hasNoIds = ({ sources, keyType, isNamedByFile }: Transcript): boolean =>
    sources.length === 1 && (keyType === 'line' || isNamedByFile === true);
  return (
    merged.sources.length > 1 && new Set(merged.entries.ids).size === 1 && others.some(hasNoIds)
  );
}

/** Undefined unless every id has a suffix. Where suffixes tell files apart, they are the speakers. */
function removeIdSuffixes(transcript: Transcript): Transcript | undefined {
  const { entries, keyType, isNamedByFile, sources, problems } = transcript;
  if (
    keyType !== 'segment' ||
    entries.ids.length === 0 ||
    (isNamedByFile && sources.length === 1)
  ) {
    return undefined;
  }
  const matches = entries.ids.map((id) => ID_WITH_SUFFIX.exec(id));
  if (!matches.every((match) => match !== null)) {
    return undefined;
  }
  const ids = matches.map(([, recording]) => recording);
  const suffixes = matches.map(([, , suffix]) => suffix);
  const areSpeakers = new Set(ids).size < new Set(entries.ids).size;
  if (areSpeakers ? !isNamedByFile : new Set(suffixes).size > 1) {
    return undefined;
  }
  const message = areSpeakers
    ? `Each file is read as one speaker of a recording: this is "${suffixes[0]}" of "${ids[0]}".`
    : `Ids are paired without their common suffix: "${entries.ids[0]}" is "${ids[0]}".`;
  const renamed = withIds(transcript, { ids });
  return {
    ...renamed,
    ...(areSpeakers && {
      entries: { ...renamed.entries, speakers: suffixes },
      words: { ...transcript.words, speakers: undefined },
    }),
    problems: [...problems, createProblem(getEntrySpan(transcript, 0), 'warning', message)],
  };
}
