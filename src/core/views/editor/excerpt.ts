import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../../transcript/transcript.ts';

/** The start and end offsets of each utterance's words. A CTM's words need not be in line order. */
type UtteranceBounds = Readonly<Record<'starts' | 'ends', Int32Array>>;

export function computeUtteranceBounds({
  transcript,
  entries,
  offsets,
  words,
  lastWords = words,
}: TokenizedTranscript): UtteranceBounds {
  const starts = new Int32Array(entries.length);
  const ends = new Int32Array(entries.length);
  const { starts: wordStarts, ends: wordEnds } = transcript.words;
  for (let utterance = 0; utterance < entries.length; utterance++) {
    let start = 2 ** 31 - 1;
    let end = 0;
    for (let token = offsets[utterance]; token < offsets[utterance + 1]; token++) {
      for (let word = words[token]; word <= lastWords[token]; word++) {
        start = Math.min(start, wordStarts[word]);
        end = Math.max(end, wordEnds[word]);
      }
    }
    starts[utterance] = start;
    ends[utterance] = end;
  }
  return { starts, ends };
}

/** A set of spans of one source. Span ends are inclusive. */
export class Excerpt {
  private readonly tokenized: TokenizedTranscript;
  private readonly sourceIndex: number;
  private readonly spans: readonly { readonly start: number; readonly end: number }[];
  private readonly getBounds: () => UtteranceBounds;

  constructor(
    tokenized: TokenizedTranscript,
    sourceIndex: number,
    spans: readonly { readonly start: number; readonly end: number }[],
    getBounds: () => UtteranceBounds,
  ) {
    this.tokenized = tokenized;
    this.sourceIndex = sourceIndex;
    this.spans = spans;
    this.getBounds = getBounds;
  }

  hasWord(word: number): boolean {
    const { transcript } = this.tokenized;
    return (
      this.overlaps(transcript.words.starts[word], transcript.words.ends[word]) &&
      transcript.entries.sources[getWordEntry(transcript, word)] === this.sourceIndex
    );
  }

  hasToken(position: number): boolean {
    const { words, lastWords } = this.tokenized;
    for (let word = words[position]; word <= (lastWords ?? words)[position]; word++) {
      if (this.hasWord(word)) {
        return true;
      }
    }
    return false;
  }

  hasEntry(entry: number): boolean {
    const { sources, starts, ends } = this.tokenized.transcript.entries;
    return sources[entry] === this.sourceIndex && this.overlaps(starts[entry], ends[entry]);
  }

  /**
   * Finds the utterances with a word in the spans. An empty utterance is located at its id, and at
   * the preceding word.
   */
  findUtterances(): number[] {
    const { entries, offsets } = this.tokenized;
    const utterances: number[] = [];
    if (this.spans.length === 0) {
      return utterances;
    }
    const { starts, ends } = this.getBounds();
    for (let utterance = 0; utterance < entries.length; utterance++) {
      const end = offsets[utterance + 1];
      const isEmpty = offsets[utterance] === end;
      if (!isEmpty && !this.overlaps(starts[utterance], ends[utterance])) {
        continue;
      }
      let position = isEmpty ? Math.max(0, end - 1) : offsets[utterance];
      while (position < end && !this.hasToken(position)) {
        position++;
      }
      if (position < end || (isEmpty && this.hasEntry(entries[utterance]))) {
        utterances.push(utterance);
      }
    }
    return utterances;
  }

  private overlaps(start: number, end: number): boolean {
    for (const span of this.spans) {
      if (start <= span.end && end >= span.start) {
        return true;
      }
    }
    return false;
  }
}
