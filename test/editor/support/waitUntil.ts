import { setTimeout as sleep } from 'node:timers/promises';

export const TIMEOUT_MS = 30_000;

/** Repeats `check` until it no longer throws, and returns its result. */
export async function waitUntil<T>(
  check: () => T | Promise<T>,
  timeoutMs = TIMEOUT_MS,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(100);
    }
  }
}
