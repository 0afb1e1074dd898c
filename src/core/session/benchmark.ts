import { catchInputError } from '../base/catchInputError.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { formatPercent } from '../base/formatPercent.ts';
import { UsageError, InputError, describeProblem, type Problem } from '../base/problem.ts';
import { compareWithBaseline, type BaselineResult } from '../benchmark/baselineComparison.ts';
import { getReferenceKey, scoreCell, type ScoredCell } from '../benchmark/benchmarkCell.ts';
import { createBenchmarkRows, type BenchmarkSystem } from '../benchmark/benchmarkTable.ts';
import { groupManifests } from '../benchmark/manifests.ts';
import { readStoredRun, serializeRun } from '../benchmark/storedRun.ts';
import {
  listProjectTestSets,
  findTestSets,
  type TestSet,
  type TestSetSystem,
} from '../benchmark/testSets.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { resolveProject, type InputRequest } from '../inputs/fileSelection.ts';
import { TranscriptCache } from '../inputs/loading/transcriptCache.ts';
import { resolvePlan } from '../inputs/plan.ts';
import type { PlannedInput } from '../inputs/plannedInputs.ts';
import { withReadLog } from '../inputs/protectedPaths.ts';
import { requireMetric, acceptSpeakerTurns } from '../metrics/metricRegistry.ts';
import { WORD_ERROR_RATE } from '../metrics/wordErrorRate.ts';
import { PROJECT_FILE_NAME, type Project } from '../settings/project.ts';
import { DEFAULT_SEED, pickSettings } from '../settings/settings.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import { withInputs, type CommandResult } from './commands.ts';
import { createEvaluation } from './createEvaluation.ts';
import type { SessionHost, OutputText } from './host.ts';

export interface BenchmarkRequest extends Pick<InputRequest, 'settings' | 'config'> {
  /** Test sets, directories of them, or manifests. By default, the test sets of `misheard.json`. */
  readonly paths?: readonly string[];
  /** By default, "wer". */
  readonly metric?: string;
  /** A stored run to compare with. */
  readonly baseline?: string;
  /** Whether a significant loss against `baseline`, or a missing result, fails the run. */
  readonly failOnRegression?: boolean;
  /** A higher error rate in any cell fails the run. */
  readonly maxErrorRate?: number;
}

export interface BenchmarkResult extends CommandResult {
  readonly settings: ExplicitSettings;
  readonly metric: string;
  readonly testSets: readonly { readonly name: string; readonly reference: string | null }[];
  readonly systems: readonly BenchmarkSystem[];
  readonly baseline: BaselineResult | null;
  /** Why the run fails `failOnRegression` or `maxErrorRate`. Empty if it passes. */
  readonly failures: readonly string[];
}

/** Scores many systems on many test sets. Each cell is planned as `score` would plan it. */
export class Benchmark {
  readonly result: BenchmarkResult;
  private readonly host: SessionHost;
  private readonly readPaths = new Set<string>();
  private readonly fileSystem: FileSystem;
  private readonly transcriptCache = new TranscriptCache();
  private readonly request: BenchmarkRequest;
  private readonly defaultSettings: ExplicitSettings;
  private readonly project: Project | undefined;
  private readonly problems: Problem[] = [];
  private readonly inputs: PlannedInput[] = [];
  private readonly cells: ScoredCell[] = [];
  private readonly cellSettings: ExplicitSettings[] = [];
  private latestEvaluation: Evaluation | undefined;

  /** The project, a test set and `request` override `defaultSettings`, in that order. */
  constructor(
    host: SessionHost,
    request: BenchmarkRequest,
    defaultSettings: ExplicitSettings = {},
  ) {
    const { paths, config, metric = WORD_ERROR_RATE.name } = request;
    if (request.failOnRegression && request.baseline === undefined) {
      throw new UsageError('--fail-on-regression needs --baseline');
    }
    this.host = host;
    this.request = request;
    this.defaultSettings = defaultSettings;
    this.fileSystem = withReadLog(host.fileSystem, this.readPaths);
    // The search for misheard.json starts in the directory of a file, and in a directory itself.
    const anchors = paths?.map((path) =>
      host.fileSystem.listDirectory(path) ? host.fileSystem.resolve(path, PROJECT_FILE_NAME) : path,
    );
    this.project = resolveProject(this.fileSystem, { config, systems: anchors });
    const baseline =
      request.baseline === undefined
        ? undefined
        : { ...readStoredRun(this.fileSystem, request.baseline), path: request.baseline };
    const testSets = this.listTestSets();
    testSets.forEach((testSet, index) => {
      host.progress?.report('Scoring test sets', index / testSets.length);
      testSet.systems.forEach((system) => this.scoreSystem(testSet, system, metric));
    });
    if (this.cells.length === 0) {
      const message =
        'Found no system to score. A test set is a directory with a reference, such as ref.txt, and the systems.';
      throw new InputError([...this.problems, { severity: 'error', message }]);
    }
    const settings = this.getSettings();
    const comparison =
      baseline &&
      compareWithBaseline(this.cells, baseline, { metric, seed: settings.seed ?? DEFAULT_SEED });
    const scoredSets = testSets.filter(({ name }) =>
      this.cells.some(({ counts }) => counts.testSet === name),
    );
    this.result = {
      settings: pickSettings(findSharedSettings(this.cellSettings), [
        'reading',
        'text',
        'alignment',
        'metrics',
      ]),
      metric,
      testSets: scoredSets.map(({ name, references }) => ({
        name,
        reference: references.at(0) ?? null,
      })),
      systems: createBenchmarkRows(
        scoredSets.map(({ name }) => name),
        this.cells,
      ),
      baseline: comparison ?? null,
      failures: listFailures(this.cells, comparison, request),
      problems: removeDuplicates(this.problems),
      inputs: removeDuplicates(this.inputs),
    };
  }

