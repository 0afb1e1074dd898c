import { InputError } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { formatStmLine } from '../formats/writeSegments.ts';
import { writeTranscript } from '../formats/writeTranscript.ts';
import { formatLineId } from '../inputs/pairing/partialReference.ts';
import { isPlainFile } from '../inputs/pairing/pairTranscripts.ts';
import { getWordEntry, getWordSpeaker, type Transcript } from '../transcript/transcript.ts';
import { splitWords, type CorrectedTranscript } from './correctedTranscript.ts';
import { getPassagesByRecording } from './reviewTargets.ts';
import type { ReviewTarget } from './reviewTypes.ts';

const IGNORED_SEGMENT_TEXT = 'IGNORE_TIME_SEGMENT_IN_SCORING';

interface Segment {
  readonly channel: string | null | undefined;
  readonly speaker: string;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  /** Undefined unless it is reviewed in full. */
  readonly text: string | undefined;
}

/**
 * `.trn` holds whole recordings, so it scores any system. `.stm` also holds parts of recordings,
 * and is the default where there is only one.
 */
export function listReviewedPartExtensions({ words, entries }: Transcript): string[] {
  if (!words.beginSeconds || entries.list) {
    return ['.trn'];
  }
  return new Set(entries.ids).size > 1 ? ['.trn', '.stm'] : ['.stm', '.trn'];
}

/** Returns a reference of only those parts of the first system that are reviewed in full. */
export function writeReviewedParts(
  evaluation: Evaluation,
  corrected: CorrectedTranscript,
  extension: string,
): string {
  const extensions = listReviewedPartExtensions(corrected.transcript);
  if (!extensions.includes(extension)) {
    const message = `The reviewed parts of this decode can be saved as ${extensions.join(' or ')}.`;
    throw InputError.fromMessage(undefined, message);
  }
  const recordings = [...getPassagesByRecording(evaluation)];
  const text =
    extension === '.stm'
      ? recordings.map(([id, passages]) => writePassages(corrected, id, passages)).join('')
      : writeRecordings(corrected, recordings);
  if (text === '') {
    const unit = extension === '.stm' ? 'passage' : 'recording';
    const message = `No ${unit} is reviewed in full yet. Review some with “In order” or “Random recordings”.`;
    throw InputError.fromMessage(undefined, message);
  }
  return text;
}

function writeRecordings(
  corrected: CorrectedTranscript,
  recordings: readonly (readonly [string, readonly ReviewTarget[]])[],
): string {
  const { transcript } = corrected;
  const rankSuffix = transcript.entries.list ? '-1' : '';
  const idsByOutputId = new Map(
    recordings
      .filter(([, passages]) => passages.every((passage) => corrected.isReviewed(passage)))
      .map(([id]) => [id + rankSuffix, isPlainFile(transcript) ? formatLineId(id) : id]),
  );
  const utterances = corrected
    .toOutputUtterances()
    .filter(({ id }) => idsByOutputId.has(id))
    .map((utterance) => ({ ...utterance, id: idsByOutputId.get(utterance.id)! }));
  return writeTranscript(utterances, '.trn');
}

/** The unreviewed passages become ignored segments, which exclude a system's words in them. */
function writePassages(
  corrected: CorrectedTranscript,
  id: string,
  passages: readonly ReviewTarget[],
): string {
  const segments = passages.map((passage) => createSegment(corrected, passage));
  if (segments.every(({ text }) => text === undefined)) {
    return '';
  }
  const lines = segments.map(({ text, channel, ...segment }) =>
    formatStmLine({
      ...segment,
      id,
      channel: channel ?? undefined,
      words: splitWords(text ?? IGNORED_SEGMENT_TEXT),
    }),
  );
  return lines.join('');
}

function createSegment(corrected: CorrectedTranscript, passage: ReviewTarget): Segment {
  const { transcript } = corrected;
  const { firstWord, endWord, gap } = passage;
  if (gap) {
    return { ...gap, speaker: '', text: corrected.findGapDecision(gap)?.text };
  }
  const { beginSeconds: wordBegins, durationSeconds } = transcript.words;
  const begins = wordBegins!.subarray(firstWord, endWord);
  const ends = begins.map((begin, index) => begin + (durationSeconds?.[firstWord + index] || 0));
  const entry = getWordEntry(transcript, firstWord);
  const { entries } = transcript;
  return {
    channel: entries.channels?.[entry],
    speaker: getWordSpeaker(transcript, firstWord),
    beginSeconds: begins.find(Number.isFinite) ?? entries.beginSeconds?.[entry] ?? 0,
    // A segment takes the words whose midpoint precedes its end, and a word may have no duration.
    endSeconds: (ends.findLast(Number.isFinite) ?? entries.endSeconds?.[entry] ?? 0) + 0.001,
    text: corrected.isReviewed(passage) ? corrected.getText(firstWord, endWord) : undefined,
  };
}
