import type { FileSystem } from '../base/fileSystem.ts';
import { UsageError, type Problem } from '../base/problem.ts';
import { annotate } from '../confidence/prediction/annotation.ts';
import { ANNOTATION_EXTENSIONS, writeAnnotation } from '../confidence/prediction/annotationText.ts';
import {
  trainConfidence,
  type ConfidenceEvaluation,
} from '../confidence/training/trainConfidence.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { requireWords } from '../corpus/requireWords.ts';
import {
  analyzeDiversity,
  type DiversityOptions,
  type DiversityAnalysis,
} from '../diversity/diversityAnalysis.ts';
import { toOutputUtterances } from '../formats/outputUtterances.ts';
import { OUTPUT_EXTENSIONS, writeTranscript } from '../formats/writeTranscript.ts';
import { fuseSystems, withSidecarLists, type FusionResult } from '../fusion/fusionResult.ts';
import { trainFusion, type FusionEvaluation } from '../fusion/training/trainFusion.ts';
import { validateProjectPaths, type FileSelection } from '../inputs/fileSelection.ts';
import { summarizeFile } from '../inputs/fileSummary.ts';
import { resolvePlan, selectSystems, type PlanRequest, type Plan } from '../inputs/plan.ts';
import { listPlannedInputs } from '../inputs/plannedInputs.ts';
import { withReadLog, listProtectedPaths } from '../inputs/protectedPaths.ts';
import { getGroupings } from '../metrics/breakdown/utteranceGroupings.ts';
import { compareSystems } from '../metrics/comparison/systemComparison.ts';
import { acceptSpeakerTurns, needsWords } from '../metrics/metricRegistry.ts';
import { computeScoreResult, type ScoreOptions, type ScoreResult } from '../metrics/scoreResult.ts';
import {
  estimateErrors,
  type EstimateOptions,
  type EstimateReport,
} from '../quality/estimateCommand.ts';
import { trainRescoring, type RescoringEvaluation } from '../rescoring/trainRescoring.ts';
import { pickSettings, parseSettings, inferVotingMethod } from '../settings/settings.ts';
import { SETTING_GROUPS, type ExplicitSettings } from '../settings/settingsSchema.ts';
import { collectReportProblems } from '../views/report/reportProblems.ts';
import { serializeSnapshot } from '../views/report/reportSnapshot.ts';
import {
  withInputs,
  type Commands,
  type CommandOptions,
  type CommandResult,
  type CompareResult,
  type FuseOptions,
  type NbestOptions,
  type AnnotateOptions,
  type AnnotateResult,
  type TrainConfidenceOptions,
  type OutputResult,
  type OutputOptions,
  type ReportOptions,
  type TrainRescoringOptions,
  type CheckResult,
  type ConvertOptions,
  type ConvertResult,
  type CompareOptions,
} from './commands.ts';
import { selectPart, createDataLossWarnings } from './convertTranscript.ts';
import { createEvaluation } from './createEvaluation.ts';
import type { SessionHost, OutputText } from './host.ts';
import { listPendingRequests } from '../evidence/verifier/verifierEvidence.ts';
import type { VerificationRequest } from '../evidence/verifier/verifierFormat.ts';

const REPORT_EXTENSIONS = ['.html', '.htm'];

interface WriteOptions {
  /** The model in use, which training may overwrite. */
  readonly replaces?: string;
  /** An earlier output of the same command, which must not be overwritten. */
  readonly retains?: string;
  /** Whether the output repeats the words of the inputs, and could be mistaken for a system. */
  readonly isDerived?: boolean;
}

/**
 * Runs the commands on one selection of files. The command line, the editor's workers and the
 * library all call it. Each command plans the files as they are now, and reuses the transcripts and
 * alignments that have not changed, so its result does not depend on the commands before it.
 */
export class Session implements Commands {
  private readonly host: SessionHost;
  private readonly selection: FileSelection;
  private readonly readPaths = new Set<string>();
  private readonly fileSystem: FileSystem;
  private latestEvaluation: Evaluation | undefined;

  constructor(host: SessionHost, selection: FileSelection) {
    this.host = host;
    this.selection = selection;
    this.fileSystem = withReadLog(host.fileSystem, this.readPaths);
  }

  /** Reads and pairs the files. Throws an `InputError` if they cannot be used. */
  validateInputs(): void {
    this.evaluate({});
  }

  /** Lists what the host must verify before a command runs. Undefined if no verifier is set. */
  planVerification({ isFirstSystemOnly = false } = {}):
    { verifier: string; requests: VerificationRequest[] } | undefined {
    const { verifier } = this.selection.settings;
    if (verifier === undefined) {
      return undefined;
    }
    const evaluation = this.evaluate({});
    const systems = evaluation.systems.slice(0, isFirstSystemOnly ? 1 : undefined);
    return {
      verifier,
      requests: listPendingRequests(
        evaluation,
        systems.map(({ transcript }) => transcript),
        verifier,
      ),
    };
  }

