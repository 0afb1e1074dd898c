import type { Evaluation } from '../corpus/evaluation.ts';
import { getGroupings } from '../metrics/breakdown/utteranceGroupings.ts';

/** The groups of items that cross-validation must not split across folds. */
export interface HeldOutGroups<Unit extends string = 'speaker' | 'recording' | 'utterance'> {
  readonly groupedBy: Unit;
  /** The group of each item. */
  readonly groups: readonly string[];
}

export interface GroupingPolicy<Unit extends string> {
  /** In order of preference. Undefined entries do not apply to this data. */
  readonly preferred: readonly (HeldOutGroups<Unit> | undefined)[];
  readonly fallback: HeldOutGroups<Unit>;
  /** Defaults to 2. */
  readonly minGroupCount?: number;
  /** If given, a group counts only if it has an item of positive size. */
  readonly sizes?: readonly number[];
}

/** Returns the first preferred grouping with at least `minGroupCount` groups, else the fallback. */
export function selectGrouping<Unit extends string>(
  policy: GroupingPolicy<Unit>,
): HeldOutGroups<Unit> {
  const { preferred, fallback, minGroupCount = 2, sizes } = policy;
  const countGroups = ({ groups }: HeldOutGroups<Unit>): number =>
    new Set(groups.filter((_, item) => sizes?.[item] !== 0)).size;
  return (
    preferred.find((grouping) => grouping && countGroups(grouping) >= minGroupCount) ?? fallback
  );
}

/** Undefined if no speaker is known. An utterance without one is grouped by its recording. */
export function groupBySpeaker(evaluation: Evaluation): HeldOutGroups<'speaker'> | undefined {
  const { recordings } = evaluation.utteranceSet;
  const groups = getGroupings(evaluation).speakers?.map(
    (speaker, index) => speaker ?? recordings[index],
  );
  return groups && { groupedBy: 'speaker', groups };
}

/** The default policy: speakers if several are known, else recordings, else utterances. */
export function selectHeldOutGroups(evaluation: Evaluation): HeldOutGroups {
  const { recordings, utteranceIds } = evaluation.utteranceSet;
  const hasSharedRecordings = new Set(recordings).size < recordings.length;
  return selectGrouping<HeldOutGroups['groupedBy']>({
    preferred: [
      groupBySpeaker(evaluation),
      hasSharedRecordings ? { groupedBy: 'recording', groups: recordings } : undefined,
    ],
    fallback: { groupedBy: 'utterance', groups: utteranceIds },
  });
}
