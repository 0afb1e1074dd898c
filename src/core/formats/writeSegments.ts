import { InputError } from '../base/problem.ts';
import { withoutSpaces } from '../transcript/characters.ts';
import type { OutputUtterance } from './outputUtterances.ts';
import { escapeNistWord } from './scanning/nistWords.ts';

/** Timed words of one speaker. */
interface OutputSegment {
  readonly id: string;
  readonly channel?: string;
  readonly speaker?: string;
  readonly beginSeconds: number;
  endSeconds: number;
  readonly words: string[];
}

interface SegmentLimits {
  readonly maxPauseSeconds: number;
  readonly maxSeconds: number;
  readonly maxCharacters: number;
}

/** Two lines of 42 characters, for at most 7 seconds, is the common rule for subtitles. */
const CAPTION_LIMITS: SegmentLimits = { maxPauseSeconds: 1, maxSeconds: 7, maxCharacters: 84 };
const TURN_LIMITS: SegmentLimits = { maxPauseSeconds: 1, maxSeconds: 60, maxCharacters: Infinity };
const SENTENCE_END = /[.?!。？！؟।]["'”’)]*$/;
const UNKNOWN_SPEAKER = 'unknown';

/** A segment ends at a change of speaker, at the end of a sentence, and at any of `limits`. */
function splitSegments(
  { id, channel, words }: OutputUtterance,
  limits: SegmentLimits,
): OutputSegment[] {
  if (words.length > 0 && !words.some(({ beginSeconds }) => Number.isFinite(beginSeconds))) {
    throw InputError.fromMessage(
      undefined,
      `"${id}" has no times, which this format needs. Write .txt, .trn or .jsonl.`,
    );
  }
  const segments: OutputSegment[] = [];
  let characterCount = 0;
  for (const { spelling, speaker, beginSeconds = NaN, durationSeconds } of words) {
    const segment = segments.at(-1);
    const begin = Number.isFinite(beginSeconds) ? beginSeconds : (segment?.endSeconds ?? 0);
    const end = begin + (durationSeconds || 0);
    characterCount += spelling.length + 1;
    const isContinued =
      segment !== undefined &&
      segment.speaker === speaker &&
      !SENTENCE_END.test(segment.words.at(-1)!) &&
      begin >= segment.beginSeconds &&
      begin - segment.endSeconds <= limits.maxPauseSeconds &&
      end - segment.beginSeconds <= limits.maxSeconds &&
      characterCount <= limits.maxCharacters;
    if (isContinued) {
      segment.words.push(spelling);
      segment.endSeconds = Math.max(segment.endSeconds, end);
    } else {
      segments.push({
        id,
        channel,
        speaker,
        beginSeconds: begin,
        endSeconds: end,
        words: [spelling],
      });
      characterCount = spelling.length;
    }
  }
  return segments;
}

/** An utterance without words keeps a segment, so that it is not taken for a missing one. */
function listTurns(utterances: Iterable<OutputUtterance>): OutputSegment[] {
  return [...utterances].flatMap((utterance) => {
    const { id, channel, words } = utterance;
    return words.length > 0
      ? splitSegments(utterance, TURN_LIMITS)
      : [{ id, channel, beginSeconds: 0, endSeconds: 0, words: [] }];
  });
}

function listCues(utterances: Iterable<OutputUtterance>): OutputSegment[] {
  const channels = [...utterances];
  const ids = new Set(channels.map(({ id }) => id));
  if (ids.size > 1) {
    throw InputError.fromMessage(
      undefined,
      `Subtitles hold one recording, but there are ${ids.size}. Write .stm or .json.`,
    );
  }
  const cues = channels.flatMap((utterance) => splitSegments(utterance, CAPTION_LIMITS));
  return channels.length > 1 ? cues.sort((a, b) => a.beginSeconds - b.beginSeconds) : cues;
}

function formatCueTimes({ beginSeconds, endSeconds }: OutputSegment, decimalMark: string): string {
  const formatTime = (seconds: number): string => {
    const milliseconds = Math.round(Math.max(0, seconds) * 1000);
    const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0');
    return hours + new Date(milliseconds).toISOString().slice(13, 23).replace('.', decimalMark);
  };
  return `${formatTime(beginSeconds)} --> ${formatTime(endSeconds)}`;
}

function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** SRT has no field for the speaker, so it is a label in square brackets, as WhisperX writes it. */
export function writeSrt(utterances: Iterable<OutputUtterance>): string[] {
  return listCues(utterances).map((cue, index) => {
    const label = cue.speaker ? `[${cue.speaker}]: ` : '';
    return `${index + 1}\n${formatCueTimes(cue, ',')}\n${label}${cue.words.join(' ')}\n\n`;
  });
}

export function writeVtt(utterances: Iterable<OutputUtterance>): string[] {
  const cues = listCues(utterances).map((cue) => {
    const voice = cue.speaker ? `<v ${escapeMarkup(cue.speaker)}>` : '';
    return `${formatCueTimes(cue, '.')}\n${voice}${escapeMarkup(cue.words.join(' '))}\n\n`;
  });
  return ['WEBVTT\n\n', ...cues];
}

export function writeStm(utterances: Iterable<OutputUtterance>): string[] {
  return listTurns(utterances).map(formatStmLine);
}

export function formatStmLine({
  id,
  channel,
  speaker,
  beginSeconds,
  endSeconds,
  words,
}: OutputSegment): string {
  const names = [id, channel || '1', speaker || UNKNOWN_SPEAKER].map(withoutSpaces);
  const times = [beginSeconds, endSeconds].map((seconds) => seconds.toFixed(3));
  // A first word in angle brackets would be read as the labels.
  const labels = words[0]?.startsWith('<') ? ['<>'] : [];
  return `${[...names, ...times, ...labels, ...words.map(escapeNistWord)].join(' ')}\n`;
}

export function writeSeglst(utterances: Iterable<OutputUtterance>): string[] {
  const records = listTurns(utterances).map((segment) =>
    JSON.stringify({
      session_id: segment.id,
      speaker: segment.speaker || segment.channel || UNKNOWN_SPEAKER,
      start_time: Number(segment.beginSeconds.toFixed(3)),
      end_time: Number(segment.endSeconds.toFixed(3)),
      words: segment.words.join(' '),
    }),
  );
  return [`[\n${records.join(',\n')}\n]\n`];
}