  scoreSystems(options: CommandOptions & ScoreOptions = {}): CommandResult & ScoreResult {
    const evaluation = requireReference(this.evaluate(options));
    if (needsWords(options.metrics)) {
      requireWords(evaluation);
    }
    return withInputs(evaluation, computeScoreResult(evaluation, options));
  }

  compareSystems(options: CompareOptions = {}): CompareResult {
    const evaluation = requireReference(this.evaluate(options));
    if (evaluation.systems.length < 2) {
      throw new UsageError('compare needs at least two systems');
    }
    if (needsWords([options.metric])) {
      requireWords(evaluation);
    }
    const comparison = compareSystems(evaluation, options.metric);
    const { lexicon, conditions } = evaluation.settings;
    const settings = {
      reference: evaluation.reference?.transcript.path,
      ...pickSettings(evaluation.settings, ['reading', 'text', 'alignment', 'metrics']),
      lexicon,
      conditions,
      seed: comparison.resampling.seed,
    };
    const problems = [...getGroupings(evaluation).problems, ...evaluation.problems];
    return withInputs(evaluation, { settings, problems, ...comparison });
  }

  fuseSystems(options: FuseOptions): CommandResult & FusionResult {
    const { output, tune, voting } = options;
    const extension = requireExtension(output, OUTPUT_EXTENSIONS);
    const votingNames = voting ? Object.keys(SETTING_GROUPS.voting) : [];
    const resets = Object.fromEntries(votingNames.map((name) => [name, undefined]));
    const settings = {
      ...this.selection.settings,
      ...resets,
      ...voting,
      ...parseSettings(options.settings),
    };
    if (tune) {
      settings.method ??= settings.nist ? 'meth1' : 'average';
    }
    if (tune && (settings.method === 'auto' || settings.method === 'frequency')) {
      const message = `the method ${settings.method} has nothing to tune`;
      throw new UsageError(`${message}; use average, meth1, avgconf or maxconf`);
    }
    const evaluation = this.evaluateVoters(options, settings, tune);
    const { text, result } = fuseSystems(evaluation, { output, extension, shouldTune: tune });
    this.writeOutput(output, text, { isDerived: true });
    return withInputs(evaluation, result);
  }

  analyzeDiversity(
    options: CommandOptions & DiversityOptions & NbestOptions = {},
  ): CommandResult & DiversityAnalysis {
    const settings = { ...this.getSettings(options) };
    settings.method ??=
      inferVotingMethod(settings) ?? (settings.fusionModel ? 'auto' : 'frequency');
    const needsReference = options.subsets || options.rules;
    const evaluation = this.evaluateVoters(options, settings, needsReference);
    return withInputs(evaluation, analyzeDiversity(evaluation, options));
  }

  annotateWords(options: AnnotateOptions): AnnotateResult {
    const { output, allEntries } = options;
    const extension = requireExtension(output, ANNOTATION_EXTENSIONS);
    const evaluation = this.evaluate(options);
    const annotation = annotate(
      evaluation,
      extension === '.ctm' ? { allEntries, confidenceOnly: true } : options,
    );
    this.writeOutput(output, writeAnnotation(annotation, extension), { isDerived: true });
    const { source, totals, droppedSpeech } = annotation;
    const fallbackMessage = `The built-in model scored ${totals.fallbackCount} words, whose utterances lack evidence that your model relies on.`;
    const file = evaluation.systems[0].transcript.path;
    const warnings = [source.reason, totals.fallbackCount > 0 && fallbackMessage].flatMap(
      (message): Problem[] => (message ? [{ severity: 'warning', message, file }] : []),
    );
    const problems = [...annotation.problems, ...warnings];
    return withInputs(evaluation, { ...source, output, ...totals, droppedSpeech, problems });
  }

  estimateErrors(options: CommandOptions & EstimateOptions = {}): CommandResult & EstimateReport {
    const evaluation = this.evaluate(options);
    return withInputs(evaluation, estimateErrors(evaluation, options));
  }

  trainConfidence(options: TrainConfidenceOptions): OutputResult & ConfidenceEvaluation {
    const { output } = options;
    const evaluation = requireReference(this.evaluate(options));
    const { text, summary } = trainConfidence(evaluation, options);
    this.writeOutput(output, text, { replaces: evaluation.settings.confidenceModel });
    const problems = [...evaluation.problems, ...summary.problems];
    return withInputs(evaluation, { output, ...summary, problems });
  }

  trainFusion(options: OutputOptions): OutputResult & FusionEvaluation {
    const { output } = options;
    const evaluation = requireReference(this.evaluate(options));
    const { model, summary } = trainFusion(evaluation);
    this.writeOutput(output, model, { replaces: evaluation.settings.fusionModel });
    return withInputs(evaluation, { ...summary, output });
  }

