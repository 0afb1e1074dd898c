import type { Settings } from '../settings/settings.ts';
import { hasMarkup } from '../text/alternations.ts';
import { SpellingSimilarity } from '../text/spellingSimilarity.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import type { Phrase, TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../transcript/vocabulary.ts';
import { Aligner, getRangeTokens, type UtteranceRange } from './aligner.ts';
import { Operation, REFERENCE_TOKENS, type Alignment } from './alignment.ts';
import { hasSeveralReferences, selectBestReference } from './bestReference.ts';
import { withCompoundsMerged } from './compounds.ts';
import { STEP_COSTS } from './graph/stepCosts.ts';
import { GraphAligner, type GraphPath } from './graph/graphAligner.ts';
import { ScliteAligner } from './graph/scliteAligner.ts';

export type ScoringSettings = Pick<Settings, 'costs' | 'mergeCompounds'>;

/**
 * Where to write an utterance's operations. `operations` needs capacity for the lengths of both
 * phrases after `start`.
 */
export interface ScoreTarget {
  readonly operations: Uint8Array;
  readonly start: number;
  /** Called with the `positions` of the scored hypothesis tokens, unless all tokens were scored. */
  readonly onBranchesSelected?: (positions: readonly number[]) => void;
}

/** Whether the phrase has no alternation, optional word or fragment. */
export function isPlain({ tokens, marks }: Phrase): boolean {
  return !hasMarkup(tokens) && !marks?.some(Boolean);
}

/** Aligns a hypothesis with a reference under `settings`, using the fastest applicable aligner. */
export class Scorer {
  private readonly plainAligner: Aligner;
  private readonly scliteAligner: ScliteAligner;
  private readonly graphAligner: GraphAligner;
  private readonly settings: ScoringSettings;
  private readonly vocabulary: Vocabulary;

  constructor(settings: ScoringSettings, vocabulary: Vocabulary, progress: ProgressReporter) {
    this.settings = settings;
    this.vocabulary = vocabulary;
    this.plainAligner = new Aligner(progress, new SpellingSimilarity(vocabulary));
    this.scliteAligner = new ScliteAligner(vocabulary, progress);
    this.graphAligner = new GraphAligner(STEP_COSTS[settings.costs], vocabulary, progress);
  }

  score(reference: Phrase, hypothesis: Phrase): Uint8Array {
    const operations = new Uint8Array(reference.tokens.length + hypothesis.tokens.length);
    return operations.subarray(0, this.scoreInto(reference, hypothesis, { operations, start: 0 }));
  }

  /**
   * Aligns the utterances in `range` in one batch. Returns false, and writes nothing, if any of
   * them needs `scoreInto`.
   */
  tryScoreRange(alignment: Alignment, range: UtteranceRange): boolean {
    const { costs, mergeCompounds } = this.settings;
    const isRangePlain = (tokenized: TokenizedTranscript): boolean =>
      !tokenized.marks && !hasMarkup(getRangeTokens(tokenized, range));
    const canBatch =
      costs === 'unit' &&
      !mergeCompounds &&
      isRangePlain(alignment.reference) &&
      isRangePlain(alignment.hypothesis);
    if (canBatch) {
      this.plainAligner.alignRange(alignment, range);
    }
    return canBatch;
  }

  /** Returns the end offset of the written operations. */
  scoreInto(reference: Phrase, hypothesis: Phrase, target: ScoreTarget): number {
    if (hasSeveralReferences(reference)) {
      return this.scoreBestReference(reference, hypothesis, target);
    }
    const { operations, start } = target;
    let hypothesisTokens = hypothesis.tokens;
    let end: number;
    if (isPlain(reference) && isPlain(hypothesis)) {
      const aligner = this.settings.costs === 'unit' ? this.plainAligner : this.scliteAligner;
      end = aligner.alignInto(reference.tokens, hypothesisTokens, operations, start);
    } else {
      const path = this.graphAligner.align(reference, hypothesis);
      end = writePath(path, reference.tokens.length, target);
      if (path.hypothesisPositions.length < hypothesisTokens.length) {
        hypothesisTokens = Int32Array.from(
          path.hypothesisPositions,
          (position) => hypothesis.tokens[position],
        );
        target.onBranchesSelected?.(path.hypothesisPositions);
      }
    }
    if (!this.settings.mergeCompounds) {
      return end;
    }
    const writtenOperations = operations.subarray(start, end);
    const merged = withCompoundsMerged(
      writtenOperations,
      this.decodeTokens(reference.tokens),
      this.decodeTokens(hypothesisTokens),
    );
    operations.set(merged, start);
    return start + merged.length;
  }

  private scoreBestReference(references: Phrase, hypothesis: Phrase, target: ScoreTarget): number {
    const best = selectBestReference(references, (branch) => this.score(branch, hypothesis));
    const start = target.start + best.start;
    target.operations.fill(Operation.Unchosen, target.start, start);
    const bestEnd = this.scoreInto(best, hypothesis, { ...target, start });
    const end = bestEnd + references.tokens.length - best.start - best.tokens.length;
    target.operations.fill(Operation.Unchosen, bestEnd, end);
    return end;
  }

  private decodeTokens(tokens: Int32Array): string[] {
    return Array.from(tokens, (token) => this.vocabulary.words[token]);
  }
}

/**
 * Writes an operation for every reference token, so that positions can be derived by counting
 * operations.
 */
function writePath(
  path: GraphPath,
  referenceLength: number,
  { operations, start }: ScoreTarget,
): number {
  let cursor = start;
  let position = 0;
  let wordIndex = 0;
  const skipTo = (nextPosition: number): void => {
    for (; position < nextPosition; position++) {
      operations[cursor++] = Operation.Unchosen;
    }
  };
  for (const operation of path.operations) {
    if (REFERENCE_TOKENS[operation]) {
      skipTo(path.referencePositions[wordIndex++]);
      position++;
    }
    operations[cursor++] = operation;
  }
  skipTo(referenceLength);
  return cursor;
}
