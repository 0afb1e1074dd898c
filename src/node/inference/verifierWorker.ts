import { parentPort, workerData } from 'node:worker_threads';
import {
  getDurationSeconds,
  InputError,
  openRecording,
  readAudioClip,
  resample,
  VERIFIER_COLUMNS,
  type Problem,
  type VerificationRequest,
} from '../../core/index.ts';
import { DiskFileSystem } from '../diskFileSystem.ts';
import { SAMPLE_RATE } from './logMel.ts';
import { getModelDirectory } from './modelFiles.ts';
import { getScorePath, writeScores } from './scoreCache.ts';
import { scoreRecording } from './scoreRecording.ts';
import { loadWhisper } from './whisperModel.ts';
import { WindowScorer } from './windowScorer.ts';

export interface WorkerInput {
  readonly verifier: string;
  readonly requests: readonly VerificationRequest[];
}

export type WorkerMessage = { readonly fraction: number } | { readonly warnings: Problem[] };

function postMessage(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

async function scoreRequests({ verifier, requests }: WorkerInput): Promise<Problem[]> {
  postMessage({ fraction: 0 });
  const scorer = new WindowScorer(await loadWhisper(getModelDirectory(verifier)));
  const fileSystem = new DiskFileSystem();
  const totalCount = requests.reduce((sum, { texts }) => sum + texts.length, 0);
  const warningsByPath = new Map<string, Problem>();
  let finishedCount = 0;
  for (const request of requests) {
    const { path, channel, texts } = request;
    // The path is computed first, so that a change to the audio meanwhile invalidates the scores.
    const scorePath = getScorePath(verifier, request);
    const scoreRequest = async (): ReturnType<typeof scoreRecording> => {
      const recording = openRecording(fileSystem, path);
      const endSeconds = Math.min(request.endSeconds, getDurationSeconds(recording));
      return scoreRecording(
        scorer,
        { ...request, endSeconds },
        {
          readSamples: (begin, end) => {
            const { samples, sampleRate } = readAudioClip(recording, begin, end, channel);
            return resample(samples, sampleRate, SAMPLE_RATE);
          },
          onProgress: (count) => postMessage({ fraction: (finishedCount + count) / totalCount }),
        },
      );
    };
    const rows = await scoreRequest().catch((error: unknown) => {
      if (!(error instanceof InputError)) {
        throw error;
      }
      warningsByPath.set(path, { ...error.problems[0], severity: 'warning' });
    });
    if (rows) {
      const values = rows.flatMap((row) => VERIFIER_COLUMNS.map((name) => row[name]));
      writeScores(scorePath, Float32Array.from(values));
    }
    finishedCount += texts.length;
  }
  return [...warningsByPath.values()];
}

// A rejection reaches the parent as the worker's error event.
void scoreRequests(workerData as WorkerInput).then((warnings) => postMessage({ warnings }));
