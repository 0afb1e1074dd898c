import type { Ensemble } from '../../corpus/ensemble.ts';
import type { ExplicitSettings } from '../../settings/settingsSchema.ts';
import { DEFAULT_SEED } from '../../settings/settings.ts';
import { tuneVoting, type VoteTuning } from './voteTuning.ts';
import { InputError } from '../../base/problem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { withVotingSettings } from './createVoting.ts';
import { selectHeldOutGroups, type HeldOutGroups } from '../../learning/heldOutGroups.ts';

export interface Tuning extends VoteTuning {
  /** The grouping unit, which is never split between folds. */
  readonly groupedBy: HeldOutGroups['groupedBy'];
}

/** Tunes `alpha` and `nullConfidence`, unless the settings or `overrides` fix them. */
export function tuneEnsemble(
  evaluation: Evaluation,
  ensemble: Ensemble,
  overrides: ExplicitSettings = {},
): Tuning {
  const { reference, settings } = evaluation;
  if (!reference) {
    throw InputError.fromMessage(undefined, 'Tuning needs a reference.');
  }
  const { groupedBy, groups } = selectHeldOutGroups(evaluation);
  const { alpha, nullConfidence, seed = DEFAULT_SEED } = { ...settings, ...overrides };
  const tuning = tuneVoting({
    reference,
    groups,
    seed,
    fixed: { alpha, nullConfidence },
    createEnsemble: (parameters) =>
      withVotingSettings(evaluation, ensemble, { ...overrides, ...parameters }),
  });
  return { ...tuning, groupedBy };
}
