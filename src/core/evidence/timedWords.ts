import { getFrameRange, type AudioFrames } from '../audio/audioFrames.ts';
import { getDurationSeconds } from '../audio/readAudio.ts';
import type { Recording } from '../audio/recording.ts';
import { allocateFeatureTable } from '../learning/featureTable.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { warnOfMissingAudio } from './acoustics/audioSources.ts';
import { getAudioChunkCache, getRecording, type AudioChunk } from './audioChunks.ts';
import { getEntrySpans, setWordRow, type EntrySpan } from './entrySpans.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';
import { createEvidenceTable, type EvidenceTable } from './evidenceTable.ts';
import { findAudio } from './findAudio.ts';
import { getWordTimes } from './wordTimes.ts';

/** A word of an entry span, with its times in the audio file; NaN if they are unknown. */
export interface TimedWord {
  readonly hypothesisIndex: number;
  readonly span: EntrySpan;
  readonly word: number;
  readonly beginSeconds: number;
  readonly endSeconds: number;
}

export interface WordsByAudioChunk {
  readonly wordsByChunk: Map<AudioChunk, TimedWord[]>;
  /** For each hypothesis, the files that its audio and times came from. */
  readonly files: Set<string>[];
}

/** Computes one kind of audio features. */
export interface AudioFeatureExtractor {
  readonly kind: string;
  readonly names: readonly string[];
  /** What its rows depend on, besides the audio. */
  readonly model?: object;
  readonly cepstrumStride?: number;
  acceptsRecording?(recording: Recording): boolean;
  /**
   * Given a chunk's `frames`, returns a function that computes the row for the frames from `first`
   * up to `end`. That range may be empty.
   */
  createRowFunction(frames: AudioFrames): (first: number, end: number) => ArrayLike<number>;
}

/** Finds each word's audio chunk, reading only file headers. */
export function groupWordsByChunk(
  context: EvidenceContext,
  hypotheses: readonly TokenizedTranscript[],
): WordsByAudioChunk {
  const grouped: WordsByAudioChunk = {
    wordsByChunk: new Map(),
    files: hypotheses.map(() => new Set()),
  };
  hypotheses.forEach((tokenized, index) => {
    const spans = getEntrySpans(tokenized);
    const spansWithoutAudio = spans.filter(
      (span) => !addSpanWords(context, grouped, tokenized, index, span),
    );
    const isSystem = context.systems.some((system) => system.tokenized === tokenized);
    const [file = context.settings.audio] = grouped.files[index];
    if (isSystem && file !== undefined) {
      const listIds = (selected: readonly EntrySpan[]): string[] => [
        ...new Set(selected.map(({ id }) => id)),
      ];
      warnOfMissingAudio(context, file, listIds(spansWithoutAudio), listIds(spans).length);
    }
  });
  return grouped;
}

/** Returns false if there is no audio file for `span`. */
function addSpanWords(
  context: EvidenceContext,
  { wordsByChunk, files }: WordsByAudioChunk,
  tokenized: TokenizedTranscript,
  hypothesisIndex: number,
  span: EntrySpan,
): boolean {
  const chunks = getAudioChunkCache(context);
  const file = findAudio(context, tokenized.transcript, span.id);
  const recording = file && getRecording(context, file.path);
  if (!recording) {
    return file !== undefined;
  }
  const { channels, beginSeconds: entryBegins } = tokenized.transcript.entries;
  const entryBegin = file.offsetSeconds || (entryBegins?.[span.entry] ?? NaN);
  const times = getWordTimes(context, tokenized);
  [file.origin, ...times.files].forEach((path) => files[hypothesisIndex].add(path));
  span.words.forEach((transcriptWord, word) => {
    const beginSeconds = file.offsetSeconds + times.beginSeconds[transcriptWord];
    if (beginSeconds > getDurationSeconds(recording)) {
      getEvidence(context).addWarning({
        message: 'Some words begin after this audio ends.',
        file: file.path,
      });
      return;
    }
    const seconds = Number.isNaN(beginSeconds) ? entryBegin : beginSeconds;
    const chunk = chunks.findChunk(recording, channels?.[span.entry], seconds);
    if (!chunk) {
      return;
    }
    const words = wordsByChunk.get(chunk) ?? [];
    wordsByChunk.set(chunk, words);
    words.push({
      hypothesisIndex,
      span,
      word,
      beginSeconds,
      endSeconds: file.offsetSeconds + times.endSeconds[transcriptWord],
    });
  });
  return true;
}

/** Computes a table for each hypothesis, visiting each chunk once for all of them. */
export function extractAudioFeatures(
  context: EvidenceContext,
  hypotheses: readonly TokenizedTranscript[],
  extractor: AudioFeatureExtractor,
): (EvidenceTable | undefined)[] {
  const { kind, names, model, cepstrumStride } = extractor;
  const { wordsByChunk, files } = groupWordsByChunk(context, hypotheses);
  if (wordsByChunk.size === 0) {
    return hypotheses.map(() => undefined);
  }
  const tables = hypotheses.map((tokenized) =>
    allocateFeatureTable(names, tokenized.tokens.length),
  );
  let completedCount = 0;
  for (const [chunk, words] of wordsByChunk) {
    context.progress.report('Analysing audio', completedCount++ / wordsByChunk.size);
    if (extractor.acceptsRecording?.(chunk.recording) === false) {
      continue;
    }
    const cacheKey = `${kind} ${chunk.recording.path} ${chunk.index} ${chunk.channel} ${hypotheses[0].transcript.path}`;
    const getDependencies = (): unknown[] => [
      chunk.recording,
      model,
      ...words.map((word) => word.beginSeconds),
      ...words.map((word) => word.endSeconds),
    ];
    const rows = getEvidence(context).catchAsWarnings(() =>
      getEvidence(context).crossEditCache.getOrCompute(cacheKey, getDependencies, () =>
        computeRows(getAudioChunkCache(context).getFrames(chunk, cepstrumStride), words, extractor),
      ),
    );
    rows?.forEach((row, index) => {
      const { hypothesisIndex, span, word } = words[index];
      setWordRow(tables[hypothesisIndex], span, word, row);
    });
  }
  return tables.map((table, index) => createEvidenceTable(table, [...files[index]]));
}

/** Computes a row for each word; none if the chunk is too short to have a frame. */
function computeRows(
  frames: AudioFrames,
  words: readonly TimedWord[],
  extractor: AudioFeatureExtractor,
): ArrayLike<number>[] {
  if (frames.loudness.length === 0) {
    return [];
  }
  const computeRow = extractor.createRowFunction(frames);
  const rows = new Map<number, ArrayLike<number>>();
  return words.map(({ beginSeconds, endSeconds }) => {
    const range = getFrameRange(frames, beginSeconds, endSeconds);
    const { first, end } = range.first < range.end ? range : { first: 0, end: 0 };
    const key = first * (frames.loudness.length + 1) + end;
    const row = rows.get(key) ?? computeRow(first, end);
    rows.set(key, row);
    return row;
  });
}
