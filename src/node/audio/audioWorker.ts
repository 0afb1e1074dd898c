import { closeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import {
  analyzeRecording,
  CONDITION_MODEL_FILE,
  ConditionNetwork,
  InputError,
  openWav,
  openSeekableRecording,
  type Recording,
} from '../../core/index.ts';
import { DiskFileSystem } from '../diskFileSystem.ts';
import type { AudioTask, AudioTaskResult, AudioWorkerData } from './audioTasks.ts';
import { decodeToWav } from './decodeToWav.ts';
import { openTemporaryFile, readFileRange } from './temporaryFile.ts';

const { port, resultCount } = workerData as AudioWorkerData;
const fileSystem = new DiskFileSystem();
let network: ConditionNetwork | undefined;

function decodeFile(path: string, descriptor: number): Promise<void> {
  return decodeToWav(
    path,
    (start, length) => fileSystem.readBytes(path, start, length),
    descriptor,
  );
}

async function runTask(task: AudioTask): Promise<Int8Array> {
  if (task.kind === 'decode') {
    await decodeFile(task.path, task.descriptor);
    return new Int8Array();
  }
  const analyze = (recording: Recording): Int8Array => {
    network ??= new ConditionNetwork(fileSystem.readAsset(CONDITION_MODEL_FILE));
    return analyzeRecording(recording, task.channel, network, task.part);
  };
  const recording = openSeekableRecording(fileSystem, task.path);
  if (recording) {
    return analyze(recording);
  }
  const descriptor = openTemporaryFile();
  try {
    await decodeFile(task.path, descriptor);
    return analyze(openWav((start, length) => readFileRange(descriptor, start, length), task.path));
  } finally {
    closeSync(descriptor);
  }
}

/** Every task gets a result, because the thread that sent it is blocked until then. */
function createFailure(path: string, error: unknown): AudioTaskResult {
  const { problems } =
    error instanceof InputError
      ? error
      : InputError.fromMessage(path, `Cannot decode this audio: ${(error as Error).message}`);
  return { problems };
}

function sendResult(result: AudioTaskResult): void {
  port.postMessage(result);
  Atomics.add(resultCount, 0, 1);
  Atomics.notify(resultCount, 0);
}

port.on('message', (task: AudioTask) => {
  runTask(task).then(
    (values) => sendResult({ values }),
    (error) => sendResult(createFailure(task.path, error)),
  );
});
