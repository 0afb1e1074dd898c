import { selectConfidence } from '../../confidence/selectedConfidence.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { listSupportedMetrics, requireMetric } from '../../metrics/metricRegistry.ts';
import { createSnapshotKey, type Snapshot, type StoredUtterance } from './browsing/storedReport.ts';
import {
  createSystemKey,
  findColumn,
  type ColumnSource,
  type UtteranceStore,
} from './browsing/utteranceStore.ts';
import { createLiveLists } from './live/liveLists.ts';
import { createLiveStore } from './live/liveStore.ts';
import { Report } from './report.ts';
import { computeExportedEstimateSummary } from './summaries/estimateSummary.ts';
import type { Totals } from './summaries/reportTotals.ts';
import { LiveTranscript } from '../transcript/liveTranscript.ts';
import { TranscriptBrowser } from '../transcript/transcriptBrowser.ts';

/**
 * Summed over all alignment rows. This compresses to a few megabytes, which a browser opens
 * immediately.
 */
const MAX_SNAPSHOT_WORDS = 1_500_000;
/** The approximate fixed size, in words, of each alignment row of an utterance. */
const ROW_OVERHEAD_WORDS = 4;
const MAX_ROWS_PER_LIST = 10;

const PARAMETERLESS_QUERIES = [
  'getFusionTotals',
  'getLaneRecordings',
  'getListOracles',
  'getDiversitySummary',
  'getSubsetSummary',
  'getConfidenceSummary',
  'getDetectionSummary',
] as const;

interface SnapshotOptions {
  /** The names of costly metrics to include. */
  readonly metrics?: readonly string[];
  readonly maxWords?: number;
}

/**
 * Yields the JSON of a `Snapshot` in chunks: every summary, list and table row of the whole corpus,
 * and the alignments of as many of the worst utterances as fit in `maxWords`. Utterances take 10
 * times as much memory as objects, so they are created one at a time.
 */
export function* serializeSnapshot(
  evaluation: Evaluation,
  { metrics = [], maxWords = MAX_SNAPSHOT_WORDS }: SnapshotOptions = {},
): Iterable<string> {
  const requestedMetrics = metrics.map((name) => requireMetric(evaluation, name));
  const metricNames = listSupportedMetrics(evaluation)
    .filter((metric) => !metric.isCostly || requestedMetrics.includes(metric))
    .map(({ name }) => name);
  const store = createLiveStore(evaluation);
  const { confidence, prediction } = selectConfidence(evaluation);
  if (confidence?.isPredicted) {
    prediction.scoreAll();
  }
  const included = selectIncludedUtterances(evaluation, store, maxWords);
  const sources = store
    .getColumns('full')
    .filter(({ column }) => !column.metric || metricNames.includes(column.metric));
  const lists = createLiveLists(evaluation);
  const scoredSystems = evaluation.reference ? evaluation.systems : [];
  const transcript = new LiveTranscript(evaluation);
  const summaries: Omit<Snapshot, 'utterances' | 'paragraphs'> = {
    transcriptOutline: {
      ...new TranscriptBrowser(transcript).getTranscriptOutline(),
      omittedUtteranceCount: store.ids.length - included.size,
    },
    ...collectResults(evaluation, store, metricNames, included.size),
    columns: sources.map(({ column }) => column),
    confusionLists: scoredSystems.map((_, system) => lists.getConfusionLists(system)),
    unitErrors: Object.fromEntries(metricNames.map((name) => [name, lists.getUnitErrors(name)])),
    reviewQueue: lists.getReviewQueue(null).rows,
  };
  yield '{';
  for (const [key, value] of Object.entries(summaries)) {
    yield `"${key}":${JSON.stringify(value)},`;
  }
  yield `"paragraphs":${JSON.stringify(transcript.listParagraphs(included))},`;
  yield '"utterances":[';
  for (const utterance of store.ids.keys()) {
    const stored = toStoredUtterance(store, sources, utterance, included.has(utterance));
    yield (utterance > 0 ? ',' : '') + JSON.stringify(stored);
  }
  yield ']}';
}