  /** Writes the run with its counts, for a later run to use as its baseline. */
  storeRun(path: string): void {
    const { metric, failures } = this.result;
    const run = { metric, counts: this.cells.map(({ counts }) => counts) };
    const { baseline } = this.request;
    // Only a run that passes may become the next baseline.
    if (failures.length === 0 || path !== baseline) {
      const replaces = failures.length === 0 ? baseline : undefined;
      this.writeOutput(path, serializeRun(this.result, run), { replaces });
    }
  }

  /** Writes `text`, unless `path` is an input. */
  writeOutput(
    path: string,
    text: OutputText,
    { replaces }: { readonly replaces?: string } = {},
  ): void {
    this.host.writeFile(path, text, () =>
      [...this.readPaths].filter((input) => input !== replaces),
    );
  }

  private listTestSets(): TestSet[] {
    const { fileSystem, request } = this;
    if (!request.paths?.length) {
      return listProjectTestSets(fileSystem, this.project);
    }
    const { testSets, manifests, problems } = findTestSets(fileSystem, request.paths);
    this.problems.push(...problems);
    const keysByPath = new Map<string, string>();
    for (const path of manifests) {
      const system = { name: path, path, isOptional: !request.paths.includes(path) };
      const evaluation = this.evaluate({ name: path, references: [], systems: [] }, system);
      if (evaluation) {
        keysByPath.set(path, getReferenceKey(evaluation));
      }
    }
    const manifestSets =
      keysByPath.size > 0
        ? groupManifests(fileSystem, [...keysByPath.keys()], (path) => keysByPath.get(path)!)
        : [];
    return [...testSets, ...manifestSets];
  }

  private getSettings(testSet?: TestSet): ExplicitSettings {
    const settings = {
      ...this.defaultSettings,
      ...this.project?.settings,
      ...testSet?.settings,
      ...this.request.settings,
    };
    // The Open ASR Leaderboard counts "ice cream" and "icecream" as the same.
    return settings.normalize === 'whisper' ? { mergeCompounds: true, ...settings } : settings;
  }

  /** Returns undefined, with a warning, for an optional system that cannot be used. */
  private evaluate(testSet: TestSet, { path, isOptional }: TestSetSystem): Evaluation | undefined {
    const result = catchInputError(() => {
      const request = {
        references: testSet.references,
        systems: [path],
        settings: this.getSettings(testSet),
        project: this.project,
      };
      const plan = acceptSpeakerTurns(resolvePlan(this.fileSystem, request, this.transcriptCache), [
        this.request.metric,
      ]);
      if (plan.references.length === 0) {
        throw InputError.fromMessage(path, 'holds no reference, and its directory has none.');
      }
      return createEvaluation(plan, {
        progress: this.host.progress,
        previous: this.latestEvaluation,
      });
    });
    if (!(result instanceof InputError)) {
      return (this.latestEvaluation = result);
    }
    if (!isOptional) {
      throw result;
    }
    const message = `is left out, because it is no system of this test set: ${describeProblem(result.problems[0])}`;
    this.problems.push({ severity: 'warning', file: path, message });
    return undefined;
  }

  private scoreSystem(testSet: TestSet, system: TestSetSystem, metricName: string): void {
    const evaluation = this.evaluate(testSet, system);
    evaluation?.systems.forEach(({ transcript }, index, parts) => {
      const names = {
        testSet: testSet.name,
        system: parts.length > 1 ? `${system.name}/${transcript.part}` : system.name,
      };
      if (
        this.cells.some(
          ({ counts }) => counts.testSet === names.testSet && counts.system === names.system,
        )
      ) {
        throw InputError.fromMessage(
          system.path,
          `is a second result of "${names.system}" on "${names.testSet}". Name each under "testSets" in misheard.json.`,
        );
      }
      this.cells.push(scoreCell(evaluation, index, requireMetric(evaluation, metricName), names));
    });
    if (evaluation) {
      const { problems, inputs } = withInputs(evaluation, { problems: evaluation.problems });
      this.problems.push(...problems);
      this.inputs.push(...inputs);
      this.cellSettings.push(evaluation.settings);
    }
  }
}

function listFailures(
  cells: readonly ScoredCell[],
  baseline: BaselineResult | undefined,
  { failOnRegression, maxErrorRate = Infinity }: BenchmarkRequest,
): string[] {
  const { comparisons = [], missing = [] } = (failOnRegression && baseline) || {};
  return [
    ...comparisons
      .filter(({ isRegression }) => isRegression)
      .map(({ testSet, verdict }) => `${testSet}: ${verdict}`),
    ...missing.map(
      ({ testSet, system }) => `${testSet}: ${system} is in the baseline, but not in this run.`,
    ),
    ...cells
      .filter(({ cell }) => (cell.errorRate ?? 0) > maxErrorRate)
      .map(
        ({ cell, counts }) =>
          `${counts.testSet}: ${counts.system} has ${formatPercent(cell.errorRate)}, over the limit of ${formatPercent(maxErrorRate)}.`,
      ),
  ];
}

/** Test sets may differ in some settings, such as the unit of their script. */
function findSharedSettings(allSettings: readonly ExplicitSettings[]): ExplicitSettings {
  const isShared = ([name, value]: [string, unknown]): boolean =>
    allSettings.every(
      (settings) => JSON.stringify(Reflect.get(settings, name)) === JSON.stringify(value),
    );
  return Object.fromEntries(Object.entries(allSettings[0]).filter(isShared));
}

/** The cells of a test set repeat its reference, with its problems. */
function removeDuplicates<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
