import type { ResourceLimits } from 'node:worker_threads';

/** Electron's pointer compression gives all threads of the extension host one heap of this size. */
const SHARED_HEAP_MEGABYTES = 4096;
/** For the main thread, where every other extension runs. */
const RESERVED_MEGABYTES = 512;
/** Three permanent workers and one task. */
const WORKER_COUNT = 4;

/**
 * Gives each worker its share of a shared heap. A worker that exceeds its own limit stops alone,
 * whereas a full shared heap aborts the extension host.
 */
export function getWorkerLimits(isHeapShared = 'electron' in process.versions): ResourceLimits {
  const maxOldGenerationSizeMb = (SHARED_HEAP_MEGABYTES - RESERVED_MEGABYTES) / WORKER_COUNT;
  return isHeapShared ? { maxOldGenerationSizeMb } : {};
}

export const OUT_OF_MEMORY_CAUSE =
  'the files need more memory than the editor allows; use the misheard command for them';

/** Returns the cause of a worker's `error` event, for the user. */
export function describeWorkerError({ code, message }: NodeJS.ErrnoException): string {
  return code === 'ERR_WORKER_OUT_OF_MEMORY' ? OUT_OF_MEMORY_CAUSE : message;
}
