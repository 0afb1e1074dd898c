import { MULTI_WORD_DECORATION } from '../decoration.ts';
import { createDetachedPieceRule } from '../detachedPieces.ts';
import { parsePhrasePairs, createPhraseTableRule } from '../phraseTable.ts';
import type { Rule } from '../stages/createStages.ts';
import { combinePhraseRules } from '../stages/phraseStage.ts';
import { AMBIGUOUS_CONTRACTIONS } from './contractions.ts';
import { FILLER_HOMOGRAPHS } from './fillers.ts';
import { SPELLED_LETTERS } from './spelledLetters.ts';
import { SPOKEN_CENTS, WRITTEN_MONEY } from './money.ts';
import { NUMBER_CONTEXT } from './numberContext.ts';
import { SPOKEN_NUMBERS } from './spokenNumbers.ts';
import { toSpokenWords } from './spokenWords.ts';

const PHRASES = `per cent = percent, o k = okay, a half = one half, a third of = one third of,
  one fourth = one quarter, three fourths = three quarters`;

/**
 * All text is first converted to spoken form, and then canonicalised. Digits and number words
 * therefore pass through the same rules, and one wrong digit counts as one wrong word.
 */
export function createEnglishRules(): Rule[] {
  return [
    combinePhraseRules(MULTI_WORD_DECORATION, createDetachedPieceRule(true), FILLER_HOMOGRAPHS),
    { rewrite: toSpokenWords },
    WRITTEN_MONEY,
    createPhraseTableRule(parsePhrasePairs(PHRASES)),
    NUMBER_CONTEXT,
    SPOKEN_CENTS,
    SPOKEN_NUMBERS,
    AMBIGUOUS_CONTRACTIONS,
    SPELLED_LETTERS,
  ];
}
