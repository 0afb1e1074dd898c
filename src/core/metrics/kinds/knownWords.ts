import { normalizeBasic } from '../../text/basicNormalization.ts';
import type { Phones } from '../../text/pronunciation/pronunciationDictionary.ts';
import type { Pronunciations } from '../../text/pronunciation/phoneticMatcher.ts';
import { createUnitRule } from '../../text/units.ts';

/** A recogniser's lexicon. Lookups ignore case and punctuation. */
export class KnownWords {
  readonly pronunciations: Pronunciations;
  private readonly parts = new Set<string>();
  private readonly mixedUnits = createUnitRule('mixed', false);

  constructor(lexicon: Pronunciations) {
    const pronunciations = new Map<string, readonly Phones[]>();
    for (const [spelling, variants] of lexicon) {
      const parts = this.splitWord(spelling);
      parts.forEach((part) => this.parts.add(part));
      if (parts.length === 1) {
        pronunciations.set(parts[0], [...(pronunciations.get(parts[0]) ?? []), ...variants]);
      }
    }
    this.pronunciations = pronunciations;
  }

  /** A lexicon spells out its numbers, so a `word` with digits is never out of vocabulary. */
  isOutOfVocabulary(word: string): boolean {
    return !/\d/.test(word) && this.splitWord(word).some((part) => !this.parts.has(part));
  }

  private splitWord(word: string): string[] {
    return normalizeBasic(word).flatMap((part) => this.mixedUnits.rewrite(part).map(String));
  }
}
