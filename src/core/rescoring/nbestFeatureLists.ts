import type { SparseRows } from '../learning/crf/sparseRows.ts';

/** One system's N-best lists. Entries are numbered through all utterances. */
export interface NbestFeatureLists {
  /** Each utterance's first entry, then the total. No list is empty. */
  readonly starts: Int32Array;
  /** A row for each entry. */
  readonly features: SparseRows;
}

/** Log-linear: each entry's features times their weights. */
export function scoreEntries(
  { starts, features }: NbestFeatureLists,
  weights: Float64Array,
  utterance: number,
  scores: Float64Array,
): void {
  const { attributes, values } = features;
  for (let entry = starts[utterance]; entry < starts[utterance + 1]; entry++) {
    let score = 0;
    for (let cell = features.starts[entry]; cell < features.starts[entry + 1]; cell++) {
      score += weights[attributes[cell]] * (values ? values[cell] : 1);
    }
    scores[entry] = score;
  }
}

export function getEntryCount({ starts }: NbestFeatureLists): number {
  return starts[starts.length - 1];
}

/** For each utterance, the rank of the highest-scoring entry; ties go to the first. */
export function findBestRanks(lists: NbestFeatureLists, weights: Float64Array): Int32Array {
  const scores = new Float64Array(getEntryCount(lists));
  return lists.starts.subarray(1).map((end, utterance) => {
    scoreEntries(lists, weights, utterance, scores);
    const utteranceScores = scores.subarray(lists.starts[utterance], end);
    return utteranceScores.indexOf(Math.max(...utteranceScores));
  });
}
