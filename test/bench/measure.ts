import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../../scripts/project.ts';
import { CLI_PATH } from '../support/cli.ts';

const USAGE_FILE = path.join(createTempDirectory('usage'), 'usage.txt');
/** rover's memory grows with the square of a recording's length. */
const MEMORY_LIMIT_KB = 16_000_000;
/** A command is run again while its runs so far total less than this. */
const TIME_BUDGET_SECONDS = 8;
const MAX_RUNS = 9;

export const MISHEARD_COMMAND = `"${process.execPath}" "${CLI_PATH}"`;
export const LIBRARY_PATH = path.join(path.dirname(CLI_PATH), 'library.js');

export interface Measurement {
  /** The median wall time. */
  seconds: number;
  megabytes: number;
  cpuSeconds: number;
  stdout: string;
  /** The CPU time over that of the build in MISHEARD_BASELINE. */
  baselineRatio?: number;
}

/** MISHEARD_PEERS names a conda prefix with Kaldi, jiwer and werx. */
function createEnvironment() {
  const peerPrefix = process.env.MISHEARD_PEERS;
  const PATH = [...(peerPrefix ? [path.join(peerPrefix, 'bin')] : []), process.env.PATH].join(
    path.delimiter,
  );
  return { ...process.env, PATH };
}

export function isAvailable(probe: string): boolean {
  return spawnSync('sh', ['-c', probe], { env: createEnvironment() }).status === 0;
}

export function runOnce(directory: string, command: string): Measurement {
  const limitedCommand = command.includes('sctk')
    ? `ulimit -v ${MEMORY_LIMIT_KB}; ${command}`
    : command;
  const options = {
    cwd: directory,
    env: createEnvironment(),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  } as const;
  const start = performance.now();
  const result = spawnSync(
    '/usr/bin/time',
    ['-f', '%M %U %S', '-o', USAGE_FILE, 'sh', '-c', limitedCommand],
    options,
  );
  const seconds = (performance.now() - start) / 1000;
  if (result.status !== 0) {
    throw new Error(`${command} failed: ${result.error ?? result.stderr.slice(-1000)}`);
  }
  const [kilobytes, userSeconds, systemSeconds] = readFileSync(USAGE_FILE, 'utf8')
    .split(' ')
    .map(Number);
  return {
    seconds,
    cpuSeconds: userSeconds + systemSeconds,
    megabytes: kilobytes / 1024,
    stdout: result.stdout,
  };
}

/** Measures each command. With MISHEARD_BASELINE, another build's `cli.js` runs beside ours. */
export function measureInterleaved(directory: string, commands: string[]): Measurement[] {
  const baselinePath = process.env.MISHEARD_BASELINE;
  const ownCommands = baselinePath ? commands.filter((command) => command.includes(CLI_PATH)) : [];
  const baselineCommands = ownCommands.map((command) => command.replace(CLI_PATH, baselinePath));
  const results = measureMedians(directory, [...baselineCommands, ...commands]);
  return commands.map((command, index) => {
    const result = results[baselineCommands.length + index];
    const baseline = results[ownCommands.indexOf(command)];
    return { ...result, baselineRatio: baseline && result.cpuSeconds / baseline.cpuSeconds };
  });
}

/** Interleaves the runs of `commands`, so that a change in machine load affects all equally. */
function measureMedians(directory: string, commands: string[]): Measurement[] {
  const runs = commands.map((): Measurement[] => []);
  for (let round = 0; round < MAX_RUNS; round++) {
    commands.forEach((command, index) => {
      if (runs[index].reduce((sum, { seconds }) => sum + seconds, 0) < TIME_BUDGET_SECONDS) {
        runs[index].push(runOnce(directory, command));
      }
    });
  }
  return runs.map(
    (measurements) =>
      measurements.toSorted((a, b) => a.seconds - b.seconds)[measurements.length >> 1],
  );
}

export function formatMeasurement({ seconds, megabytes, baselineRatio }: Measurement): string {
  const comparison = baselineRatio ? ` (${baselineRatio.toFixed(2)} of the baseline)` : '';
  return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s, ${Math.round(megabytes)} MB${comparison}`;
}

/** Markdown, printed as it is measured. */
export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHeading(...cells: string[]): void {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => '---'));
}
