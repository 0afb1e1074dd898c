import type { Settings } from '../settings/settings.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import { describeProblem, InputError, type Problem } from '../base/problem.ts';
import { MAX_LISTED_PROBLEMS } from '../base/problemList.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { catchInputError } from '../base/catchInputError.ts';
import { cachePerOwner, ResultCache, type CacheOwner } from '../base/resultCache.ts';
import { CrossEditCache } from './crossEditCache.ts';

/** The part of a `Corpus` that locates its evidence. */
export interface EvidenceContext extends CacheOwner {
  readonly settings: Settings;
  readonly fileSystem: FileSystem;
  readonly progress: ProgressReporter;
  /** Only its path is used, to find audio near it. */
  readonly reference?: TokenizedTranscript;
  readonly systems: readonly { readonly tokenized: TokenizedTranscript }[];
}

/** Reads or computes one kind of evidence for `key`: a path, a transcript or a model. */
type EvidenceLoader<Key, Result> = (context: EvidenceContext, key: Key) => Result;

/**
 * The evidence of one corpus, loaded on demand, and its problems. Evidence is optional, so a
 * problem with it makes features missing and never fails the result.
 */
class EvidenceStore {
  readonly crossEditCache: CrossEditCache;
  private readonly context: EvidenceContext;
  private readonly resultsByLoader = new ResultCache();
  /** By description, so that each is reported once. */
  private readonly warnings = new Map<string, Problem>();

  constructor(context: EvidenceContext) {
    this.context = context;
    this.crossEditCache = CrossEditCache.getInstance(context.fileSystem);
  }

  /** The warnings about the evidence that has been loaded so far. */
  get problems(): Problem[] {
    const listed = [...this.warnings.values()].slice(0, MAX_LISTED_PROBLEMS);
    if (listed.length < this.warnings.size) {
      const message = `Problems with lattices and audio that are not listed: ${this.warnings.size - listed.length}.`;
      listed.push({ severity: 'warning', message });
    }
    return listed;
  }

  /** Calls `loader` once for each `key`. Its identity names the kind, so it must not be a closure. */
  getOrLoad<Key, Result>(loader: EvidenceLoader<Key, Result>, key: Key): Result {
    const results = this.resultsByLoader.getOrCompute(loader, () => new ResultCache());
    return results.getOrCompute(key, () => loader(this.context, key));
  }

  addWarning(problem: Omit<Problem, 'severity'>): void {
    const warning: Problem = { ...problem, severity: 'warning' };
    this.warnings.set(describeProblem(warning), warning);
  }

  /** If `read` throws an `InputError`, adds its problems as warnings and returns undefined. */
  catchAsWarnings<Result>(read: () => Result): Result | undefined {
    const result = catchInputError(read);
    if (result instanceof InputError) {
      result.problems.forEach((problem) => this.addWarning(problem));
      return undefined;
    }
    return result;
  }
}

export const getEvidence = cachePerOwner((context: EvidenceContext) => new EvidenceStore(context));

export function getEvidenceProblems(context: EvidenceContext): Problem[] {
  return getEvidence(context).problems;
}
