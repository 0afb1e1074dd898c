import { countUtteranceErrors } from '../../../alignment/errorCounts.ts';
import { selectConfidence } from '../../../confidence/selectedConfidence.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { summarizeUtterance, type FusionSummary } from '../../../fusion/ensembleSummary.ts';
import { computeRatio, type Metric, type Counts, type BaseScore } from '../../../metrics/metric.ts';
import { listSupportedMetrics } from '../../../metrics/metricRegistry.ts';
import { getMetricScores } from '../../../metrics/metricScores.ts';
import { WORD_ERROR_RATE } from '../../../metrics/wordErrorRate.ts';
import { sum } from '../../../numeric/vectors.ts';
import { getRateName } from '../../../settings/settings.ts';
import { getTokens } from '../../../transcript/tokenizedTranscript.ts';
import {
  createSystemKey,
  type ColumnSource,
  type ErrorComponents,
} from '../browsing/utteranceStore.ts';
import type { Column } from '../reportViews.ts';

/** The columns that need only each system's pairwise alignment. */
export function createQuickColumns(evaluation: Evaluation): ColumnSource[] {
  const { reference, systems, settings } = evaluation;
  const [{ tokenized, alignment: firstAlignment }] = systems;
  const title = settings.unit === 'word' ? 'Words' : 'Tokens';
  const description = `${title} in ${reference ? 'the reference' : systems[0].name}`;
  const lengthColumn: ColumnSource = {
    column: { key: 'words', title, description, kind: 'count' },
    getValue: (utterance) =>
      firstAlignment
        ? countUtteranceErrors(firstAlignment, utterance).referenceLength
        : getTokens(tokenized, utterance).length,
  };
  return [lengthColumn, ...(reference ? createMetricColumns(evaluation, WORD_ERROR_RATE) : [])];
}

export function createMetricColumnKey(metric: Metric, systemName: string): string {
  const systemKey = createSystemKey(systemName);
  return metric === WORD_ERROR_RATE ? systemKey : `${metric.name}:${systemKey}`;
}

/** Under a recording-level `metric`, each utterance shows the rate of its recording. */
function createMetricColumns(evaluation: Evaluation, metric: Metric): ColumnSource[] {
  const rateName = metric.getHeadings(evaluation.settings).errorRate;
  const isDefault = metric === WORD_ERROR_RATE;
  const scopeNote = metric.unit === 'recording' ? ', over the whole recording' : '';
  return getMetricScores(evaluation, metric).map((scores, systemIndex) => {
    const { name } = evaluation.systems[systemIndex];
    const getCounts = (utterance: number): Counts =>
      scores.getCounts(scores.units.getUnit(utterance));
    return {
      column: {
        key: createMetricColumnKey(metric, name),
        title: isDefault ? name : `${rateName} ${name}`,
        description: `${rateName} of ${name}${scopeNote}`,
        metric: isDefault ? undefined : metric.name,
        kind: 'errorRate',
      },
      getValue(utterance) {
        const { errors, referenceLength } = getCounts(utterance);
        return computeRatio(errors, referenceLength);
      },
      findErrorCounts: (utterance) => pickErrorComponents(metric, getCounts(utterance)),
    };
  });
}

function pickErrorComponents(
  metric: Metric,
  counts: Omit<BaseScore, 'errorRate'>,
): ErrorComponents {
  const components: Record<string, number> = { errors: counts.errors };
  for (const { key, isErrorComponent } of metric.counts) {
    if (isErrorComponent) {
      components[key] = (counts as Counts)[key];
    }
  }
  return components;
}

/** The columns that need voting, prediction, or a metric other than the word error rate. */
export function createSlowColumns(evaluation: Evaluation): ColumnSource[] {
  const { progress, utteranceIds } = evaluation;
  const sources = [
    ...listSupportedMetrics(evaluation)
      .filter((metric) => metric !== WORD_ERROR_RATE)
      .flatMap((metric) => createMetricColumns(evaluation, metric)),
    ...createEnsembleColumns(evaluation),
    ...createConfidenceColumns(evaluation),
  ];
  return sources.map((source) => ({
    ...source,
    getValue(utterance) {
      progress.report('Measuring utterances', utterance / utteranceIds.length);
      return source.getValue(utterance);
    },
  }));
}

function createRateColumn(
  { settings }: Evaluation,
  key: string,
  title: string,
  label: string,
): Column {
  return { key, title, description: `${getRateName(settings)} of ${label}`, kind: 'errorRate' };
}

function createEnsembleColumns(evaluation: Evaluation): ColumnSource[] {
  const { ensemble, reference } = evaluation;
  if (!ensemble) {
    return [];
  }
  const getSummary = (utterance: number): FusionSummary => summarizeUtterance(ensemble, utterance);
  const fusion: ColumnSource = {
    column: createRateColumn(evaluation, 'fusion', 'Fusion', 'the fusion'),
    getValue: (utterance) => getSummary(utterance).fused?.errorRate ?? null,
    findErrorCounts(utterance) {
      evaluation.progress.report('Reading utterances', utterance / evaluation.utteranceIds.length);
      const { fused } = getSummary(utterance);
      return fused ? pickErrorComponents(WORD_ERROR_RATE, fused) : undefined;
    },
  };
  const oracle: ColumnSource = {
    column: createRateColumn(evaluation, 'oracle', 'Oracle', 'the best choice in every slot'),
    getValue: (utterance) => getSummary(utterance).oracleErrorRate,
  };
  const description = 'Diversity of the hypotheses, as a mean over slots';
  const diversity: ColumnSource = {
    column: { key: 'diversity', title: 'Diversity', description, kind: 'fraction' },
    getValue: (utterance) => getSummary(utterance).diversity,
  };
  return reference ? [fusion, oracle, diversity] : [diversity];
}

function createConfidenceColumns(evaluation: Evaluation): ColumnSource[] {
  const selectedConfidence = selectConfidence(evaluation).confidence;
  if (!selectedConfidence) {
    return [];
  }
  const [{ name }] = evaluation.systems;
  const getKnownConfidences = (utterance: number): Float64Array =>
    selectedConfidence.getValues(utterance).filter((value) => !Number.isNaN(value));
  const createAggregator =
    (aggregate: (values: Float64Array) => number): ColumnSource['getValue'] =>
    (utterance) => {
      const values = getKnownConfidences(utterance);
      return values.length === 0 ? null : aggregate(values);
    };
  const meanColumn: ColumnSource = {
    column: {
      key: 'confidence',
      title: selectedConfidence.name.startsWith('agreement') ? 'Agreement' : 'Confidence',
      description: `Mean ${selectedConfidence.name} of ${name}`,
      kind: 'fraction',
    },
    getValue: createAggregator((values) => sum(values) / values.length),
  };
  const expectedErrorsColumn: ColumnSource = {
    column: {
      key: 'expected',
      title: 'Predicted wrong',
      description: `Number of wrong words in ${name} that the model expects`,
      kind: 'expectation',
    },
    getValue: createAggregator((values) => values.length - sum(values)),
  };
  return selectedConfidence.isPredicted && !evaluation.reference
    ? [meanColumn, expectedErrorsColumn]
    : [meanColumn];
}
