import { InputError, createProblem } from '../base/problem.ts';
import type { WordSelection } from './tokenizedTranscript.ts';
import { getEntrySpan, getWordSpan, type Transcript } from './transcript.ts';

/** In characters: about a day of speech in a script without spaces. */
const MAX_WORD_LENGTH = 200_000;
/** About a hundred hours of words, or twenty of characters. */
const MAX_UTTERANCE_TOKENS = 1_000_000;
const MAX_HYPOTHESES = 2000;

const formatCount = (value: number): string => value.toLocaleString('en-US');

/** Throws an `InputError` if `transcript` is of a format without words, or has a word that is too long. */
export function validateWords(transcript: Transcript): void {
  if (transcript.hasOnlySpeakers) {
    const message =
      'This holds speaker turns, but no words. Use a transcript, such as an STM or SegLST file.';
    throw InputError.fromMessage(transcript.path, message);
  }
  const id = transcript.spellings.findIndex(({ length }) => length > MAX_WORD_LENGTH);
  const word = id < 0 ? -1 : transcript.words.ids.indexOf(id);
  if (word >= 0) {
    const message = `This word has over ${formatCount(MAX_WORD_LENGTH)} characters, so the file is not a transcript.`;
    throw new InputError([createProblem(getWordSpan(transcript, word), 'error', message)]);
  }
}

export function validateUtteranceLengths({ transcript, entries, offsets }: WordSelection): void {
  for (let utterance = 0; utterance < entries.length; utterance++) {
    const length = offsets[utterance + 1] - offsets[utterance];
    if (length > MAX_UTTERANCE_TOKENS) {
      const message =
        `This utterance has ${formatCount(length)} tokens, and the limit is ` +
        `${formatCount(MAX_UTTERANCE_TOKENS)}. Cut it into recordings or segments.`;
      throw new InputError([
        createProblem(getEntrySpan(transcript, entries[utterance]), 'error', message),
      ]);
    }
  }
}

export function validateHypothesisCount(hypothesisCount: number, file?: string): void {
  if (hypothesisCount > MAX_HYPOTHESES) {
    const message =
      `One utterance has ${formatCount(hypothesisCount)} hypotheses, and the limit is ` +
      `${formatCount(MAX_HYPOTHESES)}. Keep only the best of each list.`;
    throw InputError.fromMessage(file, message);
  }
}
