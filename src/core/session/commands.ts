import type { Problem } from '../base/problem.ts';
import type { Annotation } from '../confidence/prediction/annotation.ts';
import type {
  ConfidenceTrainingOptions,
  ConfidenceEvaluation,
} from '../confidence/training/trainConfidence.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import type { DiversityOptions, DiversityAnalysis } from '../diversity/diversityAnalysis.ts';
import type { FusionResult } from '../fusion/fusionResult.ts';
import type { FusionEvaluation } from '../fusion/training/trainFusion.ts';
import type { FileSummary } from '../inputs/fileSummary.ts';
import { listPlannedInputs, type PlannedInput } from '../inputs/plannedInputs.ts';
import type { Comparison } from '../metrics/comparison/systemComparison.ts';
import type { ScoreOptions, ScoreResult } from '../metrics/scoreResult.ts';
import type { EstimateOptions, EstimateReport } from '../quality/estimateCommand.ts';
import type { RescoringOptions, RescoringEvaluation } from '../rescoring/trainRescoring.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';

// The options and results of the session's commands. Each result is what `--json` prints.

/** What every command accepts. */
export interface CommandOptions {
  /** They override the session's settings, for this call only. */
  readonly settings?: ExplicitSettings;
  /** The names of the systems that take part. By default, all of them. */
  readonly systems?: readonly string[];
}

export interface OutputOptions extends CommandOptions {
  /** The file to write. For a transcript, its extension picks the format. */
  readonly output: string;
}

export interface CompareOptions extends CommandOptions {
  /** The name of the metric to compare by. By default, "wer". */
  readonly metric?: string;
}

export interface NbestOptions {
  /** Whether the N-best list beside each system votes instead of its 1-best output. */
  readonly nbest?: boolean;
}

export interface ReportOptions extends OutputOptions {
  /** The names of costly metrics to include. The other supported metrics are always included. */
  readonly metrics?: readonly string[];
}

export interface FuseOptions extends OutputOptions, NbestOptions {
  /** Replaces all of the session's voting settings. */
  readonly voting?: ExplicitSettings;
  /** Whether to choose `alpha` and `nullConfidence` by cross-validation on the reference. */
  readonly tune?: boolean;
}

export interface AnnotateOptions extends OutputOptions {
  /** Whether to annotate every entry of the N-best lists. */
  readonly allEntries?: boolean;
  /** Whether to add the most influential features of each word. */
  readonly explain?: boolean;
}

export interface ConvertOptions extends OutputOptions {
  /** The column or system to take from a file that holds several. */
  readonly part?: string;
}

export interface TrainConfidenceOptions extends OutputOptions, ConfidenceTrainingOptions {}

export interface TrainRescoringOptions extends OutputOptions, RescoringOptions {
  /** A file for each entry's posterior and gradient, as JSON Lines. */
  readonly gradients?: string;
}

export interface CommandResult {
  readonly inputs: readonly PlannedInput[];
  readonly problems: readonly Problem[];
}

export interface OutputResult extends CommandResult {
  readonly output: string;
}

export type AnnotateResult = OutputResult &
  Annotation['source'] &
  Annotation['totals'] &
  Pick<Annotation, 'droppedSpeech'>;

export interface ConvertResult extends OutputResult {
  readonly utteranceCount: number;
  readonly wordCount: number;
}

export interface CheckResult {
  readonly files: readonly FileSummary[];
}

export type CompareResult = CommandResult &
  Comparison & {
    readonly settings: ExplicitSettings & { readonly reference?: string };
  };

export interface Commands {
  /** Computes the error rate of each system. */
  scoreSystems(options?: CommandOptions & ScoreOptions): CommandResult & ScoreResult;
  /** Tests whether the systems' error rates differ, pair by pair. */
  compareSystems(options?: CompareOptions): CompareResult;
  /** Votes the systems into one transcript. */
  fuseSystems(options: FuseOptions): CommandResult & FusionResult;
  /** Measures how much the hypotheses differ, and how much of their error that cancels. */
  analyzeDiversity(
    options?: CommandOptions & DiversityOptions & NbestOptions,
  ): CommandResult & DiversityAnalysis;
  /** Predicts the confidence and error causes of the first system's words. */
  annotateWords(options: AnnotateOptions): AnnotateResult;
  /** Estimates the error rates and their causes. A reference may cover only some recordings. */
  estimateErrors(options?: CommandOptions & EstimateOptions): CommandResult & EstimateReport;
  trainConfidence(options: TrainConfidenceOptions): OutputResult & ConfidenceEvaluation;
  trainFusion(options: OutputOptions): OutputResult & FusionEvaluation;
  trainRescoring(options: TrainRescoringOptions): OutputResult & RescoringEvaluation;
  /** Writes the report as one HTML file. */
  exportReport(options: ReportOptions): OutputResult;
  /** Describes each system's file by itself: its format, contents and problems. */
  checkFiles(): CheckResult;
  /** Writes the first system in another format. */
  convertTranscript(options: ConvertOptions): ConvertResult;
}

/** Adds the plan's decisions to `result`, and the problems of the sidecar files that it needed. */
export function withInputs<Result extends { readonly problems: readonly Problem[] }>(
  { plan }: Evaluation,
  result: Result,
): Result & CommandResult {
  const sidecarProblems = plan.sidecarFiles.valueIfComputed?.problems ?? [];
  const problems = [...result.problems, ...sidecarProblems];
  return { ...result, problems, inputs: listPlannedInputs(plan) };
}
