import type { Command } from 'commander';
import type { FileSummary, TranscriptSummary } from '../../core/index.ts';
import { createSession } from '../createSession.ts';
import { addSettingOptions, createJsonOption, type CommonFlags } from '../options.ts';
import { sanitizeForTerminal, formatTable } from '../terminal.ts';
import { reportProblems } from '../writeResult.ts';

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('say what format each file has, what it holds and what is wrong with it')
    .argument('<file...>', 'a transcript, N-best or lattice file, or a directory of them')
    .option('--words <file>', "a lattice's symbol table (default: a words.txt nearby)")
    .addOption(createJsonOption())
    .action(runCheck);
  addSettingOptions(command, ['reading']);
}

function runCheck(paths: string[], flags: CommonFlags): void {
  // Each file may have a misheard.json of its own.
  const files = paths.flatMap((path) => createSession([path], flags).checkFiles().files);
  reportProblems(files.flatMap((file) => file.problems));
  const heading = ['File', 'Format', 'Holds', 'Utterances', 'Words', 'Problems'];
  const text = flags.json
    ? JSON.stringify({ files }, null, 2)
    : sanitizeForTerminal(formatTable([heading, ...files.flatMap(createTableRows)], 3));
  process.stdout.write(`${text}\n`);
  if (files.some((file) => !file.usable)) {
    process.exitCode = 1;
  }
}

function createTableRows({
  file,
  format,
  transcripts,
  lattices,
  problems,
}: FileSummary): (string | number)[][] {
  if (format === null) {
    return [[file, 'unusable', '', '', '', problems.length]];
  }
  if (lattices) {
    return [[file, format, `${lattices.arcs} arcs`, lattices.utterances, '', problems.length]];
  }
  return transcripts.map((transcript, index) => [
    transcript.name === null ? file : `${file}: ${transcript.name}`,
    format,
    describeContents(transcript),
    transcript.utterances,
    transcript.words,
    index === 0 ? problems.length : '',
  ]);
}

function describeContents({
  isReference,
  segments,
  hypotheses,
  hasTimes,
  hasConfidences,
}: TranscriptSummary): string {
  const contents = [
    isReference && 'reference',
    segments !== null && segments > 1 && `${segments} segments`,
    hypotheses !== null && `${hypotheses} hypotheses`,
    hasTimes && 'word times',
    hasConfidences && 'confidences',
  ];
  return contents.filter(Boolean).join(', ') || 'words';
}
