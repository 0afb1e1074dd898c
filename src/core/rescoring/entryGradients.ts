import type { RescoringCriterion } from './rescoringCriterion.ts';
import { ABSENT } from '../transcript/tokenizedTranscript.ts';
import type { RescoringTrainingSet } from './rescoringTrainingSet.ts';

/** The values that an acoustic trainer needs to optimise equation 32. */
export interface EntryGradient {
  readonly system: string;
  readonly utterance: string;
  /** The entry's id in its file. */
  readonly entry: string;
  /** From 1. */
  readonly rank: number;
  readonly errors: number;
  readonly posterior: number;
  /** The derivative of equation 32, in errors, with respect to the entry's log score. */
  readonly gradient: number;
}

export function* computeEntryGradients(
  criterion: RescoringCriterion,
  trainingSets: readonly RescoringTrainingSet[],
  weights: readonly Float64Array[],
  utteranceIds: readonly string[],
): Generator<EntryGradient> {
  for (const [system, { candidates, lists }] of trainingSets.entries()) {
    const posteriors = criterion.computePosteriors(system, weights[system]);
    const { gradients } = criterion.computeRisk(
      system,
      weights[system],
      criterion.computeEntryCosts(system, weights),
    );
    for (const [utterance, id] of utteranceIds.entries()) {
      for (const [rankIndex, { entries, transcript }] of candidates
        .getEntries(utterance)
        .entries()) {
        const entry = lists.starts[utterance] + rankIndex;
        if (entries[utterance] !== ABSENT) {
          yield {
            system: candidates.system.name,
            utterance: id,
            entry: transcript.entries.ids[entries[utterance]],
            rank: rankIndex + 1,
            errors: lists.errors[entry],
            posterior: posteriors[entry],
            gradient: gradients[entry] / trainingSets.length,
          };
        }
      }
    }
  }
}
