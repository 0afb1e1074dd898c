import type { VNode } from 'preact';
import type { ReviewQueueWord, ConfidenceSummary } from '../../src/protocol/report.ts';
import { capitalizeText, formatFraction } from '../format.ts';
import { Section } from '../parts/layout.tsx';
import { ListTable } from '../parts/listTable.tsx';
import { useReport, createWorstFirstSort, type Destination } from '../viewState.ts';

export function ReviewQueue({ summary }: { readonly summary: ConfidenceSummary }): VNode {
  const { totals } = useReport();
  const { confidenceName, source, lowConfidenceThreshold } = summary;
  const [{ name }] = totals.systems;
  if (confidenceName === null) {
    return <p class="quiet">{source.reason}</p>;
  }
  const createDestination = ({ id, key, position, confidence }: ReviewQueueWord): Destination => ({
    selectedId: id,
    pendingWord: { id, key, position },
    sort: createWorstFirstSort('confidence'),
    ...(confidence < lowConfidenceThreshold && {
      filter: { type: 'confidence', low: 0, high: lowConfidenceThreshold },
      filterLabel: `${capitalizeText(confidenceName)} below ${lowConfidenceThreshold}`,
    }),
  });
  return (
    <Section
      title="Review first"
      note={`The ${totals.tokenNoun}s of ${name} with the lowest ${confidenceName}.`}
    >
      <ListTable
        name="Review queue"
        address={{ type: 'reviewQueue' }}
        columns={[
          { title: 'Utterance', getValue: ({ id }) => id },
          { title: 'Before', getValue: ({ before }) => before, isHidden: true },
          {
            title: 'Word',
            getValue: ({ word }) => word,
            renderCell: ({ before, word, after }) => (
              <bdi class="context">
                {before} <mark>{word}</mark> {after}
              </bdi>
            ),
            getDestination: createDestination,
          },
          { title: 'After', getValue: ({ after }) => after, isHidden: true },
          {
            title: capitalizeText(confidenceName),
            getValue: ({ confidence }) => confidence,
            format: (value) => formatFraction(value, 2),
          },
          {
            title: 'Predicted cause',
            getValue: ({ cause }) => cause,
            isHidden: source.reason !== undefined,
          },
          {
            title: 'Observed',
            getValue: ({ isWrong }) => (isWrong === null ? null : isWrong ? 'wrong' : 'right'),
            isHidden: totals.referenceFile === null,
          },
        ]}
      />
    </Section>
  );
}
