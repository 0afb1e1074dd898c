import type { VNode } from 'preact';
import { useQuery } from '../data/useQuery.ts';
import { MetricDropdown, MetricScope } from '../metricScope.tsx';
import { Dropdown } from '../parts/layout.tsx';
import { MissingInputNotice, LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { Changes } from './changes.tsx';
import { reversePair } from './reversePair.ts';
import { Significance } from './significance.tsx';

export function CompareView(): VNode {
  const { totals, state, update } = useReport();
  const names = totals.systems.map(({ name }) => name);
  if (totals.referenceFile === null) {
    return (
      <MissingInputNotice input="reference">
        Only a reference can tell which of two systems is better.
      </MissingInputNotice>
    );
  }
  if (names.length < 2) {
    return <MissingInputNotice input="systems">There is only one system.</MissingInputNotice>;
  }
  const selectedNames = state.compared?.every((name) => names.includes(name))
    ? state.compared
    : names;
  const [first, second] = selectedNames;
  const indices = [names.indexOf(first), names.indexOf(second)];
  // Selecting the system that is in the other dropdown swaps the two.
  return (
    <>
      <div class="choices">
        <Dropdown
          label="Compare"
          options={names}
          selectedIndex={indices[0]}
          onSelect={(name) => update({ compared: [name, name === second ? first : second] })}
        />
        <Dropdown
          label="with"
          options={names}
          selectedIndex={indices[1]}
          onSelect={(name) => update({ compared: [name === first ? second : first, name] })}
        />
        <MetricDropdown />
      </div>
      <MetricScope>
        <Pair key={indices.join()} first={indices[0]} second={indices[1]} />
      </MetricScope>
    </>
  );
}

function Pair({ first, second }: { first: number; second: number }): VNode {
  const { systems, metric } = useReport().totals;
  const query = useQuery(
    'getPairSummary',
    Math.min(first, second),
    Math.max(first, second),
    metric.name,
  );
  if (!query.value) {
    return <LoadingIndicator task="Comparing" query={query} />;
  }
  const pair = first < second ? query.value : reversePair(query.value);
  const props = { pair, systems: [systems[first], systems[second]] };
  return (
    <>
      <Significance {...props} />
      <Changes {...props} indices={{ first, second }} />
    </>
  );
}
