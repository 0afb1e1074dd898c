import { findLastIndexAtMost } from '../base/binarySearch.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { hashRange } from '../base/hashRange.ts';
import { Lazy } from '../base/lazy.ts';
import { loadRareWordFilter, type RareWordFilter } from './rareWordFilter.ts';

/** The languages of the tables in `media/frequencies`. */
const TABLE_LANGUAGES = new Set(
  (
    'ar bg bn ca cs da de el en es fa fi fil fr he hi hu id is it ja ko lt lv mk ms nb nl pl pt ' +
    'ro ru sh sk sl sv ta tr uk ur vi zh'
  ).split(' '),
);
/** Languages that use another language's table. */
const TABLE_ALIASES: Readonly<Record<string, string>> = {
  bs: 'sh',
  cmn: 'zh',
  hr: 'sh',
  nn: 'nb',
  no: 'nb',
  tl: 'fil',
  yue: 'zh',
};
/** The tables of these languages have no vowel marks. */
const ABJAD_LANGUAGES = new Set(['ar', 'fa', 'he', 'ur']);

/** The Zipf frequency of a word that is not in the table. Every listed word has at least 3. */
export const UNLISTED_ZIPF = 2;

/** One kana, Han or Hangul character, or a run of other letters. */
const WORD_PART_PATTERN = new Lazy(
  () =>
    /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]|(?:(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}])[\p{L}\p{M}])+/gu,
);

/** One language's word frequencies, from wordfreq (Robyn Speer). */
export class WordFrequencies {
  readonly language: string;
  private readonly rareWords: Lazy<RareWordFilter | undefined>;
  private readonly table: string;
  /**
   * A hash table with linear probing. A bucket is a word's hash, then its offset in `table`, or 0.
   * Unlike a `Map`, it needs no string for each listed word, nor for a compound that is looked up.
   */
  private readonly buckets: Int32Array;
  private readonly lineStarts: number[] = [];
  private readonly lineZipfs: number[] = [];

  /** Each line of `table` is a Zipf frequency followed by the words that have it. */
  constructor(language: string, table: string, loadRareWords: () => RareWordFilter | undefined) {
    this.language = language;
    this.rareWords = new Lazy(loadRareWords);
    this.table = `${table}\n`;
    const bucketCount = 2 ** Math.ceil(Math.log2(2 * countSpaces(table) + 1));
    this.buckets = new Int32Array(2 * bucketCount);
    for (let start = 0; start < this.table.length;) {
      const end = this.table.indexOf('\n', start);
      this.addLine(start, end);
      start = end + 1;
    }
  }

  /**
   * Returns log10 of the occurrences of `word` per billion words, from {@link UNLISTED_ZIPF} to
   * about 8; NaN if it has no letter. Case and punctuation are ignored. An unlisted word of several
   * parts ("l'homme", "well-known", Han characters) has the frequency of its rarest part.
   */
  getZipf(word: string): number {
    const folded = this.foldWord(word);
    const zipf = this.getListedZipf(folded);
    if (zipf !== UNLISTED_ZIPF) {
      return zipf;
    }
    const parts = folded.match(WORD_PART_PATTERN.value) ?? [];
    const partZipfs = parts.map((part) => this.getListedZipf(part));
    return parts.length === 0 ? NaN : partZipfs.reduce((a, b) => Math.min(a, b));
  }

  /**
   * Whether `word`, or else each of its parts, is listed or is among the language's rarer words.
   * Undefined if those are not known.
   */
  isAttested(word: string): boolean | undefined {
    const rareWords = this.rareWords.value;
    if (!rareWords) {
      return undefined;
    }
    const isKnown = (text: string): boolean =>
      this.getListedZipf(text) !== UNLISTED_ZIPF || rareWords.hasWord(text);
    const folded = this.foldWord(word);
    return isKnown(folded) || (folded.match(WORD_PART_PATTERN.value) ?? []).every(isKnown);
  }

  /** Looks up `word + suffix`, in lower case. Returns {@link UNLISTED_ZIPF} if it is not listed. */
  getListedZipf(word: string, suffix = ''): number {
    const { buckets, table } = this;
    const hash = hashRange(suffix, 0, suffix.length, hashRange(word, 0, word.length));
    const mask = buckets.length - 2;
    for (let bucket = hash & mask; buckets[bucket + 1] !== 0; bucket = (bucket + 2) & mask) {
      const start = buckets[bucket + 1];
      if (buckets[bucket] === hash && table.startsWith(word + suffix, start)) {
        if (isSeparator(table.charCodeAt(start + word.length + suffix.length))) {
          return this.lineZipfs[findLastIndexAtMost(this.lineStarts, start)];
        }
      }
    }
    return UNLISTED_ZIPF;
  }

  private addLine(lineStart: number, lineEnd: number): void {
    const { buckets, table } = this;
    const mask = buckets.length - 2;
    let end = table.indexOf(' ', lineStart);
    this.lineStarts.push(lineStart);
    this.lineZipfs.push(Number(table.slice(lineStart, end)));
    while (end >= 0 && end < lineEnd) {
      const start = ++end;
      while (!isSeparator(table.charCodeAt(end))) {
        end++;
      }
      const hash = hashRange(table, start, end);
      let bucket = hash & mask;
      while (buckets[bucket + 1] !== 0) {
        bucket = (bucket + 2) & mask;
      }
      buckets[bucket] = hash;
      buckets[bucket + 1] = start;
    }
  }

  /** Applies the tables' case folding, which `toLowerCase` alone does not match. */
  private foldWord(word: string): string {
    const composed = word.normalize('NFKC');
    const lowerCase =
      this.language === 'tr' ? composed.toLocaleLowerCase('tr') : composed.toLowerCase();
    const folded = lowerCase.replaceAll('’', "'").replaceAll('ß', 'ss').replaceAll('ς', 'σ');
    return ABJAD_LANGUAGES.has(this.language) ? folded.replace(/[\p{Mn}\u0640]/gu, '') : folded;
  }
}

function countSpaces(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    count += Number(text.charCodeAt(index) === 0x20);
  }
  return count;
}

function isSeparator(code: number): boolean {
  return code === 0x20 || code === 0x0a;
}

/** Shared by all file systems, since the tables are part of the package. */
const loadedTables = new Map<string, WordFrequencies>();

/**
 * Loads the table of `language`, a BCP 47 tag such as `de` or `pt-BR`, on first use. Returns
 * undefined if there is none.
 */
export function loadWordFrequencies(
  fileSystem: FileSystem,
  language: string | undefined,
): WordFrequencies | undefined {
  const [primaryTag] = (language ?? '').toLowerCase().split(/[-_]/);
  const name = TABLE_ALIASES[primaryTag] ?? primaryTag;
  if (TABLE_LANGUAGES.has(name) && !loadedTables.has(name)) {
    const table = fileSystem.readAsset(`media/frequencies/${name}.txt.br`);
    loadedTables.set(
      name,
      new WordFrequencies(name, table, () => loadRareWordFilter(fileSystem, name)),
    );
  }
  return loadedTables.get(name);
}
