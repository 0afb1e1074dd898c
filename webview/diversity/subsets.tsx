import { dot, line } from '@observablehq/plot';
import type { VNode } from 'preact';
import type { SubsetSummary } from '../../src/protocol/report.ts';
import { useConnection } from '../data/connection.ts';
import { formatCountWithNoun, formatPercent, formatPoints } from '../format.ts';
import { createAxis, Chart, COLOURS } from '../parts/chart.tsx';
import { Columns, Section } from '../parts/layout.tsx';
import { Table, type TableColumn } from '../parts/table.tsx';
import { useReport } from '../viewState.ts';

type Subset = SubsetSummary['recommended'];

const MAX_PLOTTED_ERROR_RATIO = 1.5;

const getSubsetSize = ({ names }: Subset): number => names.length;
const getFusedPercent = ({ fusedErrorRate }: Subset): number => 100 * (fusedErrorRate ?? NaN);

export function Subsets({ summary }: { readonly summary: SubsetSummary }): VNode {
  const { source, runAction } = useConnection();
  const { rateName } = useReport().totals;
  const { best, recommended, tried, contributions, utteranceCount, isSingleList } = summary;
  const getSubsetName = ({ names }: Subset): string =>
    isSingleList ? `the first ${names.length}` : names.join(', ');
  const columns: TableColumn<Subset>[] = [
    { title: 'Size', getValue: getSubsetSize },
    { title: isSingleList ? 'Entries' : 'Systems', getValue: getSubsetName },
    {
      title: 'Predicted',
      description: 'From the error rates and pairwise distances, without fusing',
      getValue: ({ predictedErrorRate }) => predictedErrorRate,
      format: formatPercent,
    },
    {
      title: `Fused ${rateName}`,
      getValue: ({ fusedErrorRate }) => fusedErrorRate,
      renderCell: (subset) => (
        <>
          <b>{formatPercent(subset.fusedErrorRate)}</b>
          {source.editor && !isSingleList && (
            <button
              class="link fuse"
              disabled={getSubsetSize(subset) < 2}
              aria-label={`Fuse and save ${getSubsetName(subset)}`}
              onClick={() => runAction(source.editor?.fuseSystems(subset.names))}
            >
              Fuse…
            </button>
          )}
        </>
      ),
    },
  ];
  // One system with a very high error rate would flatten the curve.
  const maxPlottedPercent = MAX_PLOTTED_ERROR_RATIO * Math.max(...best.map(getFusedPercent));
  const plottedSubsets = tried.filter((subset) => getFusedPercent(subset) <= maxPlottedPercent);
  const note = `The best by size among ${formatCountWithNoun(tried.length, 'subset')}, on ${formatCountWithNoun(utteranceCount, 'utterance')}. They are chosen on these same utterances, so expect a smaller gain on others.`;
  return (
    <>
      <Section
        title={isSingleList ? 'How many entries to combine' : 'Which systems to combine'}
        note={note}
      >
        <p>
          Best of all:{' '}
          <b>
            <bdi>{getSubsetName(recommended)}</bdi>
          </b>
          , at {formatPercent(recommended.fusedErrorRate)}.
        </p>
        <Columns>
          <Table name="Best subsets" rows={best} columns={columns} />
          <Chart
            label={`Fused ${rateName} against the size of the subset`}
            legend={[
              { label: 'best of its size', colour: COLOURS.first, shape: 'line' },
              { label: 'close rivals', colour: COLOURS.guide },
            ]}
            options={() => ({
              height: 220,
              marginLeft: 48,
              x: {
                ...createAxis('Size of the subset'),
                ticks: best.map(getSubsetSize),
                tickFormat: 'd',
                nice: false,
                inset: 10,
              },
              y: createAxis(`Fused ${rateName} (%)`),
              marks: [
                dot(plottedSubsets, {
                  x: getSubsetSize,
                  y: getFusedPercent,
                  fill: COLOURS.guide,
                  fillOpacity: 0.6,
                  title: getSubsetName,
                }),
                line(best, { x: getSubsetSize, y: getFusedPercent, stroke: COLOURS.first }),
                dot(best, {
                  x: getSubsetSize,
                  y: getFusedPercent,
                  fill: COLOURS.first,
                  r: 4,
                  title: getSubsetName,
                }),
              ],
            })}
          />
        </Columns>
      </Section>
      {contributions.length > 0 && (
        <Section
          title="What each system adds"
          note={`By how many points the fused ${rateName} rises without it. Below zero, it does harm.`}
        >
          <Table
            name="Contributions"
            rows={contributions}
            columns={[
              { title: 'System', getValue: ({ name }) => name },
              { title: 'Predicted', getValue: ({ predicted }) => predicted, format: formatPoints },
              {
                title: 'Measured',
                getValue: ({ fused }) => fused,
                format: formatPoints,
                isHidden: contributions.every(({ fused }) => fused === null),
              },
            ]}
          />
        </Section>
      )}
    </>
  );
}
