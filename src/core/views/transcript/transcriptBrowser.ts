// An exported page runs this too, so it must not import the engine.
import { LOW_CONFIDENCE_THRESHOLD } from '../report/browsing/utteranceStore.ts';
import type { DetailLevel } from '../report/reportViews.ts';
import type {
  StripBin,
  TranscriptMatch,
  TranscriptOutline,
  TranscriptParagraph,
  TranscriptPosition,
  TranscriptSearchResult,
  TranscriptWord,
} from './transcriptViews.ts';

const PARAGRAPHS_PER_PAGE = 20;
const MAX_STRIP_BINS = 200;
const MAX_MATCHES = 5000;

/** Paragraphs: computed on demand in the editor, and read from a snapshot in an exported file. */
export interface TranscriptStore extends Omit<TranscriptOutline, 'paragraphsPerPage'> {
  getParagraph(index: number, detailLevel: DetailLevel): TranscriptParagraph;
}

function isLowConfidence({ confidence = 1, droppedSpeech }: TranscriptWord): boolean {
  return confidence < LOW_CONFIDENCE_THRESHOLD || droppedSpeech !== undefined;
}

/** Removes case, accents, punctuation and spaces, which a search ignores. */
function foldText(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{P}\s\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/gu, '');
}

/** The transcript view's queries. */
export class TranscriptBrowser {
  private readonly transcriptStore: TranscriptStore;

  constructor(store: TranscriptStore) {
    this.transcriptStore = store;
  }

  getTranscriptOutline(): TranscriptOutline {
    const { systemName, hasReference, paragraphCount, omittedUtteranceCount } =
      this.transcriptStore;
    const paragraphsPerPage = PARAGRAPHS_PER_PAGE;
    return { systemName, hasReference, paragraphCount, paragraphsPerPage, omittedUtteranceCount };
  }

  getTranscriptPage(pageIndex: number, detailLevel: DetailLevel): TranscriptParagraph[] {
    const start = pageIndex * PARAGRAPHS_PER_PAGE;
    const length = Math.min(PARAGRAPHS_PER_PAGE, this.transcriptStore.paragraphCount - start);
    return Array.from({ length }, (_, index) =>
      this.transcriptStore.getParagraph(start + index, detailLevel),
    );
  }

  getTranscriptStrip(detailLevel: DetailLevel): StripBin[] {
    const paragraphs = Array.from({ length: this.transcriptStore.paragraphCount }, (_, index) =>
      this.transcriptStore.getParagraph(index, detailLevel),
    );
    const totalWordCount = paragraphs.reduce((sum, { words }) => sum + words.length, 0);
    const wordsPerBin = Math.ceil(totalWordCount / MAX_STRIP_BINS);
    const bins: { -readonly [Key in keyof StripBin]: StripBin[Key] }[] = [];
    paragraphs.forEach(({ words, condition }, paragraph) =>
      words.forEach((item, word) => {
        let bin = bins.at(-1);
        if (!bin || bin.wordCount === wordsPerBin) {
          bin = { start: { paragraph, word }, errorCount: 0, lowConfidenceCount: 0, wordCount: 0 };
          bins.push(bin);
        }
        bin.wordCount++;
        bin.errorCount += Number(item.error !== undefined);
        bin.lowConfidenceCount += Number(isLowConfidence(item));
        bin.condition ??= condition;
      }),
    );
    return bins;
  }

  /**
   * Finds the next (`step` 1) or previous (`step` -1) error or, without a reference, low-confidence
   * word, wrapping around. A null `from` starts at the first or last word.
   */
  findTranscriptMark(from: TranscriptPosition | null, step: 1 | -1): TranscriptPosition | null {
    const { paragraphCount, hasReference } = this.transcriptStore;
    const firstParagraph = from?.paragraph ?? (step > 0 ? 0 : paragraphCount - 1);
    for (let distance = 0; paragraphCount > 0 && distance <= paragraphCount; distance++) {
      const paragraph = (firstParagraph + step * distance + paragraphCount) % paragraphCount;
      const { words } = this.transcriptStore.getParagraph(
        paragraph,
        hasReference ? 'quick' : 'full',
      );
      const isTarget = (item: TranscriptWord, index: number): boolean =>
        (hasReference ? item.error !== undefined : isLowConfidence(item)) &&
        (distance > 0 || !from || step * (index - from.word) > 0);
      const word = step > 0 ? words.findIndex(isTarget) : words.findLastIndex(isTarget);
      if (word >= 0) {
        return { paragraph, word };
      }
    }
    return null;
  }

  /** A match begins at the start of a word, and lies within one paragraph. */
  searchTranscript(searchText: string): TranscriptSearchResult {
    const pattern = foldText(searchText);
    const matches: TranscriptMatch[] = [];
    for (
      let paragraph = 0;
      pattern && paragraph < this.transcriptStore.paragraphCount;
      paragraph++
    ) {
      const texts = this.transcriptStore
        .getParagraph(paragraph, 'quick')
        .words.map(({ text }) => foldText(text));
      texts.forEach((text, word) => {
        let wordCount = 1;
        while (
          text &&
          text.length < pattern.length &&
          pattern.startsWith(text) &&
          word + wordCount < texts.length
        ) {
          text += texts[word + wordCount++];
        }
        if (text.startsWith(pattern)) {
          matches.push({ paragraph, word, wordCount });
        }
      });
    }
    return { matches: matches.slice(0, MAX_MATCHES), totalCount: matches.length };
  }
}
