import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../../scripts/project.ts';
import { getSharedDataPath } from '../support/sharedData.ts';
import { FEATURE_JOBS, WORKLOAD_FILES, type FeatureJob } from './featureJobs.ts';
import { MISHEARD_COMMAND, printHeading, printRow, runOnce } from './measure.ts';

const COPY_COUNTS = [1, 10];
const JOB_COMMAND = `"${process.execPath}" "${path.join(import.meta.dirname, 'runFeatureJob.ts')}"`;
const SOURCE_DIRECTORIES = {
  text: 'primock57/train',
  speakers: 'earnings21/test/speakers',
  whisper: 'causes/test',
};
const TERMS = ['paracetamol', 'ibuprofen', 'chest pain', 'date of birth', 'asthma'];

/** Writes `copyCount` copies of the workload's recordings, with new ids, to a new directory. */
function writeWorkload(workload: FeatureJob['workload'], copyCount: number): string {
  const directory = createTempDirectory('bench');
  const prefixes = Array.from({ length: copyCount }, (_, copy) => `c${copy}_`);
  const { reference, systems } = WORKLOAD_FILES[workload];
  for (const name of reference ? [reference, ...systems] : systems) {
    const source = getSharedDataPath(SOURCE_DIRECTORIES[workload], name);
    const target = path.join(directory, name);
    if (workload === 'whisper') {
      mkdirSync(target);
      for (const file of readdirSync(source)) {
        for (const prefix of prefixes) {
          copyFileSync(path.join(source, file), path.join(target, prefix + file));
        }
      }
    } else {
      const text = readFileSync(source, 'utf8');
      writeFileSync(target, prefixes.map((prefix) => text.replace(/^(?=\S)/gm, prefix)).join(''));
    }
  }
  writeFileSync(path.join(directory, 'terms.lst'), TERMS.join('\n'));
  return directory;
}

function measureCommand({ workload, command }: FeatureJob, directory: string): number {
  const { reference, systems } = WORKLOAD_FILES[workload];
  const files = reference ? ['--ref', reference, ...systems] : systems;
  const operands = command === 'benchmark' ? '.' : files.join(' ');
  return runOnce(directory, `${MISHEARD_COMMAND} ${command} ${operands}`).seconds;
}

/** Times each feature through the command, the library and the editor's engine, once each. */
export function benchFeatures(): void {
  const directoriesByWorkload = new Map(
    Object.keys(WORKLOAD_FILES).map((workload) => [
      workload,
      COPY_COUNTS.map((copyCount) => writeWorkload(workload, copyCount)),
    ]),
  );
  printHeading('Seconds, usual / tenfold', 'Command', 'Library', 'Editor');
  for (const [name, job] of Object.entries(FEATURE_JOBS)) {
    const cells = ['command', 'library', 'editor'].map((frontEnd) => {
      const measure = (directory: string) =>
        frontEnd === 'command'
          ? measureCommand(job, directory)
          : Number(runOnce(directory, `${JOB_COMMAND} ${frontEnd} ${name}`).stdout);
      const durations = job[frontEnd] ? directoriesByWorkload.get(job.workload).map(measure) : [];
      return durations.map((seconds) => seconds.toFixed(2)).join(' / ');
    });
    printRow(name, ...cells);
  }
}
