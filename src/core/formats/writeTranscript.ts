import { InputError } from '../base/problem.ts';
import { withoutSpaces } from '../transcript/characters.ts';
import { looksLikeId } from './ids.ts';
import type { OutputUtterance } from './outputUtterances.ts';
import type { UtteranceRecord } from './readers/jsonLines.ts';
import { escapeNistWord } from './scanning/nistWords.ts';
import { writeSrt, writeVtt, writeStm, writeSeglst } from './writeSegments.ts';

type Writer = (utterances: Iterable<OutputUtterance>) => string[];

const TIME_DECIMALS = 3;
const CONFIDENCE_DECIMALS = 6;

const WRITERS = new Map<string, Writer>([
  ['.txt', (utterances) => writeTextLines([...utterances])],
  ['.ctm', (utterances) => Array.from(utterances, formatCtmLines)],
  ['.trn', (utterances) => writeLines(utterances, formatTrnLine)],
  ['.jsonl', (utterances) => Array.from(utterances, formatJsonLine)],
  ['.srt', writeSrt],
  ['.vtt', writeVtt],
  ['.stm', writeStm],
  ['.json', writeSeglst],
]);

export const OUTPUT_EXTENSIONS: readonly string[] = [...WRITERS.keys()];

export function writesConfidences(extension: string): boolean {
  return ['.ctm', '.jsonl'].includes(extension.toLowerCase());
}

/** The text of a file with one of the {@link OUTPUT_EXTENSIONS}. */
export function writeTranscript(utterances: Iterable<OutputUtterance>, extension: string): string {
  const write = WRITERS.get(extension.toLowerCase());
  if (!write) {
    const supportedExtensions = OUTPUT_EXTENSIONS.join(', ');
    throw InputError.fromMessage(
      undefined,
      `Cannot write "${extension}" files. Use ${supportedExtensions}.`,
    );
  }
  return write(utterances).join('');
}

/** Whether a `.txt` file omits `ids`, because the id of its only line would be read back as a word. */
export function omitsTextIds(ids: readonly string[]): boolean {
  return ids.length === 1 && !looksLikeId(ids[0]);
}

function writeTextLines(utterances: readonly OutputUtterance[]): string[] {
  return omitsTextIds(utterances.map(({ id }) => id))
    ? writeLines(utterances, (_, words) => `${words.join(' ')}\n`)
    : writeLines(utterances, formatKaldiLine);
}

/**
 * These formats have no channel column, so the channel is appended to the id of a multichannel
 * recording.
 */
function writeLines(
  utterances: Iterable<OutputUtterance>,
  formatLine: (id: string, words: readonly string[]) => string,
): string[] {
  const rows = Array.from(utterances, ({ id, channel, words }) => ({
    id,
    channel,
    spellings: words.map((word) => word.spelling),
  }));
  const countById = new Map<string, number>();
  rows.forEach(({ id }) => countById.set(id, (countById.get(id) ?? 0) + 1));
  return rows.map(({ id, channel, spellings }) => {
    const fullId = channel && countById.get(id) !== 1 ? `${id}_${channel}` : id;
    return formatLine(withoutSpaces(fullId), spellings);
  });
}

function formatKaldiLine(id: string, words: readonly string[]): string {
  return `${[id, ...words].join(' ')}\n`;
}

function formatTrnLine(id: string, words: readonly string[]): string {
  return `${[...words.map(escapeNistWord), `(${id})`].join(' ')}\n`;
}

const THREE_DIGITS = Array.from({ length: 1000 }, (_, value) => String(value).padStart(3, '0'));

/** A faster `toFixed(3)` for a non-negative `value`. */
function formatThreeDecimals(value: number): string {
  const thousandths = Math.round(value * 1e3);
  return `${Math.floor(thousandths / 1e3)}.${THREE_DIGITS[thousandths % 1e3]}`;
}

function formatSixDecimals(value: number): string {
  const millionths = Math.round(value * 1e6);
  return formatThreeDecimals(Math.floor(millionths / 1e3) / 1e3) + THREE_DIGITS[millionths % 1e3];
}

function formatCtmLines({ id, channel, words }: OutputUtterance): string {
  const prefix = `${withoutSpaces(id)} ${withoutSpaces(channel || '1')}`;
  if (words.length === 0) {
    // NIST's null word preserves an empty utterance.
    return `${prefix} 0.000 0.000 @\n`;
  }
  let begin = 0;
  const lines: string[] = [];
  for (const word of words) {
    // A CTM is read in order of time, so begin times must not decrease.
    begin = Math.max(begin, toFiniteOrUndefined(word.beginSeconds) ?? 0);
    const duration = Math.max(0, toFiniteOrUndefined(word.durationSeconds) ?? 0);
    const times = `${formatThreeDecimals(begin)} ${formatThreeDecimals(duration)}`;
    const confidence = toFiniteOrUndefined(word.confidence);
    const suffix = confidence === undefined ? '\n' : ` ${formatSixDecimals(confidence)}\n`;
    lines.push(`${prefix} ${times} ${escapeNistWord(word.spelling)}${suffix}`);
  }
  return lines.join('');
}

function formatJsonLine({ id, channel, words }: OutputUtterance): string {
  const record: UtteranceRecord = {
    utterance: id,
    channel,
    text: words.map((word) => word.spelling).join(' '),
    words: words.map((word) => ({
      word: word.spelling,
      begin: roundToDecimals(word.beginSeconds, TIME_DECIMALS),
      duration: roundToDecimals(word.durationSeconds, TIME_DECIMALS),
      confidence: roundToDecimals(word.confidence, CONFIDENCE_DECIMALS),
    })),
  };
  return `${JSON.stringify(record)}\n`;
}

function toFiniteOrUndefined(value: number | undefined): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}

function roundToDecimals(value: number | undefined, decimals: number): number | undefined {
  const digits = toFiniteOrUndefined(value)?.toFixed(decimals);
  return digits === undefined ? undefined : Number(digits);
}
