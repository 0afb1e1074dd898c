import type { ProgressReporter } from '../../base/progressReporter.ts';
import { hashText } from '../../learning/countTable.ts';
import { sum } from '../../numeric/vectors.ts';
import {
  computeBigramDistances,
  estimateErrors,
  computeIndependenceWeights,
  computeSystemSimilarities,
  createSquareMatrix,
  type Matrix,
} from './reliability.ts';

/** One hypothesis of an utterance. */
export interface Voter {
  /** Its column in the network, or `ABSENT`. */
  readonly column: number;
  readonly tokens: Int32Array;
  /** Its rank in its source's N-best list, from 0. */
  readonly rank: number;
  /** Its posterior within that list, or NaN without scores. */
  readonly posterior: number;
  /** The decoder's confidence for each token. */
  readonly confidences?: () => Float64Array;
}

/** The output of one system or transcriber for one utterance. */
export interface SourceOutput {
  readonly source: string;
  /**
   * A transcriber covers only some utterances, whereas a system has an output for every utterance.
   */
  readonly isTranscriber: boolean;
  /** Best first. */
  readonly voters: readonly Voter[];
}

/**
 * An output with its reliability estimated from agreement. Errors are per word, on the scale of
 * bigram distances.
 */
export interface WeightedOutput extends SourceOutput {
  /** Below 1 for a system that has near-copies, or is far worse than the rest. */
  readonly votes: number;
  readonly corpusError: number;
  readonly utteranceError: number;
  /**
   * Its normalised weight in the utterance, which decreases with its errors and its near-copies.
   */
  readonly weight: number;
  readonly sourceKey: number;
  /** For a system, its corpus count of each token. */
  readonly tokenCounts?: Int32Array;
  /** For a system, its distance to each system's output, relative to the typical error count. */
  readonly distances?: readonly number[];
}

/** The weight, in errors, of the prior that a source has the median error rate. */
const PRIOR_ERRORS = 6;
/** The weight, in words, of a source's corpus error rate in the estimate for one utterance. */
const PRIOR_WORDS = 25;
/**
 * The vote of a system whose error rate exceeds this multiple of the median is steeply discounted.
 */
const OUTLIER_ERROR_RATIO = 2;
const MIN_ERROR_RATE = 0.002;

const PROGRESS_LABEL = 'Comparing the systems';

/**
 * A source's estimated errors over the corpus, and the sum of the median errors of the same
 * utterances.
 */
interface SourceErrorCounts {
  readonly key: number;
  errors: number;
  expected: number;
}

/**
 * In each utterance of `corpus` the systems must come first, in the same order. `keys` has the key
 * of each token.
 */
