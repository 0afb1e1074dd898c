import type { Evaluation } from '../corpus/evaluation.ts';
import { combineKeys, hashText } from '../learning/countTable.ts';
import { computeInterval } from '../metrics/comparison/bootstrapIntervals.ts';
import {
  selectResamplingGroups,
  countErrorsByBlock,
  sumByGroup,
  type ResamplingGroups,
} from '../metrics/comparison/resamplingGroups.ts';
import { requireAlignment } from '../metrics/errors/requireAlignment.ts';
import type { BaseScore, Metric, Units } from '../metrics/metric.ts';
import { getMetricScores } from '../metrics/metricScores.ts';
import { getUnits } from '../metrics/units.ts';
import {
  bootstrapRates,
  type Interval,
  type GroupedRate,
} from '../numeric/significance/bootstrap.ts';
import { DEFAULT_SEED, pickSettings, getPathSettingNames } from '../settings/settings.ts';
import { getTokens } from '../transcript/tokenizedTranscript.ts';
import { readDecodingTime, computeRtfx, type DecodingTime } from './decodingTime.ts';

/** One system's score on one test set. */
export interface BenchmarkCell extends BaseScore {
  readonly path: string;
  readonly interval: Interval | null;
  /** Seconds of audio per second of decoding, where a manifest has both. */
  readonly rtfx: number | null;
}

/** The counts of one cell, which a stored run keeps for paired tests. */
export interface CellCounts {
  readonly testSet: string;
  readonly system: string;
  /** Everything that changes the counts. A file is given by the checksum of its text. */
  readonly settings: Readonly<Record<string, unknown>>;
  /** Independent of the order and the ids of the utterances. */
  readonly referenceChecksum: string;
  /** The utterances or recordings, sorted by their reference text. */
  readonly ids: readonly string[];
  readonly errors: readonly number[];
  readonly referenceLengths: readonly number[];
  /** The counts of blocks of words, where there are too few recordings to resample. */
  readonly blocks?: {
    readonly numerators: readonly number[];
    readonly denominators: readonly number[];
  };
}

export interface ScoredCell {
  readonly cell: BenchmarkCell;
  readonly counts: CellCounts;
  readonly groups: ResamplingGroups;
  readonly time: DecodingTime;
  /** The error rate in each bootstrap resample. */
  readonly replicates: Float64Array;
}

/** Scores one system of `evaluation`. */
export function scoreCell(
  evaluation: Evaluation,
  systemIndex: number,
  metric: Metric,
  names: Pick<CellCounts, 'testSet' | 'system'>,
): ScoredCell {
  const scores = getMetricScores(evaluation, metric)[systemIndex];
  const { settings } = evaluation;
  const hashes = hashReferenceUnits(evaluation, scores.units);
  const lengths = scores.getColumn('referenceLength');
  // The Open ASR Leaderboard drops the utterances whose reference is empty.
  const units = [...hashes.keys()]
    .filter((unit) => settings.normalize !== 'whisper' || lengths[unit] > 0)
    .sort((a, b) => hashes[a] - hashes[b] || compareIds(scores.units.ids[a], scores.units.ids[b]));
  const allGroups = selectResamplingGroups(evaluation, metric);
  const { groupByUnit } = allGroups;
  const groups = {
    ...allGroups,
    groupByUnit: groupByUnit && Int32Array.from(units, (unit) => groupByUnit[unit]),
  };
  const blocks = groupByUnit
    ? undefined
    : countErrorsByBlock(requireAlignment(evaluation, systemIndex), groups);
  const hasWords = evaluation.reference!.tokens.length > 0;
  const counts: CellCounts = {
    ...names,
    settings: getComparableSettings(evaluation),
    referenceChecksum: formatChecksum(
      units.map((unit) => (hasWords ? hashes[unit] : lengths[unit])).join(),
    ),
    ids: units.map((unit) => scores.units.ids[unit]),
    errors: units.map((unit) => scores.getCounts(unit).errors),
    referenceLengths: units.map((unit) => lengths[unit]),
    blocks: blocks && {
      numerators: Array.from(blocks.numerators),
      denominators: Array.from(blocks.denominators),
    },
  };
  const [replicates] = bootstrapRates([groupCounts(counts, groups)], settings.seed ?? DEFAULT_SEED);
  const { transcript } = evaluation.systems[systemIndex];
  const time = readDecodingTime(transcript);
  const cell = {
    path: transcript.path,
    ...scores.poolUnits(units),
    interval: computeInterval(replicates, { groups: groups.count }),
    rtfx: computeRtfx([time]),
  };
  return { cell, counts, groups, replicates, time };
}

/** Sums `counts` over the groups that are resampled. */
export function groupCounts(
  counts: CellCounts,
  { groupByUnit, count }: ResamplingGroups,
): GroupedRate {
  if (!groupByUnit) {
    return counts.blocks!;
  }
  return {
    numerators: sumByGroup(counts.errors, groupByUnit, count),
    denominators: sumByGroup(counts.referenceLengths, groupByUnit, count),
  };
}

/** Returns a key that is equal for references with the same normalised texts, in any order. */
export function getReferenceKey(evaluation: Evaluation): string {
  const hashes = hashReferenceUnits(evaluation, getUnits(evaluation, 'utterance'));
  return formatChecksum(hashes.sort((a, b) => a - b).join());
}

function hashReferenceUnits({ reference, vocabulary }: Evaluation, units: Units): number[] {
  const tokenHashes: number[] = [];
  return units.ids.map((_, unit) => {
    let hash = 0;
    for (const utterance of units.getUtterances(unit)) {
      for (const token of getTokens(reference!, utterance)) {
        hash = combineKeys(hash, (tokenHashes[token] ??= hashText(vocabulary.words[token])));
      }
    }
    return hash;
  });
}

function compareIds(first: string, second: string): number {
  return first < second ? -1 : Number(first > second);
}

function formatChecksum(text: string): string {
  return (hashText(text) >>> 0).toString(16);
}

function getComparableSettings({ settings, fileSystem }: Evaluation): CellCounts['settings'] {
  const entries = Object.entries(pickSettings(settings, ['text', 'alignment', 'metrics']));
  const pathNames: readonly string[] = getPathSettingNames();
  const readChecksum = (path: string): string =>
    `checksum ${formatChecksum(fileSystem.readText(path, settings.encoding).replace(/\s+/g, ' ').trim())}`;
  return Object.fromEntries(
    entries
      .filter(([, value]) => value !== false)
      .map(([name, value]) => [
        name,
        pathNames.includes(name) ? readChecksum(value as string) : value,
      ]),
  );
}
