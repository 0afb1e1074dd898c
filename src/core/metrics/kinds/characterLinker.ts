import { createUnitRule } from '../../text/units.ts';
import { NO_PROGRESS } from '../../base/progressReporter.ts';
import {
  ABSENT,
  type Phrase,
  type TokenizedTranscript,
} from '../../transcript/tokenizedTranscript.ts';
import { Vocabulary } from '../../transcript/vocabulary.ts';
import { Operation, convertToSteps, getSteps, type Alignment } from '../../alignment/alignment.ts';
import { Scorer } from '../../alignment/scorer.ts';
import { foldToken, type Link } from './wordLinks.ts';

interface JoinedWord {
  text: string;
  /** The positions of its characters in the tokenized transcript. */
  readonly positions: number[];
}

/**
 * Error kinds apply to words, so with the unit `char` the characters are joined into words, which
 * are then aligned.
 */
export class CharacterLinker {
  private readonly vocabulary = new Vocabulary();
  private readonly scorer = new Scorer({ costs: 'unit' }, this.vocabulary, NO_PROGRESS);
  private readonly mixedUnits = createUnitRule('mixed', false);
  private readonly characters: readonly string[];

  constructor(characters: readonly string[]) {
    this.characters = characters;
  }

  readonly createLinks = (alignment: Alignment, utterance: number): Link[] => {
    const steps = getSteps(alignment, utterance);
    const referenceWords = this.joinCharacters(
      alignment.reference,
      steps.map((step) => step.reference),
    );
    const hypothesisWords = this.joinCharacters(
      alignment.hypothesis,
      steps.map((step) => step.hypothesis),
    );
    const linkByReferencePosition = new Map<number, number>();
    const linkByHypothesisPosition = new Map<number, number>();
    const operations = this.scorer.score(
      this.createPhrase(referenceWords),
      this.createPhrase(hypothesisWords),
    );
    const links = convertToSteps(operations).map(
      ({ operation, reference, hypothesis }, index): Link => {
        const referencePositions = referenceWords[reference]?.positions ?? [];
        const hypothesisPositions = hypothesisWords[hypothesis]?.positions ?? [];
        referencePositions.forEach((position) => linkByReferencePosition.set(position, index));
        hypothesisPositions.forEach((position) => linkByHypothesisPosition.set(position, index));
        const tokens = {
          referenceWord: referenceWords[reference]?.text ?? '',
          hypothesisWord: hypothesisWords[hypothesis]?.text ?? '',
        };
        return {
          referenceWord: foldToken(tokens.referenceWord),
          hypothesisWord: foldToken(tokens.hypothesisWord),
          tokens,
          isError: operation !== Operation.Correct,
          position: {
            reference: referencePositions[0] ?? ABSENT,
            hypothesis: hypothesisPositions[0] ?? ABSENT,
          },
          steps: [],
          event: undefined,
        };
      },
    );
    for (const step of steps.filter(({ operation }) => operation !== Operation.Correct)) {
      const index =
        linkByReferencePosition.get(step.reference) ??
        linkByHypothesisPosition.get(step.hypothesis) ??
        0;
      findNearestError(links, index).steps.push(step);
    }
    return links;
  };

  private joinCharacters(
    tokenized: TokenizedTranscript,
    positions: readonly number[],
  ): JoinedWord[] {
    const words: JoinedWord[] = [];
    let previousPosition = ABSENT;
    for (const position of positions.filter((candidate) => candidate !== ABSENT)) {
      const character = this.characters[tokenized.tokens[position]];
      const continuesWord =
        previousPosition !== ABSENT &&
        tokenized.words[previousPosition] === tokenized.words[position] &&
        this.areInSameWord(this.characters[tokenized.tokens[previousPosition]], character);
      if (!continuesWord) {
        words.push({ text: '', positions: [] });
      }
      const word = words[words.length - 1];
      word.text += character === ' ' ? '' : character;
      word.positions.push(position);
      previousPosition = position;
    }
    return words;
  }

  /**
   * A counted space belongs to the next word. A character of an unspaced script is a word by
   * itself.
   */
  private areInSameWord(previousCharacter: string, character: string): boolean {
    return (
      previousCharacter === ' ' ||
      (character !== ' ' && this.mixedUnits.rewrite(previousCharacter + character).length === 1)
    );
  }

  private createPhrase(words: readonly JoinedWord[]): Phrase {
    return { tokens: Int32Array.from(words, ({ text }) => this.vocabulary.intern(text)) };
  }
}

/** Characters may be aligned across word boundaries, which can leave an error in a correct word. */
function findNearestError(links: readonly Link[], index: number): Link {
  for (let distance = 0; distance < links.length; distance++) {
    const nearest = [links[index - distance], links[index + distance]].find(
      (link) => link?.isError,
    );
    if (nearest) {
      return nearest;
    }
  }
  return links[index];
}
