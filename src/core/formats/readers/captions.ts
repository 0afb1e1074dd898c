import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Source } from '../../base/source.ts';
import { getRecordingId } from '../fileNames.ts';
import type { Format } from '../format.ts';
import { computeFraction } from '../fileSample.ts';
import { addCueWords } from '../scanning/cueText.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { parseSeconds } from '../scanning/times.ts';
import { toSpokenCues, type CaptionLine, type Cue } from './cueSequence.ts';

const TIME = String.raw`\d[\d:.,]*s?`;
/** What Whisper, whisper.cpp and faster-whisper's example print, with the words on the same line. */
const PRINTED_TIMING = RegExp(String.raw`^\[\s*(${TIME})\s*(?:-+>|→)\s*(${TIME})\s*\]:?`);
const TIMING = RegExp(String.raw`^(${TIME})\s*-->\s*(${TIME})`);
const NON_CUE_BLOCK = /^(WEBVTT|NOTE|STYLE|REGION)(\s|$)/;
/** Ruby text, which repeats its base text, and typed times such as `[00:01:02]`. */
const UNSPOKEN_TEXT =
  /<rt(\.[^<>]*)?>[^<>]*|\[(\d+:)+\d\d([.,]\d+)?\]|\((\d+:){2}\d\d([.,]\d+)?\)/g;
const VOICE_START = /(?=<v[\s.])/;
const PROPER_NAME = /^\p{Lu}[\p{L}.'’-]+( [\p{Lu}\d][\p{L}\d.'’-]*){0,2}$/u;
const SPEAKER_NAME = /^\s*(?:(?:>>|-)\s*)?([^:<>[\]\s][^:<>[\]]{0,59}):(?:\s|$)/;

