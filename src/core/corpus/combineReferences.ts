import { concatenateTranscripts } from '../transcript/concatenateTranscripts.ts';
import { haveSameTokens } from '../transcript/previousResult.ts';
import { ABSENT, Mark, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { Markup } from '../transcript/transcript.ts';

/**
 * Returns one reference in which each utterance is an alternation of the distinct texts that
 * `references` have for it. Every result then takes several references as it takes an STM's
 * alternations, and each system is aligned with the text that it matches best.
 */
export function combineReferences(references: readonly TokenizedTranscript[]): TokenizedTranscript {
  const [{ entries }] = references;
  let wordCount = 0;
  const branches = references.map((reference) => {
    const firstWord = wordCount;
    wordCount += reference.transcript.words.ids.length;
    return { reference, firstWord };
  });
  const tokens: number[] = [];
  const marks: number[] = [];
  const words: number[] = [];
  const lastWords: number[] = [];
  const addToken = (token: number, mark: number, word: number, lastWord = word): void => {
    tokens.push(token);
    marks.push(mark);
    words.push(word);
    lastWords.push(lastWord);
  };
  const offsets = new Int32Array(entries.length + 1);
  entries.forEach((_, utterance) => {
    const distinct = selectDistinctBranches(branches, utterance);
    // Markup has no word of its own, so it is located at a neighbouring one.
    let nearestWord = findFirstWord(distinct, utterance);
    const addMarkup = (token: number): void => {
      if (distinct.length > 1) {
        addToken(token, Mark.ReferenceBoundary, nearestWord);
      }
    };
    distinct.forEach(({ reference, firstWord }, index) => {
      addMarkup(index === 0 ? Markup.Open : Markup.Next);
      const [start, end] = reference.offsets.subarray(utterance);
      for (let position = start; position < end; position++) {
        nearestWord = firstWord + reference.words[position];
        const lastWord = firstWord + (reference.lastWords ?? reference.words)[position];
        const mark = reference.marks?.[position] ?? 0;
        addToken(reference.tokens[position], mark, nearestWord, lastWord);
      }
      if (start === end) {
        addMarkup(Markup.Null);
      }
    });
    addMarkup(Markup.Close);
    offsets[utterance + 1] = tokens.length;
  });
  return {
    transcript: concatenateTranscripts(references.map(({ transcript }) => transcript)),
    entries,
    offsets,
    tokens: Int32Array.from(tokens),
    marks: Uint8Array.from(marks),
    words: Int32Array.from(words),
    lastWords: Int32Array.from(lastWords),
  };
}

interface Branch {
  readonly reference: TokenizedTranscript;
  /** The index of its first word in the concatenated transcript. */
  readonly firstWord: number;
}

function selectDistinctBranches(branches: readonly Branch[], utterance: number): Branch[] {
  const present = branches.filter(
    ({ reference }, index) => index === 0 || reference.entries[utterance] !== ABSENT,
  );
  const isRepeated = ({ reference }: Branch, index: number): boolean =>
    present
      .slice(0, index)
      .some((earlier) => haveSameTokens(earlier.reference, utterance, reference, utterance));
  return present.filter((branch, index) => !isRepeated(branch, index));
}

function findFirstWord(branches: readonly Branch[], utterance: number): number {
  const branch = branches.find(
    ({ reference: { offsets } }) => offsets[utterance] < offsets[utterance + 1],
  );
  return branch
    ? branch.firstWord + branch.reference.words[branch.reference.offsets[utterance]]
    : 0;
}
