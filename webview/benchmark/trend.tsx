import { dot, line, type PlotOptions } from '@observablehq/plot';
import type { VNode } from 'preact';
import type { BenchmarkSummary } from '../../src/protocol/report.ts';
import { useConnection } from '../data/connection.ts';
import { Chart, createAxis, createClickRenderer } from '../parts/chart.tsx';
import { Section } from '../parts/layout.tsx';

const CHART_HEIGHT_PX = 260;
const MAX_TICK_COUNT = 6;
const SET_COLOURS = ['blue', 'orange', 'green', 'purple', 'red', 'yellow'].map(
  (name) => `var(--vscode-charts-${name})`,
);

interface Props {
  readonly summary: BenchmarkSummary;
  readonly series: BenchmarkSummary['series'][number];
}

/** The error rate against the checkpoint's number, as one line for each test set. */
export function Trend({ summary, series }: Props): VNode {
  const { source, runAction } = useConnection();
  const { systems, testSets, rateName } = summary;
  const legend = testSets.map(({ name }, index) => ({
    label: name,
    colour: SET_COLOURS[index % SET_COLOURS.length],
  }));
  const points = legend.flatMap(({ label: testSet, colour }) =>
    series.checkpoints.flatMap(({ system, step }) => {
      const rate = systems.find(({ name }) => name === system)?.results[testSet]?.errorRate ?? null;
      return rate === null ? [] : [{ testSet, colour, system, step, percent: 100 * rate }];
    }),
  );
  const render = createClickRenderer(points, ({ system, testSet }) =>
    runAction(source.editor?.openBenchmarkCell(system, testSet)),
  );
  const createOptions = (): PlotOptions => ({
    height: CHART_HEIGHT_PX,
    x: {
      ...createAxis('Checkpoint'),
      ticks: Math.min(MAX_TICK_COUNT, series.checkpoints.length - 1),
    },
    y: { ...createAxis(`${rateName} (%)`), zero: true },
    color: { type: 'identity' },
    marks: [
      line(points, { x: 'step', y: 'percent', z: 'testSet', stroke: 'colour' }),
      dot(points, { x: 'step', y: 'percent', fill: 'colour', r: 4, render }),
    ],
  });
  return (
    <Section title={`Trend of ${series.name}`}>
      <Chart label={`${rateName} by checkpoint`} legend={legend} options={createOptions} />
    </Section>
  );
}
