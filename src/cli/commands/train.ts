import type { Command } from 'commander';
import { addTrainConfidenceCommand } from './trainConfidence.ts';
import { addTrainFusionCommand } from './trainFusion.ts';
import { addTrainRescoringCommand } from './trainRescoring.ts';

/** Each adds one subcommand of `train`. */
const SUBCOMMANDS: readonly ((trainCommand: Command) => void)[] = [
  addTrainConfidenceCommand,
  addTrainFusionCommand,
  addTrainRescoringCommand,
];

export function addTrainCommand(program: Command): void {
  const trainCommand = program
    .command('train')
    .description('learn a model from decodes and a reference');
  for (const addSubcommand of SUBCOMMANDS) {
    addSubcommand(trainCommand);
  }
}
