import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { WordColumns } from '../../transcript/wordColumns.ts';
import { isSpace } from '../../transcript/characters.ts';
import { addNistWord, isNullWord } from './nistWords.ts';
import { addPlainWords } from './plainWords.ts';

export const MAX_ALTERNATION_DEPTH = 30;

const OPEN_BRACE = 0x7b;
const SLASH = 0x2f;
const CLOSE_BRACE = 0x7d;

const ANY_SYNTAX = /[{@\\]|\d\)/;
/** `{breath}` has no `/`, so it is a tag and not an alternation. */
const BRACED_WORD = /^\{[^{}/]+\}$/;

/** Adds the text of an STM or TRN line, with `{ a / b / @ }` as markup. */
export function addWordsWithMarkup(
  builder: TranscriptBuilder,
  text: string,
  from: number,
  to: number,
): void {
  if (!ANY_SYNTAX.test(text.slice(from, to))) {
    addPlainWords(builder, text, from, to);
    return;
  }
  const firstWord = builder.words.count;
  const error = addAlternations(builder, text, from, to);
  if (error) {
    builder.addWarning(
      error.offset,
      error.offset + 1,
      `${error.message} The line is read as plain words.`,
    );
    builder.words.count = firstWord;
    addPlainWords(builder, text, from, to);
  }
}

/** Ends a branch with `Next` or `Close`. As in sclite, an empty branch is dropped. */
function endBranch(words: WordColumns, markup: number, start: number, end: number): void {
  if (words.ids[words.count - 1] === Markup.Next) {
    words.count--;
  }
  if (words.ids[words.count - 1] !== Markup.Open) {
    words.add(markup, start, end);
  } else if (markup === Markup.Close) {
    words.count--;
  }
}

function addAlternations(
  builder: TranscriptBuilder,
  text: string,
  from: number,
  to: number,
): { offset: number; message: string } | undefined {
  const { words } = builder;
  const openBraceOffsets: number[] = [];
  let offset = from;
  while (offset < to) {
    const start = offset++;
    const code = text.charCodeAt(start);
    const isInAlternation = openBraceOffsets.length > 0;
    if (isSpace(code)) {
      continue;
    }
    if (isInAlternation && code === SLASH) {
      endBranch(words, Markup.Next, start, offset);
      continue;
    }
    if (isInAlternation && code === CLOSE_BRACE) {
      endBranch(words, Markup.Close, start, offset);
      openBraceOffsets.pop();
      continue;
    }
    const end = findWordEnd(text, start, to, isInAlternation);
    if (code === OPEN_BRACE && !BRACED_WORD.test(text.slice(start, end))) {
      if (openBraceOffsets.push(start) > MAX_ALTERNATION_DEPTH) {
        return { offset: start, message: `Alternations nest over ${MAX_ALTERNATION_DEPTH} deep.` };
      }
      words.add(Markup.Open, start, offset);
      continue;
    }
    if (!isNullWord(text, start, end)) {
      addNistWord(builder, text, start, end);
    } else if (isInAlternation) {
      words.add(Markup.Null, start, end);
    }
    offset = end;
  }
  return openBraceOffsets.length > 0
    ? { offset: openBraceOffsets[0], message: 'This "{" is never closed.' }
    : undefined;
}

/** Inside an alternation `/` and `}` end a word too, unless the word opened the brace: `m^{r}`. */
function findWordEnd(text: string, start: number, to: number, isInAlternation: boolean): number {
  let braceDepth = 0;
  for (let offset = start; offset < to; offset++) {
    const code = text.charCodeAt(offset);
    if (
      isSpace(code) ||
      (isInAlternation && (code === SLASH || (code === CLOSE_BRACE && braceDepth === 0)))
    ) {
      return offset;
    }
    if (code === OPEN_BRACE) {
      braceDepth++;
    } else if (code === CLOSE_BRACE) {
      braceDepth--;
    }
  }
  return to;
}
