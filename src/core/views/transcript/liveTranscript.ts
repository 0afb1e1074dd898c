import { Lazy } from '../../base/lazy.ts';
import { ResultCache } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpeaker } from '../../transcript/transcript.ts';
import { findTokenAudioFile, findRangeEntry } from '../audio/utteranceAudioFile.ts';
import { FileView } from '../editor/fileView.ts';
import { findNearestSpan, toSourceLocation } from '../editor/sourceLocation.ts';
import { isRightToLeft } from '../editor/textDirection.ts';
import { createSystemKey } from '../report/browsing/utteranceStore.ts';
import type { DetailLevel, KeyedWordAddress, WordLocation } from '../report/reportViews.ts';
import { ParagraphPredictor } from './paragraphPredictor.ts';
import { splitIntoParagraphs, type ParagraphRange } from './paragraphRanges.ts';
import type { TranscriptStore } from './transcriptBrowser.ts';
import type { TranscriptParagraph, TranscriptPosition } from './transcriptViews.ts';
import { createParagraphWords, UtterancePieces } from './paragraphWords.ts';

/** The paragraphs of an evaluation's first system, each computed on demand. */
export class LiveTranscript implements TranscriptStore {
  readonly omittedUtteranceCount = 0;
  readonly systemName: string;
  readonly hasReference: boolean;
  private readonly ranges = new Lazy(() => splitIntoParagraphs(this.view.tokenized));
  private readonly piecesByUtterance = new ResultCache();
  private readonly paragraphs = { quick: new ResultCache(), full: new ResultCache() };
  private readonly predictor: ParagraphPredictor;
  private readonly view: FileView;

  constructor(evaluation: Evaluation) {
    const [{ name, transcript }] = evaluation.systems;
    this.view = new FileView(evaluation, transcript.path);
    this.predictor = new ParagraphPredictor(this.view);
    this.systemName = name;
    this.hasReference = evaluation.reference !== undefined;
  }

  get paragraphCount(): number {
    return this.ranges.value.length;
  }

  getParagraph(index: number, detailLevel: DetailLevel): TranscriptParagraph {
    return this.paragraphs[detailLevel].getOrCompute(index, () => {
      this.view.evaluation.progress.report('Reading the transcript', index / this.paragraphCount);
      const range = this.ranges.value[index];
      if (detailLevel === 'quick') {
        return this.createParagraph(range, this.ranges.value[index - 1]);
      }
      const paragraph = this.getParagraph(index, 'quick');
      return this.predictor.addPredictions(
        paragraph,
        range,
        findTokenAudioFile(this.view.evaluation, range)?.path,
      );
    });
  }

  /** For an exported page, which has no review and so needs no `writtenWords`. */
  listParagraphs(utterances: ReadonlySet<number>): TranscriptParagraph[] {
    return this.ranges.value
      .flatMap(({ utterance }, index) =>
        utterances.has(utterance) ? this.getParagraph(index, 'full') : [],
      )
      .map((paragraph) => ({
        ...paragraph,
        words: paragraph.words.map((word) => ({ ...word, writtenWords: undefined })),
      }));
  }

  /** Null if `address` is not a word of the first system. */
  findWord({ id, key, position }: KeyedWordAddress): TranscriptPosition | null {
    const { evaluation, tokenized } = this.view;
    const utterance = evaluation.utteranceIds.indexOf(id);
    const token = tokenized.offsets[utterance] + position;
    const paragraph = this.ranges.value.findIndex(
      (range) => range.utterance === utterance && token < range.endToken,
    );
    if (paragraph < 0 || key !== createSystemKey(this.systemName)) {
      return null;
    }
    const { words } = this.getParagraph(paragraph, 'quick');
    const word = words.findLastIndex((item) => item.tokenCount > 0 && item.position <= position);
    return { paragraph, word: Math.max(0, word) };
  }

  locateWord({ paragraph, word }: TranscriptPosition): WordLocation | null {
    if (paragraph >= this.paragraphCount) {
      return null;
    }
    const { tokenized } = this.view;
    const { utterance, words } = this.getParagraph(paragraph, 'quick');
    const target = words.at(word);
    const span =
      target &&
      findNearestSpan(tokenized, utterance, tokenized.offsets[utterance] + target.position);
    if (!span) {
      return null;
    }
    // A character of unspaced text is located within its written word, unless the file escapes it.
    const writtenWord = tokenized.words[tokenized.offsets[utterance] + target.position];
    const precedingText = words
      .slice(0, word)
      .filter(
        ({ position, tokenCount }) =>
          tokenCount > 0 &&
          tokenized.words[tokenized.offsets[utterance] + position] === writtenWord,
      )
      .map(({ text }) => text)
      .join('');
    const isVerbatim =
      target.tokenCount > 0 && span.source.text.startsWith(precedingText + target.text, span.start);
    const start = span.start + (isVerbatim ? precedingText.length : 0);
    const { path, range } = toSourceLocation({ ...span, start });
    return { path, ...range.start, length: isVerbatim ? target.text.length : span.end - start };
  }

  private createParagraph(
    range: ParagraphRange,
    previousRange: ParagraphRange | undefined,
  ): TranscriptParagraph {
    const { utterance, firstToken, endToken } = range;
    const { evaluation, tokenized } = this.view;
    const { transcript } = tokenized;
    const pieces = this.piecesByUtterance.getOrCompute(
      utterance,
      () => new UtterancePieces(this.view, utterance),
    );
    const words = createParagraphWords(this.view, range, pieces.slice(range));
    const isEmpty = firstToken === endToken;
    const id = evaluation.utteranceIds[utterance];
    const isNewId = id !== evaluation.utteranceIds[previousRange?.utterance ?? ABSENT];
    const entrySeconds = transcript.entries.beginSeconds?.[findRangeEntry({ ...range, tokenized })];
    const audioFile = findTokenAudioFile(evaluation, range);
    return {
      utterance,
      heading: isNewId ? id : undefined,
      speaker: (!isEmpty && getWordSpeaker(transcript, tokenized.words[firstToken])) || undefined,
      beginSeconds: [...words.map((word) => word.beginSeconds), entrySeconds].find(Number.isFinite),
      audioOffsetSeconds: audioFile?.offsetSeconds,
      audioName: evaluation.fileSystem.getBaseName(
        audioFile?.path ?? evaluation.utteranceSet.recordings[utterance],
      ),
      isRightToLeft: isRightToLeft(
        words.map(({ text, referenceText = '' }) => text + referenceText),
      ),
      words,
    };
  }
}
