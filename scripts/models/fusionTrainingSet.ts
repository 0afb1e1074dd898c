// Turns the specification of an ensemble into labelled candidates.
import { convertToSteps, Operation } from '../../src/core/alignment/alignment.ts';
import { countErrors, poolErrors } from '../../src/core/alignment/errorCounts.ts';
import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import { computeEnsembleStatistics } from '../../src/core/fusion/learned/computeEnsembleStatistics.ts';
import type { EnsembleStatistics } from '../../src/core/fusion/learned/ensembleStatistics.ts';
import { createCandidateSets } from '../../src/core/fusion/learned/utteranceCandidates.ts';
import { requireEnsemble } from '../../src/core/fusion/output/fusedTranscript.ts';
import {
  createTrainingBatch,
  getPredictedTokens,
  type TrainingBatch,
} from '../../src/core/fusion/training/trainingBatch.ts';
import { combineKeys } from '../../src/core/learning/countTable.ts';
import {
  createPermutation,
  createSeededRandom,
  type Random,
} from '../../src/core/numeric/random.ts';
import { sigmoid, sum } from '../../src/core/numeric/vectors.ts';
import { getPhrase, getTokens } from '../../src/core/transcript/tokenizedTranscript.ts';
import { evaluateFiles } from '../evaluateFiles.ts';
import type { EnsembleSpec } from './fusionEnsembles.ts';

const DEFAULT_SLOT_COUNT = 450;
/** The slots of a longer run of contested slots are down-weighted. */
const MAX_FULL_WEIGHT_RUN = 6;
/** The fraction of the variance of a simulated score that systems with the same word share. */
const SHARED_NOISE_FRACTION = 0.6;

export interface TrainingSet {
  readonly spec: EnsembleSpec;
  readonly batch: TrainingBatch;
  readonly wordCount: number;
  /** The errors of the best system on the batch. */
  readonly bestSystemErrors: number;
  readonly frequencyErrors: number;
  /** Scores the batch's current posteriors. */
  readonly countLearnedErrors: () => number;
}

export function createTrainingSet(spec: EnsembleSpec, seed: number): TrainingSet {
  const random = createSeededRandom(seed);
  const fileEvaluation = evaluateFiles(spec, {
    format: spec.format,
    normalize: spec.normalize,
    method: 'frequency',
  });
  const evaluation = spec.hasSimulatedConfidences
    ? simulateConfidences(fileEvaluation, random)
    : fileEvaluation;
  const ensemble = requireEnsemble(evaluation);
  const statistics = computeEnsembleStatistics(evaluation, ensemble);
  const utterances = sampleUtterances(statistics, spec.slotCount ?? DEFAULT_SLOT_COUNT, random);
  const batch = createTrainingBatch(ensemble, statistics, utterances);
  const countBatchErrors = (hypotheses: readonly Int32Array[]): number =>
    poolErrors(
      batch.examples.map(({ referenceTokens }, index) =>
        countErrors(
          evaluation.scorer.score({ tokens: referenceTokens }, { tokens: hypotheses[index] }),
        ),
      ),
    ).errors;
  const systemErrors = evaluation.systems.map(({ tokenized }) =>
    countBatchErrors(utterances.map((utterance) => getTokens(tokenized, utterance))),
  );
  return {
    spec,
    batch: { ...batch, rowWeights: computeRowWeights(batch, spec.weight ?? 1) },
    wordCount: sum(batch.examples.map(({ referenceTokens }) => referenceTokens.length)),
    bestSystemErrors: Math.min(...systemErrors),
    frequencyErrors: countBatchErrors(
      utterances.map((utterance) => ensemble.getFusedTokens(utterance)),
    ),
    countLearnedErrors: () => countBatchErrors(getPredictedTokens(batch)),
  };
}

/**
 * A long run of contested slots, such as a skipped sentence, is one observation rather than many.
 * At full weight the trees memorise such runs.
 */
function computeRowWeights(
  { examples, candidateScorer }: TrainingBatch,
  weight: number,
): Float32Array {
  const rowWeights = new Float32Array(candidateScorer.posteriors.length);
  for (const { candidatesBySlot } of examples.map(({ candidateSet }) => candidateSet)) {
    let start = 0;
    for (let end = 0; end <= candidatesBySlot.length; end++) {
      if (end === candidatesBySlot.length || candidatesBySlot[end].length === 0) {
        const runWeight = Math.min(1, Math.sqrt(MAX_FULL_WEIGHT_RUN / (end - start)));
        for (const { row } of candidatesBySlot.slice(start, end).flat()) {
          rowWeights[row] = weight * runWeight;
        }
        start = end + 1;
      }
    }
  }
  return rowWeights;
}

/** Returns random utterances that have at least `slotCount` contested slots, or else all. */
function sampleUtterances(
  statistics: EnsembleStatistics,
  slotCount: number,
  random: Random,
): number[] {
  const utterances: number[] = [];
  let contestedCount = 0;
  for (const utterance of createPermutation(statistics.outputs.length, random)) {
    const [{ candidatesBySlot }] = createCandidateSets(statistics, [utterance]);
    const count = candidatesBySlot.filter(({ length }) => length > 0).length;
    // One repetition loop would otherwise outweigh the rest of the ensemble.
    if (count > 2 * slotCount && utterances.length > 0) {
      continue;
    }
    utterances.push(utterance);
    contestedCount += count;
    if (contestedCount >= slotCount) {
      break;
    }
  }
  return utterances;
}

/** By the Box-Muller transform. */
function sampleNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/**
 * Gives some or all systems roughly calibrated confidences, as a verifier would: each is the
 * posterior of a noisy score whose mean is `separation` higher for a correct word.
 */
function simulateConfidences(evaluation: Evaluation, random: Random): Evaluation {
  const separation = 0.6 + 1.1 * random();
  const systemFraction = random() < 0.5 ? 1 : 0.4;
  const systems = evaluation.plan.systems.map((system, index) => {
    if (index > 0 && random() > systemFraction) {
      return system;
    }
    const { transcript } = system;
    const { tokenized } = evaluation.systems[index];
    const isCorrect = new Uint8Array(tokenized.tokens.length);
    evaluation.utteranceIds.forEach((_, utterance) => {
      const operations = evaluation.scorer.score(
        getPhrase(evaluation.reference!, utterance),
        getPhrase(tokenized, utterance),
      );
      for (const { operation, hypothesis } of convertToSteps(operations)) {
        if (operation === Operation.Correct && hypothesis >= 0) {
          isCorrect[tokenized.offsets[utterance] + hypothesis] = 1;
        }
      }
    });
    const correctCount = sum(isCorrect);
    const priorLogOdds =
      Math.log((correctCount + 1) / (isCorrect.length - correctCount + 1)) +
      0.4 * sampleNormal(random);
    const confidences = new Float64Array(transcript.words.ids.length).fill(NaN);
    tokenized.tokens.forEach((token, position) => {
      const sharedRandom = createSeededRandom(
        combineKeys(tokenized.tokens[position - 1] ?? 0, token),
      );
      const noise =
        Math.sqrt(SHARED_NOISE_FRACTION) * sampleNormal(sharedRandom) +
        Math.sqrt(1 - SHARED_NOISE_FRACTION) * sampleNormal(random);
      const score = separation * (isCorrect[position] - 0.5) + noise;
      confidences[tokenized.words[position]] = sigmoid(priorLogOdds + separation * score);
    });
    return {
      ...system,
      transcript: { ...transcript, words: { ...transcript.words, confidences } },
    };
  });
  return evaluation.derive({ systems });
}
