import type { Problem } from '../../base/problem.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { readSpeakerGenders } from '../../formats/kaldiData.ts';
import { findMetadataFile } from '../../inputs/plan.ts';
import { readConditionValues } from './conditionValues.ts';
import {
  getMetadataSource,
  inferSpeakersFromIds,
  findExplicitSpeakers,
  mapEntryValuesToUtterances,
  type UtteranceValues,
} from './utteranceSpeakers.ts';

const SPEAKER_COLUMN_PATTERN = /^(speaker|spk)([ _-]?id)?$/i;

/** Metadata by which utterances can be grouped. */
export interface UtteranceGroupings {
  readonly speakers?: UtteranceValues;
  /** An STM's labels. An utterance may have any number. */
  readonly labels?: readonly (readonly string[])[];
  /** By column of the conditions table, as written; and `gender` from a `spk2gender`. */
  readonly conditions: ReadonlyMap<string, UtteranceValues>;
  /** Problems of the conditions table. They are not included in `evaluation.problems`. */
  readonly problems: readonly Problem[];
}

/** Does not require a reference. Throws an `InputError` if the conditions table cannot be read. */
export const getGroupings = cachePerOwner((evaluation: Evaluation): UtteranceGroupings => {
  const explicitSpeakers = findExplicitSpeakers(evaluation);
  const knownSpeakers = explicitSpeakers ?? inferSpeakersFromIds(evaluation);
  const file = findMetadataFile(evaluation.plan, 'conditions');
  const table =
    file === undefined ? undefined : readConditionValues(evaluation, file, knownSpeakers);
  const conditions = new Map(table?.columns);
  const speakerColumn = [...conditions.keys()].find((name) => SPEAKER_COLUMN_PATTERN.test(name));
  const speakers =
    explicitSpeakers ??
    (speakerColumn === undefined ? knownSpeakers : conditions.get(speakerColumn));

  const hasGender = [...conditions.keys()].some((name) => name.toLowerCase() === 'gender');
  const genders =
    speakers &&
    !hasGender &&
    readSpeakerGenders(evaluation.fileSystem, getMetadataSource(evaluation).transcript.path);
  if (genders) {
    conditions.set(
      'gender',
      speakers.map((speaker) => speaker && genders.get(speaker)),
    );
  }
  return { speakers, labels: getLabels(evaluation), conditions, problems: table?.problems ?? [] };
});

function getLabels(evaluation: Evaluation): string[][] | undefined {
  const tokenized = getMetadataSource(evaluation);
  const entryLabels = tokenized.transcript.entries.labels?.map((labels) => labels.join(','));
  const utteranceLabels = entryLabels && mapEntryValuesToUtterances(tokenized, entryLabels);
  return utteranceLabels?.some(Boolean)
    ? utteranceLabels.map((labels) => labels?.split(',') ?? [])
    : undefined;
}
