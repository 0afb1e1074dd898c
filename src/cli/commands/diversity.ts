import type { Command } from 'commander';
import type { DiversityOptions, NbestOptions, DiversityAnalysis } from '../../core/index.ts';
import { createSession } from '../createSession.ts';
import { formatDiversity } from '../formatDiversity.ts';
import {
  createAnalysisCommand,
  createJsonOption,
  createResultFileOption,
  SCORING_GROUPS,
  type CommonFlags,
} from '../options.ts';
import type { TableRecord } from '../resultTables.ts';
import { writeResult, renderTableResult } from '../writeResult.ts';

export function addDiversityCommand(program: Command): void {
  createAnalysisCommand(program, 'diversity', [
    ...SCORING_GROUPS,
    'voting',
    'evidence',
    'statistics',
  ])
    .description('how much the hypotheses differ, and how much of their error that cancels')
    .option('--details', 'add the metrics of each utterance')
    .option('--subsets', "add each system's contribution, and the best subset of each size")
    .option('--rules', 'compare how much of the diversity each rule of voting uses')
    .option('--nbest', 'let the N-best list beside each system vote in its place')
    .addOption(createJsonOption())
    .addOption(createResultFileOption())
    .action(runDiversity);
}

function runDiversity(
  systems: string[],
  flags: CommonFlags & DiversityOptions & NbestOptions,
): void {
  const session = createSession(systems, flags);
  writeResult(
    session,
    renderTableResult(
      session.analyzeDiversity(flags),
      { formatText: formatDiversity, listRecords },
      flags,
    ),
    flags,
  );
}

function listRecords(result: DiversityAnalysis): readonly TableRecord[] {
  const { averageError, diversity, approximateError, fusedErrorRate, oracleErrorRate, gamma } =
    result;
  return (
    result.utterances ?? [
      { averageError, diversity, approximateError, fusedErrorRate, oracleErrorRate, gamma },
    ]
  );
}
