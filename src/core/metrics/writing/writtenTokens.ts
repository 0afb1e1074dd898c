import { Aligner } from '../../alignment/aligner.ts';
import { convertToSteps } from '../../alignment/alignment.ts';
import { Lazy } from '../../base/lazy.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { revNlpFormat } from '../../formats/readers/revNlp.ts';
import { createPunctuationReader } from '../../formats/readers/revNlpTags.ts';
import { selectBestWords } from '../../inputs/pairing/selectWords.ts';
import { withFirstBranches } from '../../text/alternations.ts';
import type { WordSelection } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import { Vocabulary } from '../../transcript/vocabulary.ts';

const DEFAULT_MARKS = '.,?';

/** The forms of each default mark in other scripts. */
const MARK_FORMS: Readonly<Record<string, string>> = {
  '.': '。．｡।॥۔։።',
  ',': '，、､،፣',
  '?': '？؟፧',
  '!': '！',
};

const UNSPACED_LETTER =
  '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}]';
/** A letter of an unspaced script, a word with its apostrophes, or any punctuation. */
const PIECE = new Lazy(
  () =>
    new RegExp(
      `(${UNSPACED_LETTER}\\p{M}*|(?:(?!${UNSPACED_LETTER})[\\p{L}\\p{N}\\p{M}]|(?<=\\p{L})['’](?=\\p{L}))+)|\\p{P}`,
      'gu',
    ),
);
const TAG = /^(<[^>]*>|\[[^\]]*\])\p{P}*$/u;

/** A word or a punctuation mark as it is written. */
export interface WrittenToken {
  /** A mark is given in its ASCII form, if it has one. */
  readonly text: string;
  readonly isMark: boolean;
  /** Equal for words that differ only in case, and for all marks. */
  readonly id: number;
  /** The index of its word in the transcript. */
  readonly word: number;
}

interface WrittenWords extends WordSelection {
  /** Returns the spelling of `word`, with the marks after it. */
  readonly readText: (word: number) => string;
}

/** Of an alternation, only the first branch is the text as written. */
function createWrittenWords(selection: WordSelection): WrittenWords {
  const { transcript, words } = selection;
  const tokens = words.map((word) => transcript.words.ids[word]);
  const readMarks =
    transcript.format === revNlpFormat.name ? createPunctuationReader(transcript) : () => '';
  return {
    ...withFirstBranches({ ...selection, tokens }),
    readText: (word) => getWordSpelling(transcript, word) + readMarks(word),
  };
}

/** Splits an evaluation's transcripts into words and marks, before any normalisation. */
class WrittenTokenizer {
  private readonly evaluation: Evaluation;
  private readonly markByForm = new Map<string, string>();
  private readonly vocabulary = new Vocabulary();
  private readonly piecesBySpelling = new Map<string, Omit<WrittenToken, 'word'>[]>();
  private readonly writtenWords: WrittenWords[] = [];

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
    for (const mark of (evaluation.settings.punctuationMarks ?? DEFAULT_MARKS).replace(/\s/g, '')) {
      for (const form of mark + (MARK_FORMS[mark] ?? '')) {
        this.markByForm.set(form, mark);
      }
    }
  }

  /** `side` is the index of a system, or "reference". */
  getTokens(side: number | 'reference', utterance: number): WrittenToken[] {
    const { offsets, words, readText } = this.getWrittenWords(side);
    return [...words.subarray(offsets[utterance], offsets[utterance + 1])].flatMap((word) =>
      this.splitSpelling(readText(word)).map((piece) => ({ ...piece, word })),
    );
  }

  /** Whether any token of the reference satisfies `predicate`. */
  hasReferenceToken(predicate: (token: Omit<WrittenToken, 'word'>) => boolean): boolean {
    const { format, spellings } = this.evaluation.reference!.transcript;
    const matches = (text: string): boolean => this.splitSpelling(text).some(predicate);
    if (format !== revNlpFormat.name) {
      return spellings.some(matches);
    }
    const { words, readText } = this.getWrittenWords('reference');
    return words.some((word) => matches(readText(word)));
  }

  private getWrittenWords(side: number | 'reference'): WrittenWords {
    const { plan, utteranceSet } = this.evaluation;
    const index = side === 'reference' ? 0 : plan.references.length + side;
    return (this.writtenWords[index] ??= createWrittenWords(
      selectBestWords(plan.pairing.mappings[index], utteranceSet.utteranceCount),
    ));
  }

  private splitSpelling(spelling: string): Omit<WrittenToken, 'word'>[] {
    let pieces = this.piecesBySpelling.get(spelling);
    if (!pieces) {
      const matches = TAG.test(spelling) ? [] : [...spelling.normalize().matchAll(PIECE.value)];
      pieces = matches.flatMap(([form, word]) => {
        const text = word ?? this.markByForm.get(form);
        const id = this.vocabulary.intern(word?.toLowerCase().replaceAll('’', "'") ?? '.');
        return text === undefined ? [] : { text, isMark: word === undefined, id };
      });
      this.piecesBySpelling.set(spelling, pieces);
    }
    return pieces;
  }
}

export const getWrittenTokenizer = cachePerOwner(
  (evaluation: Evaluation) => new WrittenTokenizer(evaluation),
);

/** Aligned tokens. A side is undefined where it has none. */
export interface WrittenPair {
  readonly reference?: WrittenToken;
  readonly hypothesis?: WrittenToken;
}

/** Aligns the words and marks of one utterance. All marks count as one token. */
export function alignWrittenTokens(
  evaluation: Evaluation,
  systemIndex: number,
  utterance: number,
): WrittenPair[] {
  const tokenizer = getWrittenTokenizer(evaluation);
  const reference = tokenizer.getTokens('reference', utterance);
  const hypothesis = tokenizer.getTokens(systemIndex, utterance);
  const [referenceIds, hypothesisIds] = [reference, hypothesis].map((tokens) =>
    Int32Array.from(tokens, ({ id }) => id),
  );
  const operations = new Aligner(evaluation.progress).align(referenceIds, hypothesisIds);
  return convertToSteps(operations).map((step) => ({
    reference: reference[step.reference],
    hypothesis: hypothesis[step.hypothesis],
  }));
}
