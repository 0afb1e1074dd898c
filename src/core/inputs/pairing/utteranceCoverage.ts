import { InputError, createProblem, type Problem } from '../../base/problem.ts';
import { ABSENT, type WordSelection } from '../../transcript/tokenizedTranscript.ts';
import { getEntrySpan } from '../../transcript/transcript.ts';
import type { UtteranceSet, UtteranceMapping } from './utteranceSet.ts';
import { getRecordingIds } from './recordingIndex.ts';

/**
 * Limits the warnings about single utterances, which would otherwise hide other problems. The
 * counts are always complete.
 */
const MAX_LOCATED_PROBLEMS = 20;
const MAX_EXAMPLE_IDS = 3;

/** How well a system's utterances match those of the evaluation. */
export interface Coverage {
  /** Utterances that the system lacks. They count as deletions, and vote for no word. */
  readonly missingUtterances: number;
  /** The system's utterances that the reference lacks. They are excluded. */
  readonly extraUtterances: number;
  readonly problems: readonly Problem[];
}

function formatExampleIds(ids: readonly string[]): string {
  const shown = ids.slice(0, MAX_EXAMPLE_IDS).join(', ');
  return ids.length > MAX_EXAMPLE_IDS ? `${shown}, ...` : shown;
}

export function computeCoverage(
  mapping: UtteranceMapping,
  selection: WordSelection,
  utteranceSet: UtteranceSet,
  hasReference: boolean,
): Coverage {
  const { path } = mapping.transcript;
  const missingIds = selection.entries.includes(ABSENT)
    ? utteranceSet.utteranceIds.filter((_, index) => selection.entries[index] === ABSENT)
    : [];
  const extraEntryIndices = findExtraEntries(mapping);
  if (
    extraEntryIndices.length > 0 &&
    missingIds.length === utteranceSet.utteranceCount &&
    missingIds.length > 0
  ) {
    throw createNoCommonIdsError(mapping, 'the reference', utteranceSet.recordings);
  }
  const problems = extraEntryIndices
    .slice(0, MAX_LOCATED_PROBLEMS)
    .map((entry) => createExtraUtteranceWarning(mapping, entry));
  const addWarning = (message: string): void =>
    void problems.push({ severity: 'warning', file: path, message });
  if (extraEntryIndices.length > MAX_LOCATED_PROBLEMS) {
    addWarning(
      `${extraEntryIndices.length} utterances in all are not in the reference and are left out.`,
    );
  }
  if (missingIds.length > 0) {
    const effect = hasReference ? 'scored as deletions' : 'taken as empty';
    const fractionText = `${missingIds.length} of ${utteranceSet.utteranceCount} utterances`;
    addWarning(`has nothing for ${fractionText} (${formatExampleIds(missingIds)}); ${effect}.`);
  }
  return {
    missingUtterances: missingIds.length,
    extraUtterances: extraEntryIndices.length,
    problems,
  };
}

/**
 * Throws if a system shares no utterance with any other, because the empty hypotheses of the others
 * would outvote its words.
 */
export function validateOverlap(
  mappings: readonly UtteranceMapping[],
  utteranceSet: UtteranceSet,
): void {
  const nonEmptyMappings = mappings.filter(({ utterances }) => utterances.length > 0);
  if (nonEmptyMappings.length < 2) {
    return;
  }
  const firstSystemByUtterance = new Int32Array(utteranceSet.utteranceCount).fill(ABSENT);
  const overlaps = nonEmptyMappings.map(() => false);
  nonEmptyMappings.forEach(({ utterances }, system) => {
    for (const utterance of utterances.filter((index) => index >= 0)) {
      if (firstSystemByUtterance[utterance] === ABSENT) {
        firstSystemByUtterance[utterance] = system;
      } else if (firstSystemByUtterance[utterance] !== system) {
        overlaps[system] = overlaps[firstSystemByUtterance[utterance]] = true;
      }
    }
  });
  const disjointIndex = overlaps.lastIndexOf(false);
  if (disjointIndex >= 0) {
    const other = nonEmptyMappings[disjointIndex === 0 ? 1 : 0].transcript;
    throw createNoCommonIdsError(
      nonEmptyMappings[disjointIndex],
      other.path,
      getRecordingIds(other),
    );
  }
}

/** Returns the first entry of each utterance that is mapped to `ABSENT`. */
function findExtraEntries({ transcript, utterances }: UtteranceMapping): number[] {
  const { channels } = transcript.entries;
  const firstById = new Map<string, number>();
  for (
    let entry = utterances.indexOf(ABSENT);
    entry >= 0;
    entry = utterances.indexOf(ABSENT, entry + 1)
  ) {
    const id =
      transcript.keyType === 'line'
        ? transcript.entries.sources[entry]
        : getRecordingIds(transcript)[entry];
    const key = `${id} ${channels?.[entry]}`;
    firstById.set(key, firstById.get(key) ?? entry);
  }
  return [...firstById.values()];
}

function createExtraUtteranceWarning({ transcript }: UtteranceMapping, entry: number): Problem {
  const channel = transcript.entries.channels?.[entry];
  const name = `"${getRecordingIds(transcript)[entry]}"${channel ? ` (channel ${channel})` : ''}`;
  const message = `${name} is not in the reference and is left out.`;
  return createProblem(getEntrySpan(transcript, entry), 'warning', message);
}

function createNoCommonIdsError(
  { transcript }: UtteranceMapping,
  otherName: string,
  otherIds: readonly string[],
): InputError {
  const formatDistinctIds = (ids: readonly string[]): string => formatExampleIds([...new Set(ids)]);
  const idDescription =
    transcript.keyType === 'line'
      ? 'It has lines without ids'
      : `Its ids are ${formatDistinctIds(getRecordingIds(transcript))}`;
  const message = `no utterance ids in common with ${otherName}. ${idDescription}; the others are ${formatDistinctIds(otherIds)}.`;
  return new InputError([createProblem(getEntrySpan(transcript, 0), 'error', message)]);
}
