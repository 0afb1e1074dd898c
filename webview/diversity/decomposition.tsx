import type { VNode } from 'preact';
import type { FusionTotals } from '../../src/protocol/report.ts';
import { formatCountWithNoun, formatCount, formatFraction } from '../format.ts';
import { Statistic, Section } from '../parts/layout.tsx';
import { DestinationLink } from '../parts/table.tsx';
import { useReport, createWorstFirstSort } from '../viewState.ts';

export function Decomposition({ fusion }: { readonly fusion: FusionTotals }): VNode {
  const { rateName } = useReport().totals;
  const { averageError, diversity, approximateError, slots, hypotheses, files, method } = fusion;
  const hypothesisCountText = `${formatCount(hypotheses)} hypotheses`;
  const votersText =
    files.length < hypotheses
      ? `Up to ${hypothesisCountText} from ${files.join(', ')}`
      : hypothesisCountText;
  const note = `Averaged over ${formatCountWithNoun(slots, 'slot')}: not a ${rateName}. ${votersText} vote (method: ${method}).`;
  const diversityTerm = (
    <Statistic name="Diversity">
      <DestinationLink to={{ sort: createWorstFirstSort('diversity') }}>
        {formatFraction(diversity, 4)}
      </DestinationLink>
    </Statistic>
  );
  if (averageError === null) {
    return (
      <Section title="How much the hypotheses differ" note={note}>
        {diversityTerm}
      </Section>
    );
  }
  return (
    <Section title="Decomposition" note={note}>
      <div class="figures">
        <Statistic name="Average error">{formatFraction(averageError, 4)}</Statistic>
        <span class="operator">−</span>
        {diversityTerm}
        <span class="operator">=</span>
        <Statistic name="Approximate error">{formatFraction(approximateError, 4)}</Statistic>
      </div>
    </Section>
  );
}
