import { offsetToPosition, type Source } from './source.ts';

/** An error makes the input unusable. After a warning there is still a result. */
export type Severity = 'error' | 'warning';

export interface Problem {
  readonly severity: Severity;
  readonly message: string;
  readonly file?: string;
  /** Counted from 1, like the column. */
  readonly line?: number;
  readonly column?: number;
  /** How many characters to underline. */
  readonly length?: number;
}

export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

export function createProblem(span: Span, severity: Severity, message: string): Problem {
  const { source, start, end } = span;
  const position = offsetToPosition(source, start);
  return { severity, message, file: source.path, ...position, length: end - start };
}

/** Formats a problem as `file:line:column: message`, omitting the unknown parts. */
export function describeProblem({ file, line, column, message }: Problem): string {
  const location = [file, line, column].filter((part) => part !== undefined).join(':');
  return location ? `${location}: ${message}` : message;
}

/** Thrown for input that cannot give a reliable result. */
export class InputError extends Error {
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    super(problems.map(describeProblem).join('\n'));
    this.problems = problems;
    this.name = 'InputError';
  }

  static fromMessage(file: string | undefined, message: string): InputError {
    return new InputError([{ severity: 'error', message, file }]);
  }
}

/** Thrown for an invalid combination of arguments and settings. */
export class UsageError extends Error {}
