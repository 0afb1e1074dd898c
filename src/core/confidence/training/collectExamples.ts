import type { Evaluation } from '../../corpus/evaluation.ts';
import { computeTokenMap } from '../../corpus/tokenMap.ts';
import {
  groupBySpeaker,
  selectGrouping,
  type HeldOutGroups,
} from '../../learning/heldOutGroups.ts';
import type { UtteranceValues } from '../../metrics/breakdown/utteranceSpeakers.ts';
import { sum } from '../../numeric/vectors.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { FeatureBatch } from '../features/featureBatch.ts';
import {
  listFeatureNames,
  FeatureExtractor,
  type FeatureRows,
} from '../features/featureExtractor.ts';
import { describeFeature, getEvidenceKind, type EvidenceKind } from '../features/featureNames.ts';
import type { ScoringInput } from '../features/featureSources.ts';
import { mergeSegments } from '../features/mergeSegments.ts';
import { OOV, OTHER_KIND } from '../model/confidenceModel.ts';
import { applyStages, type Stage } from '../model/stages.ts';
import type { ConfidenceExamples } from './confidenceExamples.ts';
import { createLabelledSegments, type LabelledSegment } from './labelledSegments.ts';
import { FOLD_COUNT } from './trainModel.ts';

/** Evidence is optional for the model if at least this fraction of the words lack it. */
const MIN_MISSING_FRACTION = 0.1;
/** An utterance with more words than this is treated as a whole recording. */
const MAX_SENTENCE_WORDS = 200;
/** The first of these that is available is the system's baseline confidence. */
const BASELINE_FEATURES = [
  'decoder.confidence',
  'scores.posterior',
  'nbest.share',
  'systems.share',
];

/** Identifies a system's 1-best hypothesis, or one rank of its N-best lists. */
export interface HypothesisId {
  readonly system: number;
  readonly rank?: number;
}

export interface ExampleOptions extends Pick<ScoringInput, 'evidence' | 'mixtures' | 'scopeUnit'> {
  /** If given, their output is available as the feature `prior.logOdds`. */
  readonly stages?: readonly Stage[];
  readonly hypotheses: readonly HypothesisId[];
  /** For each cause from the conditions, `yes` or `no` for each utterance. */
  readonly conditions: ReadonlyMap<string, UtteranceValues>;
  readonly selectFeatures: (available: readonly string[]) => readonly string[];
}

export interface CollectedExamples {
  readonly examples: ConfidenceExamples;
  readonly requiredEvidence: EvidenceKind[];
  readonly files: readonly string[];
  readonly groupedBy: 'speaker' | 'recording' | 'passage';
  /** For each row, the system's confidence without a model; NaN if it has none. */
  readonly baseline: Float64Array;
  readonly baselineName: string | undefined;
}

interface ExtractedHypothesis {
  readonly extractor: FeatureExtractor;
  /** The features of the whole transcript. */
  readonly batch: FeatureBatch;
  readonly tokenMap: Int32Array;
  readonly segments: readonly LabelledSegment[];
}

/** Pairs labels from the reference with exactly the features that prediction would extract. */
export function collectExamples(
  evaluation: Evaluation,
  options: ExampleOptions,
): CollectedExamples {
  const extractions = options.hypotheses.map((hypothesisId) =>
    extractHypothesis(evaluation, hypothesisId, options),
  );
  const batches = extractions.map(({ batch }) => batch);
  const available = listFeatureNames(batches);
  const names = options.selectFeatures(available);
  const segments = extractions.flatMap((extraction) => extraction.segments);
  const words = segments.flatMap((segment) => segment.words);
  const hasOov = evaluation.settings.lexicon !== undefined;
  const conditionLabels = Array.from(options.conditions.values(), (values) =>
    segments.flatMap((segment) => segment.words.map(() => values[segment.utterance] === 'yes')),
  );
  const labelColumns = [
    words.map(({ isWrong }) => isWrong),
    ...(hasOov ? [words.map(({ isOov }) => isOov)] : []),
    ...conditionLabels,
  ];
  const { groups, groupedBy } = computeFoldGroups(evaluation, segments);
  const examples: ConfidenceExamples = {
    rows: createFeatureRows(extractions, names, words.length),
    causes: [...(hasOov ? [OOV] : []), ...options.conditions.keys()],
    targets: labelColumns.map((column) => Uint8Array.from(column, Number)),
    // The cause `oov` is narrower than the error kind, which includes adjacent insertions.
    kinds: words.map(({ kind, isOov }) => (kind === OOV && !isOov ? OTHER_KIND : kind)),
    groups,
    referenceWords: segments.map(({ referenceWords }, index) =>
      index < extractions[0].segments.length ? referenceWords : [],
    ),
  };
  const files = [...new Set(extractions.flatMap(({ extractor }) => extractor.files))];
  const baselineFeature = BASELINE_FEATURES.find((feature) => available.includes(feature));
  const baseline = Float64Array.from(
    baselineFeature
      ? extractions.flatMap((extraction) => getFeatureValues(baselineFeature, extraction))
      : [],
  );
  const baselineName = baselineFeature && describeFeature(baselineFeature, []);
  return {
    examples,
    requiredEvidence: findRequiredEvidence(names, batches),
    files,
    groupedBy,
    baseline,
    baselineName,
  };
}

