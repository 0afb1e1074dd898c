import { Lazy } from '../../base/lazy.ts';
import { getRecordingId } from '../fileNames.ts';
import { computeFraction, type FileSample } from '../fileSample.ts';
import type { Format } from '../format.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { addPlainWords } from '../scanning/plainWords.ts';
import { finishRecordings } from './plainText.ts';

const CLOCK = String.raw`\d{1,2}(?:(?::\d\d?){2,3}|:\d\d)(?:[.,]\d+(?![\d:]))?`;
const TIME = String.raw`(?:${CLOCK}|\d+\.\d+s?|\d+s)`;
const TIME_RANGE = String.raw`${TIME}\s*(?:-+>|[-–→,])\s*${TIME}`;
const BRACKETED_TIME = String.raw`[[(]\s*(?:${TIME_RANGE}|${CLOCK}|\d+\.\d+s)\s*[\])]`;
/** `10:30` before words may be spoken. `1:10:30`, `00:30` and a time on its own line are not. */
const BARE_CLOCK = String.raw`(?=00?:|\d+:\d\d:|[\d:]+\s*$)${CLOCK}(?:\s*[-–,]\s*${CLOCK})?`;
/** Audacity's labels, diarisation scripts, and TIMIT's sample numbers. */
const TIME_COLUMNS = String.raw`\d+\.\d+[ \t]\d+\.\d+(?=\t|\s+SPEAKER)|0 \d{4,6}(?= \p{L})`;
const BARE_TIME = String.raw`${TIME}\s*(?:-+>|→)\s*${TIME}|${TIME_RANGE}(?=:\s)|${BARE_CLOCK}|${TIME_COLUMNS}`;
const TIMESTAMP = String.raw`(?:${BRACKETED_TIME}|(?:${BARE_TIME})(?![^\s:])):?(?:\s+[-–](?=\s))?`;
const NUMBERED_SPEAKER = String.raw`(?:[Ss]peaker|SPEAKER|[Ss]pk|SPK)[ _-]?(?:\d+|[A-Z])`;
const NAME = String.raw`[\p{Lu}\p{Lo}][\p{L}\p{M}.'’-]{0,19}(?: [\p{Lu}\d][\p{L}\p{M}\d.'’-]{0,19}){0,2}|[A-Z]\d|\p{Lo}{1,8}\d{1,2}`;
const LABEL_END = String.raw`(?:\s*${BRACKETED_TIME})?\s*(?::(?:\*\*)?(?!\S)|：)|\s+(?:${BRACKETED_TIME}|${CLOCK})\s*$`;
const LABEL = String.raw`[[(]${NUMBERED_SPEAKER}[\])]:?|SPEAKER_\d\d(?=\s+[^\s\d[(:])|(?:\*\*|\[)?(?:${NUMBERED_SPEAKER}|(?<name>${NAME}))(?:\*\*|\])?(?:${LABEL_END})`;
/** Parsing its Unicode classes takes a millisecond, and most files never need it. */
const LINE_PREFIX = new Lazy(() =>
  RegExp(String.raw`^\s*(?:${TIMESTAMP})?\s*(?:${LABEL})?(?:\s*${TIMESTAMP})?`, 'u'),
);
const NAME_LINE = new Lazy(() => RegExp(String.raw`^\s*(?:${NUMBERED_SPEAKER}|${NAME})\s*$`, 'u'));
/** The second form is that of f4 and MAXQDA. */
const INLINE_TIME = RegExp(String.raw`\[${CLOCK}\]|#${CLOCK}(?:-\d+)?#`, 'g');
const MAX_PREFIX_LENGTH = 120;
/** A turn may have several lines, of which only the first has a prefix. */
const MIN_PREFIXED_FRACTION = 0.2;
/** A turn may begin with a line of one capitalised word, but not nearly every turn. */
const MIN_NAMED_TURN_FRACTION = 0.8;

/** One recording per file, as typed or printed: times and speaker labels precede the words. */
export const dialogueFormat: Format = {
  name: 'dialogue',
  matchesSample(sample) {
    const names = listSpeakerNames(sample);
    const hasCertainPrefix = ({ text }: FileSample['lines'][number]): boolean => {
      const { length, name, hasTime } = parseLinePrefix(text);
      return length > 0 && (name === undefined || hasTime);
    };
    return (
      computeFraction(sample.lines, hasCertainPrefix) >= MIN_PREFIXED_FRACTION ||
      new Set(names).size < names.length
    );
  },
  read(builder) {
    builder.forEachSource(({ path, text }) => {
      builder.addEntry(getRecordingId(path), 0, 0);
      for (const line of withoutNameLines(splitLines(text))) {
        let start = line.start + line.prefixLength;
        for (const { index, 0: time } of line.text.matchAll(INLINE_TIME)) {
          addPlainWords(builder, text, start, line.start + index);
          start = Math.max(start, line.start + index + time.length);
        }
        addPlainWords(builder, text, start, line.start + line.text.length);
      }
    });
    return finishRecordings(builder, dialogueFormat.name);
  },
};

interface DialogueLine {
  readonly text: string;
  readonly start: number;
  readonly prefixLength: number;
}

function splitLines(text: string): DialogueLine[] {
  const lines: DialogueLine[] = [];
  const scanner = new LineScanner(text);
  while (scanner.nextLine()) {
    const lineText = text.slice(scanner.lineStart, scanner.lineEnd).trimEnd();
    const prefixLength = parseLinePrefix(lineText).length;
    lines.push({ text: lineText, start: scanner.lineStart, prefixLength });
  }
  return lines;
}

/** Teams and Premiere write a line with the time, a line with the speaker, and then the words. */
function withoutNameLines(lines: readonly DialogueLine[]): readonly DialogueLine[] {
  const isTimeLine = ({ text, prefixLength }: DialogueLine): boolean =>
    prefixLength > 0 && prefixLength === text.length && !/\p{L}/u.test(text);
  const isNameLine = (line: DialogueLine, index: number): boolean =>
    index > 0 &&
    isTimeLine(lines[index - 1]) &&
    lines.at(index + 1)?.prefixLength === 0 &&
    lines[index + 1].text !== '' &&
    NAME_LINE.value.test(line.text);
  const names = lines.filter(isNameLine).map(({ text }) => text);
  const areSpeakers =
    names.length >= MIN_NAMED_TURN_FRACTION * lines.filter(isTimeLine).length &&
    new Set(names).size < names.length;
  return areSpeakers ? lines.filter((line, index) => !isNameLine(line, index)) : lines;
}

/** The `Name` of each line that begins `Name:`. Empty if too few lines do for a dialogue. */
export function listSpeakerNames({ lines }: Pick<FileSample, 'lines'>): string[] {
  const names = lines.flatMap(({ text }) => parseLinePrefix(text).name ?? []);
  return names.length >= MIN_PREFIXED_FRACTION * lines.length ? names : [];
}

function parseLinePrefix(line: string): { length: number; name?: string; hasTime: boolean } {
  const head = line.slice(0, MAX_PREFIX_LENGTH);
  // Every prefix has one of these, and most lines have none.
  const match = /[:：[(>→]|^(\d+\.\d|0 \d|SPEAKER_)/.test(head)
    ? LINE_PREFIX.value.exec(head)
    : null;
  const prefix = match?.[0].trimEnd() ?? '';
  return { length: prefix.length, name: match?.groups?.name, hasTime: /\d:\d/.test(prefix) };
}