function collectResults(
  evaluation: Evaluation,
  store: UtteranceStore,
  metricNames: readonly string[],
  includedUtteranceCount: number,
): Pick<Snapshot, 'results' | 'groups'> {
  const report = new Report(evaluation);
  const results: [string, unknown][] = [];
  const addResult = (result: unknown, ...query: [keyof Report, ...unknown[]]): void =>
    void results.push([createSnapshotKey(...query), result]);
  const restrictTotals = (totals: Totals): Totals => ({
    ...totals,
    includedUtteranceCount,
    metricOptions: totals.metricOptions.filter(({ name }) => metricNames.includes(name)),
  });
  addResult(restrictTotals(report.getTotals()), 'getTotals');
  PARAMETERLESS_QUERIES.forEach((name) => addResult(report[name](), name));
  addResult(computeExportedEstimateSummary(evaluation), 'getEstimateSummary');
  const systemIndices = [...evaluation.systems.keys()];
  for (const index of systemIndices) {
    addResult(report.getErrorSummary(index), 'getErrorSummary', index);
    addResult(report.getMissedWords(index), 'getMissedWords', index);
    for (const id of report.getLaneRecordings()) {
      addResult(report.getRecordingLanes(index, id), 'getRecordingLanes', index, id);
    }
  }
  const groups: [string, readonly number[]][] = [];
  for (const name of metricNames) {
    addResult(restrictTotals(report.getMetricTotals(name)), 'getMetricTotals', name);
    addResult(report.getIntervals(name), 'getIntervals', name);
    const breakdowns = report.getBreakdowns(name);
    addResult(breakdowns, 'getBreakdowns', name);
    for (const breakdown of breakdowns) {
      for (const { value } of breakdown.groups) {
        const members = store.getGroupMembers(breakdown.name, value, name);
        groups.push([createSnapshotKey(breakdown.name, value, name), members]);
      }
    }
    for (const second of systemIndices) {
      addResult(report.getMetricDetails(name, second), 'getMetricDetails', name, second);
      for (let first = 0; first < second; first++) {
        const summary = report.getPairSummary(first, second, name);
        addResult(summary, 'getPairSummary', first, second, name);
      }
    }
  }
  return { results, groups };
}

function selectIncludedUtterances(
  evaluation: Evaluation,
  store: UtteranceStore,
  maxWords: number,
): Set<number> {
  const { systems, reference, ensemble } = evaluation;
  const { offsets } = reference ?? systems[0].tokenized;
  const visibleHypotheses =
    ensemble?.members.filter(({ rank }) => rank < MAX_ROWS_PER_LIST) ?? systems;
  const rowCount =
    visibleHypotheses.length + Number(Boolean(reference)) + Number(Boolean(ensemble));
  const sources = store.getColumns('full');
  const uncertaintyColumn = ['expected', 'diversity']
    .flatMap((key) => sources.filter(({ column }) => column.key === key))
    .at(0);
  const firstSystemColumn = findColumn(store, createSystemKey(systems[0].name));
  const errorScores = store.ids.map(
    (_, utterance) =>
      firstSystemColumn?.findErrorCounts?.(utterance)?.errors ??
      uncertaintyColumn?.getValue(utterance) ??
      0,
  );
  const included = new Set<number>();
  let wordCount = 0;
  for (const utterance of [...store.ids.keys()].sort((a, b) => errorScores[b] - errorScores[a])) {
    wordCount += rowCount * (ROW_OVERHEAD_WORDS + offsets[utterance + 1] - offsets[utterance]);
    if (wordCount > maxWords && included.size > 0) {
      break;
    }
    included.add(utterance);
  }
  return included;
}

function toStoredUtterance(
  store: UtteranceStore,
  sources: readonly ColumnSource[],
  utterance: number,
  hasLayout: boolean,
): StoredUtterance {
  return {
    id: store.ids[utterance],
    preview: store.getPreview(utterance),
    values: sources.map((source) => source.getValue(utterance)),
    errorCounts: sources.map((source) => source.findErrorCounts?.(utterance) ?? null),
    events: hasLayout ? sources.map(({ column }) => store.getEvents(column.key, utterance)) : [],
    layout: hasLayout ? store.getLayout(utterance, 'full') : undefined,
  };
}
