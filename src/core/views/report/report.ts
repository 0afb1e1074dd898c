import type { Position } from '../../base/source.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { computeIntervals, type Intervals } from '../../metrics/comparison/bootstrapIntervals.ts';
import { requireMetric } from '../../metrics/metricRegistry.ts';
import { WORD_ERROR_RATE } from '../../metrics/wordErrorRate.ts';
import type { AudioUnavailable, AudioClipInfo, TimeSpan } from '../audio/audioViews.ts';
import { PlaybackService } from '../audio/playbackService.ts';
import { readList, type AnyListHead, type ListAddress } from './browsing/lists.ts';
import { UtteranceBrowser } from './browsing/utteranceBrowser.ts';
import { createLiveLists } from './live/liveLists.ts';
import { createLiveStore } from './live/liveStore.ts';
import { locateWord, findUtteranceStarts, findNearestWord } from './live/wordLocations.ts';
import type { KeyedWordAddress, CellPosition, WordAddress, WordLocation } from './reportViews.ts';
import { getConfidenceSummary, type ConfidenceSummary } from './summaries/confidenceSummary.ts';
import { getDetectionSummary, type DetectionSummary } from './summaries/detectionSummary.ts';
import {
  computeDiversitySummary,
  computeSubsetSummary,
  type DiversitySummary,
  type SubsetSummary,
} from './summaries/diversitySummary.ts';
import { computeErrorSummary, type ErrorSummary } from './summaries/errorSummary.ts';
import { computeMetricDetails, type MetricDetails } from './summaries/metricDetails.ts';
import { findMissedWords, type MissedWord } from './summaries/missedWords.ts';
import {
  computeRecordingLanes,
  listLaneRecordings,
  type RecordingLanes,
} from './summaries/speakerLanes.ts';
import { computeEstimateSummary, type EstimateSummary } from './summaries/estimateSummary.ts';
import { computePairSummary, type PairSummary } from './summaries/pairSummary.ts';
import {
  computeBreakdownRates,
  computeFusionTotals,
  computeListOracles,
  computeTotals,
  type BreakdownRates,
  type FusionTotals,
  type ListOracle,
  type Totals,
} from './summaries/reportTotals.ts';
import { LiveTranscript } from '../transcript/liveTranscript.ts';
import type { TranscriptPosition, WordCorrection } from '../transcript/transcriptViews.ts';
import { CorrectedTranscript } from '../../review/correctedTranscript.ts';
import { getReviewedFile, getReviewState, writeReviewOutput } from '../review/liveReview.ts';
import { listWordCorrections } from '../review/wordCorrections.ts';
import type {
  ReviewDecision,
  ReviewedFile,
  ReviewMode,
  ReviewOutput,
  ReviewRequest,
  ReviewState,
} from '../../review/reviewTypes.ts';

/**
 * The report's queries on one evaluation. They are separate so that fast ones need not wait for slow
 * ones. Null means that the evaluation has no such result. Reuse one instance per evaluation, because
 * it caches rows.
 */
export class Report extends UtteranceBrowser {
  private readonly playbackService: PlaybackService;
  private readonly liveTranscript: LiveTranscript;
  private readonly evaluation: Evaluation;

  constructor(evaluation: Evaluation) {
    const liveTranscript = new LiveTranscript(evaluation);
    super(createLiveStore(evaluation), liveTranscript);
    this.liveTranscript = liveTranscript;
    this.evaluation = evaluation;
    this.playbackService = new PlaybackService(evaluation);
  }

  getTotals(): Totals {
    return computeTotals(this.evaluation, WORD_ERROR_RATE);
  }

  getMetricTotals(metricName: string): Totals {
    return computeTotals(this.evaluation, requireMetric(this.evaluation, metricName));
  }

  getIntervals(metricName = WORD_ERROR_RATE.name): Intervals | null {
    return this.evaluation.reference ? computeIntervals(this.evaluation, metricName) : null;
  }

