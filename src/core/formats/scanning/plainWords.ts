import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { isSpace } from '../../transcript/characters.ts';
import { getTextWindow } from './textWindow.ts';

/** Adds each run of non-space characters as a word. */
export function addPlainWords(
  builder: TranscriptBuilder,
  text: string,
  from: number,
  to: number,
): void {
  const window = getTextWindow();
  for (let start = from; start < to;) {
    let end = Math.min(start + window.capacity, to);
    while (end < to && end > start && !isSpace(text.charCodeAt(end - 1))) {
      end--;
    }
    if (end > start) {
      window.load(text, start, end);
      window.addWords(builder);
    } else {
      // One word fills the whole window.
      while (end < to && !isSpace(text.charCodeAt(end))) {
        end++;
      }
      builder.words.add(builder.vocabulary.internSpan(text, start, end), start, end);
    }
    start = end;
  }
}
