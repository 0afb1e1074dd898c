import type { Unit } from '../settings/settings.ts';
import { FIRST_WORD_ID, Markup, type Transcript } from '../transcript/transcript.ts';
import type { Vocabulary } from '../transcript/vocabulary.ts';
import type { Stage, TokenStream } from './stages/stage.ts';
import { StreamWriter } from './stages/streamWriter.ts';
import type { WordRule } from './stages/wordStage.ts';

const UNSPACED_SCRIPTS = [
  'Han',
  'Hiragana',
  'Katakana',
  'Bopomofo',
  'Yi',
  'Thai',
  'Lao',
  'Khmer',
  'Myanmar',
];

/** The Japanese marks for a long vowel belong to no one script. */
const UNSPACED = `${UNSPACED_SCRIPTS.map((name) => `\\p{sc=${name}}`).join('')}\\u30fc\\uff70`;
const COMBINING = '[\\p{M}\\u200c\\u200d\\uff9e\\uff9f]*';

/** The number of evenly spaced words that are sampled to detect a transcript's default unit. */
const SAMPLE_WORD_COUNT = 500;
const MAX_SAMPLE_WORD_LENGTH = 200;

const NIST_PATTERNS = { char: '.', mixed: '[\\0-\\x7f]+|.' };
const PATTERNS = { char: `.${COMBINING}`, mixed: `[${UNSPACED}]${COMBINING}|[^${UNSPACED}]+` };

/** Splits words into characters. For sclite they are code points, and only ASCII is spaced. */
export function createUnitRule(unit: Exclude<Unit, 'word'>, isNist: boolean): WordRule {
  const pattern = new RegExp((isNist ? NIST_PATTERNS : PATTERNS)[unit], 'gsu');
  return { rewrite: (word) => word.match(pattern) ?? [] };
}

/** `mixed` if most of the tokens that it would give are of scripts written without spaces. */
export function detectDefaultUnit({ words: { ids }, spellings }: Transcript): Unit {
  const step = Math.ceil(ids.length / SAMPLE_WORD_COUNT);
  let sample = '';
  for (let word = 0; word < ids.length; word += step) {
    sample += `${spellings[ids[word]].slice(0, MAX_SAMPLE_WORD_LENGTH)} `;
  }
  if (!/[\u0e00-\u1fff\u2e80-\uffff]/.test(sample)) {
    return 'word';
  }
  const spaced = sample.replace(new RegExp(`[${UNSPACED}]`, 'gu'), ' ');
  const unspacedLetterCount = sample.replace(new RegExp(`[^${UNSPACED}]`, 'gu'), '').length;
  const spacedWordCount = spaced.split(' ').filter((word) => /\p{L}/u.test(word)).length;
  return unspacedLetterCount > spacedWordCount ? 'mixed' : 'word';
}

/**
 * Inserts a space token before every word that follows another word, in every alternation branch.
 */
export class SpaceStage implements Stage {
  private readonly vocabulary: Vocabulary;

  constructor(vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
  }

  apply(stream: TokenStream): TokenStream {
    const { offsets, tokens } = stream;
    const space = this.vocabulary.intern(' ');
    const writer = new StreamWriter(stream);
    for (let utterance = 0; utterance + 1 < offsets.length; utterance++) {
      const openAlternations: { hadWord: boolean; gainedWord: boolean }[] = [];
      let hasWord = false;
      for (let position = offsets[utterance]; position < offsets[utterance + 1]; position++) {
        const token = tokens[position];
        if (token >= FIRST_WORD_ID) {
          if (hasWord) {
            writer.replace(position, position + 1);
            writer.add(space, position);
            writer.add(token, position);
          }
          hasWord = true;
        } else if (token === Markup.Open) {
          openAlternations.push({ hadWord: hasWord, gainedWord: false });
        } else if (token === Markup.Next) {
          openAlternations[openAlternations.length - 1].gainedWord ||= hasWord;
          hasWord = openAlternations[openAlternations.length - 1].hadWord;
        } else if (token === Markup.Close) {
          hasWord = openAlternations.pop()!.gainedWord || hasWord;
        }
      }
    }
    return writer.finish();
  }
}
