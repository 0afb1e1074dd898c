import { NO_PROGRESS } from '../../src/core/base/progressReporter.ts';
import { ResultCache } from '../../src/core/base/resultCache.ts';
import type { EvidenceKind } from '../../src/core/confidence/features/featureNames.ts';
import type { ConfidenceModel } from '../../src/core/confidence/model/confidenceModel.ts';
import type { Stage } from '../../src/core/confidence/model/stages.ts';
import { trainKindClassifier } from '../../src/core/confidence/training/trainScorer.ts';
import { trainStage, type StageOptions } from '../../src/core/confidence/training/trainStage.ts';
import { createSeededRandom } from '../../src/core/numeric/random.ts';
import { sum } from '../../src/core/numeric/vectors.ts';
import type { TrainingSample } from './confidenceExamples.ts';
import {
  ALTERNATIVE_FEATURES,
  KIND_FEATURES,
  RECOGNIZER_FEATURES,
  SYSTEM_FEATURES,
  WORD_FEATURES,
} from './confidenceFeatures.ts';
import { EVIDENCE_BY_INPUT, type Corpus, type InputKind } from './confidenceInputs.ts';
import { createMaskedTable, type MaskedRow } from './confidenceMasking.ts';

interface StageDefinition extends StageOptions {
  readonly featureNames: readonly string[];
  /** The stage is not trained on inputs with one of these kinds, which a later stage reads. */
  readonly laterEvidence: readonly EvidenceKind[];
  /** The number of rows to draw from each corpus. A word may be drawn again as another input. */
  readonly rowCounts: Partial<Record<Corpus, number>>;
}

const STAGE_DEFINITIONS: readonly StageDefinition[] = [
  {
    evidence: ['text'],
    featureNames: WORD_FEATURES,
    laterEvidence: ['systems', 'recognizer'],
    rowCounts: {
      causes: 45_000,
      fleurs: 45_000,
      primock57: 8000,
      edacc: 8000,
      earnings21: 12_000,
      librispeech: 8000,
      an4: 6000,
      prompts: 3000,
    },
    weight: 0.9,
    treeOptions: { rounds: 80 },
    epochs: 4,
  },
  {
    evidence: ['recognizer'],
    featureNames: RECOGNIZER_FEATURES,
    laterEvidence: ['systems'],
    rowCounts: { causes: 100_000, fleurs: 45_000 },
    treeOptions: { rounds: 220, learningRate: 0.075, leafCount: 20, featureFraction: 0.3 },
    epochs: 10,
  },
  {
    evidence: ['nbest', 'lattice'],
    featureNames: ALTERNATIVE_FEATURES,
    laterEvidence: ['systems'],
    rowCounts: { librispeech: 25_000, an4: 10_000, prompts: 5000 },
    weight: 0.7,
    treeOptions: { rounds: 60, leafCount: 10 },
  },
  {
    evidence: ['systems'],
    featureNames: SYSTEM_FEATURES,
    laterEvidence: [],
    rowCounts: {
      fleurs: 60_000,
      primock57: 40_000,
      edacc: 50_000,
      causes: 45_000,
      earnings21: 27_000,
      crowdspeech: 22_000,
      an4: 10_000,
    },
    treeOptions: { rounds: 160, leafCount: 24 },
    epochs: 4,
  },
];

/** Draws about `rowCounts` words from each corpus, each as one of its eligible inputs. */
function drawRows(
  samples: readonly TrainingSample[],
  { evidence, laterEvidence, rowCounts }: StageDefinition,
  rowFraction: number,
): MaskedRow[] {
  const random = createSeededRandom(1);
  const isEligible = (input: InputKind): boolean =>
    evidence.some((kind) => EVIDENCE_BY_INPUT[input].includes(kind)) &&
    !laterEvidence.some((kind) => EVIDENCE_BY_INPUT[input].includes(kind));
  const eligibleSamples = samples.filter(({ inputs }) => inputs.some(isEligible));
  const rows: MaskedRow[] = [];
  for (const [corpus, group] of Map.groupBy(eligibleSamples, ({ corpora }) => corpora[0])) {
    const drawsPerWord =
      (rowFraction * (rowCounts[corpus] ?? 0)) / sum(group.map(({ wrong }) => wrong.length));
    for (const sample of group) {
      const inputs = sample.inputs.filter(isEligible);
      for (let row = 0; row < sample.wrong.length; row++) {
        for (let draw = Math.floor(drawsPerWord + random()); draw > 0; draw--) {
          const input = inputs[Math.floor(random() * inputs.length)];
          rows.push({ sample, row, input, variant: random() });
        }
      }
    }
  }
  return rows;
}

function trainNextStage(
  samples: readonly TrainingSample[],
  stages: readonly Stage[],
  definition: StageDefinition,
  rowFraction: number,
): Stage {
  const rows = drawRows(samples, definition, rowFraction);
  const wrong = Uint8Array.from(rows, ({ sample, row }) => sample.wrong[row]);
  return trainStage(createMaskedTable(rows, definition.featureNames, stages), wrong, definition);
}

/** `rowFraction` scales every stage's `rowCounts`. */
export function trainStages(samples: readonly TrainingSample[], rowFraction = 1): Stage[] {
  const stages: Stage[] = [];
  for (const definition of STAGE_DEFINITIONS) {
    console.log(`Training the stage for ${definition.evidence.join(', ')}`);
    stages.push(trainNextStage(samples, stages, definition, rowFraction));
  }
  return stages;
}

/** Completes the model with a classifier of error kinds. */
export function createBuiltInModel(
  samples: readonly TrainingSample[],
  stages: Stage[],
): ConfidenceModel {
  const random = createSeededRandom(1);
  const wrongRows = samples.flatMap((sample) => {
    const { inputs, wrong } = sample;
    const fraction = Math.min(1, 1000 / wrong.length);
    return [...wrong.keys()]
      .filter((row) => wrong[row] && random() < fraction)
      .map((row) => ({ sample, row, input: inputs[Math.floor(random() * inputs.length)] }));
  });
  return {
    architecture: 'stacked',
    joint: 'sep',
    normalize: 'basic',
    unit: 'word',
    requiredEvidence: [],
    otherSystemNames: [],
    featureNames: KIND_FEATURES,
    causes: [],
    scopeUnit: 'file',
    stages,
    scorers: [],
    chains: [],
    kinds: trainKindClassifier(
      createMaskedTable(wrongRows, KIND_FEATURES, stages),
      wrongRows.map(({ sample, row }) => sample.kinds[row]),
      { seed: 1, progress: NO_PROGRESS },
    ),
    cache: new ResultCache(),
  };
}
