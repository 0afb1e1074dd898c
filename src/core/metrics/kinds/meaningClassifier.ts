import type { Alignment } from '../../alignment/alignment.ts';
import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import type { ErrorKind } from './errorKind.ts';
import { findLoops } from './loops.ts';
import type { MeaningWords } from './meaningWords.ts';
import { findRuns, getSideWords, type Link, type Side } from './wordLinks.ts';

/** Finds listed terms. Each occurrence is the `positions` from `start` up to `end`. */
export interface TermFinder {
  findOccurrences(
    tokenized: TokenizedTranscript,
    positions: readonly number[],
    utterance: number,
  ): { start: number; end: number }[];
}

const SIDES = ['referenceWord', 'hypothesisWord'] as const;

/** The kinds that say how words differ, but not whether the difference matters. */
const REFINABLE_KINDS: ReadonlySet<ErrorKind> = new Set([
  'other',
  'soundAlike',
  'inflection',
  'filler',
  'outOfVocabulary',
]);

const SENTENCE_END = /[.!?…:]["'”’)]*$|[>\]]$|^[^\p{L}\p{N}]+$/u;
const TITLE = /^(Mrs?|Ms|Dr|Prof|St)\.$/;

/** Reclassifies the events that change the meaning, and those of function words. */
export class MeaningClassifier {
  private readonly words: MeaningWords;
  private readonly terms: TermFinder | undefined;
  /** If the reference has only one case, names are recognised by the capitals of the hypothesis. */
  private readonly isReferenceCased: boolean;

  constructor(words: MeaningWords, isReferenceCased: boolean, terms?: TermFinder) {
    this.words = words;
    this.isReferenceCased = isReferenceCased;
    this.terms = terms;
  }

  /** `links` are of `row` in `alignment`, which is all or a slice of `utterance`. */
  refineKinds(links: readonly Link[], alignment: Alignment, row: number, utterance: number): void {
    findLoops(links).forEach((loop) => replaceKind(loop, 'loop'));
    const termLinks = this.findTermLinks(links, alignment, row, utterance);
    const quantityLinks = new Set(links.filter((_, index) => this.changesQuantity(links, index)));
    for (const run of findRuns(links, (link) => link.isError)) {
      const refinable = run.filter((link) => REFINABLE_KINDS.has(getKind(link)));
      // Counted over the run, so that a negation that only moves or is respelled does not count.
      const [referenceCount, hypothesisCount] = SIDES.map(
        (side) =>
          getSideWords(refinable, side).filter((word) => this.words.isNegation(word)).length,
      );
      for (const event of Map.groupBy(run, (link) => link.event ?? link).values()) {
        const baseKind = getKind(event[0]);
        const isRefinable = REFINABLE_KINDS.has(baseKind);
        if (isRefinable && this.changesNegation(event, referenceCount !== hypothesisCount)) {
          replaceKind(event, 'negation');
        } else if (
          (isRefinable || baseKind === 'splitOrMerge') &&
          event.some((link) => termLinks.has(link))
        ) {
          replaceKind(event, 'term');
        } else if (isRefinable && event.some((link) => quantityLinks.has(link))) {
          replaceKind(event, 'number');
        } else if (
          (baseKind === 'other' || baseKind === 'soundAlike') &&
          event.some((link) => this.changesName(link, alignment))
        ) {
          replaceKind(event, 'name');
        } else if (baseKind === 'other' && this.hasOnlyFunctionWords(event[0])) {
          replaceKind(event, 'functionWord');
        }
      }
    }
  }

  private findTermLinks(
    links: readonly Link[],
    alignment: Alignment,
    row: number,
    utterance: number,
  ): Set<Link> {
    const { terms } = this;
    if (!terms) {
      return new Set();
    }
    const findTermPositions = (tokenized: TokenizedTranscript): Set<number> => {
      const [first, last] = tokenized.offsets.subarray(row, row + 2);
      const positions = Array.from({ length: last - first }, (_, index) => first + index);
      const occurrences = terms.findOccurrences(tokenized, positions, utterance);
      return new Set(occurrences.flatMap(({ start, end }) => positions.slice(start, end)));
    };
    const reference = findTermPositions(alignment.reference);
    const hypothesis = findTermPositions(alignment.hypothesis);
    return new Set(
      links.filter(
        ({ position }) => reference.has(position.reference) || hypothesis.has(position.hypothesis),
      ),
    );
  }

  private changesNegation(event: readonly Link[], hasCountChanged: boolean): boolean {
    const { words } = this;
    return event.some(
      ({ referenceWord, hypothesisWord }) =>
        (hasCountChanged && words.isNegation(referenceWord) !== words.isNegation(hypothesisWord)) ||
        words.areOpposites(referenceWord, hypothesisWord),
    );
  }

  /** Whether the link at `index` changes a number, or the unit after one. */
  private changesQuantity(links: readonly Link[], index: number): boolean {
    const { words } = this;
    const link = links[index];
    if (!link.isError) {
      return false;
    }
    const { referenceWord, hypothesisWord } = link;
    const isNumberAt = (offset: number, side: Side): boolean =>
      index + offset in links && words.isNumber(links[index + offset][side]);
    const numberSides = SIDES.filter((side) => isNumberAt(0, side));
    if (numberSides.length === 2) {
      return true;
    }
    if (numberSides.length === 0) {
      const units = [referenceWord, hypothesisWord].map((word) => words.findUnit(word));
      // A unit in another language is unknown, and could be the same as a symbol.
      const isComparable = words.isEnglish || units.every(Boolean);
      return isComparable && units[0] !== units[1] && SIDES.some((side) => isNumberAt(-1, side));
    }
    const [side] = numberSides;
    if (words.isAmbiguousNumber(link[side])) {
      const nextWord = links.at(index + 1)?.[side] ?? '';
      return isNumberAt(-1, side) || isNumberAt(1, side) || words.findUnit(nextWord) !== undefined;
    }
    // In other languages, an unknown word may be an inflected form of the same number.
    return words.isEnglish || !referenceWord || !hypothesisWord;
  }

  private changesName(link: Link, alignment: Alignment): boolean {
    const side = this.isReferenceCased ? 'reference' : 'hypothesis';
    const word = link[`${side}Word`];
    return (
      this.words.capitalizesOnlyNames &&
      link.referenceWord !== '' &&
      word.length > 1 &&
      !(this.words.isEnglish && this.words.isFunctionWord(word)) &&
      isCapitalizedInSentence(alignment[side], link.position[side])
    );
  }

  private hasOnlyFunctionWords(link: Link): boolean {
    return SIDES.every((side) => !link[side] || this.words.isFunctionWord(link[side]));
  }
}

function getKind({ event }: Link): ErrorKind {
  return event?.kind ?? 'other';
}

/** Makes `links` one event of `kind`, whatever their current events. */
function replaceKind(links: readonly Link[], kind: ErrorKind): void {
  const event = { kind };
  links.forEach((link) => (link.event = event));
}

/** Whether the token's word has a capital that neither a sentence start nor upper-case text explains. */
function isCapitalizedInSentence(
  { transcript, words }: TokenizedTranscript,
  position: number,
): boolean {
  const word = words[position];
  const spelling = getWordSpelling(transcript, word);
  if (!/^\P{L}*\p{Lu}/u.test(spelling)) {
    return false;
  }
  const { wordOffsets } = transcript.entries;
  if (wordOffsets[findLastIndexAtMost(wordOffsets, word)] === word) {
    return false;
  }
  const previous = getWordSpelling(transcript, word - 1);
  const startsSentence = SENTENCE_END.test(previous) && !TITLE.test(previous);
  return !startsSentence && /\p{Ll}/u.test(previous + spelling);
}
