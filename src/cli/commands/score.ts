import { InvalidArgumentError, type Command } from 'commander';
import { METRICS, type ScoreOptions } from '../../core/index.ts';
import { createSession } from '../createSession.ts';
import { formatScoreResult } from '../formatScoreResult.ts';
import {
  appendNames,
  createAnalysisCommand,
  createJsonOption,
  createResultFileOption,
  SCORING_GROUPS,
  type CommonFlags,
} from '../options.ts';
import { listScoreRecords } from '../resultTables.ts';
import { writeResult, renderTableResult } from '../writeResult.ts';

export function addScoreCommand(program: Command): void {
  createAnalysisCommand(program, 'score', [...SCORING_GROUPS, 'evidence', 'metrics'])
    .description('word error rate of each system, with substitutions, deletions and insertions')
    .option(
      '--metric <names>',
      `add other metrics: ${METRICS.slice(1)
        .map(({ name }) => name)
        .join(', ')}`,
      appendNames,
    )
    .option('--details', 'add the counts and alignment of each utterance')
    .option(
      '--kinds',
      'add what each kind of error costs, and the top confusions (implied by --lexicon)',
    )
    .option(
      '--breakdown',
      'add rates by speaker, STM label and condition (implied by --conditions)',
    )
    .option('--worst <count>', 'add the utterances with the most errors', parseCount)
    .option(
      '--suspects',
      'add the likely faults of the reference: where all systems agree against it',
    )
    .option('--oracle', 'add the oracle rate of the N-best list beside each system')
    .addOption(createJsonOption())
    .addOption(createResultFileOption())
    .action(runScore);
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) {
    throw new InvalidArgumentError('Expected a whole number from 1.');
  }
  return Number(text);
}

function runScore(
  systems: string[],
  flags: CommonFlags & ScoreOptions & { readonly metric?: string[] },
): void {
  const session = createSession(systems, flags);
  const kinds = flags.kinds ?? flags.lexicon !== undefined;
  const breakdown = flags.breakdown ?? flags.conditions !== undefined;
  const result = session.scoreSystems({ ...flags, metrics: flags.metric, kinds, breakdown });
  writeResult(
    session,
    renderTableResult(
      result,
      { formatText: formatScoreResult, listRecords: listScoreRecords },
      flags,
    ),
    flags,
  );
}
