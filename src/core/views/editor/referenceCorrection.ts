import { Lazy } from '../../base/lazy.ts';
import type { Span } from '../../base/problem.ts';
import type { ErrorRun } from '../../metrics/referenceSuspects.ts';
import { RUNNING_TEXT_FORMATS } from '../../review/writeCorrected.ts';
import { hasMarkup } from '../../text/alternations.ts';
import { getTokens, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpan, getWordSpelling } from '../../transcript/transcript.ts';
import type { TextRange } from './fileView.ts';
import { toSourceLocation, findNearestSpan } from './sourceLocation.ts';

/**
 * Running text that may be repeated: a table repeats the reference in each transcriber's row, and
 * roll-up captions repeat lines.
 */
const REPEATING_TEXT_FORMATS = ['table', 'manifest', 'srt', 'vtt'];
/** Formats in which an inserted word would need its own line and timestamps. */
const WORD_PER_LINE_FORMATS = ['ctm', 'nlp', 'mlf'];

/** Matches a word that has no syntactic meaning in any format, and its trailing punctuation. */
const PLAIN_WORD = new Lazy(() => /^([\p{L}\p{N}][\p{L}\p{M}\p{N}'’]*)([.,?!:]*)$/u);

export interface ReferenceCorrection {
  readonly range: TextRange;
  /** The expected text of `range`. The edit is applied only if the document still matches it. */
  readonly oldText: string;
  readonly text: string;
}

interface PlainWord extends Span {
  readonly text: string;
  readonly punctuation: string;
}

/**
 * Computes the edit that makes the reference match the hypothesis, keeping the reference's case and
 * punctuation.
 */
export function computeCorrection(
  reference: TokenizedTranscript,
  hypothesis: TokenizedTranscript,
  errorRun: ErrorRun,
): ReferenceCorrection | undefined {
  const referenceWords = getPlainWords(reference, errorRun.referencePositions);
  const hypothesisWords = getPlainWords(hypothesis, errorRun.hypothesisPositions);
  if (!referenceWords || !hypothesisWords || !isEditable(reference, errorRun)) {
    return undefined;
  }
  const text = matchReferenceCase(
    reference,
    errorRun,
    hypothesisWords.map((word) => word.text).join(' '),
  );
  if (referenceWords.length === 0) {
    return createInsertion(reference, errorRun, text);
  }
  const [{ source, start }] = referenceWords;
  const lastWord = referenceWords[referenceWords.length - 1];
  const end = lastWord.end - lastWord.punctuation.length;
  // Anything else between the words, such as a tag or a line break, would be lost.
  if (source.text.slice(start, end) !== referenceWords.map((word) => word.text).join(' ')) {
    return undefined;
  }
  if (text !== '') {
    return createCorrection({ source, start, end }, text);
  }
  return createDeletion(reference, errorRun, { source, start, end }, lastWord.punctuation);
}

/** Removes `span`. The next word takes over its capital, if that began a sentence. */
function createDeletion(
  reference: TokenizedTranscript,
  { utterance, referencePositions }: ErrorRun,
  { source, start, end }: Span,
  punctuation: string,
): ReferenceCorrection | undefined {
  const { text } = source;
  const isFirst = referencePositions[0] === reference.offsets[utterance];
  const hasNextWord = referencePositions.at(-1)! + 1 < reference.offsets[utterance + 1];
  const nextStart = end + punctuation.length + 1;
  if (!startsSentence(reference, utterance, referencePositions[0]) || !hasNextWord) {
    if (isFirst || text[start - 1] !== ' ') {
      return text[end] === ' ' ? createCorrection({ source, start, end: end + 1 }, '') : undefined;
    }
    // "So, well, yes" must not keep two marks in a row, and the end of a sentence outranks a comma.
    const previousMark = punctuation === '' ? '' : (/[.,?!:]$/.exec(text[start - 2])?.[0] ?? '');
    const dropsOwnMark = previousMark !== '' && previousMark !== ',';
    return dropsOwnMark
      ? createCorrection({ source, start: start - 1, end: end + punctuation.length }, '')
      : createCorrection({ source, start: start - 1 - previousMark.length, end }, '');
  }
  if (text[nextStart - 1] !== ' ') {
    return undefined;
  }
  const movesCapital = /^\p{Lu}/u.test(text[start]) && /^\p{Ll}/u.test(text[nextStart]);
  return movesCapital
    ? createCorrection({ source, start, end: nextStart + 1 }, text[nextStart].toUpperCase())
    : createCorrection({ source, start, end: nextStart }, '');
}

function startsSentence(
  { transcript, offsets, words }: TokenizedTranscript,
  utterance: number,
  position: number,
): boolean {
  return (
    position === offsets[utterance] ||
    /[.?!]$/.test(getWordSpelling(transcript, words[position - 1]))
  );
}

function capitalize(text: string): string {
  return text.replace(/^./u, (firstCharacter) => firstCharacter.toUpperCase());
}

/** "I", acronyms and words that the file capitalises within a sentence keep their capital. */
function decapitalize(word: string, fileText: string): string {
  const isAlwaysCapitalised =
    /^I(['’]|$)|.\p{Lu}/u.test(word) || RegExp(` \\p{Ll}+,? ${word}(?!\\p{L})`, 'u').test(fileText);
  return isAlwaysCapitalised ? word : word.toLowerCase();
}

function createCorrection(span: Span, text: string): ReferenceCorrection {
  return {
    range: toSourceLocation(span).range,
    oldText: span.source.text.slice(span.start, span.end),
    text,
  };
}

/** Inserts `text` before the next word or, at the end of the utterance, after the last word. */
function createInsertion(
  reference: TokenizedTranscript,
  { utterance, referenceStart }: ErrorRun,
  text: string,
): ReferenceCorrection | undefined {
  const isAtEnd = referenceStart >= reference.offsets[utterance + 1];
  const neighbour = getPlainWords(reference, [isAtEnd ? referenceStart - 1 : referenceStart])?.[0];
  // In JSON, a word may be written with escapes.
  if (!neighbour?.source.text.startsWith(neighbour.text, neighbour.start)) {
    return undefined;
  }
  const span = { ...neighbour, end: neighbour.end - neighbour.punctuation.length };
  if (isAtEnd) {
    return createCorrection(span, `${neighbour.text} ${text}`);
  }
  const takesCapital =
    /^\p{Lu}/u.test(neighbour.text) && startsSentence(reference, utterance, referenceStart);
  return createCorrection(
    span,
    takesCapital
      ? `${capitalize(text)} ${decapitalize(neighbour.text, span.source.text)}`
      : `${text} ${neighbour.text}`,
  );
}

/**
 * Returns undefined unless each token in `positions` is one whole word that matches `PLAIN_WORD`.
 */
function getPlainWords(
  tokenized: TokenizedTranscript,
  positions: readonly number[],
): PlainWord[] | undefined {
  const { transcript, words, lastWords } = tokenized;
  const plainWords = positions.flatMap((position) => {
    const word = words[position];
    const isWholeWord =
      words[position - 1] !== word &&
      words[position + 1] !== word &&
      (lastWords ?? words)[position] === word;
    const spelling = getWordSpelling(transcript, word);
    const match = isWholeWord ? PLAIN_WORD.value.exec(spelling) : null;
    const span = getWordSpan(transcript, word);
    return match
      ? { ...span, end: span.start + spelling.length, text: match[1], punctuation: match[2] }
      : [];
  });
  return plainWords.length === positions.length ? plainWords : undefined;
}

function isEditable(
  reference: TokenizedTranscript,
  { utterance, referenceStart, referencePositions, hypothesisPositions }: ErrorRun,
): boolean {
  const { transcript, offsets, words } = reference;
  const nearestSpan = findNearestSpan(reference, utterance, referenceStart);
  const tokens = getTokens(reference, utterance);
  if (
    !nearestSpan ||
    nearestSpan.source.path.endsWith('.gz') ||
    tokens.length === 0 ||
    hasMarkup(tokens)
  ) {
    return false;
  }
  if (WORD_PER_LINE_FORMATS.includes(transcript.format)) {
    return referencePositions.length === 1 && hypothesisPositions.length === 1;
  }
  if (!REPEATING_TEXT_FORMATS.includes(transcript.format)) {
    return RUNNING_TEXT_FORMATS.includes(transcript.format);
  }
  const { text } = nearestSpan.source;
  const start = transcript.words.starts[words[offsets[utterance]]];
  const end = transcript.words.ends[words[offsets[utterance + 1] - 1]];
  const lineStart = Math.max(start, text.lastIndexOf('\n', nearestSpan.start) + 1);
  const [line] = text.slice(lineStart, end).split(/[\r\n]/, 1);
  return text.indexOf(line) === text.lastIndexOf(line);
}

function matchReferenceCase(
  reference: TokenizedTranscript,
  { utterance, referencePositions }: ErrorRun,
  hypothesisText: string,
): string {
  const { transcript, offsets, words } = reference;
  const getSpelling = (word: number): string => getWordSpelling(transcript, word);
  const utteranceText = Array.from(
    words.subarray(offsets[utterance], offsets[utterance + 1]),
    getSpelling,
  ).join();
  if (!/\p{Lu}/u.test(utteranceText)) {
    return hypothesisText.toLowerCase();
  }
  if (!/\p{Ll}/u.test(utteranceText)) {
    return hypothesisText.toUpperCase();
  }
  const text =
    /\p{Ll}/u.test(hypothesisText) || hypothesisText === 'I'
      ? hypothesisText
      : hypothesisText.toLowerCase();
  const isCapitalised =
    referencePositions.length > 0 && /^\p{Lu}/u.test(getSpelling(words[referencePositions[0]]));
  return isCapitalised ? capitalize(text) : text;
}
