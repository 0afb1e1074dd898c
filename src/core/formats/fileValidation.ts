import { InputError, createProblem } from '../base/problem.ts';
import { UNDECODABLE_CHARACTER, type Source } from '../base/source.ts';
import { looksLikeId } from './ids.ts';
import { startsWithJson } from './json/jsonDocuments.ts';
import { computeFraction, type FileSample, type SampleLine } from './fileSample.ts';

export const INVALID_UTF8_MESSAGE =
  'These bytes are not UTF-8. Save the file as UTF-8, or name its encoding (--encoding).';
const COLOUR_CODE_MESSAGE = "This is a terminal's colour code. Save the output without colours.";

/**
 * Throws an `InputError` if `source` holds binary data, undecodable bytes or terminal escape codes.
 */
export function validateText(source: Source): void {
  const { text } = source;
  // The JSON readers check for invalid bytes only within words.
  const isJson = startsWithJson(text);
  const invalidCharacters = [
    ['\0', 'This is binary data, or UTF-16 without a byte-order mark. Expected UTF-8 text.'],
    [UNDECODABLE_CHARACTER, INVALID_UTF8_MESSAGE],
    ['\x1b', COLOUR_CODE_MESSAGE],
    ...(isJson ? [['\\u001b[', COLOUR_CODE_MESSAGE]] : []),
  ];
  for (const [character, message] of invalidCharacters) {
    const start = text.indexOf(character);
    if (start >= 0 && !(isJson && message === INVALID_UTF8_MESSAGE)) {
      throw new InputError([createProblem({ source, start, end: start + 1 }, 'error', message)]);
    }
  }
}

type SamplePredicate = (sample: FileSample) => boolean;

const HEAD_LENGTH = 300;

function createPrefixPredicate(pattern: RegExp): SamplePredicate {
  return ({ source }) => pattern.test(source.text.slice(0, HEAD_LENGTH).trimStart());
}

function createLinePredicate(pattern: RegExp, minFraction: number): SamplePredicate {
  return ({ lines }) =>
    computeFraction(lines, ({ text }) => pattern.test(text.slice(0, HEAD_LENGTH))) >= minFraction;
}

function isTable({ lines, extension }: FileSample): boolean {
  // Tabs between all words are only white space. Cells that hold spaces indicate columns.
  const hasTabbedColumns = ({ text }: SampleLine): boolean => {
    const cells = text.includes('\t') ? text.split(/ *\t[\t ]*/) : [];
    const isTimedLabel = /^\d+\.\d+\t\d+\.\d+\t[^\t]*$/.test(text);
    return !isTimedLabel && cells.length > 2 && cells.some((cell) => cell.includes(' '));
  };
  const hasIdCell = ({ fields }: SampleLine): boolean => {
    const cell = /^"?([^",;|]+)"?[,;|]/.exec(fields[0]);
    return cell !== null && looksLikeId(cell[1]);
  };
  return (
    (extension === '.csv' && computeFraction(lines, ({ text }) => /[,;]/.test(text)) > 0.8) ||
    computeFraction(lines, hasTabbedColumns) > 0.8 ||
    computeFraction(lines, hasIdCell) > 0.8
  );
}

const isHtkLattice = createLinePredicate(/^[IJ]=\d+\s/, 0.2);
const isKaldiLattice = createLinePredicate(
  /^\d+\s+\d+\s+\S+\s+(\S+\s+)?[-+.\de]+,[-+.\de]+(,[\d_]*)?$/,
  0.3,
);

export function isLatticeSample(sample: FileSample): boolean {
  return isHtkLattice(sample) || isKaldiLattice(sample);
}

/** A language model may leave JSON in one of its transcripts, which is then a small part of the file. */
function isJsonInLog({ lines }: FileSample): boolean {
  const jsonLines = lines.filter(({ text }) => /\{\s*"[^"]+"\s*:/.test(text));
  const countCharacters = (sampleLines: typeof lines): number =>
    sampleLines.reduce((sum, { text }) => sum + text.length, 0);
  return (
    jsonLines.some(({ text }) => text.startsWith('{')) ||
    countCharacters(jsonLines) > 0.3 * countCharacters(lines)
  );
}

/** Files that would give a plausible but meaningless error rate if they were split into words. */
const UNSUPPORTED_FILE_TYPES: readonly (readonly [string, SamplePredicate])[] = [
  [
    'JSON of no kind that Misheard knows',
    createPrefixPredicate(/^(\[\s*)*(\{\s*("[^"]*"\s*:|'[^']*'\s*:|\}\s*$)|\[\s*("|\]\s*$))/),
  ],
  [
    'JSON with other text around it',
    createLinePredicate(/^[[\]{}]+,?$|^[[{\s]*"[^"]+"\s*:\s*(\S+|".*",?|[[{"].*[\]},])$/, 0.3),
  ],
  ['JSON events with "data:" before each', createLinePredicate(/^data:\s*\{/, 0.3)],
  ['JSON with a log around it', isJsonInLog],
  ['XML or HTML', createPrefixPredicate(/^<(\?xml|!doctype|html)/i)],
  ['a PDF or RTF document', createPrefixPredicate(/^(%PDF-|\{\\rtf)/)],
  ['subtitles other than SRT and WebVTT', createPrefixPredicate(/^\[Script Info\]/)],
  ['a CHAT transcript', createPrefixPredicate(/^@(UTF8|Begin)\s/)],
  ['a language model', createPrefixPredicate(/^\\data\\/)],
  ['a symbol table', createPrefixPredicate(/^<eps>\s+0\s/)],
  ['an HTK lattice', isHtkLattice],
  ['a Kaldi lattice', isKaldiLattice],
  [
    "icefall's results in another layout than `id: ref=[...]`",
    createLinePredicate(/\b(ref|hyp)=\[/, 0.5),
  ],
  ['a GLM rule file', createLinePredicate(/=>|^\*\s+\w+.*["']/, 0.5)],
  [
    'a list of scores or durations',
    createLinePredicate(/^\S+\s+(-\d[\d.e+-]*|\d+\.\d+|tensor\(.*\))$/, 0.9),
  ],
  ["Kaldi's segments file", createLinePredicate(/^\S+\s+\S+\s+[\d.]+\s+\d+\.\d+$/, 0.9)],
  [
    'a CTM without its channel column',
    createLinePredicate(/^\S+\s+\d+\.\d+\s+\d+\.\d+\s+\S+(\s+[\d.]+)?$/, 0.9),
  ],
  [
    'a list of audio files',
    createLinePredicate(/^\S+\s.*\.(wav|flac|sph|mp3|ark:\d+)($|\s.*\|$)/, 0.9),
  ],
  ['a table without a header such as "id,reference,hypothesis"', isTable],
];

/** Throws an `InputError` if `sample` matches one of `UNSUPPORTED_FILE_TYPES`. */
export function validateFileType(sample: FileSample): void {
  const fileType = UNSUPPORTED_FILE_TYPES.find(([, predicate]) => predicate(sample));
  if (fileType) {
    const supportedTypes = "a transcript, captions, an N-best list or a recogniser's JSON";
    throw InputError.fromMessage(
      sample.source.path,
      `This looks like ${fileType[0]}. Expected ${supportedTypes}.`,
    );
  }
}
