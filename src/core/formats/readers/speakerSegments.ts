import type { Transcript } from '../../transcript/transcript.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';

/** A time span in which one speaker talks. */
export interface SpeakerSegment {
  readonly recording: string;
  readonly sourceIndex: number;
  /** The source offset of the segment. */
  readonly start: number;
  readonly speaker: string;
  readonly channel?: string;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  /** Adds the segment's words to the builder. */
  readonly addWords?: () => void;
}

/** Builds a transcript whose entries are `segments`, in order of time within each recording. */
export function buildFromSegments(
  builder: TranscriptBuilder,
  format: string,
  segments: readonly SpeakerSegment[],
): Transcript {
  const sortedSegments = [...Map.groupBy(segments, ({ recording }) => recording).values()].flatMap(
    (group) =>
      group.some(({ beginSeconds }) => Number.isNaN(beginSeconds))
        ? group
        : group.sort((first, second) => first.beginSeconds - second.beginSeconds),
  );
  for (const { recording, sourceIndex, start, addWords } of sortedSegments) {
    builder.sourceIndex = sourceIndex;
    builder.addEntry(recording, start, start);
    addWords?.();
  }
  const channels = sortedSegments.map(({ channel }) => channel ?? '');
  const speakers = sortedSegments.map(({ speaker }) => speaker);
  return builder.finish(format, 'segment', {
    beginSeconds: Float64Array.from(sortedSegments, ({ beginSeconds }) => beginSeconds),
    endSeconds: Float64Array.from(sortedSegments, ({ endSeconds }) => endSeconds),
    ...(channels.some(Boolean) && { channels }),
    ...(speakers.some(Boolean) && { speakers }),
  });
}

/** The entry of a file without speech, so that its recording is still scored. */
export function createEmptySegment(recording: string, sourceIndex: number): SpeakerSegment {
  return { recording, sourceIndex, start: 0, speaker: '', beginSeconds: 0, endSeconds: 0 };
}
