import { NO_PROGRESS, type ProgressReporter } from '../core/index.ts';

/** A task that finishes within this delay shows no progress. */
const INITIAL_DELAY_MS = 1000;
const REDRAW_INTERVAL_MS = 200;
const CLEAR_LINE = '\r\x1b[K';

let isShown = false;

/** Reports progress by rewriting one line of standard error, if that is a TTY. */
export function createTerminalProgress(): ProgressReporter {
  if (!process.stderr.isTTY) {
    return NO_PROGRESS;
  }
  let nextDrawTime = Date.now() + INITIAL_DELAY_MS;
  return {
    report(task, fraction) {
      if (Date.now() >= nextDrawTime) {
        nextDrawTime = Date.now() + REDRAW_INTERVAL_MS;
        isShown = true;
        process.stderr.write(`${CLEAR_LINE}${task}: ${Math.floor(100 * fraction)}%`);
      }
    },
  };
}

export function clearProgress(): void {
  if (isShown) {
    isShown = false;
    process.stderr.write(CLEAR_LINE);
  }
}
