import { InputError, type Problem } from '../../base/problem.ts';
import { ResultCache } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { trainConditionMixtures } from '../../evidence/conditionMixtures.ts';
import { getEvidenceProblems } from '../../evidence/evidenceContext.ts';
import { computeTextSettings } from '../../learning/compatibility.ts';
import { writeModel } from '../../learning/modelFile.ts';
import { getGroupings } from '../../metrics/breakdown/utteranceGroupings.ts';
import { DEFAULT_SEED } from '../../settings/settings.ts';
import {
  EVIDENCE_KINDS,
  EVIDENCE_NAMES,
  getEvidenceKind,
  PRIOR_FEATURE,
} from '../features/featureNames.ts';
import type { ConfidenceModel, JointMode, ModelArchitecture } from '../model/confidenceModel.ts';
import { getPriorScores } from '../model/crfInputs.ts';
import { listStageEvidence } from '../model/stages.ts';
import { loadBuiltInModel } from '../prediction/loadModel.ts';
import { computeCauseLabels, type CauseRule } from './causeRules.ts';
import {
  collectExamples,
  type CollectedExamples,
  type ExampleOptions,
  type HypothesisId,
} from './collectExamples.ts';
import type { TargetMetrics } from './confidenceMetrics.ts';
import { selectFeatures } from './modelArchitectures.ts';
import { selectModel, type ModelCandidate, type ModelComparison } from './selectModel.ts';
import { trainConfidenceModel } from './trainModel.ts';

export interface ConfidenceTrainingOptions {
  readonly recipe?: ModelArchitecture;
  readonly joint?: JointMode;
  readonly causes?: readonly CauseRule[];
  /** Train on every entry of every system's N-best lists, not only the first system's 1-best. */
  readonly allEntries?: boolean;
  /** Keep the trained confidence even if the built-in model or the system's own is better. */
  readonly force?: boolean;
}

export interface ConfidenceEvaluation extends ModelComparison {
  readonly recipe: ModelArchitecture;
  readonly joint: JointMode;
  readonly wordCount: number;
  readonly foldCount: number;
  /** The unit that is never split across folds. */
  readonly groupedBy: CollectedExamples['groupedBy'];
  readonly groupCount: number;
  readonly evidence: readonly string[];
  readonly files: readonly string[];
  /** Cross-validated: correctness first, then each cause. */
  readonly targets: readonly TargetMetrics[];
  /** The error kinds that the model also predicts. */
  readonly kinds: readonly string[];
  /** Problems with the evidence and conditions. They are not in `evaluation.problems`. */
  readonly problems: readonly Problem[];
}

export interface ConfidenceTrainingResult {
  /** The contents of the model file. */
  readonly text: string;
  readonly summary: ConfidenceEvaluation;
}

/** Throws an `InputError` with the reason if no model can be trained on `evaluation`. */
export function trainConfidence(
  evaluation: Evaluation,
  options: ConfidenceTrainingOptions = {},
): ConfidenceTrainingResult {
  const { recipe = 'stacked', joint = 'jnt', causes: rules = [], allEntries = false } = options;
  if (!evaluation.reference) {
    throw InputError.fromMessage(undefined, 'Training needs a reference.');
  }
  const labels = computeCauseLabels(evaluation, rules);
  const conditions = new Map(rules.map(({ name }, ruleIndex) => [name, labels[ruleIndex]]));
  const hasCauses = rules.length > 0 || evaluation.settings.lexicon !== undefined;
  const jointOptions = { recipe, joint, allEntries, conditions, hasCauses };
  const builtInModel = loadBuiltInModel(evaluation.fileSystem);
  // The default recipe learns the confidence without the causes, which then cannot harm it.
  const isStacked = recipe === 'stacked';
  const causeCandidate =
    isStacked && hasCauses ? trainCandidate(evaluation, jointOptions) : undefined;
  const candidate = trainCandidate(
    evaluation,
    isStacked
      ? {
          recipe,
          joint: 'jnt',
          allEntries,
          conditions: new Map(),
          hasCauses: false,
          stages: builtInModel.stages,
        }
      : jointOptions,
  );
  const { collected, trained } = candidate;
  const builtInScores =
    getPriorScores(collected.examples.rows) ??
    computeBuiltInScores(evaluation, builtInModel, jointOptions);
  const selection = selectModel(candidate, builtInModel, builtInScores, options.force);
  // A paper's recipe still gives the causes where the built-in model gives the confidence.
  const keepsOnlyCauses = !isStacked && hasCauses && selection.savedConfidence === 'built-in';
  const causeModel = keepsOnlyCauses ? candidate.model : causeCandidate?.model;
  const candidates = causeCandidate ? [causeCandidate, candidate] : [candidate];
  const usedEvidence = candidates
    .flatMap(({ model }) => model.featureNames.map(getEvidenceKind))
    .filter((kind) => kind !== 'prior' && kind !== 'recognizer');
  const summary: ConfidenceEvaluation = {
    recipe,
    joint,
    wordCount: collected.examples.rows.words.length,
    foldCount: trained.foldCount,
    groupedBy: collected.groupedBy,
    groupCount: new Set(collected.examples.groups).size,
    evidence: [...new Set(usedEvidence.map((kind) => EVIDENCE_NAMES[kind]))],
    files: [...new Set(candidates.flatMap((part) => part.collected.files))],
    baseline: selection.baseline,
    builtIn: selection.builtIn,
    savedConfidence: selection.savedConfidence,
    targets: [...trained.targets, ...(causeCandidate?.trained.targets.slice(1) ?? [])],
    kinds: (causeModel ?? selection.model).kinds?.names.slice(1) ?? [],
    problems: [...getGroupings(evaluation).problems, ...getEvidenceProblems(evaluation.corpus)],
  };
  const model = { ...selection.model, causeModel };
  return { text: writeModel('confidence', model), summary };
}

