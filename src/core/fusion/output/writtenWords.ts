import type { Settings } from '../../settings/settings.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { Words } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { RunText } from './runText.ts';

/**
 * Maps one voter's tokens back to its original text. A run is the tokens that normalisation
 * produced together, such as `well` and `known` from `well-known`, or `25` from `twenty five`.
 */
export class WrittenWords {
  /** The run found by the last `seek`, as token positions in `tokenized`. */
  first = ABSENT;
  end = ABSENT;
  readonly isTimed: boolean;
  /** For each token, the first and the last of the words that it stands for. */
  private readonly firstWords: Int32Array;
  private readonly lastWords: Int32Array;
  private readonly words: Words;
  private pieces: readonly string[] | undefined;
  readonly tokenized: TokenizedTranscript;
  private readonly vocabulary: Vocabulary;
  private readonly runText: RunText;

  constructor(tokenized: TokenizedTranscript, vocabulary: Vocabulary, settings: Settings) {
    this.runText = new RunText(tokenized, settings);
    this.tokenized = tokenized;
    this.vocabulary = vocabulary;
    this.firstWords = tokenized.words;
    this.lastWords = tokenized.lastWords ?? tokenized.words;
    this.words = tokenized.transcript.words;
    this.isTimed = this.words.beginSeconds !== undefined;
  }

  /** Whether the token belongs to the same run as the one before it. */
  isRunContinuation(position: number): boolean {
    const word = this.firstWords[position];
    return word <= this.lastWords[position - 1] && word >= this.firstWords[position - 1];
  }

  seek(position: number): this {
    if (position < this.first || position >= this.end) {
      this.first = position;
      this.end = position + 1;
      this.pieces = undefined;
      while (this.first > 0 && this.isRunContinuation(this.first)) {
        this.first--;
      }
      while (this.end < this.firstWords.length && this.isRunContinuation(this.end)) {
        this.end++;
      }
    }
    return this;
  }

  /** The run as written, with spaces if it is several words. */
  get text(): string {
    return this.runText.getText(this.first, this.end, this.vocabulary.words);
  }

  /** One token's part of the text, with the punctuation after it, unless it was rewritten. */
  getPiece(position: number): string | undefined {
    this.pieces ??= this.splitIntoPieces();
    return this.pieces.at(position - this.first);
  }

  /** When the token at this position begins. The tokens of a run share its time equally. */
  getBeginSeconds(position: number): number {
    const { beginSeconds, durationSeconds } = this.words;
    if (!beginSeconds) {
      return NaN;
    }
    const begin = beginSeconds[this.firstWords[this.first]];
    const { lastWord } = this;
    const end = beginSeconds[lastWord] + (durationSeconds?.[lastWord] || 0);
    return begin + ((end - begin) * (position - this.first)) / (this.end - this.first);
  }

  private get lastWord(): number {
    return this.lastWords[this.end - 1];
  }

  /** Empty unless the tokens spell the text, case and punctuation aside. */
  private splitIntoPieces(): string[] {
    const { text } = this;
    const folded = text.toLowerCase().replaceAll('’', "'");
    const starts: number[] = [];
    let cursor = 0;
    for (const token of this.tokenized.tokens.subarray(this.first, this.end)) {
      const letters = this.vocabulary.words[token].trim().toLowerCase();
      const start = folded.indexOf(letters, cursor);
      if (start < 0 || hasLetters(folded.slice(cursor, start))) {
        return [];
      }
      starts.push(cursor === 0 ? 0 : start);
      cursor = start + letters.length;
    }
    const isFullyMatched = folded.length === text.length && !hasLetters(folded.slice(cursor));
    return isFullyMatched ? starts.map((start, index) => text.slice(start, starts[index + 1])) : [];
  }
}

function hasLetters(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}
