import type { Evaluation } from '../../../corpus/evaluation.ts';
import { getErrorProfile, type Confusion } from '../../../metrics/errors/errorProfile.ts';
import { requireMetric } from '../../../metrics/metricRegistry.ts';
import { cachePerMetric, getMetricScores } from '../../../metrics/metricScores.ts';
import { getUnits } from '../../../metrics/units.ts';
import type { ListStore, UnitErrors } from '../browsing/lists.ts';
import { getReviewQueue } from '../summaries/confidenceSummary.ts';
import { createLabelledKind, type ConfusionRow } from '../summaries/errorSummary.ts';

/** Computes each list on demand. All but the review queue need a reference. */
export function createLiveLists(evaluation: Evaluation): ListStore {
  return {
    utteranceIds: evaluation.utteranceIds,
    getConfusionLists(system) {
      const { confusions, deletions, insertions } = getErrorProfile(evaluation, system);
      return {
        confusions: confusions.map(toConfusionRow),
        deletions: deletions.map(toConfusionRow),
        insertions: insertions.map(toConfusionRow),
      };
    },
    getUnitErrors: (metricName) => getUnitErrors(evaluation, requireMetric(evaluation, metricName)),
    getReviewQueue: (rowLimit) => getReviewQueue(evaluation, rowLimit),
  };
}

export const getUnitErrors = cachePerMetric((evaluation, metric): UnitErrors => {
  const units = getUnits(evaluation, metric.unit);
  return {
    ids: units.ids,
    utterances: units.ids.map((_, unit) => units.getUtterances(unit)[0]),
    errorsBySystem: getMetricScores(evaluation, metric).map((scores) =>
      Array.from(scores.getColumn('errors')),
    ),
  };
});

function toConfusionRow({ kind, reference, hypothesis, count }: Confusion): ConfusionRow {
  const { label } = createLabelledKind(kind);
  return { kind, label, reference, hypothesis, count };
}
