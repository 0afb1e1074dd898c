import { AudioDirectory, findNearbyAudioDirectories } from '../audio/audioDirectory.ts';
import { InputError } from '../base/problem.ts';
import { resolveAudioPaths, findKaldiDataFile, parseKeyedLines } from '../formats/kaldiData.ts';
import { parseNumber } from '../formats/scanning/numbers.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';

export interface AudioFile {
  readonly path: string;
  /**
   * The offset in the file of the utterance's time 0. It is 0 unless `segments` or a manifest sets
   * it.
   */
  readonly offsetSeconds: number;
  /** Where `segments` ends the utterance, or a manifest begins the next. */
  readonly endSeconds?: number;
  /** The directory that it was found in, or the transcript that names it. */
  readonly origin: string;
}

type AudioTimeRange = Pick<AudioFile, 'offsetSeconds' | 'endSeconds'>;

/** Audio locations from a transcript and the files near it. */
interface AudioLocationHints {
  readonly origin: string;
  readonly namedPaths: ReadonlyMap<string, string>;
  /** The time ranges of manifest rows that share an audio file. */
  readonly namedSpans: ReadonlyMap<string, AudioTimeRange>;
  /** `recording begin end` by utterance. */
  readonly segments: ReadonlyMap<string, string>;
  readonly directories: readonly AudioDirectory[];
}

/** Subtitles are often named `talk.en.srt` after `talk.wav`. */
const LANGUAGE_SUFFIX = /\.[a-z]{2,3}(-[A-Za-z]{2,4})?$/;

/** The table reader gives the rows of one recording ids such as `call@12.5`. */
const OFFSET_SUFFIX = /@\d+(\.\d+)?$/;

/**
 * Finds the audio of the utterance or recording `id`: in the `audio` directory if that is set;
 * otherwise as a manifest or `wav.scp` names it, or in a directory near the transcript or the
 * reference.
 */
export function findAudio(
  context: EvidenceContext,
  transcript: Transcript,
  id: string,
): AudioFile | undefined {
  const stem = transcript.isNamedByFile ? id.replace(LANGUAGE_SUFFIX, '') : id;
  const findForTranscript = (candidate: Transcript): AudioFile | undefined => {
    const hints = getEvidence(context).getOrLoad(readLocationHints, candidate);
    const findByName = (name: string): AudioFile | undefined => findFile(context, hints, name);
    return (
      findByName(id) ??
      findSegment(hints, id, findByName) ??
      (stem === id ? undefined : findByName(stem))
    );
  };
  return (
    findForTranscript(transcript) ??
    (context.reference && findForTranscript(context.reference.transcript))
  );
}

/** False if no id of `transcript` can have audio, which is quicker than looking up each. */
export function hasAudioCandidates(context: EvidenceContext, transcript: Transcript): boolean {
  const { namedPaths, directories } = getEvidence(context).getOrLoad(readLocationHints, transcript);
  return namedPaths.size > 0 || directories.some((directory) => !directory.isEmpty);
}

function findSegment(
  hints: AudioLocationHints,
  id: string,
  findByName: (recording: string) => AudioFile | undefined,
): AudioFile | undefined {
  const [recording, begin, end] = hints.segments.get(id)?.split(/\s+/) ?? [];
  const offsetSeconds = parseNumber(begin);
  const file = offsetSeconds >= 0 ? findByName(recording) : undefined;
  // Kaldi writes -1 for the end of the recording.
  const endSeconds = parseNumber(end) > offsetSeconds ? parseNumber(end) : undefined;
  return file && { ...file, offsetSeconds, endSeconds };
}

function findFile(
  { fileSystem }: EvidenceContext,
  { origin, namedPaths, namedSpans, directories }: AudioLocationHints,
  id: string,
): AudioFile | undefined {
  const namedPath = namedPaths.get(id);
  const span = namedSpans.get(id) ?? { offsetSeconds: 0 };
  if (namedPath !== undefined && fileSystem.exists(namedPath)) {
    return { path: namedPath, ...span, origin };
  }
  for (const directory of directories) {
    const path = directory.findFile(namedSpans.has(id) ? id.replace(OFFSET_SUFFIX, '') : id);
    if (path !== undefined) {
      return { path, ...span, origin: directory.path };
    }
  }
  return undefined;
}

function readLocationHints(context: EvidenceContext, transcript: Transcript): AudioLocationHints {
  const { fileSystem } = context;
  const { audio } = context.settings;
  const origin = transcript.path;
  const segmentsPath = findKaldiDataFile(fileSystem, origin, 'segments');
  const hasSegments =
    segmentsPath !== undefined && fileSystem.listDirectory(segmentsPath) === undefined;
  const segments = parseKeyedLines(hasSegments ? fileSystem.readText(segmentsPath) : '');
  const hints = { origin, segments, namedSpans: computeRowSpans(transcript) };
  const evidence = getEvidence(context);
  const getDirectory = (path: string): AudioDirectory =>
    evidence.getOrLoad(openDirectoryTree, path);

  if (audio === undefined) {
    const parentPath = fileSystem.getParent(transcript.sources[0]?.path ?? origin);
    const directories = [
      evidence.getOrLoad(openFlatDirectory, parentPath),
      ...findNearbyAudioDirectories(fileSystem, origin).map((path) => getDirectory(path)),
    ];
    return { ...hints, directories, namedPaths: resolveAudioPaths(fileSystem, transcript) };
  }
  if (fileSystem.listDirectory(audio) === undefined) {
    throw InputError.fromMessage(audio, 'There is no such directory of audio.');
  }
  return { ...hints, directories: [getDirectory(audio)], namedPaths: new Map() };
}

function openDirectoryTree({ fileSystem }: EvidenceContext, path: string): AudioDirectory {
  return new AudioDirectory(fileSystem, path);
}

function openFlatDirectory({ fileSystem }: EvidenceContext, path: string): AudioDirectory {
  return new AudioDirectory(fileSystem, path, 1);
}

function computeRowSpans({ entries }: Transcript): Map<string, AudioTimeRange> {
  const rows = (entries.audioPaths ?? []).flatMap((path, entry) => {
    const id = entries.ids[entry];
    const offsetSeconds = entries.audioOffsets?.[entry] ?? NaN;
    return offsetSeconds >= 0 ? [{ id, path, offsetSeconds }] : [];
  });
  const spans = new Map<string, AudioTimeRange>();
  const nextOffsets = new Map<string, number>();
  for (const { id, path, offsetSeconds } of rows.sort(
    (a, b) => b.offsetSeconds - a.offsetSeconds,
  )) {
    spans.set(id, { offsetSeconds, endSeconds: nextOffsets.get(path) });
    nextOffsets.set(path, offsetSeconds);
  }
  return spans;
}
