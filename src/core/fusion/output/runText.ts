import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import type { Settings } from '../../settings/settings.ts';
import { normalizeBasic } from '../../text/basicNormalization.ts';
import { removeDecoration } from '../../text/decoration.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID, getWordSpelling } from '../../transcript/transcript.ts';

const PLAIN_TEXT = /^[\p{L}\p{N}.,?!'’-]*$/u;
const PUNCTUATION_WORD = /^(?:(?![[\]])\p{P})+$/u;

/** The part of a multi-word tag that is attached to a spoken word. */
const TAG_REMAINDER = /^[^<>[\]]*[>\]]|[<[][^<>[\]]*$/g;

/** Restores the text of a run of tokens: its words and punctuation, without decoration. */
export class RunText {
  private readonly tokenized: TokenizedTranscript;
  private readonly userTags: ReadonlySet<string>;
  /** Under `none` and `nist`, decoration and punctuation are tokens, on which systems vote. */
  private readonly isProse: boolean;

  constructor(tokenized: TokenizedTranscript, { normalize, tags }: Settings) {
    this.tokenized = tokenized;
    this.userTags = new Set(tags);
    this.isProse = normalize !== 'none' && normalize !== 'nist';
  }

  /** The text of the tokens from `first` up to `end`, whose `vocabularyWords` are by token id. */
  getText(first: number, end: number, vocabularyWords: readonly string[]): string {
    const { transcript, tokens, words, lastWords = words } = this.tokenized;
    const firstWord = words[first];
    const lastWord = lastWords[end - 1];
    let text = getWordSpelling(transcript, firstWord);
    for (let word = firstWord + 1; word <= lastWord; word++) {
      text += ` ${getWordSpelling(transcript, word)}`;
    }
    if (!this.isProse) {
      return text;
    }
    if (!PLAIN_TEXT.test(text)) {
      const hasBracketToken = tokens
        .subarray(first, end)
        .some((id) => /[<>]/.test(vocabularyWords[id]));
      text = cleanText(text, hasBracketToken) || text;
    }
    const prefix =
      lastWords[first - 1] === firstWord - 1 ? '' : this.getLeadingPunctuation(firstWord);
    const suffix = words[end] === lastWord + 1 ? '' : this.getTrailingPunctuation(lastWord);
    return prefix + text + suffix;
  }

  /** The punctuation words before `word`, if they begin its entry. Others follow an earlier run. */
  private getLeadingPunctuation(word: number): string {
    const { wordOffsets } = this.tokenized.transcript.entries;
    const entryStart = wordOffsets[findLastIndexAtMost(wordOffsets, word)];
    let text = '';
    for (let index = entryStart; index < word; index++) {
      if (!this.isPunctuation(index)) {
        return '';
      }
      text += `${getWordSpelling(this.tokenized.transcript, index)} `;
    }
    return text;
  }

  /** The punctuation words after `word` in its entry, such as a dash or a French `?`. */
  private getTrailingPunctuation(word: number): string {
    const { wordOffsets } = this.tokenized.transcript.entries;
    const entryEnd = wordOffsets[findLastIndexAtMost(wordOffsets, word) + 1];
    let text = '';
    for (let index = word + 1; index < entryEnd && this.isPunctuation(index); index++) {
      text += ` ${getWordSpelling(this.tokenized.transcript, index)}`;
    }
    return text;
  }

  /** Whether `word` is punctuation that has no token. */
  private isPunctuation(word: number): boolean {
    const { transcript } = this.tokenized;
    const spelling = getWordSpelling(transcript, word);
    return (
      transcript.words.ids[word] >= FIRST_WORD_ID &&
      PUNCTUATION_WORD.test(spelling) &&
      normalizeBasic(spelling).length === 0 &&
      !this.userTags.has(spelling)
    );
  }
}

/** Joins subword pieces and removes decoration. In Buckwalter's Arabic, brackets are letters. */
function cleanText(text: string, hasBracketToken: boolean): string {
  const joined = text.startsWith('▁') ? text.replaceAll(' ', '') : text.replace(/@@ | ##/g, '');
  const spoken = removeDecoration(joined);
  return (hasBracketToken ? spoken : spoken.replace(TAG_REMAINDER, '')).trim();
}
