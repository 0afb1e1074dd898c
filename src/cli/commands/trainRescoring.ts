import { InvalidArgumentError, type Command } from 'commander';
import path from 'node:path';
import {
  DEFAULT_RESCORING_DEPTH,
  UsageError,
  type TrainRescoringOptions,
} from '../../core/index.ts';
import { formatRescoringEvaluation } from '../../node/text/formatRescoringEvaluation.ts';
import { createSession } from '../createSession.ts';
import {
  createAnalysisCommand,
  createJsonOption,
  SCORING_GROUPS,
  type CommonFlags,
} from '../options.ts';
import { printResult } from '../writeResult.ts';

type RescoringFlags = CommonFlags & TrainRescoringOptions;

export function addTrainRescoringCommand(trainCommand: Command): void {
  createAnalysisCommand(trainCommand, 'rescoring', [
    ...SCORING_GROUPS,
    'voting',
    'evidence',
    'statistics',
  ])
    .description('learn weights that rescore N-best lists to fuse well, for "fuse --model"')
    .requiredOption('-o, --output <file>', 'where to write the model')
    .option('--gamma <number>', 'the reward for diversity (default: cross-validated)', parseGamma)
    .option(
      '--depth <count>',
      `how many entries of a list compete (default: ${DEFAULT_RESCORING_DEPTH})`,
      parseDepth,
    )
    .option('--word-features', 'also learn a weight for each word that entries disagree on')
    .option('--gradients <file>', "write each entry's posterior and gradient as JSON lines")
    .addOption(createJsonOption())
    .action(runTrainRescoring);
}

function parseGamma(text: string): number {
  const gamma = Number(text.trim() || NaN);
  if (!(gamma >= 0 && gamma <= 2)) {
    throw new InvalidArgumentError('Expected a number from 0 to 2.');
  }
  return gamma;
}

function parseDepth(text: string): number {
  const depth = Number(text);
  if (!Number.isInteger(depth) || depth < 2) {
    throw new InvalidArgumentError('Expected a whole number from 2.');
  }
  return depth;
}

function runTrainRescoring(systems: string[], flags: RescoringFlags): void {
  const { output } = flags;
  if (flags.gradients !== undefined && path.resolve(flags.gradients) === path.resolve(output)) {
    throw new UsageError('the model and the gradients need a file each');
  }
  printResult(
    createSession(systems, flags).trainRescoring(flags),
    formatRescoringEvaluation,
    flags,
  );
}
