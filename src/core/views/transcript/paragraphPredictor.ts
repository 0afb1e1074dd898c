import { ResultCache } from '../../base/resultCache.ts';
import {
  getAcousticEvidence,
  type DroppedSpeech,
} from '../../evidence/acoustics/acousticEvidence.ts';
import { describeDroppedSpeech } from '../../evidence/acoustics/droppedSpeech.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../../transcript/transcript.ts';
import {
  findLikeliestCause,
  isConfidenceMarked,
  selectViewConfidence,
} from '../editor/confidenceMarks.ts';
import type { FileView } from '../editor/fileView.ts';
import type { ParagraphRange } from './paragraphRanges.ts';
import type { TranscriptParagraph, TranscriptWord } from './transcriptViews.ts';
import { CONDITION_LABELS, CONDITIONS } from '../../audio/conditions/acousticTracks.ts';

/** The mean probability from which a paragraph is said to have a condition. */
const CONDITION_THRESHOLD = 0.5;

/** Adds what needs a model or the audio to paragraphs. */
export class ParagraphPredictor {
  private readonly confidencesByUtterance = new ResultCache();
  private readonly droppedSpeechByAudioPath = new ResultCache();
  private readonly view: FileView;

  constructor(view: FileView) {
    this.view = view;
  }

  addPredictions(
    paragraph: TranscriptParagraph,
    range: ParagraphRange,
    audioPath: string | undefined,
  ): TranscriptParagraph {
    const words = paragraph.words.map((word) => this.addConfidence(word, range.utterance));
    if (audioPath === undefined || range.firstToken === range.endToken) {
      return { ...paragraph, words };
    }
    const utteranceToken = this.view.tokenized.offsets[range.utterance];
    for (const span of this.getDroppedSpeech(range, audioPath)) {
      const placement = span.previousToken === ABSENT ? 'before' : 'after';
      const token = placement === 'before' ? span.nextToken : span.previousToken;
      if (range.firstToken <= token && token < range.endToken) {
        const index = words.findLastIndex(({ position }) => utteranceToken + position <= token);
        const droppedSpeech = { placement, description: describeDroppedSpeech(span) } as const;
        words[index] = { ...words[index], droppedSpeech };
      }
    }
    return { ...paragraph, words, condition: this.findCondition(range) };
  }

  private addConfidence(word: TranscriptWord, utterance: number): TranscriptWord {
    const { view } = this;
    const confidences = this.confidencesByUtterance.getOrCompute(
      utterance,
      () => selectViewConfidence(view).confidence?.getValues(utterance) ?? new Float64Array(),
    );
    const wordConfidences = confidences.subarray(word.position, word.position + word.tokenCount);
    const confidence = Math.min(...wordConfidences);
    if (!Number.isFinite(confidence) || !isConfidenceMarked(view, confidence)) {
      return word;
    }
    const position = word.position + wordConfidences.indexOf(confidence);
    const isCorrect = view.otherTokenized !== undefined && !word.error;
    const cause = isCorrect
      ? undefined
      : findLikeliestCause(view, utterance, { position, confidence });
    return { ...word, confidence: Math.floor(100 * confidence) / 100, cause };
  }

  /** Empty if there is a reference, since its deletions are marked instead. */
  private getDroppedSpeech(range: ParagraphRange, audioPath: string): readonly DroppedSpeech[] {
    const { evaluation, tokenized } = this.view;
    if (evaluation.reference) {
      return [];
    }
    return this.droppedSpeechByAudioPath.getOrCompute(audioPath, () =>
      getAcousticEvidence(evaluation.corpus, tokenized)
        .getRecordings([getWordEntry(tokenized.transcript, tokenized.words[range.firstToken])])
        .flatMap(({ droppedSpeech }) => droppedSpeech),
    );
  }

  private findCondition({ firstToken, endToken }: ParagraphRange): string | undefined {
    const evidence = getAcousticEvidence(this.view.evaluation.corpus, this.view.tokenized);
    const means = CONDITIONS.map(() => 0);
    for (let token = firstToken; token < endToken; token++) {
      evidence.getTokenConditions(token)?.forEach((probability, condition) => {
        means[condition] += probability / (endToken - firstToken);
      });
    }
    const maxMean = Math.max(...means);
    return maxMean >= CONDITION_THRESHOLD
      ? CONDITION_LABELS[CONDITIONS[means.indexOf(maxMean)]]
      : undefined;
  }
}
