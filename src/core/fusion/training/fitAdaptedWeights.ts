import { minimize } from '../../numeric/lbfgs.ts';
import { softmax } from '../../numeric/vectors.ts';
import { listAdaptationFeatures, type AdaptedWeights } from '../learned/adaptedWeights.ts';
import type { TrainingExample } from './trainingBatch.ts';

interface GaussianPrior {
  readonly mean: number;
  readonly deviation: number;
}

/** By the part of a feature's name before any colon. Chosen on held-out training corpora. */
const PRIORS: Readonly<Record<string, GaussianPrior>> = {
  posterior: { mean: 0.7, deviation: 0.1 },
  reliability: { mean: 2, deviation: 0.5 },
  vote: { mean: 0, deviation: 0.2 },
  null: { mean: 0, deviation: 0.3 },
  filler: { mean: 0, deviation: 1 },
  digit: { mean: 0, deviation: 1 },
};
/** Added to each system's error count, so that a few errors do not separate two systems. */
const PRIOR_ERRORS = 5;
/** Bounds the influence of one repetition loop or omitted passage. */
const MAX_RUN_ERRORS = 3;

/** A candidate's features, with their names replaced by indices. */
interface SparseRow {
  readonly indices: readonly number[];
  readonly values: readonly number[];
}

interface LabelledSlot {
  readonly rows: readonly SparseRow[];
  readonly correctIndex: number;
  readonly weight: number;
}

/** Finds the maximum a posteriori weights of a conditional logit model on top of `posteriors`. */
export function fitAdaptedWeights(
  examples: readonly TrainingExample[],
  posteriors: Float64Array,
): AdaptedWeights {
  const reliabilities = measureReliabilities(examples);
  const featureIndices = new Map([
    ['posterior', 0],
    ['reliability', 1],
  ]);
  const internName = (name: string): number => {
    featureIndices.set(name, featureIndices.get(name) ?? featureIndices.size);
    return featureIndices.get(name)!;
  };
  const slots: LabelledSlot[] = [];
  for (const { candidateSet, targetTokens } of examples) {
    let runLength = 0;
    candidateSet.candidatesBySlot.forEach((candidates, slot) => {
      runLength = candidates.length > 0 ? runLength + 1 : 0;
      const correctIndex = candidates.findIndex(({ token }) => token === targetTokens[slot]);
      if (correctIndex >= 0) {
        const rows = candidates.map((candidate) => {
          const posterior = posteriors[candidate.row];
          const features = listAdaptationFeatures(candidate, posterior, reliabilities);
          return {
            indices: features.map(([name]) => internName(name)),
            values: features.map(([, value]) => value),
          };
        });
        slots.push({ rows, correctIndex, weight: computeRunWeight(runLength) });
      }
    });
  }
  const names = [...featureIndices.keys()];
  const priors = names.map((name) => PRIORS[name.split(':')[0]]);
  const { weights } = minimize(
    (trialWeights, gradient) =>
      addPriorLoss(priors, trialWeights, gradient) + addSlotLoss(slots, trialWeights, gradient),
    priors.map(({ mean }) => mean),
  );
  return { reliabilities, weights: new Map(names.map((name, index) => [name, weights[index]])) };
}

/** Adjacent contested slots are not independent evidence, so later ones in a run count less. */
function computeRunWeight(runLength: number): number {
  return Math.min(1, (MAX_RUN_ERRORS / runLength) ** 2);
}

/** Counts each system's errors in the contested slots. Transcribers have too few each. */
function measureReliabilities(examples: readonly TrainingExample[]): Map<string, number> {
  const errorCounts = new Map<string, number>();
  for (const { candidateSet, targetTokens } of examples) {
    const voters = candidateSet.voters.filter(
      ({ rank, output }) => rank === 0 && !output.isTranscriber,
    );
    for (const voter of voters) {
      let errorCount = errorCounts.get(voter.output.source) ?? PRIOR_ERRORS;
      let runLength = 0;
      candidateSet.candidatesBySlot.forEach((candidates, slot) => {
        runLength = candidates.length > 0 ? runLength + 1 : 0;
        const isDecidable = candidates.some(({ token }) => token === targetTokens[slot]);
        if (isDecidable && candidateSet.getToken(slot, voter) !== targetTokens[slot]) {
          errorCount += computeRunWeight(runLength);
        }
      });
      errorCounts.set(voter.output.source, errorCount);
    }
  }
  const minErrorCount = Math.min(...errorCounts.values());
  return new Map(
    Array.from(errorCounts, ([source, count]) => [source, Math.log(minErrorCount / count)]),
  );
}

function addPriorLoss(
  priors: readonly GaussianPrior[],
  weights: Float64Array,
  gradient: Float64Array,
): number {
  let loss = 0;
  priors.forEach(({ mean, deviation }, index) => {
    const standardScore = (weights[index] - mean) / deviation;
    loss += standardScore ** 2 / 2;
    gradient[index] += standardScore / deviation;
  });
  return loss;
}

function addSlotLoss(
  slots: readonly LabelledSlot[],
  weights: Float64Array,
  gradient: Float64Array,
): number {
  let loss = 0;
  for (const { rows, correctIndex, weight } of slots) {
    const probabilities = new Float64Array(rows.length);
    rows.forEach(({ indices, values }, row) => {
      indices.forEach((feature, index) => (probabilities[row] += weights[feature] * values[index]));
    });
    softmax(probabilities);
    loss -= weight * Math.log(probabilities[correctIndex]);
    rows.forEach(({ indices, values }, row) => {
      const error = weight * (probabilities[row] - Number(row === correctIndex));
      indices.forEach((feature, index) => (gradient[feature] += error * values[index]));
    });
  }
  return loss;
}
