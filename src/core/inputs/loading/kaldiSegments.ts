import type { Problem } from '../../base/problem.ts';
import { ProblemList } from '../../base/problemList.ts';
import type { Source } from '../../base/source.ts';
import { parseKeyedLines } from '../../formats/kaldiData.ts';
import { LineScanner } from '../../formats/scanning/lineScanner.ts';
import { getWordSpeaker, type Transcript } from '../../transcript/transcript.ts';
import { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';

interface KaldiSegment {
  readonly recording: string;
  readonly channel?: string;
  readonly beginSeconds: number;
  readonly endSeconds: number;
}

/** A Kaldi data directory's `segments`, by utterance id. */
export interface KaldiSegments {
  readonly byUtterance: ReadonlyMap<string, KaldiSegment>;
  readonly problems: readonly Problem[];
}

/** `reco2file_and_channel` gives the names that Kaldi's CTMs use. */
export function readSegments(source: Source, filesAndChannels = ''): KaldiSegments {
  const fileAndChannelByRecording = parseKeyedLines(filesAndChannels);
  const problems = new ProblemList(source.path);
  const byUtterance = new Map<string, KaldiSegment>();
  const line = new LineScanner(source.text);
  const readNextNumber = (): number => (line.nextField() ? line.parseNumber() : NaN);
  while (line.nextRecord()) {
    const { start, lineEnd } = line;
    const id = line.getField();
    line.nextField();
    const [recording, channel] = (
      fileAndChannelByRecording.get(line.getField()) ?? line.getField()
    ).split(/\s+/);
    const beginSeconds = readNextNumber();
    const end = readNextNumber();
    if (Number.isNaN(beginSeconds + end)) {
      problems.add(
        { source, start, end: lineEnd },
        'warning',
        'Expected "utterance recording begin end".',
      );
    } else {
      // An end of -1 is the end of the recording.
      byUtterance.set(id, {
        recording,
        channel,
        beginSeconds,
        endSeconds: end < 0 ? Infinity : end,
      });
    }
  }
  return { byUtterance, problems: problems.finish() };
}

/** Whether a transcript's ids are those of the recordings, and not of the utterances. */
export function isKeyedByRecording(
  { entries }: Transcript,
  { byUtterance }: KaldiSegments,
): boolean {
  const recordings = new Set(Array.from(byUtterance.values(), ({ recording }) => recording));
  return (
    entries.ids.some((id) => recordings.has(id)) && !entries.ids.some((id) => byUtterance.has(id))
  );
}

/**
 * Converts utterances to timed segments of their recordings. An utterance without a segment keeps
 * its id.
 */
export function toSegmentedTranscript(
  transcript: Transcript,
  { byUtterance, problems }: KaldiSegments,
): Transcript {
  const { entries, words } = transcript;
  const getSegment = (entry: number): KaldiSegment =>
    byUtterance.get(entries.ids[entry]) ?? {
      recording: entries.ids[entry],
      beginSeconds: 0,
      endSeconds: Infinity,
    };
  const order = [...entries.ids.keys()].sort((a, b) => {
    const [first, second] = [getSegment(a), getSegment(b)];
    if (first.recording !== second.recording) {
      return first.recording < second.recording ? -1 : 1;
    }
    return first.beginSeconds - second.beginSeconds;
  });
  const segments = order.map(getSegment);
  const builder = new TranscriptBuilder(transcript.path, transcript.sources);
  order.forEach((entry, index) => {
    const { recording, beginSeconds } = segments[index];
    builder.sourceIndex = entries.sources[entry];
    builder.addEntry(recording, entries.starts[entry], entries.ends[entry]);
    for (
      let wordIndex = entries.wordOffsets[entry];
      wordIndex < entries.wordOffsets[entry + 1];
      wordIndex++
    ) {
      builder.words.add(words.ids[wordIndex], words.starts[wordIndex], words.ends[wordIndex]);
      const { count } = builder.words;
      builder.words.speakers.fill(getWordSpeaker(transcript, wordIndex), count - 1, count);
      const begin = beginSeconds + (words.beginSeconds?.[wordIndex] ?? NaN);
      builder.words.setLastTiming(
        begin,
        words.durationSeconds?.[wordIndex] ?? NaN,
        words.confidences?.[wordIndex] ?? NaN,
      );
    }
  });
  const segmented = builder.finish(transcript.format, 'segment', {
    segmentIds: order.map((entry) => entries.ids[entry]),
    beginSeconds: Float64Array.from(segments, (segment) => segment.beginSeconds),
    endSeconds: Float64Array.from(segments, (segment) => segment.endSeconds),
    ...(segments.some(({ channel }) => channel) && {
      channels: segments.map(({ channel }) => channel ?? ''),
    }),
  });
  return {
    ...segmented,
    spellings: transcript.spellings,
    problems: [...transcript.problems, ...problems],
  };
}
