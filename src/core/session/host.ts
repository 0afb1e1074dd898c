import type { FileSystem } from '../base/fileSystem.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import type { TranscriptCache } from '../inputs/loading/transcriptCache.ts';

/** A complete string, or chunks that are generated during the write. */
export type OutputText = string | Iterable<string>;

/** What a session needs from its environment. The core does no I/O of its own. */
export interface SessionHost {
  readonly fileSystem: FileSystem;
  readonly progress?: ProgressReporter;
  /** Given by a host whose session runs several commands, so that each file is parsed once. */
  readonly transcriptCache?: TranscriptCache;
  /** Writes atomically. Throws an `InputError` if `path` is one of the files of `listInputs`. */
  writeFile(path: string, text: OutputText, listInputs: () => readonly string[]): void;
  /** Notes that `path` was derived from other transcripts, so that the editor takes it for no system. */
  recordDerivedFile?(path: string): void;
  /** Returns the HTML page that holds a report's snapshot. */
  renderReportPage(snapshotChunks: Iterable<string>): string;
}