interface CandidateOptions extends Pick<ExampleOptions, 'conditions' | 'stages'> {
  readonly recipe: ModelArchitecture;
  readonly joint: JointMode;
  readonly allEntries: boolean;
  /** If false, only correctness is learned, even with a lexicon. */
  readonly hasCauses: boolean;
}

function trainCandidate(evaluation: Evaluation, options: CandidateOptions): ModelCandidate {
  const { recipe, joint, allEntries, conditions, hasCauses, stages } = options;
  const { settings, progress, systems } = evaluation;
  // Features are also extracted without the reference, and so reuse this evaluation of the audio.
  const mixtures =
    conditions.size > 0
      ? trainConditionMixtures(
          evaluation.corpus,
          systems[0].tokenized,
          Object.fromEntries(conditions),
        )
      : undefined;
  const scopeUnit = recipe === 'stacked' ? 'file' : 'transcript';
  const collected = collectExamples(evaluation, {
    scopeUnit,
    hypotheses: listHypotheses(evaluation, allEntries),
    conditions,
    mixtures,
    stages,
    evidence: EVIDENCE_KINDS.filter(
      (kind) => recipe === 'stacked' || !['peers', 'doubts', 'language'].includes(kind),
    ),
    // With `allEntries` each system is scored in turn, so per-system features have no fixed
    // meaning.
    selectFeatures: (available) =>
      selectFeatures(recipe, available, hasCauses).filter(
        (feature) => !allEntries || getEvidenceKind(feature) !== 'witness',
      ),
  });
  const examples = hasCauses
    ? collected.examples
    : { ...collected.examples, causes: [], targets: collected.examples.targets.slice(0, 1) };
  const seed = settings.seed ?? DEFAULT_SEED;
  const trained = trainConfidenceModel(examples, { architecture: recipe, joint, progress, seed });
  const namesSystems = examples.rows.names.some((name) => getEvidenceKind(name) === 'witness');
  const model: ConfidenceModel = {
    architecture: recipe,
    joint,
    normalize: settings.normalize,
    unit: settings.unit,
    textSettings: computeTextSettings(evaluation),
    requiredEvidence: collected.requiredEvidence,
    otherSystemNames: namesSystems ? systems.slice(1).map(({ name }) => name) : [],
    featureNames: [...examples.rows.names],
    causes: [...examples.causes],
    mixtures,
    scopeUnit,
    stages: stages && [...stages],
    ...trained.parts,
    cache: new ResultCache(),
  };
  return { model, collected, trained };
}

/** The built-in model's log-odds for the examples of a recipe that does not read them. */
function computeBuiltInScores(
  evaluation: Evaluation,
  { stages = [] }: ConfidenceModel,
  { allEntries, conditions }: CandidateOptions,
): Float64Array {
  const { examples } = collectExamples(evaluation, {
    hypotheses: listHypotheses(evaluation, allEntries),
    conditions,
    stages,
    evidence: listStageEvidence(stages),
    selectFeatures: () => [PRIOR_FEATURE],
  });
  return getPriorScores(examples.rows)!;
}

function listHypotheses({ systems }: Evaluation, allEntries: boolean): HypothesisId[] {
  if (!allEntries) {
    return [{ system: 0 }];
  }
  if (systems.every(({ nbest }) => nbest.length < 2)) {
    throw InputError.fromMessage(
      systems[0].transcript.path,
      'Training on every N-best entry needs N-best lists; found none.',
    );
  }
  return systems.flatMap(({ nbest }, system): HypothesisId[] =>
    nbest.length < 2 ? [{ system }] : nbest.map((_, rank) => ({ system, rank })),
  );
}
