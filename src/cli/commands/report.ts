import type { Command } from 'commander';
import { SETTING_GROUPS, type SettingGroup, type OutputOptions } from '../../core/index.ts';
import { createSession } from '../createSession.ts';
import {
  appendNames,
  createAnalysisCommand,
  createJsonOption,
  type CommonFlags,
} from '../options.ts';
import { printResult } from '../writeResult.ts';

export function addReportCommand(program: Command): void {
  createAnalysisCommand(program, 'report', Object.keys(SETTING_GROUPS) as SettingGroup[])
    .description('write the whole report as one HTML file that works offline')
    .requiredOption('-o, --output <file>', 'the HTML file to write')
    .option('--metric <names>', 'add costly metrics, which are otherwise left out', appendNames)
    .addOption(createJsonOption())
    .action(
      (systems: string[], flags: CommonFlags & OutputOptions & { readonly metric?: string[] }) => {
        const result = createSession(systems, flags).exportReport({
          ...flags,
          metrics: flags.metric,
        });
        printResult(result, ({ output }) => `Wrote the report to ${output}`, flags);
      },
    );
}
