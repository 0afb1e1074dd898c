import {
  describeInput,
  describeProblem,
  getExtension,
  UsageError,
  isStandardStream,
  type CommandResult,
  type Problem,
  type Session,
} from '../core/index.ts';
import type { CommonFlags } from './options.ts';
import {
  formatMarkdownTable,
  formatMarkdown,
  formatDelimited,
  type TableRecord,
} from './resultTables.ts';
import { sanitizeForTerminal } from './terminal.ts';
import { clearProgress } from './terminalProgress.ts';

/** Writes the problems of `result` to standard error, and returns its text or JSON. */
function renderResult<Result extends CommandResult>(
  result: Result,
  formatResult: (result: Result) => string,
  { json }: CommonFlags,
): string {
  reportProblems(result.problems);
  if (json) {
    return `${JSON.stringify(result, null, 2)}\n`;
  }
  const lines = [formatResult(result), ...result.inputs.map(describeInput)];
  return sanitizeForTerminal(`${lines.join('\n')}\n`);
}

export interface TableFormatters<Result> {
  formatText(this: void, result: Result): string;
  listRecords(this: void, result: Result): readonly TableRecord[];
  /** The table for Markdown, if it differs from that of the records. */
  createTable?(this: void, result: Result): (string | number)[][];
}

/** Like `renderResult`, in the format that the extension of `flags.output` names. */
export function renderTableResult<Result extends CommandResult>(
  result: Result,
  { formatText, listRecords, createTable }: TableFormatters<NoInfer<Result>>,
  flags: CommonFlags,
): string {
  const extension = getExtension(flags.output ?? '');
  if (!['.csv', '.tsv', '.md'].includes(extension)) {
    return renderResult(result, formatText, { json: flags.json || extension === '.json' });
  }
  if (flags.json) {
    throw new UsageError(`--json conflicts with an output that ends in ${extension}`);
  }
  reportProblems(result.problems);
  console.error(sanitizeForTerminal(result.inputs.map(describeInput).join('\n')));
  if (extension === '.md') {
    return createTable
      ? formatMarkdownTable(createTable(result))
      : formatMarkdown(listRecords(result));
  }
  return formatDelimited(listRecords(result), extension === '.csv' ? ',' : '\t');
}

/** Prints the result of a command whose `-o` is a transcript, a model or a report. */
export function printResult<Result extends CommandResult>(
  result: Result,
  formatResult: (result: Result) => string,
  flags: CommonFlags,
): void {
  // The transcript itself may be going to standard output.
  const stream = isStandardStream(flags.output ?? '') ? process.stderr : process.stdout;
  stream.write(renderResult(result, formatResult, flags));
}

/** Writes `text` to `flags.output`, or else to standard output. */
export function writeResult(
  session: Pick<Session, 'writeOutput'>,
  text: string,
  { output }: CommonFlags,
): void {
  if (output === undefined || isStandardStream(output)) {
    process.stdout.write(text);
  } else {
    session.writeOutput(output, text);
  }
}

export function reportProblems(problems: readonly Problem[]): void {
  clearProgress();
  for (const problem of problems) {
    console.error(sanitizeForTerminal(describeProblem(problem)));
  }
}

const EXIT_GATE_FAILED = 3;

/** Prints why a gate such as `--fail-on-regression` failed, and sets the exit code if it did. */
export function reportFailures(failures: readonly string[]): void {
  for (const failure of failures) {
    console.error(sanitizeForTerminal(`failed: ${failure}`));
    process.exitCode = EXIT_GATE_FAILED;
  }
}
