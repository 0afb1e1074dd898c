import { createIndexRange } from '../../base/indexRange.ts';
import { Lazy } from '../../base/lazy.ts';
import { withRanksFromIds } from '../../formats/nbest/nbestDetection.ts';
import { haveSameIds, withIds } from '../../transcript/entryIds.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { withChannelsFromIds } from './channelsFromIds.ts';
import { pairByLine } from './pairByLine.ts';
import { hasExcludedTimes, withLineIds } from './partialReference.ts';
import { hasSingleRecording, getRecordingIds, RecordingIndex } from './recordingIndex.ts';
import { Segmentation } from './segmentation.ts';
import { UNSCORED, type UtteranceSet, type UtteranceMapping } from './utteranceSet.ts';

export interface Pairing {
  readonly utteranceSet: UtteranceSet;
  /** In input order, the reference first. */
  readonly mappings: readonly UtteranceMapping[];
  /**
   * Maps a transcript of evidence that is read later. Returns undefined if it cannot be segmented
   * like `utteranceSet`.
   */
  mapEvidence(transcript: Transcript): UtteranceMapping | undefined;
}

interface PairingOptions {
  readonly isLongForm: boolean;
  /** Whether only times assign words to segments, even where those overlap. */
  readonly usesScliteRule: boolean;
}

/**
 * Determines the utterances, and which words of each file belong to them. The utterances are those
 * of `reference` or, without one, the union of those of `systems`.
 */
export function pairTranscripts(
  reference: Transcript | undefined,
  systems: readonly Transcript[],
  { isLongForm, usesScliteRule }: PairingOptions,
): Pairing {
  const inputTranscripts = reference ? [reference, ...systems] : systems;
  if (
    !isLongForm &&
    inputTranscripts.every((transcript) => isPairedInOrderWith(inputTranscripts[0], transcript))
  ) {
    return pairInOrder(inputTranscripts, reference ? 1 : inputTranscripts.length);
  }
  let transcripts = reference
    ? [
        reference,
        ...systems.map((system) => withChannelsFromIds(withLineIds(system, reference), reference)),
      ]
    : systems;
  const nonEmpty = transcripts.filter(({ entries }) => entries.ids.length > 0);
  if (nonEmpty.length > 0 && nonEmpty.every(isPlainFile) && !isLongForm) {
    return pairPlainFiles(transcripts, nonEmpty);
  }
  const isSingleRecording = nonEmpty.some(hasNoIds) && nonEmpty.every(hasSingleRecording);
  const isPairedInParts =
    isSingleRecording &&
    !isLongForm &&
    (nonEmpty.every(hasSeveralChannels) || hasExcludedTimes(nonEmpty));
  if (isPairedInParts) {
    const [recordingId] = getRecordingIds(nonEmpty[0]);
    transcripts = transcripts.map((transcript) =>
      withIds(transcript, { ids: transcript.entries.ids.map(() => recordingId) }),
    );
  } else if (
    (isSingleRecording && nonEmpty.length > 1) ||
    (isLongForm && !nonEmpty.some(hasRecordingIds))
  ) {
    return pairWholeFiles(transcripts, nonEmpty);
  }
  const usesSegments = transcripts[0].keyType === 'segment' && !isLongForm;
  const bySegment = usesSegments
    ? pairBySegment(transcripts, reference !== undefined, usesScliteRule)
    : undefined;
  return bySegment ?? pairById(transcripts, reference ? 1 : transcripts.length);
}

function isPairedInOrderWith(first: Transcript, { keyType, entries }: Transcript): boolean {
  return keyType === 'id' && !entries.list && haveSameIds(first.entries, entries);
}

/** Returns the same result as `pairById` without reading any id. */
function pairInOrder(transcripts: readonly Transcript[], definingCount: number): Pairing {
  const { entries } = transcripts[0];
  const utterances = createIndexRange(entries.starts.length);
  const byId = new Lazy(() => pairById(transcripts, definingCount));
  return {
    utteranceSet: {
      pairingUnit: 'id',
      utteranceCount: utterances.length,
      get utteranceIds() {
        return entries.ids;
      },
      get recordings() {
        return entries.ids;
      },
    },
    mappings: transcripts.map((transcript) => ({ transcript, utterances })),
    mapEvidence: (transcript) => byId.value.mapEvidence(transcript),
  };
}

function hasSeveralChannels({ entries }: Transcript): boolean {
  return new Set(entries.channels).size > 1;
}

export function isPlainFile({ keyType, sources }: Transcript): boolean {
  return keyType === 'line' && sources.length === 1;
}

function hasNoIds(transcript: Transcript): boolean {
  return (
    isPlainFile(transcript) ||
    (transcript.isNamedByFile === true && transcript.sources.length === 1)
  );
}

/** Whether its ids are known to be those of recordings, and not of their utterances. */
function hasRecordingIds(transcript: Transcript): boolean {
  return (
    !hasNoIds(transcript) && (transcript.keyType === 'segment' || transcript.sources.length > 1)
  );
}

function pairPlainFiles(
  transcripts: readonly Transcript[],
  nonEmpty: readonly Transcript[],
): Pairing {
  const [utteranceSet, lineMappings] = pairByLine(nonEmpty);
  const mappings = transcripts.map(
    (transcript) =>
      lineMappings[nonEmpty.indexOf(transcript)] ?? { transcript, utterances: new Int32Array(0) },
  );
  return { utteranceSet, mappings, mapEvidence: () => undefined };
}

