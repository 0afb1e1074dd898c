import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { FusedUtterance } from './fusedUtterance.ts';
import {
  capitalizeWord,
  Casing,
  getTrailingPunctuation,
  endsSentence,
  hasCapital,
  computeReadability,
  type WritingStyle,
} from './writingStyle.ts';

const TRAILING_JOINER = /(?<=.)[\p{Pd}/ ]+$/u;

/** How some of the fused tokens are written. */
export interface Spelling {
  readonly text: string;
  /** How many tokens it covers. */
  readonly length: number;
}

export interface SpellingContext {
  /** Whether the tokens are characters, each to be spelled by itself where that is possible. */
  readonly isByCharacter: boolean;
  /** False where case and punctuation are part of the tokens, and so must not be touched. */
  readonly mayRestyle: boolean;
  readonly words: readonly string[];
  getStyle(tokenized: TokenizedTranscript, utterance: number): WritingStyle;
  isProperNoun(token: number): boolean;
}

/** Writes an utterance's fused tokens as the most readable of their voters did. */
export class Speller {
  /**
   * Voters sorted by readability, then agreement with the fusion, then path: never by argument
   * order.
   */
  private readonly order: number[] = [];
  /** By voter. */
  private readonly styles: WritingStyle[] = [];
  private readonly readability: number[] = [];
  private readonly agreement: number[] = [];
  /** By voter, its proposed spelling of the current token. A length of 0 means no proposal. */
  private readonly texts: string[] = [];
  private readonly lengths: number[] = [];
  private readonly fused: FusedUtterance;
  private readonly context: SpellingContext;

  constructor(fused: FusedUtterance, context: SpellingContext) {
    this.fused = fused;
    this.context = context;
  }

  /** Ranks the voters of the utterance that `fused` has loaded. */
  rankVoters(): void {
    const { order, styles, readability, agreement } = this;
    const { voters, utterance } = this.fused;
    for (let voter = 0; voter < voters.length; voter++) {
      order[voter] = voter;
      styles[voter] = this.context.getStyle(voters[voter].tokenized, utterance);
      readability[voter] = computeReadability(styles[voter]);
      agreement[voter] = this.countWins(voter);
    }
    order.length = voters.length;
    order.sort(this.compareVoters);
  }

  /** `previous` is the word written before, if any. */
  spellToken(index: number, previous: string | undefined): Spelling {
    const { isByCharacter, mayRestyle, words } = this.context;
    const voter = this.selectVoter(index, !isByCharacter) ?? this.selectVoter(index, isByCharacter);
    const spelling =
      voter === undefined
        ? { text: words[this.fused.getToken(index)], length: 1 }
        : { text: this.texts[voter], length: this.lengths[voter] };
    const isReadable =
      voter !== undefined && this.readability[voter] === this.readability[this.order[0]];
    return isReadable || !mayRestyle
      ? spelling
      : this.restyleSpelling(spelling, index, voter, previous);
  }

  private readonly compareVoters = (first: number, second: number): number => {
    const { readability, agreement } = this;
    const path = this.fused.voters[first].tokenized.transcript.path;
    const otherPath = this.fused.voters[second].tokenized.transcript.path;
    return (
      readability[second] - readability[first] ||
      agreement[second] - agreement[first] ||
      Number(path > otherPath) - Number(path < otherPath)
    );
  };

  private countWins(voter: number): number {
    let wins = 0;
    for (let index = 0; index < this.fused.length; index++) {
      wins += this.fused.getVotedPosition(index, voter) === ABSENT ? 0 : 1;
    }
    return wins;
  }

  /**
   * Returns the voter with the most frequent proposal, among the most readable voters that have
   * one.
   */
  private selectVoter(index: number, useWholeRun: boolean): number | undefined {
    const { order, readability, texts, lengths } = this;
    let minReadability = -Infinity;
    let topVoter: number | undefined;
    let margin = 0;
    for (let rank = 0; rank < order.length; rank++) {
      const voter = order[rank];
      lengths[voter] =
        readability[voter] < minReadability ? 0 : this.proposeSpelling(index, voter, useWholeRun);
      if (lengths[voter] > 0) {
        topVoter ??= voter;
        minReadability = readability[topVoter];
        margin += texts[voter] === texts[topVoter] ? 1 : -1;
      }
      // The first proposal wins a tie, so stop when the remaining voters cannot change the result.
      if (margin >= order.length - 1 - rank && topVoter !== undefined) {
        return topVoter;
      }
    }
    return this.findMostFrequentProposer();
  }

