import { barX, ruleX, ruleY, tickX } from '@observablehq/plot';
import type { VNode } from 'preact';
import { formatPercent } from '../format.ts';
import {
  Chart,
  COLOURS,
  createClickRenderer,
  createRowChartOptions,
  type LegendEntry,
} from '../parts/chart.tsx';
import { useReport, type Destination } from '../viewState.ts';
import { listErrorComponents, type ErrorComponent, type ScoreRow } from './scoreRows.ts';

const ORACLE_COLOUR = `color-mix(in srgb, ${COLOURS.guide} 45%, transparent)`;
const WHISKER_INSET_PX = 4;

interface BarSegment {
  readonly row: number;
  readonly rate: number;
  readonly colour: string;
  readonly title: string;
  readonly destination: Destination | undefined;
}

export function ScoreChart({ rows }: { readonly rows: readonly ScoreRow[] }): VNode {
  const { totals, navigate } = useReport();
  const components = listErrorComponents(totals.metric);
  if (components.length === 0) {
    components.push({ measure: 'errors', title: 'Errors', colour: COLOURS.first });
  }
  const segments = rows.flatMap((score, row) => createBarSegments(score, row, components));
  const whiskers = rows.flatMap(({ interval }, row) =>
    interval ? { row, low: 100 * interval.low, high: 100 * interval.high } : [],
  );
  const legend: LegendEntry[] = components.map(({ measure, colour }) => ({
    label: measure,
    colour,
  }));
  if (rows.some(({ isOracle }) => isOracle)) {
    legend.push({ label: 'oracle', colour: ORACLE_COLOUR });
  }
  if (whiskers.length > 0) {
    legend.push({ label: '95% interval', colour: 'currentColor', shape: 'line' });
  }
  const names = rows.map(({ name }) => name);
  return (
    <Chart
      label={`${totals.rateName} of each system, by ${new Intl.ListFormat('en-GB').format(components.map(({ measure }) => measure))}`}
      legend={legend}
      options={(width) => ({
        ...createRowChartOptions(names, width, `${totals.rateName} (%)`),
        color: { type: 'identity' },
        marks: [
          barX(segments, {
            x: ({ rate }: BarSegment) => 100 * rate,
            y: 'row',
            fill: 'colour',
            fillOpacity: 0.75,
            insetRight: 1,
            title: ({ title, rate }: BarSegment) => `${title}: ${formatPercent(rate)}`,
            render: createClickRenderer(
              segments,
              ({ destination }) => destination && navigate(destination),
            ),
          }),
          ruleY(whiskers, { y: 'row', x1: 'low', x2: 'high', pointerEvents: 'none' }),
          ...['low', 'high'].map((x) => tickX(whiskers, { y: 'row', x, inset: WHISKER_INSET_PX })),
          ruleX([0]),
        ],
      })}
    />
  );
}

function createBarSegments(
  score: ScoreRow,
  row: number,
  components: readonly ErrorComponent[],
): BarSegment[] {
  const { name, counts, isOracle } = score;
  if (isOracle) {
    return [
      {
        row,
        rate: counts.errorRate ?? 0,
        colour: ORACLE_COLOUR,
        title: name,
        destination: score.getDestination(),
      },
    ];
  }
  return components.map(({ measure, colour }) => ({
    row,
    rate: counts.referenceLength ? (counts[measure] ?? 0) / counts.referenceLength : 0,
    colour,
    title: `${name}, ${measure}`,
    destination: score.getDestination(measure),
  }));
}