  getBreakdowns(metricName = WORD_ERROR_RATE.name): BreakdownRates[] {
    return computeBreakdownRates(this.evaluation, metricName);
  }

  getMetricDetails(metricName: string, system: number): MetricDetails | null {
    return computeMetricDetails(this.evaluation, metricName, system);
  }

  getMissedWords(system: number): MissedWord[] {
    return findMissedWords(this.evaluation, system);
  }

  getLaneRecordings(): readonly string[] {
    return listLaneRecordings(this.evaluation);
  }

  getRecordingLanes(system: number, recording: string): RecordingLanes | null {
    return computeRecordingLanes(this.evaluation, system, recording);
  }

  getFusionTotals(): FusionTotals | null {
    return computeFusionTotals(this.evaluation);
  }

  getListOracles(): ListOracle[] {
    return computeListOracles(this.evaluation);
  }

  getErrorSummary(system: number): ErrorSummary | null {
    return computeErrorSummary(this.evaluation, system);
  }

  getPairSummary(
    first: number,
    second: number,
    metricName = WORD_ERROR_RATE.name,
  ): PairSummary | null {
    return computePairSummary(this.evaluation, first, second, metricName);
  }

  getList(address: ListAddress, rowLimit: number | null): AnyListHead {
    return readList(createLiveLists(this.evaluation), address, rowLimit);
  }

  getDiversitySummary(): DiversitySummary | null {
    return computeDiversitySummary(this.evaluation);
  }

  getSubsetSummary(): SubsetSummary | null {
    return computeSubsetSummary(this.evaluation);
  }

  getConfidenceSummary(): ConfidenceSummary {
    return getConfidenceSummary(this.evaluation);
  }

  getEstimateSummary(): EstimateSummary {
    return computeEstimateSummary(this.evaluation);
  }

  getDetectionSummary(): DetectionSummary | null {
    return getDetectionSummary(this.evaluation);
  }

  getAudioClipInfo(utterance: number): AudioClipInfo | AudioUnavailable {
    return this.playbackService.getAudioClipInfo(utterance);
  }

  findTimeSpan(utterance: number, cellPosition: CellPosition): TimeSpan | null {
    return this.playbackService.findTimeSpan(utterance, cellPosition);
  }

  readSamples(utterance: number, blockIndex: number): Int16Array {
    return this.playbackService.readSamples(utterance, blockIndex);
  }

  findTranscriptWord(address: KeyedWordAddress): TranscriptPosition | null {
    return this.liveTranscript.findWord(address);
  }

  // The remaining queries involve paths or stored reviews, and only the extension may call them.

  getReviewedFile(mode: ReviewMode): ReviewedFile {
    return getReviewedFile(this.evaluation, mode);
  }

  getReviewState(request: ReviewRequest, decisions: readonly ReviewDecision[]): ReviewState {
    return getReviewState(this.evaluation, request, decisions);
  }

  listWordCorrections(decisions: readonly ReviewDecision[]): WordCorrection[] {
    const corrected = new CorrectedTranscript(this.evaluation.systems[0].transcript, decisions);
    return listWordCorrections(this.liveTranscript, corrected);
  }

  writeReviewOutput(
    mode: ReviewMode,
    decisions: readonly ReviewDecision[],
    output: ReviewOutput,
    extension: string,
  ): string {
    return writeReviewOutput(this.evaluation, mode, decisions, output, extension);
  }

  locateWord(address: WordAddress): WordLocation | null {
    return locateWord(this.evaluation, address);
  }

  locateTranscriptWord(position: TranscriptPosition): WordLocation | null {
    return this.liveTranscript.locateWord(position);
  }

  findUtteranceStarts(id: string): WordLocation[] {
    return findUtteranceStarts(this.evaluation, id);
  }

  findNearestWord(path: string, position: Position): KeyedWordAddress | null {
    return findNearestWord(this.evaluation, path, position);
  }
}
