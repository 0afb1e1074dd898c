import type { ComponentChildren, VNode } from 'preact';
import { useQuery } from './data/useQuery.ts';
import { Dropdown } from './parts/layout.tsx';
import { LoadingIndicator } from './status.tsx';
import { ReportContext, useReport } from './viewState.ts';

/** Renders nothing unless the files support several metrics. */
export function MetricDropdown(): VNode | null {
  const { totals, state, update } = useReport();
  const { metricOptions } = totals;
  const rateNames = metricOptions.map(({ rateName }) => rateName);
  const selectedIndex = metricOptions.findIndex(({ name }) => name === state.metric);
  return metricOptions.length < 2 ? null : (
    <Dropdown
      label="Metric"
      options={rateNames}
      selectedIndex={Math.max(0, selectedIndex)}
      onSelect={(rateName) => update({ metric: metricOptions[rateNames.indexOf(rateName)].name })}
    />
  );
}

/** Within it, `useReport().totals` are those of the selected metric. */
export function MetricScope({ children }: { readonly children: ComponentChildren }): VNode {
  const { totals, state } = useReport();
  const selected = totals.metricOptions.find(({ name }) => name === state.metric);
  if (!selected || selected.name === totals.metric.name) {
    return <>{children}</>;
  }
  return (
    <TotalsProvider key={selected.name} metricName={selected.name}>
      {children}
    </TotalsProvider>
  );
}

function TotalsProvider(props: { metricName: string; children: ComponentChildren }): VNode {
  const report = useReport();
  const query = useQuery('getMetricTotals', props.metricName);
  if (!query.value) {
    return <LoadingIndicator task="Scoring" query={query} />;
  }
  return (
    <ReportContext.Provider value={{ ...report, totals: query.value }}>
      {props.children}
    </ReportContext.Provider>
  );
}
