import { existsSync } from 'node:fs';
import path from 'node:path';

const DATA_DIRECTORY =
  process.env.MISHEARD_DATA ?? path.resolve(import.meta.dirname, '../../../shared/data');

/** A path in the public corpora, which lie outside the repository. */
export function getSharedDataPath(...parts: string[]): string {
  return path.join(DATA_DIRECTORY, ...parts);
}

/** `describe`, or a skipped suite that says why, where the corpora are absent. */
export function describeWithData(title: string, suite: (this: Mocha.Suite) => void): void {
  if (existsSync(DATA_DIRECTORY)) {
    describe(title, suite);
  } else {
    describe(title, () => it.skip(`skipped: no corpora in ${DATA_DIRECTORY} (set MISHEARD_DATA)`));
  }
}
