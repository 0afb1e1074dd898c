import type { AdaptationSummary } from '../../core/index.ts';
import { formatDecimal } from './layout.ts';

export function formatAdaptation(summary: AdaptationSummary): string {
  const { utteranceCount, isApplied, nceBefore, nceAfter } = summary;
  const labels = `the reference of ${utteranceCount} utterances`;
  return isApplied
    ? `Adapted to ${labels}: cross-validated NCE ${formatDecimal(nceBefore, 3)} before, ${formatDecimal(nceAfter, 3)} after`
    : `Not adapted: ${labels} did not improve the model in cross-validation`;
}
