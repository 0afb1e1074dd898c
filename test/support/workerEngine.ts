import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { ROOT } from '../../scripts/project.ts';

/** Starts the editor's built worker, and talks to it as the extension does. */
export function startWorker() {
  const worker = new Worker(path.join(ROOT, 'dist', 'worker.js'));
  const engine = createBirpc(
    { reportProgress: () => undefined },
    {
      post: (message) => worker.postMessage(message),
      on: (receive) => void worker.on('message', receive),
      timeout: -1,
    },
  );
  const job = { id: 0, stopFlag: new Int32Array(new SharedArrayBuffer(4)) };
  return {
    query: (request, method, ...args) => engine.query(job, request, method, args),
    stop: () => worker.terminate(),
  };
}
