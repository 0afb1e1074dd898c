import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  JOINT_MODES,
  parseCauseRule,
  MODEL_ARCHITECTURES,
  type CauseRule,
  type TrainConfidenceOptions,
} from '../../core/index.ts';
import { formatConfidenceEvaluation } from '../../node/text/formatConfidenceEvaluation.ts';
import { createSession } from '../createSession.ts';
import {
  createAnalysisCommand,
  createJsonOption,
  SCORING_GROUPS,
  type CommonFlags,
} from '../options.ts';
import { printResult } from '../writeResult.ts';

type TrainConfidenceFlags = CommonFlags & TrainConfidenceOptions & { readonly cause?: CauseRule[] };

export function addTrainConfidenceCommand(trainCommand: Command): void {
  createAnalysisCommand(trainCommand, 'confidence', [...SCORING_GROUPS, 'evidence', 'statistics'])
    .description("learn the confidence and error causes of the first system's words")
    .requiredOption('-o, --output <file>', 'where to write the model')
    .option(
      '--cause <rule>',
      'NAME:COLUMN=VALUE or NAME:COLUMN!=VALUE, from --conditions; --lexicon adds oov',
      appendCauseRule,
    )
    .addOption(
      new Option('--recipe <name>', "trees and a network feeding a CRF, the papers' CRF, or MaxEnt")
        .choices(MODEL_ARCHITECTURES)
        .default('stacked'),
    )
    .addOption(
      new Option('--joint <mode>', 'one model for all labels, marginalised or not, or one for each')
        .choices(JOINT_MODES)
        .default('jnt'),
    )
    .option('--all-entries', "learn from every entry of every system's N-best lists")
    .option('--force', 'keep the trained confidence even if it cross-validates worse')
    .addOption(createJsonOption())
    .action(runTrainConfidence);
}

function appendCauseRule(text: string, previousRules: CauseRule[] = []): CauseRule[] {
  const rule = parseCauseRule(text);
  if (!rule) {
    throw new InvalidArgumentError(
      "Expected NAME:COLUMN=VALUE, as in 'female:gender=f', or the same with !=.",
    );
  }
  return [...previousRules, rule];
}

function runTrainConfidence(systems: string[], flags: TrainConfidenceFlags): void {
  const result = createSession(systems, flags).trainConfidence({ ...flags, causes: flags.cause });
  printResult(result, formatConfidenceEvaluation, flags);
}
