import { countUtteranceErrors } from '../alignment/errorCounts.ts';
import { cachePerOwner } from '../base/resultCache.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { sumByGroup } from '../metrics/comparison/resamplingGroups.ts';
import { factorize } from '../metrics/units.ts';
import { ABSENT } from '../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../transcript/transcript.ts';
import type { ErrorColumns } from './expectedErrors.ts';

/** The utterances of an evaluation, grouped by the id that the files give them. */
export interface Recordings {
  readonly ids: readonly string[];
  readonly recordingByUtterance: Int32Array;
}

export const getRecordings = cachePerOwner((evaluation: Evaluation): Recordings => {
  const { distinct, codes } = factorize(evaluation.utteranceSet.recordings);
  return { ids: distinct, recordingByUtterance: codes };
});

export function sumByRecording(
  { ids, recordingByUtterance }: Recordings,
  { errors, referenceLengths }: ErrorColumns,
): ErrorColumns {
  return {
    errors: sumByGroup(errors, recordingByUtterance, ids.length),
    referenceLengths: sumByGroup(referenceLengths, recordingByUtterance, ids.length),
  };
}

export interface MeasuredCounts {
  readonly errors: number;
  readonly referenceLength: number;
}

/**
 * Returns a system's true counts for the recordings that the reference of `labelled` covers, by
 * their id in `unlabelled`, which is the same evaluation without the reference. A recording that
 * only the reference has keeps the id that it has there.
 */
export function measureRecordings(
  labelled: Evaluation,
  unlabelled: Evaluation,
  systemIndex: number,
): Map<string, MeasuredCounts> {
  const { alignment, tokenized, transcript } = labelled.systems[systemIndex];
  const countsById = new Map<string, MeasuredCounts>();
  if (!alignment) {
    return countsById;
  }
  const { utterances } = unlabelled.plan.pairing.mappings[systemIndex];
  const { recordings } = unlabelled.utteranceSet;
  labelled.utteranceSet.recordings.forEach((referenceId, utterance) => {
    const { offsets, words } = tokenized;
    const ownWords = words.subarray(offsets[utterance], offsets[utterance + 1]);
    const entries =
      ownWords.length > 0
        ? Array.from(ownWords, (word) => getWordEntry(transcript, word))
        : [tokenized.entries[utterance]];
    // An utterance that is aligned whole may span recordings, which share its counts by length.
    const entriesById = Map.groupBy(entries, (entry) =>
      entry === ABSENT || utterances[entry] < 0 ? referenceId : recordings[utterances[entry]],
    );
    const { errors, referenceLength } = countUtteranceErrors(alignment, utterance);
    for (const [id, { length }] of entriesById) {
      const previous = countsById.get(id);
      const share = length / entries.length;
      countsById.set(id, {
        errors: (previous?.errors ?? 0) + share * errors,
        referenceLength: (previous?.referenceLength ?? 0) + share * referenceLength,
      });
    }
  });
  return countsById;
}
