// The public API. Each export is documented in docs/reference/library.md.
import * as v from 'valibot';
import {
  Benchmark,
  type BenchmarkRequest,
  type BenchmarkResult,
  Session,
  UsageError,
  planTexts,
  parseSettings,
  scorePlan,
  TranscriptCache,
  selectFiles,
  type ExplicitSettings,
  type CommandResult,
  type ScoreResult,
  type Commands,
  type ScoreOptions,
  type Texts,
} from '../core/index.ts';
import { createSessionHost } from '../node/sessionHost.ts';
export {
  InputError,
  UsageError,
  type Commands as Session,
  type ExplicitSettings as Settings,
} from '../core/index.ts';
import { verifyRequests } from '../node/inference/loadVerifier.ts';

export type Scores = CommandResult & ScoreResult;

export interface TranscriptsOptions
  extends ExplicitSettings, Pick<ScoreOptions, 'details' | 'kinds' | 'metrics'> {
  readonly reference: Texts;
  readonly hypothesis: Texts;
}

export interface SessionOptions extends ExplicitSettings {
  /** A file or directory, or several. By default, the one in `misheard.json`, if any. */
  readonly reference?: string | readonly string[];
  /** Files or directories. By default, those in `misheard.json`. */
  readonly systems?: readonly string[];
  /** The project file, or false for none. By default, the one nearest to the first system. */
  readonly config?: string | false;
  /** Called while `verifier` is downloaded and run. `fraction` runs from 0 to 1 in each `task`. */
  readonly onProgress?: (task: string, fraction: number) => void;
  /** Cancels `verifier`. The scores that are finished stay cached. */
  readonly signal?: AbortSignal;
}

export interface BenchmarkOptions extends ExplicitSettings, Omit<BenchmarkRequest, 'settings'> {
  /** A file in which to store the run, as a baseline for later runs. */
  readonly output?: string;
}

/** Scores texts that are in memory. Returns what `misheard score --json` prints. */
export function scoreTranscripts(options: TranscriptsOptions): Scores {
  const { reference, hypothesis, details, kinds, metrics, ...settings } = options;
  const { fileSystem } = createSessionHost();
  const plan = planTexts(fileSystem, { reference, hypothesis }, parseSettings(settings));
  return scorePlan(plan, { details, kinds, metrics });
}

/** Reads and pairs files, and returns a session with a method for each command. */
export function openSession(options: SessionOptions): Promise<Commands> {
  return Promise.try(async () => {
    const { reference, systems, config, onProgress, signal, ...settings } = options;
    if (systems !== undefined && !v.is(v.array(v.string()), systems)) {
      throw new UsageError('systems must be an array of paths');
    }
    const host = createSessionHost({ transcriptCache: new TranscriptCache() });
    const selection = selectFiles(host.fileSystem, {
      references: reference === undefined ? undefined : [reference].flat(),
      systems,
      settings: parseSettings(settings),
      config,
    });
    const session = new Session(host, selection);
    session.validateInputs();
    const plan = session.planVerification();
    const confirmDownload = (description: string): boolean => {
      // A misheard.json may come from someone else, so only the option starts a download.
      if (settings.verifier !== undefined) {
        console.error(`Downloading ${description}`);
      }
      return settings.verifier !== undefined;
    };
    if (plan) {
      await verifyRequests(plan.verifier, plan.requests, { confirmDownload, onProgress, signal });
    }
    return session;
  });
}

/** Scores many systems on many test sets. Returns what `misheard benchmark --json` prints. */
export function runBenchmark(options: BenchmarkOptions = {}): BenchmarkResult {
  const { paths, config, metric, baseline, failOnRegression, maxErrorRate, output, ...settings } =
    options;
  const request = { paths, config, metric, baseline, failOnRegression, maxErrorRate };
  const benchmark = new Benchmark(createSessionHost(), {
    ...request,
    settings: parseSettings(settings),
  });
  if (output !== undefined) {
    benchmark.storeRun(output);
  }
  return benchmark.result;
}