export function computeOutputWeights(
  corpus: readonly (readonly SourceOutput[])[],
  keys: Int32Array,
  progress: ProgressReporter,
): WeightedOutput[][] {
  const mapWithProgress = <Result>(
    step: number,
    computeResult: (outputs: readonly SourceOutput[], utterance: number) => Result,
  ): Result[] =>
    corpus.map((outputs, utterance) => {
      progress.report(PROGRESS_LABEL, (step + utterance / corpus.length) / 3);
      return computeResult(outputs, utterance);
    });
  const systems = (corpus[0] ?? []).filter(({ isTranscriber }) => !isTranscriber);
  const pooledDistances = createSquareMatrix(systems.length);
  const tokenCounts = systems.map(() => new Int32Array(keys.length));
  const distances = mapWithProgress(0, (outputs) => {
    const sentences = outputs.map(({ voters }) => voters[0].tokens);
    const matrix = computeBigramDistances(sentences, keys);
    for (let system = 0; system < pooledDistances.length; system++) {
      for (let other = 0; other < pooledDistances.length; other++) {
        pooledDistances[system][other] += matrix[system][other];
      }
      countTokens(tokenCounts[system], sentences[system]);
    }
    return separateEmptyOutputs(matrix, sentences);
  });

  const getSimilarities = createPaddedSimilarityCache(computeSystemSimilarities(pooledDistances));
  const countsBySource = new Map<string, SourceErrorCounts>();
  let medianErrorSum = 0;
  const errors = mapWithProgress(1, (outputs, utterance) => {
    const { similarities, independence } = getSimilarities(outputs.length);
    const outputErrors = estimateErrors(distances[utterance], similarities, independence);
    const medianErrors = computeMedian(outputErrors);
    medianErrorSum += medianErrors;
    outputs.forEach(({ source }, index) => {
      const sourceCounts = countsBySource.get(source) ?? createSourceErrorCounts(source);
      sourceCounts.errors += outputErrors[index];
      sourceCounts.expected += medianErrors;
      countsBySource.set(source, sourceCounts);
    });
    return outputErrors;
  });

  const lengths = corpus.map(
    (outputs) =>
      1 +
      outputs.reduce((maxLength, { voters }) => Math.max(maxLength, voters[0].tokens.length), 0),
  );
  const medianErrorRate = medianErrorSum / sum(lengths) + MIN_ERROR_RATE;
  const relativeDistances = pooledDistances.map((row) =>
    row.map((distance) => distance / (medianErrorSum + PRIOR_ERRORS)),
  );
  return mapWithProgress(2, (outputs, utterance) => {
    const { independence } = getSimilarities(outputs.length);
    const length = lengths[utterance];
    let totalWeight = 0;
    const weightedOutputs = outputs.map(({ source, isTranscriber, voters }, index) => {
      const sourceCounts = countsBySource.get(source)!;
      const corpusError = (medianErrorRate * sourceCounts.errors) / sourceCounts.expected;
      const outlierDiscount =
        Math.min(1, (OUTLIER_ERROR_RATIO * medianErrorRate) / corpusError) ** 4;
      const votes = independence[index] * (isTranscriber ? 1 : outlierDiscount);
      const utteranceErrors = errors[utterance][index];
      // The longer the utterance, the more its errors count relative to `corpusError`.
      const weight =
        votes / ((utteranceErrors + PRIOR_WORDS * corpusError) / (length + PRIOR_WORDS));
      totalWeight += weight;
      return {
        source,
        isTranscriber,
        voters,
        votes,
        corpusError,
        utteranceError: utteranceErrors / length,
        weight: weight,
        sourceKey: sourceCounts.key,
        tokenCounts: tokenCounts.at(index),
        distances: relativeDistances.at(index),
      };
    });
    weightedOutputs.forEach((output) => (output.weight /= totalWeight));
    return weightedOutputs;
  });
}

function createSourceErrorCounts(source: string): SourceErrorCounts {
  return { key: hashText(`source ${source}`), errors: PRIOR_ERRORS, expected: PRIOR_ERRORS };
}

function countTokens(counts: Int32Array, tokens: Int32Array): void {
  for (let index = 0; index < tokens.length; index++) {
    counts[tokens[index]]++;
  }
}

/**
 * Pads `systemSimilarities` to `count` rows. The added rows are transcribers, with similarity 0 to
 * all others.
 */
function createPaddedSimilarityCache(
  systemSimilarities: Matrix,
): (count: number) => { similarities: Matrix; independence: number[] } {
  const cache: { similarities: Matrix; independence: number[] }[] = [];
  return (count) => {
    if (!cache[count]) {
      const similarities = createSquareMatrix(count).map((row, rowIndex) =>
        row.map(
          (_, columnIndex) =>
            systemSimilarities[rowIndex]?.[columnIndex] ?? Number(rowIndex === columnIndex),
        ),
      );
      cache[count] = { similarities, independence: computeIndependenceWeights(similarities) };
    }
    return cache[count];
  };
}

/** The median is used because one outlier would dominate a mean. */
function computeMedian(errors: readonly number[]): number {
  return errors.toSorted((a, b) => a - b)[errors.length >> 1] ?? 0;
}

/**
 * Sets the distance between empty outputs to the row maximum: both may have failed, so their
 * agreement is no evidence.
 */
function separateEmptyOutputs(distances: Matrix, sentences: readonly Int32Array[]): Matrix {
  return distances.map((row, rowIndex) =>
    sentences[rowIndex].length === 0
      ? row.map((distance, columnIndex) =>
          sentences[columnIndex].length === 0 ? Math.max(...row) : distance,
        )
      : row,
  );
}
