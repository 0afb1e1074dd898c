import { OPERATION_NAMES, getSteps, type Step } from '../alignment/alignment.ts';
import { countUtteranceErrors, type ErrorCounts } from '../alignment/errorCounts.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { ABSENT, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { getWordSpelling, getWordSpeaker } from '../transcript/transcript.ts';
import { findExplicitSpeakers } from './breakdown/utteranceSpeakers.ts';
import { getErrorEvents } from './errors/errorEvents.ts';
import { requireAlignment } from './errors/requireAlignment.ts';
import type { ErrorKind } from './kinds/errorKind.ts';

/**
 * In a script without spaces, one written word may be a whole recording. Repeating it for each of
 * its tokens would make the result quadratic in size.
 */
const MAX_REPEATED_TEXT_LENGTH = 100;

/** The source word of a token. A field that the file does not give is omitted. */
export interface SourceWord {
  /**
   * As written: all the words that were normalised into the token. The tokens of a word that was
   * split share its text, unless that is longer than 100 characters: then each has its own.
   */
  readonly text: string;
  readonly beginSeconds?: number;
  readonly endSeconds?: number;
  readonly speaker?: string;
  /** The decoder's, from 0 to 1. */
  readonly confidence?: number;
}

export interface AlignedPair {
  readonly operation: (typeof OPERATION_NAMES)[number];
  /** The normalised tokens. Each of these four is null if its side has no word. */
  readonly reference: string | null;
  readonly hypothesis: string | null;
  readonly referenceWord: SourceWord | null;
  readonly hypothesisWord: SourceWord | null;
  readonly kind?: ErrorKind;
}

export interface UtteranceScore extends ErrorCounts {
  readonly id: string;
  readonly alignment: readonly AlignedPair[];
}

export function computeUtteranceScores(
  evaluation: Evaluation,
  systemIndex: number,
  includesKinds: boolean,
  utterances: readonly number[] = [...evaluation.utteranceIds.keys()],
): UtteranceScore[] {
  const getToken = (tokenized: TokenizedTranscript, position: number): string | null =>
    position === ABSENT ? null : evaluation.vocabulary.words[tokenized.tokens[position]];
  const alignment = requireAlignment(evaluation, systemIndex);
  const speakers = findExplicitSpeakers(evaluation);
  return utterances.map((utterance) => {
    const id = evaluation.utteranceIds[utterance];
    const events = includesKinds ? getErrorEvents(evaluation, systemIndex, utterance) : [];
    const kindByStepKey = new Map(
      events.flatMap(({ kind, steps }) => steps.map((step) => [getStepKey(step), kind])),
    );
    const pairs = getSteps(alignment, utterance).map((step): AlignedPair => {
      const reference = getToken(alignment.reference, step.reference);
      const hypothesis = getToken(alignment.hypothesis, step.hypothesis);
      const speaker = speakers?.[utterance];
      return {
        operation: OPERATION_NAMES[step.operation],
        reference,
        hypothesis,
        referenceWord: createSourceWord(alignment.reference, step.reference, reference, speaker),
        hypothesisWord: createSourceWord(alignment.hypothesis, step.hypothesis, hypothesis),
        kind: kindByStepKey.size > 0 ? kindByStepKey.get(getStepKey(step)) : undefined,
      };
    });
    return { id, ...countUtteranceErrors(alignment, utterance), alignment: pairs };
  });
}

function getStepKey({ reference, hypothesis }: Step): string {
  return `${reference} ${hypothesis}`;
}

function createSourceWord(
  { transcript, words, lastWords = words }: TokenizedTranscript,
  position: number,
  token: string | null,
  utteranceSpeaker?: string,
): SourceWord | null {
  if (token === null) {
    return null;
  }
  const firstWord = words[position];
  const lastWord = lastWords[position];
  let text = getWordSpelling(transcript, firstWord);
  for (let word = firstWord + 1; word <= lastWord; word++) {
    text += ` ${getWordSpelling(transcript, word)}`;
  }
  const isSplit = words[position - 1] === firstWord || words[position + 1] === firstWord;
  const sourceWord: { -readonly [Key in keyof SourceWord]: SourceWord[Key] } = {
    text: isSplit && text.length > MAX_REPEATED_TEXT_LENGTH ? token : text,
  };
  const { beginSeconds, durationSeconds, confidences } = transcript.words;
  if (beginSeconds && !Number.isNaN(beginSeconds[firstWord])) {
    sourceWord.beginSeconds = beginSeconds[firstWord];
  }
  const endSeconds = (beginSeconds?.[lastWord] ?? NaN) + (durationSeconds?.[lastWord] ?? NaN);
  if (!Number.isNaN(endSeconds)) {
    // Rounding to microseconds removes the floating-point error of the sum.
    sourceWord.endSeconds = Math.round(endSeconds * 1e6) / 1e6;
  }
  const speaker = getWordSpeaker(transcript, firstWord) || utteranceSpeaker;
  if (speaker) {
    sourceWord.speaker = speaker;
  }
  if (confidences && !Number.isNaN(confidences[firstWord])) {
    sourceWord.confidence = confidences[firstWord];
  }
  return sourceWord;
}
