import type { FeatureTable } from '../learning/featureTable.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { getWordEntry, type Transcript } from '../transcript/transcript.ts';

/**
 * The words of a tokenized transcript that come from one entry of its file. Evidence is keyed by
 * these spans and not by the utterances of an evaluation, which depend on the reference.
 */
export interface EntrySpan {
  readonly entry: number;
  /** The utterance or recording, without an N-best rank. */
  readonly id: string;
  /**
   * Word indices in the transcript. The tokens of one written word share its index and features.
   */
  readonly words: number[];
  /** Word `w` has the tokens from `tokenOffsets[w]` up to `tokenOffsets[w + 1]`. */
  readonly tokenOffsets: number[];
}

export function getEntrySpans({ transcript, words }: TokenizedTranscript): EntrySpan[] {
  const { wordOffsets } = transcript.entries;
  const spans: EntrySpan[] = [];
  let span: EntrySpan | undefined;
  for (let token = 0; token < words.length; token++) {
    const word = words[token];
    if (!span || word < wordOffsets[span.entry] || word >= wordOffsets[span.entry + 1]) {
      const entry = getWordEntry(transcript, word);
      span = { entry, id: getUtteranceId(transcript, entry), words: [], tokenOffsets: [token] };
      spans.push(span);
    }
    if (span.words.at(-1) !== word) {
      span.words.push(word);
    }
    span.tokenOffsets[span.words.length] = token + 1;
  }
  return spans;
}

function getUtteranceId({ entries }: Transcript, entry: number): string {
  return entries.list?.utteranceIds[entry] ?? entries.ids[entry];
}

/** Copies `row` to every token of `word` in `span`. */
export function setWordRow(
  { values }: FeatureTable,
  span: EntrySpan,
  word: number,
  row: ArrayLike<number>,
): void {
  for (let token = span.tokenOffsets[word]; token < span.tokenOffsets[word + 1]; token++) {
    values.set(row, token * row.length);
  }
}

/** Groups the spans of `hypotheses` by id, so that each lattice or recording is processed once. */
export function groupSpansById(
  hypotheses: readonly TokenizedTranscript[],
): Map<string, { hypothesisIndex: number; span: EntrySpan }[]> {
  const groups = new Map<string, { hypothesisIndex: number; span: EntrySpan }[]>();
  hypotheses.forEach((tokenized, hypothesisIndex) => {
    for (const span of getEntrySpans(tokenized)) {
      const group = groups.get(span.id) ?? [];
      groups.set(span.id, group);
      group.push({ hypothesisIndex, span });
    }
  });
  return groups;
}
