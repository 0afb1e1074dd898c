import type { FileSystem } from '../base/fileSystem.ts';
import { combineKeys, hashText } from './countTable.ts';

export const ENGLISH_LANGUAGE_MODEL = 'media/models/english-trigrams.bin';
export const SENTENCE_START_KEY = hashText('<s>');
export const SENTENCE_END_KEY = hashText('</s>');

/** The log probability of a word outside the vocabulary, near that of the rarest words in it. */
const UNKNOWN_LOG_PROBABILITY = -18;
/** Log probabilities and back-off weights are quantised to this many steps per nat. */
const STEPS_PER_NAT = 12;
const EMPTY = 0;

/**
 * A back-off trigram model in a hash table with linear probing, which is used without parsing.
 * An entry has a 16-bit fingerprint, 8 bits of log probability and 8 of log back-off weight. A word's key
 * is `hashText` of its lower-case spelling. About one absent n-gram in 4,000 is a false match.
 */
export class LanguageModel {
  readonly entries: Int32Array;

  constructor(entries: Int32Array) {
    this.entries = entries;
  }

  /** The natural logarithm of P(`word` | `first`, `second`). All three are keys. */
  computeLogProbability(first: number, second: number, word: number): number {
    const context = combineKeys(first, second);
    // The table has the context of each of its trigrams.
    const contextEntry = this.findEntry(context);
    const trigram = contextEntry === EMPTY ? EMPTY : this.findEntry(combineKeys(context, word));
    if (trigram !== EMPTY) {
      return decodeLogProbability(trigram);
    }
    const bigram = this.findEntry(combineKeys(second, word));
    if (bigram !== EMPTY) {
      return decodeLogBackoff(contextEntry) + decodeLogProbability(bigram);
    }
    const unigram = this.findEntry(word);
    return (
      decodeLogBackoff(contextEntry) +
      decodeLogBackoff(this.findEntry(second)) +
      (unigram === EMPTY ? UNKNOWN_LOG_PROBABILITY : decodeLogProbability(unigram))
    );
  }

  /** `key` combines the words' keys from left to right. The table must have a free entry. */
  addNgram(key: number, logProbability: number, logBackoff = 0): void {
    // A cost of at least 1 distinguishes the entry from `EMPTY`.
    const cost = Math.max(1, Math.min(255, Math.round(-logProbability * STEPS_PER_NAT)));
    const backoff = Math.max(-128, Math.min(127, Math.round(logBackoff * STEPS_PER_NAT)));
    this.entries[this.findBucket(key)] ||=
      (computeFingerprint(key) << 16) | (cost << 8) | (backoff & 0xff);
  }

  private findEntry(key: number): number {
    return this.entries[this.findBucket(key)];
  }

  private findBucket(key: number): number {
    const { entries } = this;
    const fingerprint = computeFingerprint(key);
    let bucket = (key & 0x7fffffff) % entries.length;
    while (entries[bucket] !== EMPTY && entries[bucket] >>> 16 !== fingerprint) {
      bucket = bucket + 1 === entries.length ? 0 : bucket + 1;
    }
    return bucket;
  }
}

/** The multiplication decorrelates the fingerprints of keys in adjacent buckets. */
function computeFingerprint(key: number): number {
  return Math.imul(key, 0x9e3779b1) >>> 16;
}

function decodeLogProbability(entry: number): number {
  return -((entry >> 8) & 0xff) / STEPS_PER_NAT;
}

function decodeLogBackoff(entry: number): number {
  return ((entry << 24) >> 24) / STEPS_PER_NAT;
}

let englishModel: LanguageModel | undefined;

export function loadEnglishLanguageModel(fileSystem: FileSystem): LanguageModel {
  if (!englishModel) {
    const { buffer, byteOffset, length } = fileSystem.readAssetBytes(ENGLISH_LANGUAGE_MODEL);
    englishModel = new LanguageModel(new Int32Array(buffer, byteOffset, length / 4));
  }
  return englishModel;
}
