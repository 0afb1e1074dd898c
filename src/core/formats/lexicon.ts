import { InputError } from '../base/problem.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { computeFraction } from './fileSample.ts';
import { LineScanner } from './scanning/lineScanner.ts';
import { stripVariantSuffix } from './scanning/nistWords.ts';
import { isNumber } from './scanning/numbers.ts';
import { isNonEmptyCell, parseRows, SEPARATORS, type Cell } from './tables/cells.ts';
import { validateText } from './fileValidation.ts';

/** Kaldi's epsilon and disambiguation symbols, which are not words. */
const SPECIAL_SYMBOL = /^(<eps>|#\d+)$/;
const HEADER_ROW =
  /^\W*(words?|terms?|entry|headword|token|spelling|grapheme|orthography)\W+(phones?|phonemes?|pron|pronunciations?|transcription|ipa|arpabet|count|frequency|id)\b.*/im;
const MAX_HEADER_OFFSET = 500;
const SAMPLED_LENGTH = 16_384;

/**
 * For each word as written, its pronunciations; none in a word list or a `words.txt`. Reads Kaldi's
 * `lexicon.txt` and `lexiconp.txt`, CMUdict and HTK dictionaries.
 */
export function readLexicon(
  fileSystem: FileSystem,
  path: string,
  encoding?: string,
): Map<string, string[][]> {
  const text = fileSystem.readText(path, encoding);
  validateText({ path, text });
  const lexicon = new Map<string, string[][]>();
  const line = new LineScanner(convertTableToLines(path, removeHeader(text)));
  while (line.nextRecord()) {
    const word = stripVariantSuffix(line.getField());
    if (SPECIAL_SYMBOL.test(word) || word === '#') {
      continue;
    }
    const pronunciations = lexicon.get(word) ?? [];
    lexicon.set(word, pronunciations);
    const phones = readPhones(line);
    if (phones.length > 0) {
      pronunciations.push(phones);
    }
  }
  if (lexicon.size === 0) {
    throw InputError.fromMessage(
      path,
      'This lexicon has no words. Expected a word first on each line.',
    );
  }
  return lexicon;
}

/** Removes a row such as `word,pronunciation`, and any title above it. */
function removeHeader(text: string): string {
  const header = HEADER_ROW.exec(text.slice(0, MAX_HEADER_OFFSET));
  return header ? text.slice(header.index + header[0].length) : text;
}

/** Converts a lexicon saved from a spreadsheet to lines of a word and its phones. */
function convertTableToLines(path: string, text: string): string {
  const head = text.slice(0, SAMPLED_LENGTH);
  const separator = SEPARATORS.find(
    (candidate) =>
      computeFraction(
        parseEntries(head, candidate),
        (row) => row.length > 1 && row[0].value !== '',
      ) > 0.8,
  );
  if (separator === undefined) {
    return text;
  }
  const sample = parseEntries(head, separator);
  const computeWhitespaceFraction = (column: number): number =>
    computeFraction(sample, (row) => /\s/.test(row[column]?.value ?? ''));
  if (
    computeWhitespaceFraction(0) > 0.5 &&
    computeWhitespaceFraction(1) === 0 &&
    !sample.some((row) => isNumber(row[1]?.value))
  ) {
    throw InputError.fromMessage(path, 'Expected a word first on each line, and then its phones.');
  }
  const isUnquotedTsv =
    separator === '\t' && computeFraction(sample, ([{ start }]) => text[start - 1] === '"') < 0.5;
  return isUnquotedTsv
    ? text.slice(sample[0][0].start)
    : parseEntries(text, separator)
        .map((row) => row.map(({ value }) => value).join(' '))
        .join('\n');
}

/** Omits a title: a first row that has a phrase in its first cell, and no other cell. */
function parseEntries(text: string, separator: string): Cell[][] {
  const rows = parseRows(text, separator);
  const [firstCell, ...otherCells] = rows.at(0) ?? [];
  const hasTitle = firstCell?.value.includes(' ') && !otherCells.some(isNonEmptyCell);
  return hasTitle ? rows.slice(1) : rows;
}

/** The fields after the word, excluding probabilities, HTK's `[output]` and a `#` comment. */
function readPhones(line: LineScanner): string[] {
  const phones: string[] = [];
  while (line.nextField() && line.text[line.start] !== '#') {
    const field = line.getField();
    if (phones.length > 0 || !(isNumber(field) || /^\[.*\]$/.test(field))) {
      phones.push(field);
    }
  }
  return phones;
}
