// What the adapters outside the core may use: the session, its requests and its results.
export type { ErrorCounts } from './alignment/errorCounts.ts';
export type { AnalysisRequest, AudioFileSystem, ByteReader } from './audio/audioFileSystem.ts';
export { detectAudioFormat } from './audio/audioFormat.ts';
export { TRACK_FORMAT_VERSION } from './audio/conditions/acousticTracks.ts';
export { type RecordingPart, analyzeRecording } from './audio/conditions/analyzeRecording.ts';
export { CONDITION_MODEL_FILE, ConditionNetwork } from './audio/conditions/conditionNetwork.ts';
export {
  getDurationSeconds,
  openRecording,
  openSeekableRecording,
  readAudioClip,
} from './audio/readAudio.ts';
export type { Recording } from './audio/recording.ts';
export { resample } from './audio/resample.ts';
export { openWav } from './audio/wav.ts';
export { catchInputError } from './base/catchInputError.ts';
export type { DirectoryEntry, FileSystem } from './base/fileSystem.ts';
export { formatPercent } from './base/formatPercent.ts';
export { InputError, type Problem, UsageError, describeProblem } from './base/problem.ts';
export { NO_PROGRESS, type ProgressReporter } from './base/progressReporter.ts';
export { type Position, UNDECODABLE_CHARACTER } from './base/source.ts';
export { STORED_HEAD_BYTES, parseStoredFileHead } from './base/storedFileHead.ts';
export { FLAG_LABELS } from './confidence/hallucinations.ts';
export { JOINT_MODES, MODEL_ARCHITECTURES } from './confidence/model/confidenceModel.ts';
export { ANNOTATION_EXTENSIONS } from './confidence/prediction/annotationText.ts';
export type { AdaptationSummary } from './confidence/prediction/predictor.ts';
export { getCauseLabel } from './confidence/prediction/wordPrediction.ts';
export { type CauseRule, parseCauseRule } from './confidence/training/causeRules.ts';
export type { ConfidenceEvaluation } from './confidence/training/trainConfidence.ts';
export type { DiversityAnalysis, DiversityOptions } from './diversity/diversityAnalysis.ts';
export type { RuleComparison } from './diversity/ruleComparison.ts';
export type { SubsetAnalysis } from './diversity/subsetAnalysis.ts';
export type { TheoryCheck } from './diversity/theoryCheck.ts';
export { describeDroppedSpeech } from './evidence/acoustics/droppedSpeech.ts';
export type { VersionedFileSystem } from './evidence/crossEditCache.ts';
export { listPendingRequests } from './evidence/verifier/verifierEvidence.ts';
export {
  VERIFIER_COLUMNS,
  VERIFIER_FORMAT_VERSION,
  type VerificationRequest,
  type VerifierFileSystem,
  type VerifierScores,
} from './evidence/verifier/verifierFormat.ts';
export { getExtension, getStem, isStandardStream } from './formats/fileNames.ts';
export { OUTPUT_EXTENSIONS } from './formats/writeTranscript.ts';
export type { FusionResult } from './fusion/fusionResult.ts';
export type { FusionEvaluation } from './fusion/training/trainFusion.ts';
export {
  hasTranscriptOnlyExtension,
  isReferenceName,
  mayBeTranscript,
  mayHaveCounterpart,
} from './inputs/discovery/fileRoles.ts';
export { hasTranscriptHead, isTranscriptFile } from './inputs/discovery/isTranscriptFile.ts';
export {
  type DocumentPlan,
  type DocumentRequest,
  type InputChoice,
  getDiscoveryOptions,
} from './inputs/documentSelection.ts';
export { selectFiles } from './inputs/fileSelection.ts';
export type { FileSummary, TranscriptSummary } from './inputs/fileSummary.ts';
export { TranscriptCache } from './inputs/loading/transcriptCache.ts';
export { describeInput } from './inputs/plannedInputs.ts';
export { type Texts, planTexts } from './inputs/textPlan.ts';
export type { ModelKind } from './learning/modelFile.ts';
export type { Resampling } from './metrics/comparison/bootstrapIntervals.ts';
export type { Comparison, PairComparison } from './metrics/comparison/systemComparison.ts';
export { ERROR_KIND_LABELS, type ErrorKind } from './metrics/kinds/errorKind.ts';
export type { Metric } from './metrics/metric.ts';
export { METRICS, getMetric } from './metrics/metricRegistry.ts';
export type {
  ListedConfusion,
  ScoreOptions,
  ScoreResult,
  SystemScore,
} from './metrics/scoreResult.ts';
export type { SystemRate } from './metrics/systemRates.ts';
export type { AlignedPair, UtteranceScore } from './metrics/utteranceScores.ts';
export { WORD_ERROR_RATE } from './metrics/wordErrorRate.ts';
export type { Interval } from './numeric/significance/bootstrap.ts';
export { getEstimateLabel } from './quality/causeDescriptions.ts';
export type { EstimateOptions, EstimateReport } from './quality/estimateCommand.ts';
export type { BreakdownEstimate, CauseEstimate, SystemEstimate } from './quality/estimateResult.ts';
export type { Review } from './quality/reviewSpans.ts';
export {
  DEFAULT_RESCORING_DEPTH,
  type RescoringEvaluation,
  type RescoringRates,
} from './rescoring/trainRescoring.ts';
export { Benchmark, type BenchmarkRequest, type BenchmarkResult } from './session/benchmark.ts';
export type {
  AnnotateOptions,
  AnnotateResult,
  CommandResult,
  Commands,
  CompareOptions,
  ConvertOptions,
  ConvertResult,
  FuseOptions,
  NbestOptions,
  OutputOptions,
  TrainConfidenceOptions,
  TrainRescoringOptions,
} from './session/commands.ts';
export { benchmarkDocument } from './session/documentBenchmark.ts';
export { type CachingFileSystem, DocumentSession } from './session/documentSession.ts';
export {
  type CauseOptions,
  type EnsembleQueries,
  type EnsembleStatus,
  type Findings,
  type SystemCounts,
  createEnsembleQueries,
} from './session/ensembleQueries.ts';
export type { OutputText, SessionHost } from './session/host.ts';
export {
  type DocumentStatus,
  type QuickQueries,
  createQuickQueries,
} from './session/quickQueries.ts';
export { Session, scorePlan } from './session/session.ts';
export { PROJECT_FILE_NAME } from './settings/project.ts';
export { replaceFlagsWithKeys } from './settings/settingNames.ts';
export { getRateName, parseSettings } from './settings/settings.ts';
export {
  type ExplicitSettings,
  NORMALIZATIONS,
  SETTINGS_SCHEMA,
  SETTING_GROUPS,
  type SettingGroup,
} from './settings/settingsSchema.ts';
export { VERIFIER_SIZES, type VerifierSize, isVerifierSize } from './settings/verifierSizes.ts';
export type { ConfidenceMark } from './views/editor/confidenceMarks.ts';
export type { DroppedSpeechMark } from './views/editor/droppedSpeechMarks.ts';
export { MAX_RANKED_WORDS } from './views/editor/editorThresholds.ts';
export type { ErrorMark, ErrorName } from './views/editor/errorMarks.ts';
export type { Direction, NavigationTarget } from './views/editor/errorNavigation.ts';
export type { Side, TextRange } from './views/editor/fileView.ts';
export type {
  FlaggedRun,
  LowConfidenceWord,
  LowConfidenceWords,
} from './views/editor/lowConfidenceWords.ts';
export type { MetricMark, MetricMarkType } from './views/editor/metricMarks.ts';
export type { SourceLocation } from './views/editor/sourceLocation.ts';
export type {
  SuspectedReferenceError,
  SuspectedReferenceErrors,
} from './views/editor/suspectedReferenceErrors.ts';
export type { Outline } from './views/editor/utteranceOutline.ts';
export type { WordEvidence } from './views/editor/wordEvidence.ts';
export type { WordFacts } from './views/editor/wordFacts.ts';
export type { WorstUtterance } from './views/editor/worstUtterances.ts';
export { LOW_CONFIDENCE_THRESHOLD } from './views/report/browsing/utteranceStore.ts';
