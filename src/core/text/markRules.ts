import { Lazy } from '../base/lazy.ts';
import { Mark } from '../transcript/tokenizedTranscript.ts';
import type { Piece } from './stages/stage.ts';
import type { WordRule } from './stages/wordStage.ts';

const BRACKETED = /^\((.*)\)$/su;
const BRACKETED_IN_PROSE = /^["'“‘]*\((.+)\)[.,;:!?"'”’]*$/su;

/** A hyphen adjacent to a digit is a sign or a range, and one adjacent to another hyphen is a dash. */
const TRAILING_HYPHEN = new Lazy(() => /[\p{L}\p{M}'’]-[.,;:!?"”]*$/u);
const LEADING_HYPHEN = /^["“]*-['’]?\p{L}/u;

/** `(uh)` becomes an optional `uh`. In prose, punctuation may follow the bracket. */
export function createOptionalWordRule(isProse: boolean): WordRule {
  const pattern = isProse ? BRACKETED_IN_PROSE : BRACKETED;
  return {
    rewrite: (word) => [word.replace(pattern, '$1')],
    getMark: (word) => (pattern.test(word) ? Mark.Optional : 0),
  };
}

/** Marks `th-` and `-ing`, which stay as they are written. */
export const LITERAL_FRAGMENTS: WordRule = {
  rewrite: (word) => [word],
  getMark: (_, piece) => getFragmentMark(piece),
};

/** Marks `Th-,` and `-ing` as fragments, applying `normalize` but retaining the hyphen. */
export function createProseFragmentRule(normalize: (word: string) => string[]): WordRule {
  const isFragment = (word: string): boolean =>
    TRAILING_HYPHEN.value.test(word) || LEADING_HYPHEN.test(word);
  return {
    rewrite: (word) => {
      const parts = isFragment(word) ? normalize(word) : [];
      if (parts.length === 0) {
        return [word];
      }
      if (LEADING_HYPHEN.test(word)) {
        parts[0] = `-${parts[0]}`;
      } else {
        parts[parts.length - 1] += '-';
      }
      return parts;
    },
    getMark: (word, piece) => (isFragment(word) ? getFragmentMark(piece) : 0),
  };
}

function getFragmentMark(piece: Piece): number {
  return typeof piece === 'string' && /^-.|.-$/su.test(piece) ? Mark.Fragment : 0;
}
