import { Tokenizer } from '@huggingface/tokenizers';

export interface TokenizerFile {
  readonly added_tokens: readonly { readonly id: number; readonly content: string }[];
}

export interface EncodedTexts {
  readonly tokens: readonly number[];
  /** For each text, the indices of its tokens other than punctuation. Texts may share a token. */
  readonly indicesByText: readonly (readonly number[])[];
}

export interface TokenScores {
  readonly logProbability: number;
  readonly margin: number;
  readonly entropy: number;
  /** Of the token as written, among all text tokens. */
  readonly exactLogProbability: number;
}

/** A token that is only part of a UTF-8 sequence decodes to this character. */
const REPLACEMENT_CHARACTER = '\ufffd';
const LEXICAL_CHARACTER = /[\p{L}\p{N}\ufffd]/u;
const MIN_RELATIVE_LOGIT = -60;

/** Whisper's subword tokens. The text tokens come first, and end with `endToken`. */
export class WhisperVocabulary {
  readonly specialTokens: ReadonlyMap<string, number>;
  readonly endToken: number;
  private readonly tokenizer: Tokenizer;
  /** Tokens that differ only in case have the same class. */
  private readonly classes: Int32Array;
  /** 0 for punctuation and whitespace. */
  private readonly isLexical: Uint8Array;

  constructor(file: TokenizerFile) {
    this.specialTokens = new Map(file.added_tokens.map(({ content, id }) => [content, id]));
    this.endToken = this.specialTokens.get('<|endoftext|>')!;
    // Without the added tokens, a transcript cannot spell a control token.
    this.tokenizer = new Tokenizer({ ...file, added_tokens: [], post_processor: null }, {});
    this.classes = new Int32Array(this.endToken + 1).fill(this.endToken);
    this.isLexical = new Uint8Array(this.endToken + 1).fill(1);
    const classByText = new Map<string, number>();
    for (let token = 0; token < this.endToken; token++) {
      const text = this.tokenizer
        .decode([token], { clean_up_tokenization_spaces: false })
        .toLowerCase();
      this.classes[token] = text.includes(REPLACEMENT_CHARACTER)
        ? token
        : (classByText.get(text) ?? token);
      classByText.set(text, this.classes[token]);
      this.isLexical[token] = Number(LEXICAL_CHARACTER.test(text));
    }
  }

  /** Encodes the concatenation of `texts`, none of which may be empty. */
  encodeTexts(texts: readonly string[]): EncodedTexts {
    const { ids, tokens: spellings } = this.tokenizer.encode(texts.join(''), {
      add_special_tokens: false,
    });
    // A token's spelling has one character for each byte.
    const indexByByte = spellings.flatMap(({ length }, index) =>
      new Array<number>(length).fill(index),
    );
    let offset = 0;
    const indicesByText = texts.map((text) => {
      const start = offset;
      offset += Buffer.byteLength(text);
      const indices = [...new Set(indexByByte.slice(start, offset))];
      const lexicalIndices = indices.filter((index) => this.isLexical[ids[index]]);
      return lexicalIndices.length > 0 ? lexicalIndices : indices;
    });
    return { tokens: ids, indicesByText };
  }

  /**
   * Scores `token` under one row of `logits`. Punctuation does not compete with a word, and its
   * case does not matter, so that the scores do not depend on the transcript's style.
   */
  scoreToken(logits: Float32Array, token: number): TokenScores {
    const { classes, isLexical } = this;
    let maxLogit = -Infinity;
    for (let other = 0; other < classes.length; other++) {
      maxLogit = logits[other] > maxLogit ? logits[other] : maxLogit;
    }
    const ownClass = classes[token];
    let [total, lexicalTotal, ownTotal, bestOther, weightedLogits] = [0, 0, 0, 0, 0];
    for (let other = 0; other < classes.length; other++) {
      const logit = Math.max(logits[other] - maxLogit, MIN_RELATIVE_LOGIT);
      const weight = Math.exp(logit);
      total += weight;
      if (isLexical[other]) {
        lexicalTotal += weight;
        weightedLogits += weight * logit;
        if (classes[other] === ownClass) {
          ownTotal += weight;
        } else if (weight > bestOther) {
          bestOther = weight;
        }
      }
    }
    const exactLogProbability =
      Math.max(logits[token] - maxLogit, MIN_RELATIVE_LOGIT) - Math.log(total);
    if (!isLexical[token]) {
      return { logProbability: exactLogProbability, margin: 0, entropy: 0, exactLogProbability };
    }
    return {
      logProbability: Math.log(ownTotal / lexicalTotal),
      margin: Math.log(ownTotal / bestOther),
      entropy: Math.log(lexicalTotal) - weightedLogits / lexicalTotal,
      exactLogProbability,
    };
  }
}
