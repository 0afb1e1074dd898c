import type { ExplicitSettings } from '../../settings/settingsSchema.ts';
import type { Ensemble, Voting } from '../../corpus/ensemble.ts';
import { createFormulaRule } from './formulaRule.ts';
import type { Settings } from '../../settings/settings.ts';
import { InputError } from '../../base/problem.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import type { AdaptedWeights } from '../learned/adaptedWeights.ts';
import { createLearnedRule } from '../learned/learnedRule.ts';
import { computeOracleConfidences, getVoterConfidences } from './voterConfidences.ts';

/** Creates the voting configuration that `settings` specifies. */
export function createVoting(
  corpus: Corpus,
  settings: Settings,
  adaptedWeights?: AdaptedWeights,
): Voting {
  const { method, weights, voteConfidence = 'decoder', nullConfidence = 0 } = settings;
  validateWeights(weights, corpus.systems.length);
  const formula = method === 'auto' ? 'frequency' : method;
  return {
    alpha: formula === 'frequency' ? 1 : (settings.alpha ?? 1),
    computeConfidences: (ensemble, utterance, network) =>
      voteConfidence === 'oracle'
        ? computeOracleConfidences(ensemble, utterance, network)
        : getVoterConfidences(corpus)[voteConfidence].computeCellConfidences(
            ensemble,
            utterance,
            network,
            nullConfidence,
          ),
    createRule: (ensemble) =>
      method === 'auto'
        ? createLearnedRule(corpus, ensemble, adaptedWeights)
        : createFormulaRule(ensemble, { formula, weights, isNist: settings.nist }),
  };
}

/**
 * Returns `ensemble` with the same confusion networks and with `overrides` applied to its voting
 * settings, such as `{ method: 'average', alpha: 0.5 }`.
 */
export function withVotingSettings(
  corpus: Corpus,
  ensemble: Ensemble,
  overrides: ExplicitSettings,
): Ensemble {
  return ensemble.withVoting(createVoting(corpus, { ...corpus.settings, ...overrides }));
}

function validateWeights(weights: readonly number[] | undefined, systemCount: number): void {
  if (weights && weights.length !== systemCount) {
    const message = `Give one weight for each system, in order: ${systemCount}, not ${weights.length}.`;
    throw InputError.fromMessage(undefined, message);
  }
  if (weights?.every((weight) => weight === 0)) {
    throw InputError.fromMessage(undefined, 'At least one weight must be above 0.');
  }
}
