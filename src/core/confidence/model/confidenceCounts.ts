import * as v from 'valibot';
import { OutcomeCounts, StringCounter } from '../../learning/outcomeCounts.ts';
import { roundToPrecision } from '../../numeric/vectors.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';

// The per-word statistics in a user's model: error counts, and n-gram counts of the references.

/** Keys are a table's letter and words, joined by spaces. Each has a count and a sum. */
export const confidenceCountsSchema = v.pipe(
  v.object({
    keys: v.array(v.string()),
    counts: v.array(v.pipe(v.number(), v.minValue(0))),
    sums: v.array(v.pipe(v.number(), v.finite())),
  }),
  v.check(
    ({ keys, counts, sums }) => counts.length === keys.length && sums.length === keys.length,
    'memory.keys, memory.counts and memory.sums differ in length.',
  ),
);
export type ConfidenceCounts = v.InferOutput<typeof confidenceCountsSchema>;

export type WordCounts = OutcomeCounts<string, StringCounter>;

/** A word's key in each table of error counts. Each table conditions on a different context. */
export type ErrorKeys = Readonly<
  Record<
    | 'all'
    | 'word'
    | 'before'
    | 'after'
    | 'confusion'
    | 'competitor'
    | 'votes'
    | 'wordVotes'
    | 'context',
    string
  >
>;

/** Features whose mean over the correct occurrences of each word is stored. */
export const WORD_MEAN_FEATURES = {
  duration: 'times.duration',
  acoustics: 'lattice.latticeAcousticScore',
};

/** The padding word beyond either end of a sequence. No token is empty. */
export const BOUNDARY_WORD = '';

export function createNgramKey(...words: string[]): string {
  return `${words.length} ${words.join(' ')}`;
}

export function createWordKey(table: string, word: string): string {
  return `${table} ${word}`;
}

/** Calls `visit` for each word of a sequence, with its neighbours and its keys. */
export function forEachWord(
  rows: FeatureRows,
  sequence: number,
  visit: (row: number, keys: ErrorKeys, previous: string, next: string) => void,
): void {
  const { names, values, offsets, words, competitors } = rows;
  const agreementColumns = [...names.keys()].filter((featureIndex) =>
    /^witness\.\d+$/.test(names[featureIndex]),
  );
  const getCompetitor = (row: number): string =>
    row >= offsets[sequence] && row < offsets[sequence + 1] ? competitors[row] : BOUNDARY_WORD;
  for (let row = offsets[sequence]; row < offsets[sequence + 1]; row++) {
    const word = words[row];
    const previous = row > offsets[sequence] ? words[row - 1] : BOUNDARY_WORD;
    const next = row + 1 < offsets[sequence + 1] ? words[row + 1] : BOUNDARY_WORD;
    const votes = agreementColumns
      .map((featureIndex) => values[row * names.length + featureIndex] || 0)
      .join('');
    const keys = {
      all: 'e',
      word: `w ${word}`,
      before: `b ${previous} ${word}`,
      after: `a ${word} ${next}`,
      confusion: `c ${word} ${competitors[row]}`,
      competitor: `r ${competitors[row]}`,
      votes: `v ${votes}`,
      wordVotes: `x ${votes} ${word}`,
      context: `n ${getCompetitor(row - 1)} ${getCompetitor(row)} ${getCompetitor(row + 1)}`,
    };
    visit(row, keys, previous, next);
  }
}

export function createWordCounts(stored?: ConfidenceCounts): WordCounts {
  const wordCounts = new OutcomeCounts<string, StringCounter>(
    new StringCounter(),
    new StringCounter(),
  );
  stored?.keys.forEach((key, index) => {
    wordCounts.counts.add(key, stored.counts[index]);
    wordCounts.sums.add(key, stored.sums[index]);
  });
  return wordCounts;
}

export function serializeWordCounts({ counts, sums }: WordCounts): ConfidenceCounts {
  const keys = [...counts.amounts.keys()];
  return {
    keys,
    counts: [...counts.amounts.values()],
    sums: keys
      .map((key) => sums.get(key))
      .map((sum) => (Number.isInteger(sum) ? sum : roundToPrecision(sum))),
  };
}
