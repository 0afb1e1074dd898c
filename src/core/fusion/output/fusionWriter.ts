import type { Ensemble } from '../../corpus/ensemble.ts';
import type { OutputWord } from '../../formats/outputUtterances.ts';
import type { Settings } from '../../settings/settings.ts';
import { toLowerAscii } from '../../text/nistNormalization.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { FusedUtterance } from './fusedUtterance.ts';
import { Speller } from './speller.ts';
import { TokenTimes } from './tokenTimes.ts';
import { Casing, findProperNouns, detectWritingStyle, type WritingStyle } from './writingStyle.ts';

/** Under the unit `mixed`, two such words must not run together. */
const SPACED_END = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Hangul}\p{Nd}]$/u;
const SPACED_START = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Hangul}\p{Nd}]/u;

/** Output text, and the range of fused tokens that it represents. */
interface OutputSpan {
  text: string;
  readonly first: number;
  end: number;
}

/** Turns the winning tokens back into the systems' own words, with times and confidences. */
export class FusionWriter {
  private readonly styles: ReadonlyMap<TokenizedTranscript, WritingStyle>;
  private readonly fused: FusedUtterance;
  private readonly times: TokenTimes;
  private readonly speller: Speller;
  private properNouns: ReadonlySet<number> | undefined;
  private readonly ensemble: Ensemble;
  private readonly settings: Settings;

  constructor(ensemble: Ensemble, settings: Settings) {
    this.ensemble = ensemble;
    this.settings = settings;
    this.styles = new Map(
      ensemble.members.map(({ tokenized }) => [tokenized, detectWritingStyle(tokenized)]),
    );
    this.fused = new FusedUtterance(ensemble, settings);
    this.times = new TokenTimes(this.fused);
    this.speller = new Speller(this.fused, {
      isByCharacter: settings.unit !== 'word',
      mayRestyle: settings.normalize !== 'none' && settings.normalize !== 'nist',
      words: ensemble.inputs.vocabulary.words,
      getStyle: (tokenized, utterance) => this.getStyle(tokenized, utterance),
      isProperNoun: (token) => this.isProperNoun(token),
    });
  }

  buildWords(utterance: number, withConfidences: boolean): OutputWord[] {
    const { fused } = this;
    fused.loadUtterance(utterance);
    const times = this.times.estimateTimes() ? this.times : undefined;
    const words: OutputWord[] = [];
    const spans = this.areTokensWords
      ? this.createTokenSpans(fused)
      : this.createSpelledSpans(fused);
    for (const span of spans) {
      addWords(words, span, withConfidences ? findMinConfidence(span, fused) : undefined, times);
    }
    return words;
  }

  /**
   * Without normalisation there is nothing to undo, and NIST rover outputs the tokens that it
   * compares.
   */
  private get areTokensWords(): boolean {
    const { normalize, unit, glm, replacements, optionalWords } = this.settings;
    const isRewritten = glm !== undefined || replacements !== undefined || optionalWords;
    return (normalize === 'none' || normalize === 'nist') && unit === 'word' && !isRewritten;
  }

  private createTokenSpans(fused: FusedUtterance): OutputSpan[] {
    const { words } = this.ensemble.inputs.vocabulary;
    const spans: OutputSpan[] = [];
    for (let index = 0; index < fused.length; index++) {
      spans.push({ text: words[fused.getToken(index)], first: index, end: index + 1 });
    }
    return spans;
  }

  private createSpelledSpans(fused: FusedUtterance): OutputSpan[] {
    const { speller } = this;
    const { normalize } = this.settings;
    const { words } = this.ensemble.inputs.vocabulary;
    speller.rankVoters();
    const spans: OutputSpan[] = [];
    let last: OutputSpan | undefined;
    for (let index = 0; index < fused.length;) {
      if (words[fused.getToken(index)] === ' ') {
        index++;
        continue;
      }
      const spelling = speller.spellToken(index, last?.text);
      const text = normalize === 'nist' ? toLowerAscii(spelling.text) : spelling.text;
      if (last?.end === index && this.continuesWord(fused, index)) {
        last.text += text;
      } else {
        last = { text, first: index, end: index };
        spans.push(last);
      }
      last.end = index += spelling.length;
    }
    return spans;
  }

  /** A character joins the one before it if most of its voters wrote no space there. */
  private continuesWord(fused: FusedUtterance, index: number): boolean {
    const { unit, countSpaces } = this.settings;
    if (unit === 'word' || (unit === 'char' && countSpaces)) {
      return unit === 'char';
    }
    const { words } = this.ensemble.inputs.vocabulary;
    if (
      unit === 'mixed' &&
      SPACED_END.test(words[fused.getToken(index - 1)]) &&
      SPACED_START.test(words[fused.getToken(index)])
    ) {
      return false;
    }
    let joinMargin = 0;
    fused.voters.forEach((writtenWords, voter) => {
      const position = fused.getVotedPosition(index, voter);
      if (position !== ABSENT && position > writtenWords.tokenized.offsets[fused.utterance]) {
        joinMargin += writtenWords.isRunContinuation(position) ? 1 : -1;
      }
    });
    return joinMargin > 0;
  }

  /**
   * In a table of transcribers the style is detected per utterance, because each may have another
   * transcriber.
   */
  private getStyle(tokenized: TokenizedTranscript, utterance: number): WritingStyle {
    return tokenized.transcript.entries.list?.transcribers
      ? detectWritingStyle(
          tokenized,
          tokenized.offsets[utterance],
          tokenized.offsets[utterance + 1],
        )
      : this.styles.get(tokenized)!;
  }

  private isProperNoun(token: number): boolean {
    const isCased = (tokenized: TokenizedTranscript): boolean =>
      this.styles.get(tokenized)?.casing === Casing.Mixed;
    this.properNouns ??= findProperNouns([...this.styles.keys()].filter(isCased));
    return this.properNouns.has(token);
  }
}

function findMinConfidence({ first, end }: OutputSpan, fused: FusedUtterance): number {
  let confidence = Infinity;
  for (let index = first; index < end; index++) {
    confidence = Math.min(confidence, fused.getConfidence(index));
  }
  return confidence;
}

/** Divides the span's time equally among its words, keeping begin times non-decreasing. */
function addWords(
  words: OutputWord[],
  { text, first, end }: OutputSpan,
  confidence: number | undefined,
  times: TokenTimes | undefined,
): void {
  const spellings = text.includes(' ') ? text.split(' ').filter(Boolean) : [text];
  for (let part = 0; part < spellings.length; part++) {
    const spelling = spellings[part];
    if (times) {
      const durationSeconds =
        Math.max(0, times.ends[end - 1] - times.begins[first]) / spellings.length;
      const begin = times.begins[first] + part * durationSeconds;
      const beginSeconds = Math.max(words.at(-1)?.beginSeconds ?? begin, begin);
      words.push({ spelling, confidence, beginSeconds, durationSeconds });
    } else {
      words.push({ spelling, confidence });
    }
  }
}
