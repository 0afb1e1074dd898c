import { closeSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import {
  catchInputError,
  InputError,
  openSeekableRecording,
  type AnalysisRequest,
  type FileSystem,
  type ProgressReporter,
} from '../../core/index.ts';
import { readFileVersion } from '../fileVersion.ts';
import type { AudioTask, AudioTaskResult } from './audioTasks.ts';
import { AudioWorkerPool } from './audioWorkerPool.ts';
import { openTemporaryFile, readFileRange } from './temporaryFile.ts';
import { TrackCache } from './trackCache.ts';

const MAX_DECODED_FILES = 8;
/** A part is worth a thread if it has about five minutes of audio. */
const MIN_PART_SAMPLES = 5_000_000;

/** The requests for one cache key, and the results of their parts so far. */
interface PendingAnalysis {
  readonly cacheKey: string;
  readonly parts: (AudioTaskResult | undefined)[];
}

/** Implements `AudioFileSystem` with worker threads and a cache on disk. */
class AudioService {
  private readonly pool = new AudioWorkerPool();
  private readonly trackCache = new TrackCache();
  /** The descriptors of decoded files, least recently used first. */
  private readonly decodedFiles = new Map<string, number>();

  /** Reads a range of `path` as decoded to WAV. */
  readDecoded(path: string, start: number, length: number): Uint8Array {
    const key = `${resolve(path)} ${readFileVersion(path)}`;
    const descriptor = this.decodedFiles.get(key) ?? this.decode(key, path);
    this.decodedFiles.delete(key);
    this.decodedFiles.set(key, descriptor);
    if (this.decodedFiles.size > MAX_DECODED_FILES) {
      const [[oldestKey, oldestDescriptor]] = this.decodedFiles;
      this.decodedFiles.delete(oldestKey);
      closeSync(oldestDescriptor);
    }
    return readFileRange(descriptor, start, length);
  }

  analyze(
    fileSystem: FileSystem,
    requests: readonly AnalysisRequest[],
    progress: ProgressReporter,
  ): (Int8Array | InputError)[] {
    const results = new Map<string, Int8Array | InputError | undefined>();
    const tasks = new Map<string, AudioTask>();
    const partsByTask = new Map<string, { analysis: PendingAnalysis; index: number }>();
    const cacheKeys = requests.map(({ path, channel }) => {
      const cacheKey = this.trackCache.computeKey(
        { path: resolve(path), channel },
        readFileVersion(path),
      );
      results.set(cacheKey, this.trackCache.read(cacheKey));
      const count = results.get(cacheKey) ? 0 : choosePartCount(fileSystem, path, requests.length);
      const analysis = { cacheKey, parts: Array.from({ length: count }, () => undefined) };
      for (let index = 0; index < count; index++) {
        const taskKey = `${cacheKey} ${index}/${count}`;
        tasks.set(taskKey, { kind: 'analyze', path, channel, part: { index, count } });
        partsByTask.set(taskKey, { analysis, index });
      }
      return cacheKey;
    });
    let completedCount = 0;
    const addResult = (taskKey: string, result: AudioTaskResult): void => {
      const { analysis, index } = partsByTask.get(taskKey)!;
      analysis.parts[index] = result;
      completedCount++;
      if (analysis.parts.every((part) => part !== undefined)) {
        results.set(analysis.cacheKey, this.joinParts(analysis.cacheKey, analysis.parts));
      }
    };
    this.pool.runTasks(tasks, addResult, () =>
      progress.report('Analysing audio', completedCount / tasks.size),
    );
    return cacheKeys.map((cacheKey) => results.get(cacheKey)!);
  }

  private joinParts(cacheKey: string, parts: readonly AudioTaskResult[]): Int8Array | InputError {
    const failure = parts.find((part) => 'problems' in part);
    if (failure) {
      return new InputError(failure.problems);
    }
    const blocks = parts.flatMap((part) =>
      'values' in part ? [new Uint8Array(part.values.buffer)] : [],
    );
    const values = new Int8Array(Buffer.concat(blocks));
    this.trackCache.write(cacheKey, values);
    return values;
  }

  private decode(key: string, path: string): number {
    const descriptor = openTemporaryFile();
    this.pool.runTasks(new Map([[key, { kind: 'decode', path, descriptor }]]), (_, result) => {
      if ('problems' in result) {
        closeSync(descriptor);
        throw new InputError(result.problems);
      }
    });
    return descriptor;
  }
}

/** A long recording that can be read at any offset is divided among the cores that others leave. */
function choosePartCount(fileSystem: FileSystem, path: string, requestCount: number): number {
  const maxCount = Math.ceil(availableParallelism() / requestCount);
  const recording =
    maxCount > 1 ? catchInputError(() => openSeekableRecording(fileSystem, path)) : undefined;
  const sampleCount = recording instanceof InputError ? 0 : (recording?.sampleCount ?? 0);
  return Math.max(1, Math.min(maxCount, Math.floor(sampleCount / MIN_PART_SAMPLES)));
}

let audioService: AudioService | undefined;

/** Returns this thread's service, which is created on first use. */
export function getAudioService(): AudioService {
  return (audioService ??= new AudioService());
}
