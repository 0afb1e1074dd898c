import { createFileSample, computeFraction, type SampleLine } from '../../formats/fileSample.ts';
import { splitRank } from '../../formats/ids.ts';
import { kaldiTextFormat } from '../../formats/readers/kaldiText.ts';
import { tokenizeLoosely } from '../../formats/scanning/looseTokens.ts';
import { countPairedWords, isClearlyGreater } from './compareWords.ts';
import { areLineNumbers } from './numberedLines.ts';
import type { TranscriptInput } from './transcriptInput.ts';

/** If the first fields were words, this many would be expected to differ; that none does is then no chance. */
const MIN_EXPECTED_MISMATCHES = 5;
const AMBIGUITY_WARNING =
  'The lines of every file begin with the same words, which are scored as words. ' +
  'If they are ids, pass --format kaldi and --ref-format kaldi.';

/** A file whose first fields do not look like ids, but may be. */
interface KeyedLines {
  readonly input: TranscriptInput;
  readonly lines: readonly SampleLine[];
  readonly keys: readonly string[];
}

/** Decides which of `plainInputs` begin each line with an id such as `7` or `alpha`. */
export function resolveFirstFields(
  plainInputs: readonly TranscriptInput[],
  otherInputs: readonly TranscriptInput[],
): void {
  if (otherInputs.length > 0) {
    resolveByKnownIds(plainInputs, otherInputs);
    return;
  }
  // Prose is recognised from its first lines, and is not split a second time.
  const files = plainInputs
    .filter((input) => couldBeIds(splitLines(input)))
    .map((input) => splitLines(input, Infinity))
    .sort((first, second) => second.keys.length - first.keys.length);
  const firstKeys = new Set(files.at(0)?.keys);
  const sharesKeys = ({ keys }: KeyedLines): boolean =>
    computeFraction(keys, (key) => firstKeys.has(key)) >= 0.5;
  if (files.length < plainInputs.length || !files.every(sharesKeys)) {
    resolveNumberedLines(plainInputs, files);
    return;
  }
  const [first, ...others] = files;
  const reason = [
    ...files.map(findSyntaxEvidence),
    ...others.map((other) => findPairingEvidence(first, other)),
  ].find(Boolean);
  if (reason) {
    plainInputs.forEach((input) => input.setFormat(kaldiTextFormat, reason));
  } else if (firstKeys.size > 1 && others.length > 0) {
    if (others.every(({ keys }) => keys.join() === first.keys.join())) {
      first.input.addWarning(AMBIGUITY_WARNING);
    }
  }
}

function splitLines(input: TranscriptInput, maxLines?: number): KeyedLines {
  const { lines } = createFileSample(input.sources[0], maxLines);
  return { input, lines, keys: lines.map(({ fields }) => fields[0]) };
}

function resolveByKnownIds(
  plainInputs: readonly TranscriptInput[],
  otherInputs: readonly TranscriptInput[],
): void {
  const ids = new Set(
    otherInputs
      .map((input) => input.readPart())
      .filter(({ keyType }) => keyType !== 'line')
      .flatMap(({ entries }) => entries.ids.flatMap((id) => [id, splitRank(id)?.utteranceId ?? id]))
      .map((id) => id.toLowerCase()),
  );
  for (const input of plainInputs) {
    const keys = new Set(splitLines(input, Infinity).keys.map((key) => key.toLowerCase()));
    const sharedCount = [...keys].filter((key) => ids.has(key)).length;
    if (sharedCount > 0 && 2 * sharedCount >= Math.min(keys.size, ids.size)) {
      input.setFormat(kaldiTextFormat, `${sharedCount} first fields are ids in another file`);
    }
  }
}

/** One repeated key among many lines is more likely a duplicate id, which is reported later, than prose. */
function couldBeIds({ lines, keys }: KeyedLines): boolean {
  const hasWords = computeFraction(lines, ({ fields }) => fields.length > 1) >= 0.5;
  const areDistinct = new Set(keys).size >= 0.95 * keys.length;
  return isSequence(keys) || (hasWords && (areDistinct || isSequence([...new Set(keys)], 3)));
}