  private findMostFrequentProposer(): number | undefined {
    const { order, texts, lengths } = this;
    const proposers = order.filter((voter) => lengths[voter] > 0);
    const counts = new Map<string, number>();
    proposers.forEach((voter) => counts.set(texts[voter], (counts.get(texts[voter]) ?? 0) + 1));
    const maxCount = Math.max(...counts.values());
    return proposers.find((voter) => counts.get(texts[voter]) === maxCount);
  }

  /**
   * Stores the voter's whole run, or this token's part of it, in `texts`. Returns the number of
   * tokens covered.
   */
  private proposeSpelling(index: number, voter: number, useWholeRun: boolean): number {
    const position = this.fused.getVotedPosition(index, voter);
    if (position === ABSENT) {
      return 0;
    }
    const writtenWords = this.fused.voters[voter].seek(position);
    if (useWholeRun) {
      const length = this.fused.getIntactRunLength(index, voter);
      if (length === 0 || this.splitsWinningWord(index, length, voter)) {
        return 0;
      }
      this.texts[voter] = writtenWords.text;
      return length;
    }
    const piece = writtenWords.getPiece(position) ?? '';
    this.texts[voter] = this.context.isByCharacter ? piece : piece.replace(TRAILING_JOINER, '');
    return piece ? 1 : 0;
  }

  /**
   * Whether the token after the voter's run won without that voter, as part of a longer word: the
   * `5.` of one voter cannot stand for the `5%` of the others.
   */
  private splitsWinningWord(index: number, length: number, voter: number): boolean {
    const { fused } = this;
    return (
      index + length < fused.length &&
      fused.getVotedPosition(index + length, voter) === ABSENT &&
      this.order.some(
        (other) =>
          fused.getVotedPosition(index, other) !== ABSENT &&
          fused.getIntactRunLength(index, other) > length,
      )
    );
  }

  /** Applies the top voter's case and punctuation to a word that only less readable voters had. */
  private restyleSpelling(
    spelling: Spelling,
    index: number,
    voter: number | undefined,
    previous: string | undefined,
  ): Spelling {
    const { styles } = this;
    const { isByCharacter } = this.context;
    const { casing, isPunctuated } = styles[this.order[0]];
    const voterStyle = voter === undefined ? undefined : styles[voter];
    let { text } = spelling;
    if (voterStyle?.casing !== casing) {
      text = casing === Casing.Upper ? text.toUpperCase() : text.toLowerCase();
      const isCapital = isByCharacter
        ? hasCapital(this.getTopVoterText(index))
        : this.isSentenceStart(previous) || this.context.isProperNoun(this.fused.getToken(index));
      text = casing === Casing.Mixed && isCapital ? capitalizeWord(text) : text;
    }
    if (isPunctuated && !voterStyle?.isPunctuated && !getTrailingPunctuation(text)) {
      text += getTrailingPunctuation(this.getTopVoterText(index + spelling.length - 1));
    }
    return { text, length: spelling.length };
  }

  /**
   * An utterance may start mid-sentence, so its first word follows the top voter's capitalisation.
   */
  private isSentenceStart(previous: string | undefined): boolean {
    if (previous !== undefined) {
      return endsSentence(previous);
    }
    const topVoter = this.fused.voters[this.order[0]];
    const { offsets } = topVoter.tokenized;
    const { utterance } = this.fused;
    const isEmpty = offsets[utterance] === offsets[utterance + 1];
    return isEmpty || hasCapital(topVoter.seek(offsets[utterance]).text);
  }

  /** What the most readable voter wrote in this token's slot. */
  private getTopVoterText(index: number): string {
    const [topVoter] = this.order;
    const position = this.fused.getAlignedPosition(index, topVoter);
    if (position === ABSENT) {
      return '';
    }
    const writtenWords = this.fused.voters[topVoter].seek(position);
    return (
      writtenWords.getPiece(position) ??
      (position === writtenWords.end - 1 ? writtenWords.text : '')
    );
  }
}