  trainRescoring(options: TrainRescoringOptions): OutputResult & RescoringEvaluation {
    const { output } = options;
    const evaluation = requireReference(this.evaluate(options));
    const { model, summary, gradients } = trainRescoring(evaluation, options);
    this.writeOutput(output, model, { replaces: evaluation.settings.fusionModel });
    if (options.gradients !== undefined) {
      const lines = Array.from(gradients(), (entry) => `${JSON.stringify(entry)}\n`);
      this.writeOutput(options.gradients, lines, { retains: output });
    }
    return withInputs(evaluation, { ...summary, output });
  }

  exportReport(options: ReportOptions): OutputResult {
    const { output } = options;
    requireExtension(output, REPORT_EXTENSIONS);
    const evaluation = this.evaluate(options);
    this.writeOutput(output, this.host.renderReportPage(serializeSnapshot(evaluation, options)));
    return withInputs(evaluation, { output, problems: collectReportProblems(evaluation) });
  }

  checkFiles(): CheckResult {
    const { systems, settings } = this.selection;
    return { files: systems.map((path) => summarizeFile(this.fileSystem, path, settings)) };
  }

  convertTranscript(options: ConvertOptions): ConvertResult {
    const { output } = options;
    const extension = requireExtension(output, OUTPUT_EXTENSIONS);
    const plan = this.resolvePlan(options, {
      settings: this.getSettings(options),
      references: [],
      systems: this.selection.systems.slice(0, 1),
    });
    const transcript = selectPart(plan, options.part);
    const utterances = toOutputUtterances(transcript);
    this.writeOutput(output, writeTranscript(utterances, extension));
    return {
      output,
      utteranceCount: utterances.length,
      wordCount: utterances.reduce((sum, { words }) => sum + words.length, 0),
      problems: [
        ...(plan.problems ?? []),
        ...transcript.problems,
        ...createDataLossWarnings(transcript),
      ],
      inputs: listPlannedInputs(plan),
    };
  }

  /** Writes `text`. Throws an `InputError` if `path` is an input. */
  writeOutput(
    path: string,
    text: OutputText,
    { replaces, retains, isDerived }: WriteOptions = {},
  ): void {
    // This throws if the command was cancelled during work that reports no progress.
    this.host.progress?.report('Writing', 1);
    this.host.writeFile(path, text, () => {
      const inputs = [...this.readPaths, ...listProtectedPaths(this.fileSystem, this.selection)];
      return [...inputs.filter((input) => input !== replaces), ...(retains ? [retains] : [])];
    });
    if (isDerived) {
      this.host.recordDerivedFile?.(path);
    }
  }

  private getSettings(options: CommandOptions): ExplicitSettings {
    return { ...this.selection.settings, ...parseSettings(options.settings) };
  }

  private resolvePlan(options: CommandOptions, changes: Partial<PlanRequest>): Plan {
    const request = { ...this.selection, ...changes };
    const { metric, metrics = [metric] } = options as CompareOptions & ScoreOptions;
    const plan = acceptSpeakerTurns(
      resolvePlan(this.fileSystem, request, this.host.transcriptCache),
      metrics,
    );
    return options.systems ? selectSystems(plan, options.systems) : plan;
  }

  private evaluate(options: CommandOptions, settings = this.getSettings(options)): Evaluation {
    validateProjectPaths(
      this.fileSystem,
      this.selection,
      (options as Partial<OutputOptions>).output,
    );
    this.latestEvaluation = createEvaluation(this.resolvePlan(options, { settings }), {
      progress: this.host.progress,
      previous: this.latestEvaluation,
    });
    return this.latestEvaluation;
  }

  private evaluateVoters(
    options: CommandOptions & NbestOptions,
    settings: ExplicitSettings,
    needsReference: boolean | undefined,
  ): Evaluation {
    const evaluation = this.evaluate(options, settings);
    if (needsReference || evaluation.settings.voteConfidence === 'oracle') {
      requireReference(evaluation);
    }
    return options.nbest ? withSidecarLists(evaluation) : evaluation;
  }
}

/** Scores a plan that was not made from files. */
export function scorePlan(plan: Plan, options: ScoreOptions): CommandResult & ScoreResult {
  const evaluation = createEvaluation(plan);
  return withInputs(evaluation, computeScoreResult(evaluation, options));
}

function requireReference(evaluation: Evaluation): Evaluation {
  if (!evaluation.reference) {
    throw new UsageError('a reference is required: name it with --ref, or in misheard.json');
  }
  return evaluation;
}

function requireExtension(path: string, extensions: readonly string[]): string {
  if (path === '-') {
    return extensions[0];
  }
  const extension = extensions.find((candidate) => path.toLowerCase().endsWith(candidate));
  if (extension === undefined) {
    throw new UsageError(`the name of the output must end in ${extensions.join(', ')}: ${path}`);
  }
  return extension;
}
