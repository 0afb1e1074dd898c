import { countTotalErrors } from '../alignment/errorCounts.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { computeListErrors } from './nbestListErrors.ts';

export interface SystemRate {
  readonly name: string;
  readonly errorRate: number | null;
}

/**
 * Computes the baselines for a fusion. Without a reference, each `errorRate` and `bestSystem` are
 * null.
 */
export function computeSystemRates(evaluation: Evaluation): {
  systems: SystemRate[];
  bestSystem: SystemRate | null;
} {
  // The first entry of a list may be worse than the system's original output, which is the
  // baseline.
  const originalEvaluation = evaluation.original ?? evaluation;
  const systems = originalEvaluation.systems.map((system) => {
    const { name, transcript, alignment } = system;
    // Independent transcriptions are not ranked, so all entries are pooled.
    const transcriberCounts =
      transcript.entries.list?.transcribers &&
      computeListErrors(originalEvaluation, system)?.allEntries;
    const counts = transcriberCounts ?? (alignment && countTotalErrors(alignment));
    return { name, errorRate: counts?.errorRate ?? null };
  });
  const systemsWithRate = systems.filter(({ errorRate }) => errorRate !== null);
  systemsWithRate.sort((first, second) => first.errorRate! - second.errorRate!);
  return { systems, bestSystem: systemsWithRate.at(0) ?? null };
}
