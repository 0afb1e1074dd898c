import type { Command } from 'commander';
import {
  isStandardStream,
  UsageError,
  type EstimateOptions,
  type EstimateReport,
} from '../../core/index.ts';
import { createSession } from '../createSession.ts';
import { formatEstimate, formatReviewSummary } from '../formatEstimate.ts';
import {
  createAnalysisCommand,
  createJsonOption,
  createResultFileOption,
  SCORING_GROUPS,
  type CommonFlags,
} from '../options.ts';
import type { TableRecord } from '../resultTables.ts';
import { sanitizeForTerminal } from '../terminal.ts';
import { renderTableResult, writeResult } from '../writeResult.ts';

export function addEstimateCommand(program: Command): void {
  createAnalysisCommand(program, 'estimate', [...SCORING_GROUPS, 'evidence', 'statistics'])
    .description('without a reference: the error rate, the worst recordings, and the causes')
    .option(
      '--review <share>',
      'select the spans with most errors, such as 10% of the duration',
      parseFraction,
    )
    .option('--sample <count>', 'draw recordings at random, to transcribe next', Number)
    .option('--details', 'print every row of each table')
    .addOption(createResultFileOption())
    .addOption(createJsonOption())
    .action(runEstimate);
}

function parseFraction(text: string): number {
  return text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
}

function runEstimate(systems: string[], flags: CommonFlags & EstimateOptions): void {
  const session = createSession(systems, flags);
  const result = session.estimateErrors(flags);
  const formatText = (): string => formatEstimate(result, flags.details);
  writeResult(session, renderTableResult(result, { formatText, listRecords }, flags), flags);
  if (result.review && flags.output !== undefined && !isStandardStream(flags.output)) {
    console.log(sanitizeForTerminal(formatReviewSummary(result.review)));
  }
}

/** Returns the spans to review, the sample, or else the recordings of every system. */
function listRecords({ systems, review, sample }: EstimateReport): readonly TableRecord[] {
  if (review && sample) {
    throw new UsageError('the output holds one table: give either --review or --sample');
  }
  const recordings = systems.flatMap(({ name, recordings }) =>
    recordings.map((recording) => ({
      system: name,
      ...recording,
      flags: recording.flags.join(' '),
    })),
  );
  return review?.spans ?? sample?.map((id) => ({ id })) ?? recordings;
}
