import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Engine, EngineListener } from '../protocol/engine.ts';
import { createEngine } from './engine/engine.ts';

const engine = createEngine({
  reportProgress: (jobId, task, fraction) => void host.reportProgress(jobId, task, fraction),
});

const host = createBirpc<EngineListener, Engine>(engine, {
  post: (message) => parentPort?.postMessage(message),
  on: (receive) => void parentPort?.on('message', receive),
  eventNames: ['reportProgress'],
});
