import type { FileSystem } from '../base/fileSystem.ts';
import type { InputError } from '../base/problem.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';

/** Reads at most `length` bytes from `start`. */
export type ByteReader = (start: number, length: number) => Uint8Array;

export interface AnalysisRequest {
  readonly path: string;
  /** Undefined for the mix of all channels. */
  readonly channel: string | undefined;
}

/** A file system whose host has threads, processes and a cache directory, which the core lacks. */
export interface AudioFileSystem extends FileSystem {
  /**
   * Returns a reader of `path` as a WAV file, for audio that is neither WAV nor FLAC. The reader
   * throws an `InputError` that names the format if it cannot be decoded.
   */
  decodeAudio(path: string): ByteReader;
  /** Returns the result of `analyzeRecording` for each request, or the error that it threw. */
  analyzeAudio(
    requests: readonly AnalysisRequest[],
    progress: ProgressReporter,
  ): (Int8Array | InputError)[];
}

export function isAudioFileSystem(fileSystem: FileSystem): fileSystem is AudioFileSystem {
  return 'decodeAudio' in fileSystem;
}
