import {
  getOperations,
  convertToSteps,
  type Step,
  type EditType,
} from '../../alignment/alignment.ts';
import {
  positionToOffset,
  offsetToPosition,
  type Position,
  type Source,
} from '../../base/source.ts';
import {
  ABSENT,
  getPhrase,
  type TokenizedTranscript,
} from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import type { EvaluatedSystem } from '../../corpus/evaluatedSystem.ts';
import { Lazy } from '../../base/lazy.ts';
import { ResultCache } from '../../base/resultCache.ts';
import { alignTranscriptions } from './transcriberAlignments.ts';
import { computeUtteranceBounds, Excerpt } from './excerpt.ts';

export type Side = 'hypothesis' | 'reference';

export interface TextRange {
  readonly start: Position;
  readonly end: Position;
}

export interface WordOccurrence {
  readonly utterance: number;
  /** The position of the word's first token. */
  readonly token: number;
  readonly word: number;
  readonly range: TextRange;
}

/** A token of the file's side and the token aligned with it. Either may be `ABSENT`. */
export interface TokenPair {
  readonly operation: EditType;
  readonly currentToken: number;
  readonly otherToken: number;
}

/** Maps the first written word of each multi-word token to its last. */
function computePhraseEnds({ words, lastWords }: TokenizedTranscript): Map<number, number> {
  const ends = new Map<number, number>();
  lastWords?.forEach((lastWord, position) => {
    if (lastWord > words[position]) {
      ends.set(words[position], lastWord);
    }
  });
  return ends;
}

/**
 * Identifies a hypothesis of an evaluation: a system's 1-best output (rank 0), or another rank of its
 * N-best list.
 */
export interface HypothesisId {
  readonly systemIndex: number;
  readonly rank: number;
}

/** One side of one alignment, mapped to positions in one file. */
export class FileView {
  readonly system: EvaluatedSystem;
  readonly hypothesis: TokenizedTranscript;
  readonly tokenized: TokenizedTranscript;
  /** The transcript that `tokenized` is aligned with. */
  readonly otherTokenized: TokenizedTranscript | undefined;
  /** -1 if the file is not a source of `tokenized`. */
  readonly sourceIndex: number;
  /** Undefined for an N-best alternative, whose utterances are aligned on demand. */
  private readonly fullAlignment = new Lazy(() =>
    this.isAlternative
      ? undefined
      : alignTranscriptions(this.evaluation, this.system, this.hypothesisId.rank),
  );
  readonly evaluation: Evaluation;
  readonly path: string;
  readonly side: Side;
  readonly hypothesisId: HypothesisId;
  /** If set, the confidences are adapted to its reference, which `evaluation` lacks. */
  readonly labelled: Evaluation | undefined;

  constructor(
    evaluation: Evaluation,
    path: string,
    side: Side = 'hypothesis',
    hypothesisId: HypothesisId = { systemIndex: 0, rank: 0 },
    labelled?: Evaluation,
  ) {
    this.labelled = labelled;
    this.evaluation = evaluation;
    this.path = path;
    this.side = side;
    this.hypothesisId = hypothesisId;
    const { reference, systems } = evaluation;
    this.system = systems[hypothesisId.systemIndex];
    this.hypothesis =
      hypothesisId.rank === 0 ? this.system.tokenized : this.system.nbest[hypothesisId.rank];
    const showsReference = side === 'reference' && reference !== undefined;
    this.tokenized = showsReference ? reference : this.hypothesis;
    this.otherTokenized = showsReference ? this.hypothesis : reference;
    this.sourceIndex = this.tokenized.transcript.sources.findIndex(
      (source) => source.path === path,
    );
  }

  /**
   * Whether this is a lower-ranked N-best entry, which no error rate counts. Crowdsourced
   * transcriptions are unranked.
   */
  get isAlternative(): boolean {
    return this.hypothesisId.rank > 0 && !this.hypothesis.transcript.entries.list?.transcribers;
  }

  get source(): Source {
    return this.tokenized.transcript.sources[this.sourceIndex];
  }

