import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { InputError, UsageError } from '../core/index.ts';
import { addAnnotateCommand } from './commands/annotate.ts';
import { addBenchmarkCommand } from './commands/benchmark.ts';
import { addCheckCommand } from './commands/check.ts';
import { addCompareCommand } from './commands/compare.ts';
import { addConvertCommand } from './commands/convert.ts';
import { addDiversityCommand } from './commands/diversity.ts';
import { addEstimateCommand } from './commands/estimate.ts';
import { addFuseCommand } from './commands/fuse.ts';
import { addReportCommand } from './commands/report.ts';
import { addScoreCommand } from './commands/score.ts';
import { addTrainCommand } from './commands/train.ts';
import { rejectRepeatedOptions } from './options.ts';
import { reportProblems } from './writeResult.ts';
import { runVerifierHook } from './runVerifierHook.ts';

const EXIT_INPUT_ERROR = 1;
const EXIT_USAGE_ERROR = 2;

function handleError(error: unknown): number {
  if (error instanceof CommanderError) {
    return error.exitCode === 0 ? 0 : EXIT_USAGE_ERROR;
  }
  if (error instanceof UsageError) {
    console.error(`error: ${error.message}\n(add --help for usage)`);
    return EXIT_USAGE_ERROR;
  }
  if (error instanceof InputError) {
    reportProblems(error.problems);
    return EXIT_INPUT_ERROR;
  }
  if (error instanceof RangeError && error.message === 'Invalid string length') {
    console.error('The result is over 500 MB of text. Leave out --details, or split the input.');
    return EXIT_INPUT_ERROR;
  }
  throw error;
}

const COMMANDS = new Map([
  ['score', addScoreCommand],
  ['compare', addCompareCommand],
  ['benchmark', addBenchmarkCommand],
  ['fuse', addFuseCommand],
  ['diversity', addDiversityCommand],
  ['annotate', addAnnotateCommand],
  ['estimate', addEstimateCommand],
  ['train', addTrainCommand],
  ['report', addReportCommand],
  ['check', addCheckCommand],
  ['convert', addConvertCommand],
]);

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') {
    console.error(`Cannot write the result: ${error.message}`);
    process.exitCode = EXIT_INPUT_ERROR;
  }
});

export function main(): void {
  const program = new Command('misheard')
    .description('Score, fuse and study the output of speech recognisers.')
    .version(version)
    .showHelpAfterError('(add --help for usage)')
    .hook('preAction', (_, command) => runVerifierHook(command))
    .exitOverride();

  // Declaring the flags of every command would slow each start.
  const addRequestedCommand = COMMANDS.get(process.argv[2]);
  for (const addCommand of addRequestedCommand ? [addRequestedCommand] : COMMANDS.values()) {
    addCommand(program);
  }
  rejectRepeatedOptions(program);

  program.parseAsync().catch((error: unknown) => {
    process.exitCode = handleError(error);
  });
}
