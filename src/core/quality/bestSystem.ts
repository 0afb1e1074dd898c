import type { BestSystem, SystemEstimate } from './estimateResult.ts';
import { inferRatio, type RatioTerms } from './predictionPowered.ts';
import { listUnits, type RecordingCounts } from './systemEstimate.ts';

/** Without a reference, an estimate may be off by this fraction of itself. */
const RELATIVE_UNCERTAINTY = 0.15;

/** Compares the two systems with the lowest estimates. `counts` is parallel to `systems`. */
export function findBestSystem(
  systems: readonly SystemEstimate[],
  counts: readonly RecordingCounts[],
): BestSystem | null {
  const ranking = [...systems.keys()]
    .filter((index) => systems[index].errorRate !== null)
    .sort((a, b) => systems[a].errorRate! - systems[b].errorRate!);
  if (ranking.length < 2) {
    return null;
  }
  const [best, runnerUp] = ranking.map((index) => systems[index]);
  const [bestCounts, runnerUpCounts] = ranking.map((index) => counts[index]);
  const difference = inferRatio(
    ...listUnits({
      predicted: subtractErrors(runnerUpCounts.predicted, bestCounts.predicted),
      measured: subtractErrors(runnerUpCounts.measured, bestCounts.measured),
    }),
  );
  const isClear = difference
    ? difference.interval[0] > 0
    : best.errorRate! < (1 - RELATIVE_UNCERTAINTY) * runnerUp.errorRate!;
  return {
    name: best.name,
    runnerUp: runnerUp.name,
    interval: difference?.interval ?? null,
    isClear,
    verdict: isClear
      ? `${best.name} is probably best.`
      : `${best.name} has the lowest estimate, but ${runnerUp.name} is too close to tell them apart.`,
  };
}

function subtractErrors(
  minuend: ReadonlyMap<string, RatioTerms>,
  subtrahend: ReadonlyMap<string, RatioTerms>,
): Map<string, RatioTerms> {
  return new Map(
    Array.from(minuend, ([id, { errors, referenceLength }]) => [
      id,
      { errors: errors - (subtrahend.get(id)?.errors ?? 0), referenceLength },
    ]),
  );
}
