import { foldCase } from './basicNormalization.ts';
import type { WordRule } from './stages/wordStage.ts';

/** Removes the user's `tags`, ignoring case and trailing punctuation. */
export function createUserTagRule(tags: readonly string[]): WordRule {
  const tagSet = new Set(tags.map((tag) => foldCase(tag.normalize('NFC'))));
  return {
    rewrite: (word) => {
      const folded = foldCase(word.normalize('NFC'));
      return tagSet.has(folded) || tagSet.has(folded.replace(/[.,;:!?]{1,3}$/, '')) ? [] : [word];
    },
  };
}
