import type { Command } from 'commander';
import type { CompareOptions } from '../../core/index.ts';
import { createSession } from '../createSession.ts';
import { formatComparison } from '../formatComparison.ts';
import {
  createAnalysisCommand,
  createJsonOption,
  createResultFileOption,
  SCORING_GROUPS,
  type CommonFlags,
} from '../options.ts';
import { writeResult, reportFailures, renderTableResult } from '../writeResult.ts';

export function addCompareCommand(program: Command): void {
  createAnalysisCommand(program, 'compare', [
    ...SCORING_GROUPS,
    'evidence',
    'metrics',
    'statistics',
  ])
    .description('whether one system is really better than another, and where they differ')
    .option('--metric <name>', 'the metric to compare by (default: wer)')
    .option('--fail-on-regression', 'exit 3 if a system is significantly worse than the first')
    .option('--details', 'with more than two systems, add the kinds and utterances of each pair')
    .addOption(createJsonOption())
    .addOption(createResultFileOption())
    .action(runCompare);
}

function runCompare(
  systems: string[],
  flags: CommonFlags & CompareOptions & { readonly failOnRegression?: boolean },
): void {
  const session = createSession(systems, flags);
  const result = session.compareSystems(flags);
  const withDetails = flags.details ?? result.pairs.length === 1;
  const formatResult = (): string => formatComparison(result, result.settings, withDetails);
  writeResult(
    session,
    renderTableResult(
      result,
      { formatText: formatResult, listRecords: ({ pairs }) => pairs },
      flags,
    ),
    flags,
  );
  const regressions = result.pairs.filter(
    ({ firstIndex, first, better }) => firstIndex === 0 && better === first,
  );
  reportFailures(flags.failOnRegression ? regressions.map(({ verdict }) => verdict) : []);
}
