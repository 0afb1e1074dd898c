import { Aligner } from '../alignment/aligner.ts';
import { HYPOTHESIS_TOKENS, Operation, REFERENCE_TOKENS } from '../alignment/alignment.ts';
import { Lazy } from '../base/lazy.ts';
import {
  toOutputUtterances,
  type OutputUtterance,
  type OutputWord,
} from '../formats/outputUtterances.ts';
import {
  FIRST_WORD_ID,
  getWordEntry,
  getWordSpelling,
  type Transcript,
} from '../transcript/transcript.ts';
import type { ReviewDecision, ReviewTarget } from './reviewTypes.ts';

/** A character of Chinese or Japanese, or a word of another script. */
const UNIT_PATTERN = new Lazy(
  () =>
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[[\p{L}\p{M}\p{N}']--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+/gv,
);
const TRAILING_PUNCTUATION = /\p{P}*$/u;

export const splitWords = (text: string): string[] => text.match(/\S+/g) ?? [];
const splitUnits = (text: string): string[] => text.toLowerCase().match(UNIT_PATTERN.value) ?? [];
const foldWord = (word: string): string => splitUnits(word).join(' ');

function alignTexts(original: readonly string[], corrected: readonly string[]): Uint8Array {
  const ids = new Map(
    [...original, ...corrected].map((text, index) => [text, index + FIRST_WORD_ID]),
  );
  const toIds = (texts: readonly string[]): Int32Array =>
    Int32Array.from(texts, (text) => ids.get(text)!);
  return new Aligner().align(toIds(original), toIds(corrected));
}

/** Case and punctuation are not errors. */
function countEdits(original: string, corrected: string): number {
  const operations = alignTexts(splitUnits(original), splitUnits(corrected));
  return operations.filter((operation) => operation !== Operation.Correct).length;
}

/**
 * For each of `original`, the words of `corrected` that replace it. An added word joins an adjacent
 * substituted word if there is one, so that the unchanged words keep their times.
 */
export function distributeWords(
  original: readonly string[],
  corrected: readonly string[],
): string[][] {
  const groups = original.map((): string[] => []);
  const operations = alignTexts(original.map(foldWord), corrected.map(foldWord));
  let originalCount = 0;
  let correctedCount = 0;
  operations.forEach((operation, index) => {
    originalCount += REFERENCE_TOKENS[operation];
    if (HYPOTHESIS_TOKENS[operation]) {
      const nextOperation = operations
        .subarray(index)
        .find((other) => other !== Operation.Insertion);
      const joinsNext =
        operation === Operation.Insertion && nextOperation === Operation.Substitution;
      groups[joinsNext ? originalCount : Math.max(0, originalCount - 1)].push(
        corrected[correctedCount++],
      );
    }
  });
  return groups;
}

/** Divides the duration of `template` equally among `spellings`. */
function createOutputWords(
  template: Omit<OutputWord, 'spelling'>,
  spellings: readonly string[],
): OutputWord[] {
  const { beginSeconds = NaN, durationSeconds = NaN } = template;
  const secondsPerWord = durationSeconds / spellings.length;
  return spellings.map((spelling, index) => ({
    ...template,
    spelling,
    beginSeconds: beginSeconds + index * (secondsPerWord || 0),
    durationSeconds: secondsPerWord,
  }));
}

/** Whether `second` contains the middle of `first`. A gap's exact times depend on the acoustic model. */
export function isSameGap(first: ReviewTarget['gap'], second: ReviewTarget['gap']): boolean {
  return (
    first !== undefined &&
    first.id === second?.id &&
    first.channel === second.channel &&
    second.beginSeconds <= (first.beginSeconds + first.endSeconds) / 2 &&
    (first.beginSeconds + first.endSeconds) / 2 <= second.endSeconds
  );
}

/** A transcript with the decisions of a review applied in order. */
export class CorrectedTranscript {
  /** The errors corrected within the reviewed spans. */
  foundErrors = 0;
  /** The errors corrected outside them, by recurring decisions. */
  recurringErrors = 0;
  /** The number of other occurrences that the last decision replaced. */
  recurrenceCount = 0;
  readonly reviewedWords = new Set<number>();
  readonly transcript: Transcript;
  readonly decisions: readonly ReviewDecision[];
  private readonly replacements = new Map<number, readonly string[]>();

  constructor(transcript: Transcript, decisions: readonly ReviewDecision[]) {
    this.transcript = transcript;
    this.decisions = decisions;
    decisions.forEach((decision) => this.applyDecision(decision));
  }

  isReviewed({ firstWord, endWord, gap }: ReviewTarget): boolean {
    return gap
      ? this.findGapDecision(gap) !== undefined
      : this.listWords(firstWord, endWord).every((word) => this.reviewedWords.has(word));
  }

  findGapDecision(gap: ReviewTarget['gap']): ReviewDecision | undefined {
    return this.decisions.find((decision) => isSameGap(gap, decision.gap));
  }

  /** Whether a decision, or a recurrence of one, covers any of the words. */
  hasReplacement(firstWord: number, endWord: number): boolean {
    return this.listWords(firstWord, endWord).some((word) => this.replacements.has(word));
  }

  listChangedWords(): number[] {
    return [...this.replacements.keys()].filter(
      (word) => this.getSpellings(word).join(' ') !== getWordSpelling(this.transcript, word),
    );
  }

  getSpellings(word: number): readonly string[] {
    return this.replacements.get(word) ?? [getWordSpelling(this.transcript, word)];
  }

  getText(firstWord: number, endWord: number): string {
    return this.listWords(firstWord, endWord)
      .flatMap((word) => this.getSpellings(word))
      .join(' ');
  }

  /** A corrected word keeps its speaker and its time span. A reviewed word has confidence 1. */
  toOutputUtterances(): OutputUtterance[] {
    const utterances = toOutputUtterances(this.transcript, (outputWord, word) => {
      const spellings = this.replacements.get(word);
      const confidence = outputWord.confidence === undefined ? undefined : 1;
      return spellings ? createOutputWords({ ...outputWord, confidence }, spellings) : [outputWord];
    });
    for (const { gap, text } of this.decisions) {
      if (gap) {
        const { beginSeconds, endSeconds } = gap;
        const recordings = utterances.filter(({ id }) => id === gap.id);
        const utterance =
          recordings.find(({ channel }) => channel === gap.channel) ?? recordings.at(0);
        const words = utterance?.words ?? [];
        const midpoint = (beginSeconds + endSeconds) / 2;
        const index = words.findLastIndex((word) => (word.beginSeconds ?? NaN) < midpoint) + 1;
        const added = createOutputWords(
          { beginSeconds, durationSeconds: endSeconds - beginSeconds },
          splitWords(text),
        );
        const corrected = { id: gap.id, ...utterance, words: words.toSpliced(index, 0, ...added) };
        utterances[utterance ? utterances.indexOf(utterance) : utterances.length] = corrected;
      }
    }
    return utterances;
  }

  /** Omits the markup of alternations. */
  private listWords(firstWord: number, endWord: number): number[] {
    return Array.from({ length: endWord - firstWord }, (_, index) => firstWord + index).filter(
      (word) => this.transcript.words.ids[word] >= FIRST_WORD_ID,
    );
  }

  private applyDecision({ firstWord, endWord, text, isRecurring }: ReviewDecision): void {
    const words = this.listWords(firstWord, endWord);
    this.foundErrors += countEdits(this.getText(firstWord, endWord), text);
    this.recurrenceCount = 0;
    if (words.length === 0) {
      return;
    }
    const original = words.map((word) => getWordSpelling(this.transcript, word));
    const groups = distributeWords(original, splitWords(text));
    words.forEach((word, index) => {
      this.replacements.set(word, groups[index]);
      this.reviewedWords.add(word);
    });
    const isChanged = (index: number): boolean =>
      index < words.length && foldWord(groups[index].join(' ')) !== foldWord(original[index]);
    for (let first = 0; isRecurring && first < words.length; first++) {
      let end = first;
      while (isChanged(end)) {
        end++;
      }
      if (end > first) {
        this.replaceRecurrences(original.slice(first, end), groups.slice(first, end).flat());
        first = end;
      }
    }
  }

  /** Each occurrence keeps its own trailing punctuation. */
  private replaceRecurrences(original: readonly string[], corrected: readonly string[]): void {
    const { transcript } = this;
    const { ids } = transcript.words;
    const foldedSpellings = transcript.spellings.map(foldWord);
    const pattern = original.map(foldWord);
    const correctedText = corrected.join(' ').replace(TRAILING_PUNCTUATION, '');
    const editCount = countEdits(original.join(' '), correctedText);
    for (let first = 0; first + pattern.length <= ids.length; first++) {
      const last = first + pattern.length - 1;
      const isMatch =
        pattern.every(
          (text, index) =>
            foldedSpellings[ids[first + index]] === text && !this.replacements.has(first + index),
        ) && getWordEntry(transcript, first) === getWordEntry(transcript, last);
      if (isMatch) {
        const [punctuation] = TRAILING_PUNCTUATION.exec(getWordSpelling(transcript, last))!;
        distributeWords(original, splitWords(correctedText && correctedText + punctuation)).forEach(
          (group, index) => this.replacements.set(first + index, group),
        );
        this.recurrenceCount++;
        this.recurringErrors += editCount;
      }
    }
  }
}
