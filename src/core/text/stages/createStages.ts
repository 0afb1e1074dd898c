import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { PhraseStage, type PhraseRule } from './phraseStage.ts';
import type { Stage } from './stage.ts';
import { WordStage, type WordRule } from './wordStage.ts';

export type Rule = WordRule | PhraseRule;

const IDENTITY_RULE: WordRule = { rewrite: (word) => [word] };

export function createStage(rule: Rule, vocabulary: Vocabulary): Stage {
  return 'isTrigger' in rule ? new PhraseStage(rule, vocabulary) : new WordStage(rule, vocabulary);
}

/**
 * Only the last stage writes to `finalVocabulary`, so it contains no partially normalised words.
 */
export function createStages(
  rules: readonly Rule[],
  workingVocabulary: Vocabulary,
  finalVocabulary: Vocabulary,
): Stage[] {
  const lastRule = rules.at(-1);
  if (!lastRule || 'isTrigger' in lastRule) {
    return createStages([...rules, IDENTITY_RULE], workingVocabulary, finalVocabulary);
  }
  const stages = rules.slice(0, -1).map((rule) => createStage(rule, workingVocabulary));
  return [...stages, new WordStage(lastRule, workingVocabulary, finalVocabulary)];
}
