import { InputError, createProblem, type Problem, type Severity, type Span } from './problem.ts';

/**
 * The limit for each severity. A file with more problems is invalid throughout, and more examples
 * do not help.
 */
export const MAX_LISTED_PROBLEMS = 50;

/** The problems of one file or directory, capped at `MAX_LISTED_PROBLEMS`. */
export class ProblemList {
  private readonly listed: Problem[] = [];
  private readonly counts = { error: 0, warning: 0 };
  private readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  add(span: Span, severity: Severity, message: string): void {
    if (++this.counts[severity] <= MAX_LISTED_PROBLEMS) {
      this.listed.push(createProblem(span, severity, message));
    }
  }

  /**
   * Returns the warnings. If there is an error, throws an `InputError` with all problems, errors
   * first.
   */
  finish(): Problem[] {
    const warnings = this.listBySeverity('warning');
    if (this.counts.error > 0) {
      throw new InputError([...this.listBySeverity('error'), ...warnings]);
    }
    return warnings;
  }

  private listBySeverity(severity: Severity): Problem[] {
    const problems = this.listed.filter((problem) => problem.severity === severity);
    const unlistedCount = this.counts[severity] - problems.length;
    if (unlistedCount > 0) {
      const message = `${unlistedCount} more ${unlistedCount === 1 ? 'problem is' : 'problems are'} not listed.`;
      problems.push({ severity, message, file: this.path });
    }
    return problems;
  }
}
