import { barX, ruleX } from '@observablehq/plot';
import type { VNode } from 'preact';
import {
  Chart,
  COLOURS,
  createClickRenderer,
  createRowChartOptions,
  type LegendEntry,
} from './chart.tsx';

interface Bar {
  readonly label: string;
  readonly value: number;
  readonly colour?: string;
  readonly onSelect: () => void;
}

interface Props {
  readonly label: string;
  readonly axisLabel: string;
  readonly bars: readonly Bar[];
  readonly legend?: readonly LegendEntry[];
  /** A value to draw a dashed line at. */
  readonly referenceValue?: number;
}

export function BarChart({ label, axisLabel, bars, legend, referenceValue }: Props): VNode {
  const labels = bars.map((bar) => bar.label);
  return (
    <Chart
      label={label}
      legend={legend}
      options={(width) => ({
        ...createRowChartOptions(labels, width, axisLabel),
        color: { type: 'identity' },
        marks: [
          barX(bars, {
            x: 'value',
            y: (_, index) => index,
            fill: (bar: Bar) => bar.colour ?? COLOURS.first,
            title: (bar: Bar) => `${bar.label}: ${Number(bar.value.toFixed(2))}`,
            render: createClickRenderer(bars, (bar) => bar.onSelect()),
          }),
          ruleX([0]),
          ruleX(referenceValue === undefined ? [] : [referenceValue], { strokeDasharray: '4 3' }),
        ],
      })}
    />
  );
}
