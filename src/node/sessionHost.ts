import type { SessionHost } from '../core/index.ts';
import { DiskFileSystem } from './diskFileSystem.ts';
import { recordDerivedFile } from './outputRecord.ts';
import { renderReportPage } from './report/reportPage.ts';
import { writeOutput } from './writeOutput.ts';

/** Returns the host of a session on this machine's files. */
export function createSessionHost(options: Partial<SessionHost> = {}): SessionHost {
  return {
    fileSystem: new DiskFileSystem(),
    writeFile: writeOutput,
    recordDerivedFile,
    renderReportPage,
    ...options,
  };
}
