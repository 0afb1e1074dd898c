import type { Command } from 'commander';
import { OUTPUT_EXTENSIONS, type ConvertOptions, type ConvertResult } from '../../core/index.ts';
import { createSession } from '../createSession.ts';
import {
  addSettingOptions,
  createOutputOption,
  createJsonOption,
  type CommonFlags,
} from '../options.ts';
import { printResult } from '../writeResult.ts';

export function addConvertCommand(program: Command): void {
  const command = program
    .command('convert')
    .description('write a transcript in another format, with its ids, times and confidences')
    .argument('<file>', 'a transcript or N-best file, or a directory of them')
    .addOption(createOutputOption(OUTPUT_EXTENSIONS))
    .option('--part <name>', 'the column or system to take from a file that holds several')
    .addOption(createJsonOption())
    .action(runConvert);
  addSettingOptions(command, ['reading']);
}

function runConvert(file: string, flags: CommonFlags & ConvertOptions): void {
  printResult(createSession([file], flags).convertTranscript(flags), describeConversion, flags);
}

function describeConversion({ wordCount, utteranceCount, output }: ConvertResult): string {
  return `Wrote ${wordCount} words in ${utteranceCount} utterances to ${output}`;
}
