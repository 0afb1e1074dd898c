import { cpSync } from 'node:fs';
import path from 'node:path';
import { SAMPLE_DIRECTORY, createTempDirectory } from '../../../scripts/project.ts';

/**
 * Creates a copy of the sample that may be edited freely. It is nested in two unique directories:
 * with only one, discovery would treat earlier suites' copies as other experiments, and they would
 * vote in its fusions.
 */
export function copySample(sourceDirectory = SAMPLE_DIRECTORY): string {
  const directory = createTempDirectory('work');
  const copyDirectory = path.join(directory, path.basename(directory), 'sample');
  cpSync(sourceDirectory, copyDirectory, { recursive: true });
  return copyDirectory;
}