function pairWholeFiles(
  transcripts: readonly Transcript[],
  nonEmpty: readonly Transcript[],
): Pairing {
  const idSource =
    nonEmpty.find((transcript) => !hasNoIds(transcript)) ?? nonEmpty.at(0) ?? transcripts[0];
  const utteranceIds = [
    hasSingleRecording(idSource) ? (getRecordingIds(idSource)[0] ?? 'all') : 'all',
  ];
  const recordingIndex = new RecordingIndex(false);
  recordingIndex.addTranscript(idSource);
  const mapTranscript = (transcript: Transcript): UtteranceMapping => {
    // Utterances are joined in the order of `idSource` if it has all their ids, else in the order
    // of `transcript`.
    const rows = recordingIndex.findRows(transcript);
    const order = rows.includes(ABSENT) ? undefined : rows;
    return { ...createMapping(transcript, new Int32Array(rows.length)), order };
  };
  return {
    utteranceSet: {
      pairingUnit: 'whole',
      utteranceCount: 1,
      utteranceIds,
      recordings: utteranceIds,
    },
    mappings: transcripts.map(mapTranscript),
    mapEvidence: (transcript) =>
      hasSingleRecording(transcript) ? mapTranscript(transcript) : undefined,
  };
}

function pairBySegment(
  transcripts: readonly Transcript[],
  hasReference: boolean,
  usesScliteRule: boolean,
): Pairing | undefined {
  const segmentation = new Segmentation(transcripts[0], hasReference && !usesScliteRule);
  const mappings: UtteranceMapping[] = [];
  for (const transcript of transcripts) {
    const mapping =
      transcript.entries.ids.length === 0
        ? { transcript, utterances: new Int32Array(0) }
        : segmentation.mapTranscript(transcript);
    // One system's segments must not determine how another system's words are segmented, or whether
    // they are included.
    const needsResegmentation = mapping?.wordUtterances || mapping?.utterances.includes(ABSENT);
    if (!mapping || (!hasReference && needsResegmentation)) {
      return undefined;
    }
    mappings.push(mapping);
  }
  return {
    utteranceSet: segmentation.utteranceSet,
    mappings,
    mapEvidence: (transcript) => segmentation.mapTranscript(transcript),
  };
}

/**
 * The first `definingCount` transcripts define the utterances; the rest are only mapped to them.
 */
function pairById(transcripts: readonly Transcript[], definingCount: number): Pairing {
  const hasChannels = transcripts.every(
    ({ entries }) => entries.channels || entries.ids.length === 0,
  );
  const recordingIndex = new RecordingIndex(hasChannels);
  const mappings = transcripts.map((transcript, transcriptIndex) => {
    if (transcriptIndex >= definingCount) {
      return mapById(recordingIndex, transcript);
    }
    // A reference has one text for each id, even if its ids look like N-best ids.
    const definingTranscript =
      definingCount < transcripts.length ? withoutList(transcript) : transcript;
    return createMapping(definingTranscript, recordingIndex.addTranscript(definingTranscript));
  });
  const { recordings, channels } = recordingIndex;
  const utteranceSet: UtteranceSet = {
    pairingUnit: 'id',
    utteranceCount: recordings.length,
    utteranceIds: recordingIndex.getDisplayIds(),
    recordings,
    channels: hasChannels ? channels : undefined,
  };
  return {
    utteranceSet,
    mappings,
    mapEvidence: (transcript) => mapById(recordingIndex, transcript),
  };
}

/**
 * The ids in `recordingIndex` determine whether `utt-1` is an utterance or the best entry for
 * `utt`.
 */
function mapById(recordingIndex: RecordingIndex, transcript: Transcript): UtteranceMapping {
  const unranked = withoutList(transcript);
  const hasLiteralIdMatch =
    transcript.entries.list && recordingIndex.has(transcript.entries.ids[0]);
  const interpreted =
    hasLiteralIdMatch && !hasUnsuffixedListIds(transcript) ? unranked : transcript;
  const rows = recordingIndex.findRows(interpreted);
  const ranked = rows.every((row) => row === ABSENT) ? withRanksFromIds(unranked) : undefined;
  const rankedRows = ranked && recordingIndex.findRows(ranked);
  return ranked && rankedRows?.some((row) => row !== ABSENT)
    ? createMapping(ranked, rankedRows)
    : createMapping(interpreted, rows);
}

function hasUnsuffixedListIds({ entries }: Transcript): boolean {
  return entries.ids[0] === entries.list?.utteranceIds[0];
}

function withoutList(transcript: Transcript): Transcript {
  const { entries } = transcript;
  const isListInferredFromIds = entries.list && !hasUnsuffixedListIds(transcript);
  return isListInferredFromIds
    ? { ...transcript, entries: { ...entries, list: undefined } }
    : transcript;
}

function createMapping(transcript: Transcript, rows: Int32Array): UtteranceMapping {
  const { ignored } = transcript.entries;
  const utterances = ignored ? rows.map((row, entry) => (ignored[entry] ? UNSCORED : row)) : rows;
  return { transcript, utterances };
}
