import type { FileSystem } from '../base/fileSystem.ts';
import { hashRange } from '../base/hashRange.ts';

/** The languages of the filters in `media/frequencies`. */
const FILTER_LANGUAGES = new Set(
  'ar bn ca cs de en es fi fr he it mk nb nl pl pt ru sv uk'.split(' '),
);
/** As in `scripts/models/word_frequencies.py`. */
const PROBE_COUNT = 4;

/**
 * A Bloom filter of the words that are too rare for a language's frequency table, down to a Zipf
 * frequency of 1.5. It also matches about one other string in seven.
 */
export class RareWordFilter {
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  /** `word` must be case-folded as the tables are. */
  hasWord(word: string): boolean {
    let hash: number | undefined;
    for (let probe = 0; probe < PROBE_COUNT; probe++) {
      hash = hashRange(word, 0, word.length, hash);
      const bit = (hash >>> 0) % (8 * this.bytes.length);
      if ((this.bytes[bit >> 3] & (1 << (bit & 7))) === 0) {
        return false;
      }
    }
    return true;
  }
}

/** `language` names a frequency table. Returns undefined if it has no filter. */
export function loadRareWordFilter(
  fileSystem: FileSystem,
  language: string,
): RareWordFilter | undefined {
  return FILTER_LANGUAGES.has(language)
    ? new RareWordFilter(fileSystem.readAssetBytes(`media/frequencies/${language}.bloom`))
    : undefined;
}
