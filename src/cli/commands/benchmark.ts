import { InvalidArgumentError, type Command } from 'commander';
import { Benchmark, type BenchmarkRequest, type BenchmarkResult } from '../../core/index.ts';
import { createSessionHost } from '../../node/sessionHost.ts';
import { extractSettings } from '../createSession.ts';
import { formatBenchmark, createBenchmarkTable } from '../formatBenchmark.ts';
import {
  createJsonOption,
  addSettingOptions,
  addConfigOptions,
  SCORING_GROUPS,
  type CommonFlags,
} from '../options.ts';
import type { TableRecord } from '../resultTables.ts';
import { createTerminalProgress } from '../terminalProgress.ts';
import { reportFailures, writeResult, printResult, renderTableResult } from '../writeResult.ts';

type BenchmarkFlags = CommonFlags & Omit<BenchmarkRequest, 'paths' | 'settings'>;

export function addBenchmarkCommand(program: Command): void {
  const command = program
    .command('benchmark')
    .description('score many systems on many test sets, and compare with a stored run')
    .argument(
      '[path...]',
      'test sets, directories of them, or manifests (default: those of misheard.json)',
    )
    .option('--metric <name>', 'the metric of the table (default: wer)')
    .option('--baseline <file>', 'a stored run to compare with')
    .option('--fail-on-regression', 'exit 3 on a significant loss against the baseline')
    .option('--max-error-rate <rate>', 'exit 3 on a higher rate, such as 0.1 or 10%', parseRate)
    .option('-o, --output <file>', 'a .json file stores the run; any other gets the table')
    .addOption(createJsonOption())
    .action(runBenchmark);
  addSettingOptions(addConfigOptions(command), [...SCORING_GROUPS, 'metrics', 'statistics']);
}

function parseRate(text: string): number {
  const isPercentage = text.endsWith('%');
  const rate = isPercentage ? Number(text.slice(0, -1) || NaN) / 100 : Number(text.trim() || NaN);
  if (!(rate >= 0 && (isPercentage || rate <= 1))) {
    throw new InvalidArgumentError('Expected a fraction such as 0.1, or a percentage such as 10%.');
  }
  return rate;
}

function runBenchmark(paths: string[], flags: BenchmarkFlags): void {
  const host = createSessionHost({ progress: createTerminalProgress() });
  const benchmark = new Benchmark(host, { ...flags, paths, settings: extractSettings(flags) });
  const { result } = benchmark;
  if (flags.output?.toLowerCase().endsWith('.json')) {
    printResult(result, formatBenchmark, flags);
    reportFailures(result.failures);
    benchmark.storeRun(flags.output);
    return;
  }
  const formatters = {
    formatText: formatBenchmark,
    listRecords,
    createTable: createBenchmarkTable,
  };
  writeResult(benchmark, renderTableResult(result, formatters, flags), flags);
  reportFailures(result.failures);
}

function listRecords({ systems }: BenchmarkResult): TableRecord[] {
  return systems.flatMap(({ name, rank, average, results }) =>
    Object.entries(results).map(([testSet, cell]) => ({
      system: name,
      rank,
      average,
      testSet,
      ...cell,
    })),
  );
}