/** SubRip and WebVTT. A cue is a segment of the file's recording. */
export const captionFormats: readonly Format[] = [
  createCaptionFormat('vtt', ({ lines }) => /^WEBVTT/.test(lines[0]?.text ?? '')),
  createCaptionFormat(
    'srt',
    ({ lines }) =>
      computeFraction(
        lines,
        ({ text }) => /^\[?[\d:]+:\d\d[.,]?\d*\s*-->/.test(text) || PRINTED_TIMING.test(text),
      ) >= 0.1,
  ),
];

function createCaptionFormat(name: string, matchesSample: Format['matchesSample']): Format {
  return {
    name,
    matchesSample,
    read(builder) {
      const cues: Cue[] = [];
      const speakers: string[] = [];
      builder.forEachSource((source) => {
        const sourceCues = toSpokenCues(parseCues(builder, source));
        const names = findSpeakerNames(sourceCues);
        let previousSpeaker = '';
        for (const cue of sourceCues) {
          builder.addEntry(getRecordingId(source.path), cue.start, cue.start);
          // A name holds until the next, but a WebVTT voice only within its cue.
          const cueSpeakers = addCue(builder, cue, names, names.size > 0 ? previousSpeaker : '');
          speakers.push(cueSpeakers.find(Boolean) ?? '');
          previousSpeaker = cueSpeakers.at(-1) ?? previousSpeaker;
          cues.push(cue);
        }
      });
      return builder.finishNamedByFile(name, {
        beginSeconds: Float64Array.from(cues, (cue) => cue.beginSeconds),
        endSeconds: Float64Array.from(cues, (cue) => cue.endSeconds),
        ...(speakers.some(Boolean) && { speakers }),
      });
    },
  };
}

/** Adds the words of `cue`, and returns the speaker of each of its lines or voices. */
function addCue(
  builder: TranscriptBuilder,
  cue: Cue,
  names: ReadonlySet<string>,
  initialSpeaker: string,
): string[] {
  const speakers: string[] = [];
  for (const line of cue.lines) {
    let { start } = line;
    for (const text of maskUnspokenText(line.text).split(VOICE_START)) {
      const [label = '', name = ''] = SPEAKER_NAME.exec(text) ?? [];
      const labelLength = names.has(name) ? label.length : 0;
      const firstWord = builder.words.count;
      const voice = addCueWords(builder, text.slice(labelLength), start + labelLength);
      const speaker = voice ?? (labelLength > 0 ? name : (speakers.at(-1) ?? initialSpeaker));
      builder.words.speakers.fill(speaker, firstWord, builder.words.count);
      speakers.push(speaker);
      start += text.length;
    }
  }
  return speakers;
}

function splitCaptionLines(text: string): CaptionLine[] {
  const lines: CaptionLine[] = [];
  const line = new LineScanner(text);
  let startsBlock = true;
  while (line.nextLine()) {
    const isNonEmpty = line.nextField();
    if (isNonEmpty) {
      lines.push({
        text: text.slice(line.start, line.lineEnd).trimEnd(),
        start: line.start,
        startsBlock,
      });
    }
    startsBlock = !isNonEmpty;
  }
  return lines;
}

/** Returns at least one cue, so that an empty recording has an entry. */
function parseCues(builder: TranscriptBuilder, source: Source): Cue[] {
  const lines = splitCaptionLines(source.text);
  const isWebVtt = /^WEBVTT/.test(lines[0]?.text ?? '');
  const cues: Cue[] = [];
  let isInNonCueBlock = false;
  lines.forEach((line, index) => {
    const { text, start, startsBlock } = line;
    const cue = cues.at(-1);
    if (isTimingLine(line)) {
      cues.push(parseCueTiming(builder, line, cue));
      isInNonCueBlock = false;
      return;
    }
    if (startsBlock && isWebVtt) {
      isInNonCueBlock = NON_CUE_BLOCK.test(text) || (isInNonCueBlock && !cue);
    }
    const next = lines.at(index + 1);
    const isOnlyText = cue?.lines.length === 0 && next?.startsBlock === true;
    // A number that ends a block is speech, such as a year.
    const endsCueText = cue !== undefined && !startsBlock && next?.startsBlock === true;
    const isCueIdentifier =
      next &&
      isTimingLine(next) &&
      !isOnlyText &&
      !endsCueText &&
      (/^\d+$/.test(text) || (startsBlock && !next.startsBlock));
    if (isCueIdentifier || isInNonCueBlock) {
      return;
    }
    if (cue) {
      cue.lines.push(line);
    } else {
      builder.addWarning(
        start,
        start + text.length,
        'No "begin --> end" comes before this line. It is left out.',
      );
    }
  });
  return cues.length > 0 ? cues : [{ start: 0, beginSeconds: 0, endSeconds: 0, lines: [] }];
}

/** Also matches a malformed timing line, which must not be read as words. */
function isTimingLine({ text }: CaptionLine): boolean {
  return (
    PRINTED_TIMING.test(text) ||
    /^\[?\S*\d\S*\s*-->|^[\d:.,]+:[\d:.,]+\s*[-–—]+>/.test(text.slice(0, 60))
  );
}

function parseCueTiming(
  builder: TranscriptBuilder,
  { text, start }: CaptionLine,
  previousCue: Cue | undefined,
): Cue {
  const printedTiming = PRINTED_TIMING.exec(text);
  const [timing = '', begin = '', end = ''] = printedTiming ?? TIMING.exec(text) ?? [];
  const beginSeconds = parseSeconds(begin);
  const endSeconds = parseSeconds(end);
  const lines = printedTiming
    ? [{ text: text.slice(timing.length), start: start + timing.length, startsBlock: false }]
    : [];
  if (beginSeconds <= endSeconds) {
    return { start, beginSeconds, endSeconds, lines };
  }
  builder.addWarning(
    start,
    start + text.length,
    'Expected "00:01:02,500 --> 00:01:04,000". These words follow the cue above.',
  );
  return {
    start,
    beginSeconds: previousCue?.beginSeconds ?? 0,
    endSeconds: previousCue?.endSeconds ?? 0,
    lines,
  };
}

/** Spaces of the same length preserve the offsets. */
function maskUnspokenText(line: string): string {
  return line.replace(UNSPOKEN_TEXT, ({ length }) => ' '.repeat(length));
}

/**
 * The names that begin lines as labels. Meeting software labels every cue, and other captions only
 * a change of speaker, so that several names recur or are in capitals.
 */
function findSpeakerNames(cues: readonly Cue[]): Set<string> {
  const findName = (line: CaptionLine | undefined): string[] =>
    SPEAKER_NAME.exec(line?.text ?? '')?.slice(1) ?? [];
  const cueNames = cues.flatMap(({ lines }) => findName(lines.at(0)));
  if (cueNames.length > 0.8 * cues.length && new Set(cueNames).size < cueNames.length) {
    return new Set(cueNames);
  }
  const lines = cues.flatMap((cue) => cue.lines);
  const names = lines.flatMap(findName).filter((name) => PROPER_NAME.test(name));
  const recurringNames = [...Map.groupBy(names, (name) => name).values()].filter(
    ({ length }) => length > 1,
  );
  const hasLowerCase = lines.some(({ text }) => /\p{Ll}/u.test(text));
  const isInCapitals = (name: string): boolean => hasLowerCase && !/\p{Ll}/u.test(name);
  return new Set(recurringNames.length > 1 ? names : names.filter(isInCapitals));
}
