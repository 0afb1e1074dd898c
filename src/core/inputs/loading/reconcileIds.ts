import type { FileSystem } from '../../base/fileSystem.ts';
import { isAudioName, getRecordingId } from '../../formats/fileNames.ts';
import { findKaldiDataFile } from '../../formats/kaldiData.ts';
import { haveSameIds, getUtteranceIds, shareAnyId, withIds } from '../../transcript/entryIds.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { toSegmentedTranscript, isKeyedByRecording, readSegments } from './kaldiSegments.ts';
import type { TranscriptCache } from './transcriptCache.ts';

/** Maps a transcript's ids to those by which it pairs with the other transcripts. */
export type IdReconciler = (transcript: Transcript) => Transcript;

/**
 * If `reference` and a system use different ids for the same speech, maps all transcripts to common
 * ids.
 */
export function createIdReconciler(
  fileSystem: FileSystem,
  cache: TranscriptCache,
  reference: Transcript | undefined,
  systems: readonly Transcript[],
): IdReconciler {
  const identity: IdReconciler = (transcript) => transcript;
  const unmatchedSystems = systems.filter((system) => reference && !sharesIds(reference, system));
  if (!reference || reference.keyType === 'line' || unmatchedSystems.length === 0) {
    return identity;
  }
  const computeCached = (
    transcript: Transcript,
    cacheKeys: unknown[],
    compute: () => Transcript,
  ): Transcript =>
    cache.getOrCompute(
      transcript.path,
      `reconciled ${transcript.part}`,
      [transcript, ...cacheKeys],
      compute,
    );

  const [segmentsPath, channelsPath] = ['segments', 'reco2file_and_channel'].map((name) =>
    findKaldiDataFile(fileSystem, reference.path, name),
  );
  if (segmentsPath !== undefined && reference.keyType === 'id') {
    const text = fileSystem.readText(segmentsPath);
    const channels = channelsPath && fileSystem.readText(channelsPath);
    const segments = readSegments({ path: segmentsPath, text }, channels);
    if (unmatchedSystems.some((system) => isKeyedByRecording(system, segments))) {
      return (transcript) =>
        transcript.entries.list ||
        !transcript.entries.ids.some((id) => segments.byUtterance.has(id))
          ? transcript
          : computeCached(transcript, [text, channels], () =>
              toSegmentedTranscript(transcript, segments),
            );
    }
  }
  const shortenIds: IdReconciler = (transcript) =>
    computeCached(transcript, [], () => withShortIds(transcript));
  return unmatchedSystems.some((system) => sharesIds(shortenIds(reference), shortenIds(system)))
    ? shortenIds
    : identity;
}

function sharesIds(reference: Transcript, system: Transcript): boolean {
  if (haveSameIds(reference.entries, system.entries)) {
    return true;
  }
  const ids = getUtteranceIds(system);
  return ids.length === 0 || shareAnyId(ids, reference.entries.ids);
}

/**
 * Maps `clips/a.wav` and `a:` to `a`, and `007` to `7`, as a spreadsheet does. Returns `transcript`
 * if that would make two ids equal.
 */
function withShortIds(transcript: Transcript): Transcript {
  const writtenIds = getUtteranceIds(transcript);
  const labels = writtenIds.map((id) => id.replace(/:$/, ''));
  const stems = labels.every(isAudioName) ? labels.map(getRecordingId) : labels;
  const ids = stems.map((stem) => stem.replace(/^0+(?=\d+$)/, ''));
  const isUnchanged = ids.every((id, entry) => id === writtenIds[entry]);
  if (isUnchanged || new Set(ids).size < new Set(writtenIds).size) {
    return transcript;
  }
  const { entries } = transcript;
  const list = entries.list && { ...entries.list, utteranceIds: ids };
  return withIds(transcript, { ids, list });
}
