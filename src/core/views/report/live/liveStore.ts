import { Lazy } from '../../../base/lazy.ts';
import { getPrediction } from '../../../confidence/prediction/prediction.ts';
import { selectConfidence } from '../../../confidence/selectedConfidence.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { getBreakdowns } from '../../../metrics/breakdown/breakdowns.ts';
import { getErrorEvents } from '../../../metrics/errors/errorEvents.ts';
import { requireMetric } from '../../../metrics/metricRegistry.ts';
import { ABSENT } from '../../../transcript/tokenizedTranscript.ts';
import {
  createSystemKey,
  type StoredEvent,
  type UtteranceStore,
} from '../browsing/utteranceStore.ts';
import { createAlignmentLayout, getWrittenText } from './alignmentLayout.ts';
import { createQuickColumns, createSlowColumns } from './tableColumns.ts';
import { createWordPredicate } from './wordSearch.ts';

const PREVIEW_WORD_COUNT = 24;

/** Computes each value on demand. */
export function createLiveStore(evaluation: Evaluation): UtteranceStore {
  const { systems, reference, progress, utteranceIds: ids } = evaluation;
  const quickColumns = new Lazy(() => createQuickColumns(evaluation));
  const allColumns = new Lazy(() => [...quickColumns.value, ...createSlowColumns(evaluation)]);
  const systemIndices = new Map(systems.map(({ name }, index) => [createSystemKey(name), index]));
  const reportProgress = (utterance: number): void =>
    progress.report('Reading utterances', utterance / ids.length);
  return {
    ids,
    getColumns: (detailLevel) => (detailLevel === 'quick' ? quickColumns : allColumns).value,
    getPreview(utterance) {
      const tokenized = evaluation.references.at(0) ?? systems[0].tokenized;
      const [start, end] = tokenized.offsets.subarray(utterance);
      const previewEnd = Math.min(end, start + PREVIEW_WORD_COUNT);
      return getWrittenText(tokenized, start, previewEnd) + (previewEnd < end ? ' …' : '');
    },
    createWordPredicate: (matches) => createWordPredicate(evaluation, matches),
    getGroupMembers(name, value, metricName) {
      const breakdowns = reference
        ? getBreakdowns(evaluation, requireMetric(evaluation, metricName))
        : [];
      const rows = breakdowns.find((breakdown) => breakdown.name === name)?.rows;
      return rows?.find((row) => row.value === value)?.utterances ?? [];
    },
    getEvents(column, utterance) {
      reportProgress(utterance);
      const system = systemIndices.get(column);
      return system === undefined ? [] : createStoredEvents(evaluation, system, utterance);
    },
    getConfidences(utterance) {
      reportProgress(utterance);
      return selectConfidence(evaluation).confidence?.getValues(utterance) ?? [];
    },
    findCause: (utterance, position) =>
      getPrediction(evaluation, 0).getLikeliestCause(utterance, position) ?? null,
    getLayout: (utterance, detailLevel) =>
      createAlignmentLayout(evaluation, utterance, detailLevel),
  };
}

function createStoredEvents(
  evaluation: Evaluation,
  system: number,
  utterance: number,
): StoredEvent[] {
  const { alignment } = evaluation.systems[system];
  if (!alignment) {
    return [];
  }
  const hypothesisOffset = alignment.hypothesis.offsets[utterance];
  const referenceOffset = alignment.reference.offsets[utterance];
  return getErrorEvents(evaluation, system, utterance).map(
    ({ kind, reference, hypothesis, steps }) => ({
      kind,
      reference,
      hypothesis,
      positions: steps
        .filter((step) => step.hypothesis !== ABSENT)
        .map((step) => step.hypothesis - hypothesisOffset),
      deletions: steps
        .filter((step) => step.hypothesis === ABSENT)
        .map((step) => step.reference - referenceOffset),
    }),
  );
}
