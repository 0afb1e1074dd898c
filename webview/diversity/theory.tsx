import { dot, line } from '@observablehq/plot';
import type { VNode } from 'preact';
import type { DiversitySummary } from '../../src/protocol/report.ts';
import {
  formatCount,
  formatDecimal,
  formatFraction,
  formatInterval,
  formatPercent,
} from '../format.ts';
import { createAxis, Chart, COLOURS, createClickRenderer } from '../parts/chart.tsx';
import { Columns, Statistic, Section } from '../parts/layout.tsx';
import { DestinationLink, Table } from '../parts/table.tsx';
import { useReport, createWorstFirstSort, type Destination } from '../viewState.ts';

type Point = DiversitySummary['points']['rows'][number];

const createDestination = ({ id, firstSlot }: Point): Destination => ({
  selectedId: id,
  sort: createWorstFirstSort('diversity'),
  activeCell: { id, slot: firstSlot, row: 0 },
});

/** How well the theory of Audhkhasi et al. (2014) describes this ensemble. */
export function Theory({ theory, points }: DiversitySummary): VNode | null {
  const { navigate } = useReport();
  if (!theory?.fit) {
    return null;
  }
  const { fit, bounds, hasStretches, fusedSlotError } = theory;
  const unit = hasStretches ? 'stretch of a recording' : 'utterance';
  const samplingNote =
    points.rows.length < points.total
      ? ` ${formatCount(points.rows.length)} of ${formatCount(points.total)} are drawn.`
      : '';
  const boundRows = [bounds.theorem1, bounds.theorem3].flatMap(({ lower, upper }, index) => {
    const theorem = `Theorem ${2 * index + 1}`;
    return [
      { name: `${theorem}, lower`, ...lower },
      { name: `${theorem}, upper`, ...upper },
    ];
  });
  const axisLimit = Math.max(
    0.01,
    ...points.rows.flatMap((point) => [point.predictedError ?? 0, point.fusedSlotError ?? 0]),
  );
  return (
    <Section
      title="Fused error against its prediction"
      note={`Fused error ≈ average error − γ × diversity about the fusion, over slots. A dot is one ${unit}.${samplingNote}`}
    >
      <div class="figures">
        <Statistic name="γ">{formatDecimal(fit.gamma)}</Statistic>
        <Statistic name="95% interval">{formatInterval(fit.interval, formatDecimal)}</Statistic>
        <Statistic name="Correlation">{formatDecimal(fit.correlation)}</Statistic>
        <Statistic name="RMSE">{formatDecimal(fit.rmse)}</Statistic>
        <Statistic name="Fused error over slots">
          <DestinationLink to={{ sort: createWorstFirstSort('fusion') }}>
            {formatFraction(fusedSlotError, 4)}
          </DestinationLink>
        </Statistic>
      </div>
      <Columns>
        <Chart
          label={`Fused error against predicted error, for each ${unit}`}
          options={() => ({
            height: 300,
            marginLeft: 48,
            x: createAxis('Predicted error'),
            y: createAxis('Observed fused error'),
            marks: [
              line(
                [
                  [0, 0],
                  [axisLimit, axisLimit],
                ],
                { stroke: COLOURS.guide, strokeDasharray: '4 3' },
              ),
              dot(points.rows, {
                x: 'predictedError',
                y: 'fusedSlotError',
                fill: COLOURS.first,
                fillOpacity: 0.45,
                title: 'id',
                render: createClickRenderer(points.rows, (point) =>
                  navigate(createDestination(point)),
                ),
              }),
            ],
          })}
        />
        <Table
          name="Bounds on the fused error"
          rows={boundRows}
          columns={[
            { title: 'Bound on the fused error', getValue: ({ name }) => name },
            {
              title: 'Value',
              getValue: ({ value }) => value,
              format: (value) => formatDecimal(value, 4),
            },
            {
              title: 'Holds on',
              description: 'The share of the dots',
              getValue: ({ holdsOn }) => holdsOn,
              format: (share) => formatPercent(share, 1),
            },
          ]}
        />
      </Columns>
    </Section>
  );
}
