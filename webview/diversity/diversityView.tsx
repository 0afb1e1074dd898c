import type { VNode } from 'preact';
import { useQuery } from '../data/useQuery.ts';
import { MissingInputNotice, LoadingIndicator } from '../status.tsx';
import { Decomposition } from './decomposition.tsx';
import { Pairwise } from './pairwise.tsx';
import { Subsets } from './subsets.tsx';
import { Theory } from './theory.tsx';

export function DiversityView(): VNode {
  const fusionQuery = useQuery('getFusionTotals');
  const diversityQuery = useQuery('getDiversitySummary');
  const subsetsQuery = useQuery('getSubsetSummary');
  if (fusionQuery.value === null) {
    return (
      <MissingInputNotice input="systems">
        Diversity needs a second system, or an N-best list.
      </MissingInputNotice>
    );
  }
  const pendingQuery = [fusionQuery, diversityQuery, subsetsQuery].find(
    ({ value }) => value === undefined,
  );
  return (
    <>
      {fusionQuery.value && <Decomposition fusion={fusionQuery.value} />}
      {subsetsQuery.value && <Subsets summary={subsetsQuery.value} />}
      {pendingQuery && <LoadingIndicator task="Fusing" query={pendingQuery} />}
      {diversityQuery.value && <Pairwise matrix={diversityQuery.value.pairwise} />}
      {diversityQuery.value && <Theory {...diversityQuery.value} />}
      {subsetsQuery.value === null && (
        <MissingInputNotice input="reference">
          With a reference, this also shows γ and which systems to combine.
        </MissingInputNotice>
      )}
    </>
  );
}
