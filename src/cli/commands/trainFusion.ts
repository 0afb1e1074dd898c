import type { Command } from 'commander';
import type { OutputOptions } from '../../core/index.ts';
import { formatFusionEvaluation } from '../../node/text/formatFusionEvaluation.ts';
import { createSession } from '../createSession.ts';
import {
  createAnalysisCommand,
  createJsonOption,
  SCORING_GROUPS,
  type CommonFlags,
} from '../options.ts';
import { printResult } from '../writeResult.ts';

export function addTrainFusionCommand(trainCommand: Command): void {
  createAnalysisCommand(trainCommand, 'fusion', [...SCORING_GROUPS, 'statistics'])
    .description('learn which system to believe where, for "fuse --model"')
    .requiredOption('-o, --output <file>', 'where to write the model')
    .addOption(createJsonOption())
    .action(runTrainFusion);
}

function runTrainFusion(systems: string[], flags: CommonFlags & OutputOptions): void {
  printResult(createSession(systems, flags).trainFusion(flags), formatFusionEvaluation, flags);
}
