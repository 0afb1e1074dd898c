import { UNDECODABLE_CHARACTER } from '../../base/source.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { isSpace } from '../../transcript/characters.ts';
import { addPlainWords } from '../scanning/plainWords.ts';
import type { Cell } from '../tables/cells.ts';
import { INVALID_UTF8_MESSAGE } from '../fileValidation.ts';

/** For each character of a JSON string and for its end, the offset in the source. */
function computeSourceOffsets(text: string, { value, start }: Cell): number[] {
  const offsets = [start];
  for (let offset = start; offsets.length <= value.length; offsets.push(offset)) {
    if (text[offset++] === '\\') {
      offset += text[offset] === 'u' ? 5 : 1;
    }
  }
  return offsets;
}

/** The parts of `string` between consecutive `boundaries`, which are offsets in its value. */
export function sliceJsonString(text: string, string: Cell, boundaries: readonly number[]): Cell[] {
  const { value, start, end } = string;
  const offsets = value.length === end - start ? undefined : computeSourceOffsets(text, string);
  return boundaries.slice(1).map((partEnd, index) => ({
    value: value.slice(boundaries[index], partEnd),
    start: offsets?.[boundaries[index]] ?? start + boundaries[index],
    end: offsets?.[partEnd] ?? start + partEnd,
  }));
}

/** Splits a JSON string at white space. The source offsets of each word account for escapes. */
export function splitJsonString(text: string, string: Cell): Cell[] {
  const { value, start, end } = string;
  const offsets = value.length === end - start ? undefined : computeSourceOffsets(text, string);
  const words: Cell[] = [];
  for (let index = 0; index < value.length; index++) {
    const wordStart = index;
    while (index < value.length && !isSpace(value.charCodeAt(index))) {
      index++;
    }
    if (index > wordStart) {
      words.push({
        value: value.slice(wordStart, index),
        start: offsets?.[wordStart] ?? start + wordStart,
        end: offsets?.[index] ?? start + index,
      });
    }
  }
  return words;
}

/**
 * Reports invalid bytes only within a word, because whisper.cpp splits characters between tokens.
 */
export function addJsonWord(builder: TranscriptBuilder, { value, start, end }: Cell): void {
  const source = builder.sources[builder.sourceIndex];
  if (value.includes(UNDECODABLE_CHARACTER)) {
    builder.problems.add({ source, start, end }, 'error', INVALID_UTF8_MESSAGE);
  }
  builder.words.add(builder.vocabulary.intern(value), start, end);
}

export function addJsonWords(builder: TranscriptBuilder, string: Cell): void {
  const { text } = builder.sources[builder.sourceIndex];
  const { value, start, end } = string;
  if (value.length === end - start && !value.includes(UNDECODABLE_CHARACTER)) {
    addPlainWords(builder, text, start, end);
  } else {
    splitJsonString(text, string).forEach((word) => addJsonWord(builder, word));
  }
}
