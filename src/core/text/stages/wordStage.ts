import { ensureCapacity } from '../../base/ensureCapacity.ts';
import { Mark } from '../../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { Piece, Stage, TokenStream } from './stage.ts';
import { StreamWriter } from './streamWriter.ts';

/** A context-free rule that rewrites one word as zero or more pieces. */
export interface WordRule {
  readonly rewrite: (word: string) => readonly Piece[];
  /** The {@link Mark} that a piece of the word gets. */
  readonly getMark?: (word: string, piece: Piece) => number;
}

/** Sentinel values in `tokenCache`. */
const UNSEEN = 0;
const NEEDS_EXPANSION = -1;

interface Expansion {
  readonly tokens: readonly number[];
  readonly marks: readonly number[];
}

/** Applies its rule once to each distinct word. Markup and fragments pass unchanged. */
export class WordStage implements Stage {
  private tokenCache: Int32Array = new Int32Array(0);
  private readonly expansions = new Map<number, Expansion>();
  private readonly rule: WordRule;
  private readonly sourceVocabulary: Vocabulary;
  private readonly targetVocabulary: Vocabulary;

  constructor(
    rule: WordRule,
    sourceVocabulary: Vocabulary,
    targetVocabulary: Vocabulary = sourceVocabulary,
  ) {
    this.rule = rule;
    this.sourceVocabulary = sourceVocabulary;
    this.targetVocabulary = targetVocabulary;
  }

  apply(stream: TokenStream): TokenStream {
    this.tokenCache = ensureCapacity(this.tokenCache, this.sourceVocabulary.words.length);
    const { tokens, marks } = stream;
    const writer = new StreamWriter(stream);
    let position = marks ? 0 : rewriteCached(tokens, this.tokenCache, 0);
    while (position < tokens.length) {
      const id = tokens[position];
      if (id < FIRST_WORD_ID) {
        tokens[position] = id;
      } else if (marks && marks[position] & Mark.Fragment) {
        tokens[position] = this.targetVocabulary.intern(this.sourceVocabulary.words[id]);
      } else {
        tokens[position] =
          this.tokenCache[id] === UNSEEN ? this.rewriteAndCache(id) : this.tokenCache[id];
      }
      if (tokens[position] === NEEDS_EXPANSION) {
        this.writeExpansion(writer, id, position);
      }
      position = marks ? position + 1 : rewriteCached(tokens, this.tokenCache, position + 1);
    }
    return writer.finish();
  }

  private writeExpansion(writer: StreamWriter, id: number, position: number): void {
    const { tokens, marks } = this.expansions.get(id)!;
    writer.replace(position, position + 1);
    for (let index = 0; index < tokens.length; index++) {
      writer.add(tokens[index], position, position, marks[index]);
    }
  }

  private rewriteAndCache(id: number): number {
    const word = this.sourceVocabulary.words[id];
    const pieces = this.rule.rewrite(word);
    const tokens = pieces.map((piece) =>
      typeof piece === 'string' ? this.targetVocabulary.intern(piece) : piece,
    );
    const marks = pieces.map((piece) => this.rule.getMark?.(word, piece) ?? 0);
    const isSingleToken = tokens.length === 1 && tokens[0] >= FIRST_WORD_ID && marks[0] === 0;
    this.tokenCache[id] = isSingleToken ? tokens[0] : NEEDS_EXPANSION;
    if (!isSingleToken) {
      this.expansions.set(id, { tokens, marks });
    }
    return this.tokenCache[id];
  }
}

/**
 * Rewrites tokens in place while `tokenCache` maps them to one token. Returns the position of the
 * first token that it does not.
 */
function rewriteCached(tokens: Int32Array, tokenCache: Int32Array, start: number): number {
  let position = start;
  while (position < tokens.length && tokenCache[tokens[position]] > UNSEEN) {
    tokens[position] = tokenCache[tokens[position]];
    position++;
  }
  return position;
}
