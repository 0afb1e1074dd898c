import { parse as parseJsonc } from 'jsonc-parser';
import { createIndexRange } from '../../base/indexRange.ts';
import { InputError } from '../../base/problem.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { selectBestWords } from '../../inputs/pairing/selectWords.ts';
import { readTexts } from '../../inputs/textPlan.ts';
import { withFirstBranches } from '../../text/alternations.ts';
import { getTokens, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';

/** One way to write a term. */
interface TermForm {
  readonly term: string;
  readonly text: string;
}

/** A trie of terms. `forms` are those that end at a node. */
interface TermNode {
  forms?: TermForm[];
  children?: Map<number, TermNode>;
}

export interface TermOccurrence {
  /** As written in the list. */
  readonly term: string;
  /** The tokens from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
}

const QUOTED_ITEM = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/g;
const INNER_SYMBOL = /(?<=\p{L})[&+.](?=\p{L})/u;
const ITEM_SEPARATOR = /[\t,;|]/;

/** The terms of `settings.terms`, normalised as the transcripts are. */
export class TermList {
  /** For a table: the utterances that it does not list have no terms. */
  private readonly rootsByUtterance: (TermNode | undefined)[] | undefined;
  private readonly commonRoot: TermNode = {};

  constructor(evaluation: Evaluation, path: string) {
    const text = evaluation.fileSystem.readText(path, evaluation.settings.encoding);
    const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() !== '');
    const termsById = parseTable(lines, evaluation);
    const terms = termsById ? [...new Set([...termsById.values()].flat())] : lines.map(unquoteCell);
    const texts = terms.flatMap(listForms).map(({ text }) => text);
    const tokensByText = tokenizeTexts(evaluation, path, texts);
    if (![...tokensByText.values()].some(({ length }) => length > 0)) {
      throw InputError.fromMessage(path, 'holds no terms. Write one word or phrase on each line.');
    }
    const addTerms = (root: TermNode, rootTerms: readonly string[]): TermNode => {
      for (const form of rootTerms.flatMap(listForms)) {
        addForm(root, form, tokensByText.get(form.text)!);
      }
      return root;
    };
    if (termsById) {
      const { utteranceIds, recordings } = evaluation.utteranceSet;
      this.rootsByUtterance = utteranceIds.map((id, utterance) =>
        addTerms({}, termsById.get(id) ?? termsById.get(recordings[utterance]) ?? []),
      );
    } else {
      addTerms(this.commonRoot, terms);
    }
  }

  /** Returns the longest matches among the tokens at `positions`, from left to right. */
  findOccurrences(
    tokenized: TokenizedTranscript,
    positions: readonly number[],
    utterance: number,
  ): TermOccurrence[] {
    const root = this.rootsByUtterance?.[utterance] ?? this.commonRoot;
    const tokens = positions.map((position) => tokenized.tokens[position]);
    // Normalisation makes "A&T" equal to "at", so such a symbol must also be in the written words.
    const hasSymbol = ({ text }: TermForm, start: number, end: number): boolean => {
      const symbol = INNER_SYMBOL.exec(text)?.[0];
      const { transcript, words } = tokenized;
      return (
        !symbol ||
        positions
          .slice(start, end)
          .some((position) => getWordSpelling(transcript, words[position]).includes(symbol))
      );
    };
    const occurrences: TermOccurrence[] = [];
    for (let start = 0; start < tokens.length;) {
      let longest: TermOccurrence | undefined;
      let node = root.children?.get(tokens[start]);
      for (let end = start + 1; node; end++) {
        const form = node.forms?.find((candidate) => hasSymbol(candidate, start, end));
        longest = form ? { term: form.term, start, end } : longest;
        node = node.children?.get(tokens[end]);
      }
      if (longest) {
        occurrences.push(longest);
      }
      start = longest?.end ?? start + 1;
    }
    return occurrences;
  }
}

/** Undefined unless the settings name a list. */
export const getTermList = cachePerOwner((evaluation: Evaluation): TermList | undefined => {
  const path = evaluation.settings.terms;
  return path === undefined ? undefined : new TermList(evaluation, path);
});

/** The lines are a table if some begin with an utterance's id and a separator. */
function parseTable(
  lines: readonly string[],
  { utteranceSet }: Evaluation,
): Map<string, string[]> | undefined {
  const ids = new Set([...utteranceSet.utteranceIds, ...utteranceSet.recordings]);
  const rows = lines.map((line) => /^"?([^\t,;"]+)"?[\t,;](.*)$/.exec(line));
  if (!rows.some((row) => row && ids.has(row[1].trim()))) {
    return undefined;
  }
  const termsById = new Map<string, string[]>();
  for (const [, id, cells] of rows.filter((row) => row !== null)) {
    termsById.set(id.trim(), [...(termsById.get(id.trim()) ?? []), ...parseItems(cells)]);
  }
  return termsById;
}

/** Reads a JSON or Python list, or items between separators. */
function parseItems(cells: string): string[] {
  const text = unquoteCell(cells);
  if (!text.startsWith('[')) {
    return text.split(ITEM_SEPARATOR).map(unquoteCell).filter(Boolean);
  }
  return Array.from(text.matchAll(QUOTED_ITEM), ([literal, doubleQuoted, singleQuoted]) =>
    doubleQuoted === undefined
      ? singleQuoted.replaceAll("\\'", "'")
      : (parseJsonc(literal) as string),
  );
}

/** A spreadsheet quotes a cell that holds a separator or a quotation mark. */
function unquoteCell(cell: string): string {
  const text = cell.trim();
  return /^"(?:[^"]|"")*"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
}

/** A term such as "R&D" is also transcribed as its parts, "r d". */
function listForms(term: string): TermForm[] {
  const texts = new Set([term, term.split(INNER_SYMBOL).join(' ')]);
  return Array.from(texts, (text) => ({ term, text }));
}

function tokenizeTexts(
  evaluation: Evaluation,
  path: string,
  texts: readonly string[],
): Map<string, Int32Array> {
  const transcript = readTexts(path, texts);
  const selection = selectBestWords(
    { transcript, utterances: createIndexRange(texts.length) },
    texts.length,
  );
  const tokenized = withFirstBranches(evaluation.tokenizer.tokenize(selection, 'reference'));
  return new Map(texts.map((text, index) => [text, getTokens(tokenized, index)]));
}

function addForm(root: TermNode, form: TermForm, tokens: Int32Array): void {
  let node = root;
  for (const token of tokens) {
    const children = (node.children ??= new Map<number, TermNode>());
    node = children.get(token) ?? {};
    children.set(token, node);
  }
  (node.forms ??= []).push(form);
}
