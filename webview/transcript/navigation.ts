import type {
  TranscriptOutline,
  TranscriptParagraph,
  TranscriptPosition,
} from '../../src/protocol/report.ts';
import type { ReportSource } from '../data/source.ts';

/** Resolves to undefined if `index` is out of range. */
export type ParagraphReader = (index: number) => Promise<TranscriptParagraph | undefined>;

/** Reads paragraphs without predictions, and keeps the last page. */
export function createParagraphReader(
  source: ReportSource,
  { paragraphsPerPage }: TranscriptOutline,
): ParagraphReader {
  let cached: { pageIndex: number; paragraphs: TranscriptParagraph[] } | undefined;
  return async (index) => {
    if (index < 0) {
      return undefined;
    }
    const pageIndex = Math.floor(index / paragraphsPerPage);
    if (cached?.pageIndex !== pageIndex) {
      const paragraphs = await source.query('getTranscriptPage', [pageIndex, 'quick']);
      cached = { pageIndex, paragraphs };
    }
    return cached.paragraphs.at(index % paragraphsPerPage);
  };
}

/** Returns the position after an arrow `key`. Left and right follow the paragraph's direction. */
export async function moveByArrowKey(
  readParagraph: ParagraphReader,
  from: TranscriptPosition,
  key: string,
): Promise<TranscriptPosition> {
  const current = await readParagraph(from.paragraph);
  const isVertical = key === 'ArrowUp' || key === 'ArrowDown';
  const forwardKey = current?.isRightToLeft ? 'ArrowLeft' : 'ArrowRight';
  const step = key === 'ArrowDown' || key === forwardKey ? 1 : -1;
  if (!isVertical && current?.words[from.word + step]) {
    return { paragraph: from.paragraph, word: from.word + step };
  }
  const adjacent = await readParagraph(from.paragraph + step);
  if (!adjacent) {
    return from;
  }
  const word = isVertical || step > 0 ? 0 : adjacent.words.length - 1;
  return { paragraph: from.paragraph + step, word };
}

/** The position of the word element that contains `target`. */
export function findElementPosition(target: EventTarget | null): TranscriptPosition | undefined {
  const word = (target as Element).closest<HTMLElement>('[data-word]');
  const paragraph = word?.closest<HTMLElement>('[data-paragraph]');
  return word && paragraph
    ? { paragraph: Number(paragraph.dataset.paragraph), word: Number(word.dataset.word) }
    : undefined;
}
