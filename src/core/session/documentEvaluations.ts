import { catchInputError } from '../base/catchInputError.ts';
import { Lazy } from '../base/lazy.ts';
import { InputError, type Problem } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import type { DocumentPlan, SelectionFactory, SystemOrder } from '../inputs/documentSelection.ts';
import type { FileSelection } from '../inputs/fileSelection.ts';
import { resolvePlan } from '../inputs/plan.ts';
import { Report } from '../views/report/report.ts';
import { createEvaluation } from './createEvaluation.ts';
import type { SessionHost } from './host.ts';

/**
 * The evaluations of one version of an open document's files, in two stages. The editor found these
 * files by itself, so one that cannot be used is excluded with its problems, and the rest remain.
 */
export class DocumentEvaluations {
  readonly documentPlan: DocumentPlan;
  /** Why the system or its reference cannot be used. */
  readonly errors: Problem[] = [];
  /** The system against its reference, which is available before any sibling is read. */
  readonly singleSystem: Evaluation | undefined;
  private readonly host: SessionHost;
  private readonly select: SelectionFactory;
  private readonly exclusionsByPath = new Map<string, readonly Problem[]>();
  private readonly lazyAllSystems = new Lazy(() => this.evaluateAllSystems());
  private readonly lazyReport = new Lazy(() => new Report(this.allSystems));
  /** The most recent evaluations, from this version of the files or from an earlier one. */
  private readonly latest: { singleSystem?: Evaluation; allSystems?: Evaluation };
  /** Without a reference that cannot be used. */
  private references: readonly string[];

  constructor(
    host: SessionHost,
    documentPlan: DocumentPlan,
    select: SelectionFactory,
    previous?: DocumentEvaluations,
  ) {
    this.host = host;
    this.documentPlan = documentPlan;
    this.select = select;
    this.latest = { ...previous?.latest };
    this.references = documentPlan.references;
    this.singleSystem = this.evaluateSingleSystem();
    if (!this.singleSystem && this.references.length > 0) {
      // Word confidence needs no reference.
      this.references = [];
      this.singleSystem = this.evaluateSingleSystem();
    }
    this.latest.singleSystem = this.singleSystem ?? this.latest.singleSystem;
  }

  /** The evaluation with all usable siblings. The opened system is first. */
  get allSystems(): Evaluation {
    return this.lazyAllSystems.value;
  }

  get report(): Report {
    return this.lazyReport.value;
  }

  /** Why the siblings and N-best lists requested so far could not be used. */
  get exclusions(): Problem[] {
    return [...this.exclusionsByPath.values()].flatMap((problems) => problems.slice(0, 1));
  }

  /**
   * Returns the usable files. With `order` "project", the open file need not be first, and it is
   * omitted if it was derived from the others.
   */
  selectUsableFiles(order: SystemOrder): FileSelection {
    const paths = new Set(this.allSystems.systems.map(({ transcript }) => transcript.path));
    if (order === 'project' && this.documentPlan.isSystemDerived && paths.size > 1) {
      paths.delete(this.documentPlan.system);
    }
    return this.createSelection([...paths], order);
  }

  private createSelection(systems: readonly string[], order: SystemOrder): FileSelection {
    return {
      ...this.select(this.references, systems, order),
      excludeNbestList: (path, problems) => this.exclusionsByPath.set(path, problems),
    };
  }

  private evaluateSingleSystem(): Evaluation | undefined {
    const result = this.evaluate([], this.latest.singleSystem);
    if (result instanceof InputError) {
      this.errors.push(...result.problems);
      return undefined;
    }
    return result;
  }

  private evaluateAllSystems(): Evaluation {
    const { singleSystem, documentPlan } = this;
    if (!singleSystem) {
      throw new InputError(this.errors.slice(0, 1));
    }
    const previous = this.latest.allSystems ?? singleSystem;
    const { siblings } = documentPlan;
    const result = siblings.length > 0 ? this.evaluate(siblings, previous) : singleSystem;
    const allSystems =
      result instanceof InputError ? this.addUsableSiblings(singleSystem, previous) : result;
    if (this.latest.allSystems) {
      // Until its ensemble is built, the evaluation references the previous ensemble and passes it
      // to its corpus, which never releases it. Each edit would then retain the one before.
      catchInputError(() => allSystems.ensemble);
    }
    this.latest.allSystems = allSystems;
    return allSystems;
  }

  private addUsableSiblings(singleSystem: Evaluation, previous: Evaluation): Evaluation {
    const usableSiblings: string[] = [];
    let evaluation = singleSystem;
    for (const sibling of this.documentPlan.siblings) {
      const result = this.evaluate([...usableSiblings, sibling], previous);
      if (result instanceof InputError) {
        this.exclusionsByPath.set(sibling, result.problems);
      } else {
        usableSiblings.push(sibling);
        evaluation = result;
      }
    }
    return evaluation;
  }

  private evaluate(siblings: readonly string[], previous?: Evaluation): Evaluation | InputError {
    const { fileSystem, transcriptCache, progress } = this.host;
    return catchInputError(() => {
      const selection = this.createSelection([this.documentPlan.system, ...siblings], 'document');
      const plan = resolvePlan(fileSystem, selection, transcriptCache);
      progress?.report('Reading', 1);
      return createEvaluation(plan, { progress, previous });
    });
  }
}
