import { Mark } from '../../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID } from '../../transcript/transcript.ts';
import { ensureCapacity } from '../../base/ensureCapacity.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { Piece, Stage, TokenStream } from './stage.ts';
import { StreamWriter } from './streamWriter.ts';

/** The word at an offset from the trigger, or '' beyond the utterance or any markup. */
export type WordGetter = (offset: number) => string;

/** An output piece and its source words, from `first` to `last`, as offsets from the trigger. */
export interface AlignedPiece {
  readonly piece: Piece;
  readonly first: number;
  readonly last: number;
}

/**
 * The replacement for `length` words, starting at the trigger. A negative `start` also replaces
 * the words from that offset, unless an earlier rewrite has replaced them.
 */
export type Rewrite =
  | { readonly length: number; readonly words: readonly string[] }
  | {
      readonly start?: number;
      readonly length: number;
      readonly alignedPieces: readonly AlignedPiece[];
    };

/** A context-dependent rewrite rule. Its output is not scanned again. */
export interface PhraseRule {
  /** Called once for each distinct word. */
  readonly isTrigger: (word: string) => boolean;
  readonly rewrite: (getWord: WordGetter) => Rewrite | undefined;
}

const UNSEEN = 0;
const NON_TRIGGER = 1;
const TRIGGER = 2;

/** Applies its rule only at trigger words. */
export class PhraseStage implements Stage {
  private triggerStates: Int32Array = new Int32Array(FIRST_WORD_ID).fill(NON_TRIGGER);
  private readonly rule: PhraseRule;
  private readonly vocabulary: Vocabulary;

  constructor(rule: PhraseRule, vocabulary: Vocabulary) {
    this.rule = rule;
    this.vocabulary = vocabulary;
  }

  apply(stream: TokenStream): TokenStream {
    this.triggerStates = ensureCapacity(this.triggerStates, this.vocabulary.words.length);
    const { offsets, tokens, marks } = stream;
    const { words } = this.vocabulary;
    const writer = new StreamWriter(stream);
    let utterance = 0;
    let runStart = 0;
    let runEnd = 0;
    let replacedEnd = 0;
    let position = this.findNextTrigger(tokens, 0);
    const getWord: WordGetter = (offset) => {
      const index = position + offset;
      return index >= runStart && index < runEnd ? words[tokens[index]] : '';
    };
    while (position < tokens.length) {
      while (offsets[utterance + 1] <= position) {
        utterance++;
      }
      while (runEnd <= position) {
        runStart = Math.max(runEnd, offsets[utterance]);
        runEnd = findRunEnd(stream, runStart, offsets[utterance + 1]);
      }
      const isFragment = marks && marks[position] & Mark.Fragment;
      const rewrite = isFragment ? undefined : this.rule.rewrite(getWord);
      const start = position + (rewrite && 'start' in rewrite ? rewrite.start! : 0);
      if (rewrite && start >= replacedEnd) {
        replacedEnd = position + rewrite.length;
        writer.replace(start, replacedEnd);
        const alignedPieces =
          'alignedPieces' in rewrite ? rewrite.alignedPieces : alignPieces(rewrite, getWord);
        for (const { piece, first, last } of alignedPieces) {
          const token = typeof piece === 'string' ? this.vocabulary.intern(piece) : piece;
          writer.add(token, position + first, position + last);
        }
      }
      position = this.findNextTrigger(tokens, position + (rewrite?.length ?? 1));
    }
    return writer.finish();
  }

  private findNextTrigger(tokens: Int32Array, start: number): number {
    const { triggerStates } = this;
    let position = skipNonTriggers(tokens, triggerStates, start);
    while (position < tokens.length && triggerStates[tokens[position]] === UNSEEN) {
      const id = tokens[position];
      triggerStates[id] = this.rule.isTrigger(this.vocabulary.words[id]) ? TRIGGER : NON_TRIGGER;
      position = skipNonTriggers(tokens, triggerStates, position);
    }
    return position;
  }
}

/** A separate function, which V8 optimises without the rule's code. */
function skipNonTriggers(tokens: Int32Array, triggerStates: Int32Array, start: number): number {
  const { length } = tokens;
  let position = start;
  while (position < length && triggerStates[tokens[position]] === NON_TRIGGER) {
    position++;
  }
  return position;
}

/** A run is one piece of markup, or words that have the same marks. */
function findRunEnd({ tokens, marks }: TokenStream, start: number, limit: number): number {
  let end = start + 1;
  if (tokens[start] >= FIRST_WORD_ID) {
    while (end < limit && tokens[end] >= FIRST_WORD_ID && marks?.[end] === marks?.[start]) {
      end++;
    }
  }
  return end;
}

/**
 * Maps each word in the unchanged prefix and suffix to its own source word, and all other words to
 * the source range between them.
 */
function alignPieces(
  { length, words }: { length: number; words: readonly string[] },
  getWord: WordGetter,
): AlignedPiece[] {
  const minLength = Math.min(length, words.length);
  const shift = length - words.length;
  let prefixLength = 0;
  while (prefixLength < minLength && words[prefixLength] === getWord(prefixLength)) {
    prefixLength++;
  }
  let suffixStart = words.length;
  while (
    prefixLength + words.length - suffixStart < minLength &&
    words[suffixStart - 1] === getWord(suffixStart - 1 + shift)
  ) {
    suffixStart--;
  }
  const first = Math.min(prefixLength, length - 1);
  const last = Math.max(first, suffixStart - 1 + shift);
  return words.map((piece, index) => {
    if (index >= prefixLength && index < suffixStart) {
      return { piece, first, last };
    }
    const sourceIndex = index < prefixLength ? index : index + shift;
    return { piece, first: sourceIndex, last: sourceIndex };
  });
}

/** Applies `rules` in one pass. At each word, the first rule that it triggers applies. */
export function combinePhraseRules(...rules: PhraseRule[]): PhraseRule {
  const findRule = (word: string): PhraseRule | undefined =>
    rules.find((rule) => rule.isTrigger(word));
  return {
    isTrigger: (word) => findRule(word) !== undefined,
    rewrite: (getWord) => findRule(getWord(0))?.rewrite(getWord),
  };
}