  /** Calls `compute` once for each `key`. All views of the evaluation share the results. */
  getOrCompute<Key, Result>(compute: (key: Key) => Result, key: Key): Result {
    const results = this.evaluation.cache.getOrCompute(compute, () => new ResultCache());
    return results.getOrCompute(key, () => compute(key));
  }

  /** The part of the file that the ranges cover. */
  createExcerpt(ranges: readonly TextRange[]): Excerpt {
    const spans = (this.sourceIndex < 0 ? [] : ranges).map(({ start, end }) => ({
      start: positionToOffset(this.source, start),
      end: positionToOffset(this.source, end),
    }));
    return new Excerpt(this.tokenized, this.sourceIndex, spans, () =>
      this.getOrCompute(computeUtteranceBounds, this.tokenized),
    );
  }

  /**
   * Finds the scored word at `position`. `word` in the result is the first written word of its
   * token.
   */
  findWord(position: Position): WordOccurrence | undefined {
    const { offsets, words } = this.tokenized;
    const excerpt = this.createExcerpt([{ start: position, end: position }]);
    for (const utterance of excerpt.findUtterances()) {
      for (let token = offsets[utterance]; token < offsets[utterance + 1]; token++) {
        if (excerpt.hasToken(token)) {
          const word = words[token];
          const matchedWord =
            this.getTokenWords(word).find((wordIndex) => excerpt.hasWord(wordIndex)) ?? word;
          return { utterance, token, word, range: this.getWordRange(matchedWord) };
        }
      }
    }
    return undefined;
  }

  getRange(start: number, end: number): TextRange {
    return { start: offsetToPosition(this.source, start), end: offsetToPosition(this.source, end) };
  }

  getWordRange(word: number): TextRange {
    const { starts, ends } = this.tokenized.transcript.words;
    return this.getRange(starts[word], ends[word]);
  }

  /**
   * Returns the written words of the token that starts at `word`: `twenty one` may be one token.
   */
  getTokenWords(word: number, tokenized: TokenizedTranscript = this.tokenized): number[] {
    const lastWord = this.getOrCompute(computePhraseEnds, tokenized).get(word) ?? word;
    return Array.from({ length: lastWord - word + 1 }, (_, index) => word + index);
  }

  /** Empty without a reference, and where a list is too short to have this rank. */
  getOperations(utterance: number): Uint8Array {
    const { reference, scorer } = this.evaluation;
    const { hypothesis } = this;
    if (!reference || (this.hypothesisId.rank > 0 && hypothesis.entries[utterance] === ABSENT)) {
      return new Uint8Array();
    }
    const alignment = this.fullAlignment.value;
    return alignment
      ? getOperations(alignment, utterance)
      : scorer.score(getPhrase(reference, utterance), getPhrase(hypothesis, utterance));
  }

  getSteps(utterance: number): Step[] {
    const firstReference = this.evaluation.reference?.offsets[utterance];
    const firstHypothesis = this.hypothesis.offsets[utterance];
    return convertToSteps(this.getOperations(utterance), firstReference, firstHypothesis);
  }

  /** Returns the utterance's alignment, oriented to `side`. */
  getPairs(utterance: number): TokenPair[] {
    const steps = this.getSteps(utterance);
    return steps.map(({ operation, reference, hypothesis }) =>
      this.side === 'reference'
        ? { operation, currentToken: reference, otherToken: hypothesis }
        : { operation, currentToken: hypothesis, otherToken: reference },
    );
  }

  spellWord(word: number, tokenized: TokenizedTranscript = this.tokenized): string {
    return this.getTokenWords(word, tokenized)
      .map((wordIndex) => getWordSpelling(tokenized.transcript, wordIndex))
      .join(' ');
  }

  /** Tokens as their file spells them; normalised where a token is only part of a written word. */
  spellTokens(tokenized: TokenizedTranscript, positions: readonly number[]): string[] {
    return positions
      .filter((position) => position !== ABSENT)
      .map((position) => {
        const word = tokenized.words[position];
        const isPartOfWord =
          tokenized.words[position - 1] === word || tokenized.words[position + 1] === word;
        return isPartOfWord
          ? this.evaluation.vocabulary.words[tokenized.tokens[position]]
          : this.spellWord(word, tokenized);
      });
  }
}
