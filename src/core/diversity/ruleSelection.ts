import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import { getTokens } from '../transcript/tokenizedTranscript.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { requireEnsemble } from '../fusion/output/fusedTranscript.ts';
import { selectHeldOutGroups } from '../learning/heldOutGroups.ts';
import { getVoterConfidences } from '../fusion/voting/voterConfidences.ts';
import { tuneEnsemble } from '../fusion/voting/tuneEnsemble.ts';

/**
 * The paper's α for oracle and estimated confidences, used when there is too little data for
 * tuning.
 */
const PUBLISHED_ALPHA = { oracle: 0.65, decoder: 0.85, model: 0.85 };

export interface NamedRule {
  readonly name: string;
  /** Overrides of `evaluation.settings`. */
  readonly settings: ExplicitSettings;
}

/** Returns the paper's three voting rules, plus decoder confidences and learned voting. */
export function selectRulesToCompare(evaluation: Evaluation): NamedRule[] {
  const { members } = requireEnsemble(evaluation);
  const origins = (['decoder', 'model'] as const).filter((origin) =>
    members.some((member) => getVoterConfidences(evaluation)[origin].getTokenConfidences(member)),
  );
  return [
    { name: 'frequency', settings: { method: 'frequency' } },
    ...origins.map((origin) => ({
      name: `${origin} confidence`,
      settings: tuneRuleSettings(evaluation, origin),
    })),
    { name: 'learned', settings: { method: 'auto' } },
    { name: 'oracle confidence (a bound)', settings: tuneRuleSettings(evaluation, 'oracle') },
  ];
}

function tuneRuleSettings(
  evaluation: Evaluation,
  voteConfidence: keyof typeof PUBLISHED_ALPHA,
): ExplicitSettings {
  const { settings, reference } = evaluation;
  const rule = { method: 'average', voteConfidence } as const;
  // Oracle confidences already cover the null word, so `nullConfidence` is not tuned for them.
  const fixed = {
    alpha: settings.alpha,
    nullConfidence: voteConfidence === 'oracle' ? 0 : settings.nullConfidence,
  };
  const { groups } = selectHeldOutGroups(evaluation);
  const nonEmptyGroups = groups.filter(
    (_, utterance) => reference && getTokens(reference, utterance).length > 0,
  );
  if (!reference || new Set(nonEmptyGroups).size < 2) {
    return { ...rule, alpha: fixed.alpha ?? PUBLISHED_ALPHA[voteConfidence] };
  }
  const { alpha, nullConfidence } = tuneEnsemble(evaluation, requireEnsemble(evaluation), {
    ...rule,
    ...fixed,
  });
  return { ...rule, alpha, nullConfidence };
}
