import {
  confidenceModelSchema,
  type JointMode,
  type ConfidenceModel,
} from '../../src/core/confidence/model/confidenceModel.ts';
import {
  createInputRows,
  computeProbabilities,
} from '../../src/core/confidence/model/inference.ts';
import {
  computeCauseLabels,
  type CauseRule,
} from '../../src/core/confidence/training/causeRules.ts';
import { collectExamples } from '../../src/core/confidence/training/collectExamples.ts';
import { evaluateTargets } from '../../src/core/confidence/training/confidenceMetrics.ts';
import { trainConfidence } from '../../src/core/confidence/training/trainConfidence.ts';
import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import { readModel } from '../../src/core/learning/modelFile.ts';
import { formatDecimal, formatPercent } from '../../src/node/text/layout.ts';
import type { An4Dataset, DatasetSplit } from './an4.ts';
import { printTable, formatPValue } from './markdown.ts';

/**
 * The recognisers were trained on clean male speech. Both mismatches are detectable only from the
 * audio.
 */
const ACOUSTIC_CAUSES: readonly CauseRule[] = [
  { name: 'gender', column: 'gender', value: 'f', isNegated: false },
  { name: 'noise', column: 'noise', value: 'clean', isNegated: true },
];

function createCauseEvaluation(split: DatasetSplit): Evaluation {
  const evidence = {
    lexicon: split.getFilePath('lexicon.txt'),
    conditions: split.getFilePath('conditions.tsv'),
  };
  return split.createEvaluation(evidence, ['m2']);
}

export function printCausesTable(an4: An4Dataset): void {
  const causes = an4.train.audioDirectory === undefined ? [] : ACOUSTIC_CAUSES;
  const [train, test] = [an4.train, an4.test].map(createCauseEvaluation);
  const trainModel = (joint: JointMode): ConfidenceModel => {
    const { text } = trainConfidence(train, { recipe: 'maxent', joint, causes, force: true });
    return readModel(text, joint, 'confidence', confidenceModelSchema);
  };
  const jointModel = trainModel('jnt');
  // The paper's baseline is the joint model, read without marginalising.
  const models: ConfidenceModel[] = [
    jointModel,
    trainModel('sep'),
    { ...jointModel, joint: 'jnt-best' },
  ];
  const { examples } = collectExamples(test, {
    hypotheses: [{ system: 0 }],
    conditions: new Map(
      computeCauseLabels(test, causes).map((values, index) => [causes[index].name, values]),
    ),
    mixtures: jointModel.mixtures,
    selectFeatures: () => jointModel.featureNames,
  });
  const marginals = new Map(
    models.map((model) => [
      model.joint,
      computeProbabilities(model, createInputRows(model, examples.rows)).marginals,
    ]),
  );
  printTable(
    `Causes, Figure 3: EER (AUC) over ${examples.rows.words.length} words of m2`,
    ['Label', 'JNT', 'SEP', 'Best joint label', 'p, JNT against SEP', 'NCE, JNT / SEP'],
    evaluateTargets(examples, marginals).map(({ name, modes }) => [
      name,
      ...modes.map(({ eer, auc }) => `${formatPercent(eer)} (${formatDecimal(auc, 3)})`),
      formatPValue(modes[1].p),
      `${formatDecimal(modes[0].nce, 3)} / ${formatDecimal(modes[1].nce, 3)}`,
    ]),
  );
}