function extractHypothesis(
  evaluation: Evaluation,
  { system: index, rank }: HypothesisId,
  options: ExampleOptions,
): ExtractedHypothesis {
  const referenceFree = evaluation.corpus;
  const [scored, system] = [evaluation.systems[index], referenceFree.systems[index]];
  const [labelled, tokenized] = [scored, system].map((candidate) =>
    rank === undefined ? candidate.tokenized : candidate.nbest[rank],
  );
  const others = referenceFree.systems.filter((other) => other !== system);
  const input = { ...options, system, tokenized, others };
  const extractor = new FeatureExtractor(
    referenceFree,
    options.scopeUnit === 'transcript' ? input : mergeSegments(referenceFree, input),
  );
  const batch = extractor.getBatch(0, referenceFree.utteranceIds.length, evaluation.progress);
  if (options.stages) {
    applyStages(extractor, batch, options.stages);
  }
  const tokenMap = computeTokenMap(labelled, tokenized);
  const conditions = [...options.conditions.values()];
  const segments = createLabelledSegments(evaluation, index, labelled)
    .filter(({ utterance }) => conditions.every((values) => values[utterance]))
    .map((segment) => ({
      ...segment,
      words: segment.words.filter(({ token }) => tokenMap[token] !== ABSENT),
    }));
  return { extractor, batch, tokenMap, segments };
}

function getFeatureValues(
  feature: string,
  { batch, tokenMap, segments }: ExtractedHypothesis,
): number[] {
  const values = batch.columns.get(feature);
  return segments.flatMap(({ words }) =>
    words.map(({ token }) => values?.[tokenMap[token]] ?? NaN),
  );
}

function createFeatureRows(
  extractions: readonly ExtractedHypothesis[],
  names: readonly string[],
  rowCount: number,
): FeatureRows {
  const width = names.length;
  const values = new Float32Array(rowCount * width);
  const [words, competitors]: string[][] = [[], []];
  const offsets = [0];
  for (const { extractor, batch, tokenMap, segments } of extractions) {
    const rows = extractor.createRows(batch, names);
    for (const segment of segments) {
      for (const { token } of segment.words) {
        const sourceRow = tokenMap[token];
        values.set(
          rows.values.subarray(sourceRow * width, (sourceRow + 1) * width),
          words.length * width,
        );
        words.push(rows.words[sourceRow]);
        competitors.push(rows.competitors[sourceRow]);
      }
      offsets.push(words.length);
    }
  }
  return { names, values, offsets: Int32Array.from(offsets), words, competitors };
}

function findRequiredEvidence(
  names: readonly string[],
  batches: readonly FeatureBatch[],
): EvidenceKind[] {
  const total = sum(batches.map(({ tokens }) => tokens.length));
  const isRequired = (kind: EvidenceKind): boolean => {
    let count = 0;
    for (const batch of batches) {
      for (let utterance = batch.first; utterance < batch.end; utterance++) {
        count += batch.hasEvidence(kind, utterance) ? batch.getTokenCount(utterance) : 0;
      }
    }
    return count > (1 - MIN_MISSING_FRACTION) * total;
  };
  return [...new Set(names.map(getEvidenceKind))].filter(
    (kind) => kind !== 'prior' && isRequired(kind),
  );
}

function computeFoldGroups(
  evaluation: Evaluation,
  segments: readonly LabelledSegment[],
): HeldOutGroups<CollectedExamples['groupedBy']> {
  const { groupedBy, groups: groupsByUtterance } =
    groupBySpeaker(evaluation) ??
    ({
      groupedBy: 'recording',
      groups: evaluation.utteranceSet.recordings,
    } as const);
  const groups = segments.map(({ utterance }) => groupsByUtterance[utterance]);
  const hasRecordingPerSentence =
    groupedBy === 'recording' &&
    new Set(groups).size === new Set(segments.map(({ utterance }) => utterance)).size &&
    segments.every(({ referenceWords }) => referenceWords.length < MAX_SENTENCE_WORDS);
  // Groups by reference text, so that clean and noisy copies of a sentence are in one fold.
  const passages = segments.map(({ referenceWords }) => referenceWords.join(' '));
  return selectGrouping<CollectedExamples['groupedBy']>({
    preferred: hasRecordingPerSentence ? [] : [{ groupedBy, groups }],
    fallback: { groupedBy: 'passage', groups: passages },
    minGroupCount: FOLD_COUNT,
  });
}
