// Reads a trigram model in the binary trie format of sphinxbase (`lm_trie.c`).

/** The n-grams of one order. */
export interface NgramTable {
  /** The id of each n-gram's first word. */
  readonly firstWords: Int32Array;
  /** The index, in the next lower order, of the n-gram without its first word. */
  readonly suffixes: Int32Array;
  /** Natural logarithms. */
  readonly logProbabilities: Float32Array;
  readonly logBackoffs: Float32Array;
  /** For each n-gram and the end, the first n-gram of the next order that has it as its suffix. */
  readonly childStarts: Int32Array;
}

export interface SphinxTrie {
  readonly words: readonly string[];
  readonly tables: readonly [NgramTable, NgramTable, NgramTable];
}

const HEADER = 'Trie Language Model\x03';
const NATS_PER_UNIT = Math.log(1.0001);
const CODE_BITS = 16;
const CODEBOOK_BYTES = 4 * 2 ** CODE_BITS;
const UNIGRAM_BYTES = 12;

function allocateTable(count: number): NgramTable {
  return {
    firstWords: new Int32Array(count),
    suffixes: new Int32Array(count),
    logProbabilities: new Float32Array(count),
    logBackoffs: new Float32Array(count),
    childStarts: new Int32Array(count + 1),
  };
}

/** The size of `count` entries and a sentinel of `entryBits` bits each, with 8 bytes of padding. */
function computePackedSize(count: number, entryBits: number): number {
  return Math.ceil(((count + 1) * entryBits) / 8) + 8;
}

export function readSphinxTrie(bytes: Buffer): SphinxTrie {
  if (bytes.toString('latin1', 0, HEADER.length) !== HEADER) {
    throw new Error('The file is not a trigram model in the Sphinx trie format.');
  }
  const counts = [0, 1, 2].map((order) => bytes.readUInt32LE(HEADER.length + 4 * order));
  const [wordBits, , trigramIndexBits] = counts.map((count) => 32 - Math.clz32(count));
  const bigramBits = wordBits + 2 * CODE_BITS + trigramIndexBits;
  const trigramBits = wordBits + CODE_BITS;
  const codebookStart = HEADER.length + 16;
  const unigramStart = codebookStart + 3 * CODEBOOK_BYTES;
  const bigramStart = unigramStart + UNIGRAM_BYTES * (counts[0] + 1);
  const trigramStart = bigramStart + computePackedSize(counts[1], bigramBits);
  const wordStart = trigramStart + computePackedSize(counts[2], trigramBits) + 4;
  const readBits = (bit: number, length: number): number =>
    (bytes.readUInt32LE(bit >>> 3) >>> (bit & 7)) & (2 ** length - 1);
  const readLog = (offset: number): number => NATS_PER_UNIT * bytes.readFloatLE(offset);
  const readCodedLog = (codebook: number, bit: number): number =>
    readLog(codebookStart + codebook * CODEBOOK_BYTES + 4 * readBits(bit, CODE_BITS));

  const unigrams = allocateTable(counts[0]);
  for (let index = 0; index <= counts[0]; index++) {
    const offset = unigramStart + UNIGRAM_BYTES * index;
    unigrams.firstWords[index] = index;
    unigrams.logProbabilities[index] = readLog(offset);
    unigrams.logBackoffs[index] = readLog(offset + 4);
    unigrams.childStarts[index] = bytes.readUInt32LE(offset + 8);
  }
  // The header's counts are upper bounds.
  const bigrams = allocateTable(unigrams.childStarts.at(-1)!);
  for (let index = 0; index < bigrams.childStarts.length; index++) {
    const bit = 8 * bigramStart + index * bigramBits;
    bigrams.firstWords[index] = readBits(bit, wordBits);
    bigrams.logBackoffs[index] = readCodedLog(1, bit + wordBits);
    bigrams.logProbabilities[index] = readCodedLog(0, bit + wordBits + CODE_BITS);
    bigrams.childStarts[index] = readBits(bit + wordBits + 2 * CODE_BITS, trigramIndexBits);
  }
  const trigrams = allocateTable(bigrams.childStarts.at(-1)!);
  for (let index = 0; index < trigrams.firstWords.length; index++) {
    const bit = 8 * trigramStart + index * trigramBits;
    trigrams.firstWords[index] = readBits(bit, wordBits);
    trigrams.logProbabilities[index] = readCodedLog(2, bit + wordBits);
  }
  fillSuffixes(bigrams, unigrams);
  fillSuffixes(trigrams, bigrams);
  const words = bytes.toString('utf8', wordStart).split('\0').slice(0, counts[0]);
  return { words, tables: [unigrams, bigrams, trigrams] };
}

function fillSuffixes({ suffixes }: NgramTable, { childStarts }: NgramTable): void {
  for (let suffix = 0; suffix + 1 < childStarts.length; suffix++) {
    suffixes.fill(suffix, childStarts[suffix], childStarts[suffix + 1]);
  }
}
