import type { Evaluation } from '../../../corpus/evaluation.ts';
import type { DetailRow, DetailTable } from '../../../metrics/metric.ts';
import { requireMetric } from '../../../metrics/metricRegistry.ts';
import { getMetricScores } from '../../../metrics/metricScores.ts';

export interface MetricDetails extends Pick<DetailTable, 'title' | 'headings'> {
  readonly rows: readonly DetailRow[];
}

/** Null if the metric has no `detailTable`. */
export function computeMetricDetails(
  evaluation: Evaluation,
  metricName: string,
  systemIndex: number,
): MetricDetails | null {
  const metric = requireMetric(evaluation, metricName);
  const table = metric.detailTable;
  if (!table) {
    return null;
  }
  const details = getMetricScores(evaluation, metric)[systemIndex].getDetails()!;
  const rows = (Reflect.get(details, table.key) as never[]).map((row) => table.getCells(row));
  return { title: table.title, headings: table.headings, rows };
}