/** `1, 2, 3`, `0, 1, 2` or `a, b, c`. */
function isSequence(keys: readonly string[], minLength = 2): boolean {
  const sequences = [
    (line: number): string => String(line),
    (line: number): string => String(line + 1),
    (line: number): string => String.fromCharCode(0x61 + line),
  ];
  const matchesSequence = (getExpectedKey: (line: number) => string): boolean =>
    keys.every((key, line) => key.toLowerCase().replace(/[.):]$/, '') === getExpectedKey(line));
  return keys.length >= minLength && sequences.some(matchesSequence);
}

function findSyntaxEvidence({ lines, keys }: KeyedLines): string | undefined {
  const isTabSeparated = ({ text, fields }: SampleLine): boolean =>
    fields.length === 1 || text[fields[0].length] === '\t';
  if (lines.every(isTabSeparated) && lines.some(({ text }) => text.includes(' '))) {
    return 'a tab follows each first field';
  }
  const areNumbers = keys.length >= 5 && keys.every((key) => /^\d+$/.test(key));
  return areNumbers || isSequence([...new Set(keys)])
    ? 'the first fields number the lines'
    : undefined;
}

/** Compares the words after the first fields, paired by first field and paired by line. */
function findPairingEvidence(first: KeyedLines, second: KeyedLines): string | undefined {
  const getText = ({ text, fields }: SampleLine): string => text.slice(fields[0].length);
  const firstTexts = first.lines.map(getText);
  const lineByKey = new Map(first.keys.map((key, line) => [key, line]));
  const matchingLines = second.keys.map((key) => lineByKey.get(key) ?? -1);
  // The line of equal rank among the shared keys, so that a missing line shifts nothing.
  const orderedLines = matchingLines.filter((line) => line >= 0).sort((a, b) => a - b);
  const sharedTexts = second.lines.filter((_, line) => matchingLines[line] >= 0).map(getText);
  const sumPairedWords = (lines: readonly number[]): number =>
    sharedTexts.reduce(
      (sum, text, index) => sum + countPairedWords(firstTexts[lines[index]], text),
      0,
    );
  const countById = sumPairedWords(matchingLines.filter((line) => line >= 0));
  const countByLine = sumPairedWords(orderedLines);
  if (isClearlyGreater(countById, countByLine)) {
    return `${countById} words pair by first field, and ${countByLine} by line`;
  }
  const errorRate = 1 - countById / tokenizeLoosely(sharedTexts.join(' ')).length;
  return !matchingLines.includes(-1) && errorRate * matchingLines.length >= MIN_EXPECTED_MISMATCHES
    ? `all ${matchingLines.length} first fields pair, and only ${countById} later words do`
    : undefined;
}

/** Fusion output for plain lines has line numbers as ids, and is scored against plain lines. */
function resolveNumberedLines(
  plainInputs: readonly TranscriptInput[],
  files: readonly KeyedLines[],
): void {
  const numberedFiles = files.filter(({ keys }) => areLineNumbers(keys, Infinity));
  const unnumberedInput = plainInputs.find(
    (input) => !numberedFiles.some((file) => file.input === input),
  );
  for (const { input, lines, keys } of unnumberedInput ? numberedFiles : []) {
    // In `1 apple` against `one apple`, the number is a word.
    let margin = isSequence(keys, 1) ? 0.5 : -0.5;
    splitLines(unnumberedInput!, Infinity).lines.forEach(({ fields }, index) => {
      const secondField = lines[index]?.fields[1]?.toLowerCase() ?? '';
      margin += Number(secondField === fields[0].toLowerCase());
      margin -= Number(secondField === fields[1]?.toLowerCase());
    });
    if (margin > 0) {
      input.setFormat(kaldiTextFormat, 'more words pair without the line numbers');
    }
  }
}
