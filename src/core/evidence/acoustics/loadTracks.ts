import { isAudioFileSystem, type AnalysisRequest } from '../../audio/audioFileSystem.ts';
import { AcousticTracks } from '../../audio/conditions/acousticTracks.ts';
import { analyzeRecording } from '../../audio/conditions/analyzeRecording.ts';
import { CONDITION_MODEL_FILE, ConditionNetwork } from '../../audio/conditions/conditionNetwork.ts';
import { openRecording } from '../../audio/readAudio.ts';
import { catchInputError } from '../../base/catchInputError.ts';
import { InputError } from '../../base/problem.ts';
import { getEvidence, type EvidenceContext } from '../evidenceContext.ts';

/** Filled on first use, so that the requests of one call can be analysed together. */
interface TrackSlot {
  result?: AcousticTracks | InputError;
}

/** Returns the tracks for each request; undefined, with a warning, if its audio is unreadable. */
export function loadTracks(
  context: EvidenceContext,
  requests: readonly AnalysisRequest[],
): (AcousticTracks | undefined)[] {
  const evidence = getEvidence(context);
  const slots = requests.map(({ path, channel }) =>
    evidence.getOrLoad(getTrackSlot, JSON.stringify([path, channel])),
  );
  const pending = new Map(
    slots.flatMap((slot, index) => (slot.result ? [] : [[slot, requests[index]]])),
  );
  const results = pending.size > 0 ? analyzeRequests(context, [...pending.values()]) : [];
  [...pending.keys()].forEach((slot, index) => {
    const result = results[index];
    slot.result = result instanceof InputError ? result : new AcousticTracks(result);
  });
  return slots.map(({ result }) => {
    if (result instanceof InputError) {
      result.problems.forEach((problem) => evidence.addWarning(problem));
      return undefined;
    }
    return result;
  });
}

function getTrackSlot(context: EvidenceContext, key: string): TrackSlot {
  const [path] = JSON.parse(key) as [string];
  return getEvidence(context).crossEditCache.getOrCompute(
    `tracks ${key}`,
    (fileSystem) => [fileSystem.getFileVersion(path)],
    () => ({}),
  );
}

function analyzeRequests(
  context: EvidenceContext,
  requests: readonly AnalysisRequest[],
): (Int8Array | InputError)[] {
  const { fileSystem, progress } = context;
  if (isAudioFileSystem(fileSystem)) {
    return fileSystem.analyzeAudio(requests, progress);
  }
  const network = getEvidence(context).getOrLoad(loadNetwork, undefined);
  return requests.map(({ path, channel }, index) => {
    progress.report('Analysing audio', index / requests.length);
    return catchInputError(() =>
      analyzeRecording(openRecording(fileSystem, path), channel, network),
    );
  });
}

function loadNetwork({ fileSystem }: EvidenceContext): ConditionNetwork {
  return new ConditionNetwork(fileSystem.readAsset(CONDITION_MODEL_FILE));
}
