import { dot, ruleX, ruleY } from '@observablehq/plot';
import type { VNode } from 'preact';
import type { PairSummary, SystemTotals } from '../../src/protocol/report.ts';
import { formatCountWithNoun, formatInterval, formatPercent, formatPoints } from '../format.ts';
import { createAxis, Chart, COLOURS } from '../parts/chart.tsx';
import { createErrorsDestination } from '../parts/destinations.ts';
import { Columns, Statistic, Section } from '../parts/layout.tsx';
import { DestinationLink, Table } from '../parts/table.tsx';
import { useReport } from '../viewState.ts';

export interface PairProps {
  readonly pair: PairSummary;
  readonly systems: readonly SystemTotals[];
}

const formatPValue = (p: number): string => (p < 0.001 ? '< 0.001' : p.toFixed(3));

export function Significance({ pair, systems }: PairProps): VNode {
  const { rateName, metric } = useReport().totals;
  const { first, second, difference, interval, tests, resampling, pairCount } = pair;
  const groups = formatCountWithNoun(resampling.groups, resampling.unit);
  const rows = [
    {
      name: 'Matched pairs (MAPSSWE)',
      over: formatCountWithNoun(
        tests.mapsswe.segments,
        metric.countsAlignmentErrors ? 'segment' : metric.unit,
      ),
      ...tests.mapsswe,
    },
    { name: 'McNemar', over: `${metric.unit}s wrong in only one`, ...tests.mcNemar },
    { name: 'Sign', over: groups, ...tests.sign },
    { name: 'Wilcoxon', over: groups, ...tests.wilcoxon },
  ];
  const correction = pairCount > 1 ? ` Holm's correction allows for all ${pairCount} pairs.` : '';
  return (
    <>
      <p class="verdict" role="status">
        {pair.verdict}
      </p>
      <div class="figures">
        {systems.map((system) => (
          <Statistic key={system.key} name={`${rateName} of ${system.name}`}>
            <DestinationLink to={createErrorsDestination(system)}>
              {formatPercent(system.counts?.errorRate ?? null)}
            </DestinationLink>
          </Statistic>
        ))}
        <Statistic name={`${first} − ${second}, points`}>{formatPoints(difference)}</Statistic>
        <Statistic name="95% interval">{formatInterval(interval, formatPoints)}</Statistic>
      </div>
      <Section
        title="Significance"
        note={`The interval comes from resampling ${groups}.${correction}`}
      >
        <Columns>
          <Table
            name="Significance tests"
            rows={rows}
            columns={[
              { title: 'Test', getValue: ({ name }) => name },
              { title: 'Over', getValue: ({ over }) => over },
              { title: 'p', getValue: ({ p }) => p, format: formatPValue },
              {
                title: 'Corrected p',
                getValue: ({ adjustedP }) => adjustedP,
                format: formatPValue,
                isHidden: pairCount === 1,
              },
            ]}
          />
          {difference !== null && interval && (
            <Chart
              label={`The difference in ${rateName}, with its 95% interval`}
              options={() => {
                const [low, high] = [100 * interval.low, 100 * interval.high];
                const axisLimit = 1.1 * Math.max(-low, high, 0.01);
                return {
                  height: 100,
                  x: {
                    ...createAxis(`← ${first} better · points · ${second} better →`),
                    domain: [-axisLimit, axisLimit],
                    ticks: 6,
                  },
                  y: { axis: null, domain: [-1, 1] },
                  marks: [
                    ruleX([0]),
                    ruleY([0], { x1: low, x2: high, stroke: COLOURS.first, strokeWidth: 3 }),
                    dot([[100 * difference, 0]], { r: 6, fill: COLOURS.first }),
                  ],
                };
              }}
            />
          )}
        </Columns>
      </Section>
    </>
  );
}
