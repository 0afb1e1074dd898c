import { createStages, type Rule } from '../../text/stages/createStages.ts';
import { applyStages, type Stage } from '../../text/stages/stage.ts';
import { NO_PROGRESS } from '../../base/progressReporter.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { Vocabulary } from '../../transcript/vocabulary.ts';
import { Operation, getSteps, type Alignment } from '../../alignment/alignment.ts';
import { alignTranscripts } from '../../alignment/alignTranscripts.ts';
import { Scorer } from '../../alignment/scorer.ts';
import {
  assignKind,
  hasDigit,
  isUnclassified,
  findRuns,
  getSourceSpelling,
  type Link,
  type Side,
} from './wordLinks.ts';

/** Correct words within this distance of an error may belong to the same number: "$5 million". */
const CONTEXT_LINK_COUNT = 2;

/** Finds the errors that a stronger normalisation would not count. */
export class FormattingClassifier {
  private readonly workingVocabulary = new Vocabulary();
  private readonly vocabulary = new Vocabulary();
  private readonly scorer = new Scorer({ costs: 'unit' }, this.vocabulary, NO_PROGRESS);
  private readonly rules: readonly Rule[];
  private readonly stages: readonly Stage[];
  private readonly mayChangeCache = new Map<string, boolean>();
  private readonly usesSourceSpelling: boolean;

  /**
   * With `usesSourceSpelling`, numbers are read from the source file, where "#5" still has its
   * sign.
   */
  constructor(rules: readonly Rule[], usesSourceSpelling: boolean) {
    this.usesSourceSpelling = usesSourceSpelling;
    this.rules = rules;
    this.stages = createStages(this.rules, this.workingVocabulary, this.vocabulary);
  }

  classifyLinks(links: readonly Link[], alignment: Alignment): void {
    const isNearError = new Uint8Array(links.length);
    links.forEach((link, index) => {
      if (isUnclassified(link)) {
        isNearError.fill(
          1,
          Math.max(0, index - CONTEXT_LINK_COUNT),
          index + CONTEXT_LINK_COUNT + 1,
        );
      }
    });
    const windows = findRuns(links, (_, index) => isNearError[index] === 1).filter((window) =>
      window.some(
        ({ tokens }) =>
          this.mayChange(tokens.referenceWord) || this.mayChange(tokens.hypothesisWord),
      ),
    );
    if (windows.length === 0) {
      return;
    }
    const normalizedAlignment = alignTranscripts(
      this.normalizeWindows(windows, 'referenceWord', alignment.reference),
      this.normalizeWindows(windows, 'hypothesisWord', alignment.hypothesis),
      { scorer: this.scorer, progress: NO_PROGRESS },
    );
    windows.forEach((window, row) => classifyWindow(window, normalizedAlignment, row));
  }

  private mayChange(word: string): boolean {
    let changes = this.mayChangeCache.get(word);
    if (changes === undefined) {
      changes =
        word !== '' &&
        this.rules.some((rule) =>
          'isTrigger' in rule ? rule.isTrigger(word) : rule.rewrite(word).join(' ') !== word,
        );
      this.mayChangeCache.set(word, changes);
    }
    return changes;
  }

  /**
   * Returns a tokenized transcript with one row per window, whose `words` are indices into that
   * window's links.
   */
  private normalizeWindows(
    windows: readonly Link[][],
    side: Side,
    tokenized: TokenizedTranscript,
  ): TokenizedTranscript {
    const offsets = [0];
    const tokens: number[] = [];
    const words: number[] = [];
    for (const window of windows) {
      window.forEach((link, index) => {
        if (link[side]) {
          tokens.push(this.workingVocabulary.intern(this.selectSpelling(link, side, tokenized)));
          words.push(index);
        }
      });
      offsets.push(tokens.length);
    }
    const stream = {
      offsets: new Int32Array(offsets),
      tokens: new Int32Array(tokens),
      words: new Int32Array(words),
    };
    return {
      transcript: tokenized.transcript,
      entries: new Int32Array(windows.length),
      ...applyStages(this.stages, stream),
    };
  }

  private selectSpelling(link: Link, side: Side, tokenized: TokenizedTranscript): string {
    const position = side === 'referenceWord' ? link.position.reference : link.position.hypothesis;
    const sourceSpelling = this.usesSourceSpelling ? getSourceSpelling(tokenized, position) : '';
    const stripCaseAndPunctuation = (word: string): string =>
      word.toLowerCase().replace(/\p{P}/gu, '');
    return /^[^%]*[\d&][^%]*$/.test(sourceSpelling) &&
      stripCaseAndPunctuation(sourceSpelling) === stripCaseAndPunctuation(link[side])
      ? sourceSpelling
      : link.tokens[side];
  }
}

/**
 * Splits `window` at every boundary that both alignments allow, and classifies each span as a
 * whole.
 */
function classifyWindow(
  window: readonly Link[],
  normalizedAlignment: Alignment,
  row: number,
): void {
  const joinsPrevious = new Uint8Array(window.length);
  const remainsError = new Uint8Array(window.length);
  for (const step of getSteps(normalizedAlignment, row)) {
    const indices = [
      ...getLinkRange(normalizedAlignment.reference, step.reference),
      ...getLinkRange(normalizedAlignment.hypothesis, step.hypothesis),
    ];
    const first = Math.min(...indices);
    const last = Math.max(...indices);
    if (step.operation === Operation.Correct) {
      joinsPrevious.fill(1, first + 1, last + 1);
    } else {
      remainsError.fill(1, first, last + 1);
    }
  }
  let start = 0;
  for (let end = 1; end <= window.length; end++) {
    if (!joinsPrevious[end]) {
      const span = window.slice(start, end);
      const resolvedLinks = span.filter((_, offset) => !remainsError[start + offset]);
      // "125" for "one hundred twenty six" has one wrong word, and three that are formatting.
      const isFormatting = resolvedLinks.length === span.length || span.some(hasDigit);
      if (isFormatting && resolvedLinks.some(isUnclassified)) {
        assignKind(resolvedLinks, 'formatting');
      }
      start = end;
    }
  }
}

/**
 * Returns the indices of the first and last link that the normalised token at `position` derives
 * from.
 */
function getLinkRange(
  { words, lastWords = words }: TokenizedTranscript,
  position: number,
): number[] {
  return position === ABSENT ? [] : [words[position], lastWords[position]];
}
