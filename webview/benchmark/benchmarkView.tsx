import type { VNode } from 'preact';
import { useQuery } from '../data/useQuery.ts';
import { MetricDropdown } from '../metricScope.tsx';
import { LoadingIndicator, MissingInputNotice, Warning } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { HeatMap } from './heatMap.tsx';
import { Trend } from './trend.tsx';

export function BenchmarkView(): VNode {
  const { totals } = useReport();
  if (totals.referenceFile === null) {
    return (
      <MissingInputNotice input="reference">A benchmark needs a reference.</MissingInputNotice>
    );
  }
  return (
    <>
      <MetricDropdown />
      <BenchmarkSections />
    </>
  );
}

function BenchmarkSections(): VNode {
  const { totals, state } = useReport();
  const metric = totals.metricOptions.find(({ name }) => name === state.metric) ?? totals.metric;
  const query = useQuery('getBenchmark', metric.name);
  const summary = query.value;
  if (!summary || query.isStale) {
    return <LoadingIndicator task="Scoring test sets" query={query} />;
  }
  return (
    <>
      <HeatMap summary={summary} />
      {summary.series.map((series) => (
        <Trend key={series.name} summary={summary} series={series} />
      ))}
      {summary.warnings.map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
    </>
  );
}
