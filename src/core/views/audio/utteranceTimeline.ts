import type { AudioFile } from '../../evidence/findAudio.ts';
import { getWordTimes } from '../../evidence/wordTimes.ts';
import { ResultCache } from '../../base/resultCache.ts';
import { getWrittenTimes, type WordTimes } from '../../evidence/writtenTimes.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry, type Transcript } from '../../transcript/transcript.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { AlignmentRowBuilder, type AlignmentRow } from '../report/live/alignmentRows.ts';
import type { CellPosition } from '../report/reportViews.ts';
import { findEntryAudioFile, getAudioLookupTranscripts } from './utteranceAudioFile.ts';
import type { TimeSpan } from './audioViews.ts';

/** Word-level times are exact. Segment-level times, such as a subtitle's, only bound the word. */
type TimePrecision = 'word' | 'segment';

/** The time spans, in its audio file, of the words of one utterance's alignment. */
export class UtteranceTimeline {
  /** For each slot. */
  readonly spans: readonly (TimeSpan | undefined)[];
  private readonly rows: readonly AlignmentRow[];
  private readonly filesByTranscript = new ResultCache();
  private readonly evaluation: Evaluation;
  private readonly utterance: number;
  private readonly file: AudioFile;

  constructor(evaluation: Evaluation, utterance: number, file: AudioFile) {
    this.evaluation = evaluation;
    this.utterance = utterance;
    this.file = file;
    this.rows = new AlignmentRowBuilder(evaluation, utterance, 'quick').build();
    const systemRows = this.rows.filter(({ role }) => role === 'system');
    const referenceRows = this.rows.filter(({ role }) => role === 'reference');
    const timingSources = systemRows.toSpliced(1, 0, ...referenceRows);
    const findFirstSpan = (slot: number, precision: TimePrecision): TimeSpan | undefined =>
      timingSources.reduce<TimeSpan | undefined>(
        (span, row) => span ?? this.findRowSpan(row, slot, precision),
        undefined,
      );
    const wordSpans = timingSources[0].positions.map((_, slot) => findFirstSpan(slot, 'word'));
    this.spans = wordSpans.some(Boolean)
      ? wordSpans
      : wordSpans.map((_, slot) => findFirstSpan(slot, 'segment'));
  }

  /** Per-utterance audio files can be scored as one recording, but cannot be played as one. */
  get spansMultipleFiles(): boolean {
    return getAudioLookupTranscripts(this.evaluation, this.utterance).some(
      ({ transcript, offsets, words }) => {
        const utteranceWords = words.subarray(offsets[this.utterance], offsets[this.utterance + 1]);
        const paths = Array.from(
          utteranceWords,
          (word) => this.findEntryFile(transcript, getWordEntry(transcript, word))?.path,
        );
        return new Set(paths).size > 1;
      },
    );
  }

  /** The utterance's span in the file. `endSeconds` may be Infinity. */
  get extent(): TimeSpan {
    const { evaluation, utterance, file } = this;
    if (evaluation.utteranceSet.pairingUnit === 'whole') {
      return { beginSeconds: 0, endSeconds: Infinity };
    }
    const segment = getAudioLookupTranscripts(evaluation, utterance)
      .filter(({ transcript }) => transcript === evaluation.utteranceSet.segmentation)
      .map(({ transcript, entries }) => this.findEntrySpan(transcript, entries[utterance]))
      .at(0);
    let beginSeconds = segment?.beginSeconds ?? file.offsetSeconds;
    let endSeconds = segment?.endSeconds ?? file.endSeconds ?? Infinity;
    // A word is assigned to the segment that contains its midpoint, and may extend beyond that
    // segment.
    for (const span of this.spans) {
      beginSeconds = Math.min(beginSeconds, span?.beginSeconds ?? Infinity);
      endSeconds = Math.max(endSeconds, span?.endSeconds ?? 0);
    }
    return { beginSeconds: Math.max(0, beginSeconds), endSeconds };
  }

  /** If no row has times for the word, as for a deletion, the span covers its two neighbours. */
  findTimeSpan({ row: rowIndex, slot }: CellPosition): TimeSpan | undefined {
    const row = this.rows.at(rowIndex);
    const knownSpan = (row && this.findRowSpan(row, slot, 'word')) ?? this.spans.at(slot);
    if (knownSpan) {
      return knownSpan;
    }
    const previousSpan = this.spans.slice(0, slot).findLast(Boolean);
    const nextSpan = this.spans.slice(slot).find(Boolean);
    if (!previousSpan && !nextSpan) {
      return undefined;
    }
    const { beginSeconds, endSeconds } = this.extent;
    return {
      beginSeconds: previousSpan?.beginSeconds ?? beginSeconds,
      endSeconds: nextSpan?.endSeconds ?? endSeconds,
    };
  }

  private findRowSpan(
    row: AlignmentRow,
    slot: number,
    precision: TimePrecision,
  ): TimeSpan | undefined {
    const position = row.positions[slot] ?? ABSENT;
    if (position === ABSENT) {
      return undefined;
    }
    const { tokenized, position: token } = row.getOrigin(position);
    const word = tokenized.words[token];
    const entry = getWordEntry(tokenized.transcript, word);
    if (precision === 'segment') {
      return this.findEntrySpan(tokenized.transcript, entry);
    }
    const { beginSeconds, endSeconds } = this.getWordTimes(tokenized);
    const lastWord = tokenized.lastWords?.[token] ?? word;
    return this.toFileSpan(tokenized.transcript, entry, beginSeconds[word], endSeconds[lastWord]);
  }

  private findEntrySpan(transcript: Transcript, entry: number): TimeSpan | undefined {
    const { beginSeconds, endSeconds } = transcript.entries;
    return this.toFileSpan(transcript, entry, beginSeconds?.[entry], endSeconds?.[entry]);
  }

  /** Reads lattices only for the opened system's times, since its prediction reads them too. */
  private getWordTimes(tokenized: TokenizedTranscript): WordTimes {
    const { evaluation } = this;
    if (tokenized !== evaluation.systems[0].tokenized || tokenized.transcript.words.beginSeconds) {
      return getWrittenTimes(evaluation, tokenized.transcript);
    }
    const referenceFree = evaluation.corpus;
    return getWordTimes(referenceFree, referenceFree.systems[0].tokenized);
  }

  /** Undefined if the times are unknown or are relative to another file. */
  private toFileSpan(
    transcript: Transcript,
    entry: number,
    begin = NaN,
    end = NaN,
  ): TimeSpan | undefined {
    if (!(end >= begin)) {
      return undefined;
    }
    const isSegmentation = transcript === this.evaluation.utteranceSet.segmentation;
    const hasSegmentIds = isSegmentation && transcript.entries.segmentIds !== undefined;
    const file = this.findEntryFile(transcript, entry) ?? (hasSegmentIds ? undefined : this.file);
    if (file?.path !== this.file.path) {
      return undefined;
    }
    return { beginSeconds: file.offsetSeconds + begin, endSeconds: file.offsetSeconds + end };
  }

  private findEntryFile(transcript: Transcript, entry: number): AudioFile | undefined {
    const files = this.filesByTranscript.getOrCompute(transcript, () => new ResultCache());
    return files.getOrCompute(entry, () => findEntryAudioFile(this.evaluation, transcript, entry));
  }
}
