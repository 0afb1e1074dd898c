import { findLastIndexAtMost } from '../base/binarySearch.ts';
import { getPrediction } from '../confidence/prediction/prediction.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { getAcousticEvidence } from '../evidence/acoustics/acousticEvidence.ts';
import { listBreakdownKeys } from '../metrics/breakdown/breakdowns.ts';
import { sum } from '../numeric/vectors.ts';
import { DROPPED_SPEECH } from './causeDescriptions.ts';
import { attributeErrors } from './causeErrors.ts';
import type { BreakdownEstimate, EstimatedRate, SystemEstimate } from './estimateResult.ts';
import { estimateUtterances, getExpectedErrors, type ErrorColumns } from './expectedErrors.ts';
import { inferRatio, type LabelledUnit, type RatioTerms } from './predictionPowered.ts';
import { findMainCause, getKindNames, rankCauses } from './rankCauses.ts';
import { getRecordings, sumByRecording, type MeasuredCounts } from './recordings.ts';

const NO_WORDS: RatioTerms = { errors: 0, referenceLength: 0 };

/** One system's counts by recording id: predicted for all, and measured for some. */
export interface RecordingCounts {
  readonly predicted: ReadonlyMap<string, RatioTerms>;
  readonly measured: ReadonlyMap<string, MeasuredCounts>;
}

export function predictRecordings(
  evaluation: Evaluation,
  systemIndex: number,
): Map<string, RatioTerms> {
  const recordings = getRecordings(evaluation);
  const { errors, referenceLengths } = sumByRecording(
    recordings,
    estimateUtterances(evaluation, systemIndex),
  );
  return new Map(
    recordings.ids.map((id, index) => [
      id,
      { errors: errors[index], referenceLength: referenceLengths[index] },
    ]),
  );
}

/** Returns the arguments of `inferRatio`. A recording that only the reference has joins both. */
export function listUnits({
  predicted,
  measured,
}: RecordingCounts): [RatioTerms[], LabelledUnit[]] {
  const ids = new Set([...predicted.keys(), ...measured.keys()]);
  return [
    Array.from(ids, (id) => predicted.get(id) ?? NO_WORDS),
    Array.from(measured, ([id, counts]) => ({
      predicted: predicted.get(id) ?? NO_WORDS,
      measured: counts,
    })),
  ];
}

/** Text where nothing was said has no reference words, so a rate counts at least one. */
function createRate(errors: number, referenceLength: number): EstimatedRate {
  const isEmpty = errors === 0 && referenceLength === 0;
  return {
    errorRate: isEmpty ? null : errors / Math.max(1, referenceLength),
    errors,
    referenceLength,
  };
}

function compareWorstFirst(first: EstimatedRate, second: EstimatedRate): number {
  return (second.errorRate ?? -1) - (first.errorRate ?? -1);
}

/** `evaluation` has no reference. A correction scales every count by the same factor. */
export function estimateSystem(
  evaluation: Evaluation,
  systemIndex: number,
  counts: RecordingCounts,
): SystemEstimate {
  const { name, tokenized } = evaluation.systems[systemIndex];
  const columns = estimateUtterances(evaluation, systemIndex);
  const uncorrected = createRate(sum(columns.errors), sum(columns.referenceLengths));
  const units = listUnits(counts);
  const corrected = inferRatio(...units);
  const sampleOnly = inferRatio(...units, 0);
  const errorRate = corrected ? Math.max(0, corrected.value) : uncorrected.errorRate;
  const scale = uncorrected.errorRate ? errorRate! / uncorrected.errorRate : 1;
  const clampInterval = ([low, high]: readonly [number, number]): [number, number] => [
    Math.max(0, low),
    Math.max(0, high),
  ];

  const errorsByCause = attributeErrors(evaluation, systemIndex);
  const coveredIds = new Set(counts.measured.keys());
  const causes = rankCauses(evaluation, tokenized, errorsByCause, { scale, coveredIds });
  const kindNames = getKindNames(evaluation);
  const trueCauses = new Map([...errorsByCause].filter(([cause]) => !kindNames.has(cause)));
  const flags = collectFlags(evaluation, systemIndex);
  const recordings = Array.from(counts.predicted, ([id, { errors, referenceLength }], index) => ({
    id,
    ...createRate(scale * errors, referenceLength),
    likeliestCause: findMainCause(trueCauses, index, errors),
    flags: [...flags[index]],
    measured: counts.measured.get(id) ?? null,
  }));
  return {
    name,
    errorRate,
    interval: corrected ? clampInterval(corrected.interval) : null,
    errors: scale * uncorrected.errors,
    referenceLength: uncorrected.referenceLength,
    correction: sampleOnly
      ? {
          recordingCount: coveredIds.size,
          uncorrectedErrorRate: uncorrected.errorRate,
          sampleErrorRate: sampleOnly.value,
          sampleInterval: clampInterval(sampleOnly.interval),
        }
      : null,
    source: getPrediction(evaluation, systemIndex).source,
    causes: causes.filter((cause) => !kindNames.has(cause.name) && cause.recordingCount > 0),
    kinds: causes.filter((cause) => kindNames.has(cause.name)),
    recordings: recordings.sort(compareWorstFirst),
    breakdowns: estimateBreakdowns(evaluation, columns, scale),
  };
}

/** Returns the names of each recording's flags. */
function collectFlags(evaluation: Evaluation, systemIndex: number): Set<string>[] {
  const { ids, recordingByUtterance } = getRecordings(evaluation);
  const { flagsByToken, droppedSpans } = getExpectedErrors(evaluation, systemIndex);
  const { tokenized } = evaluation.systems[systemIndex];
  const { offsets } = tokenized;
  const flags = ids.map(() => new Set(['noWords']));
  recordingByUtterance.forEach((recording, utterance) => {
    if (offsets[utterance] < offsets[utterance + 1]) {
      flags[recording].delete('noWords');
    }
  });
  for (const [token, tokenFlags] of flagsByToken) {
    const recording = recordingByUtterance[findLastIndexAtMost(offsets, token)];
    tokenFlags.forEach((flag) => flags[recording].add(flag));
  }
  for (const { utterance } of droppedSpans) {
    flags[recordingByUtterance[utterance]].add(DROPPED_SPEECH);
  }
  const { utterances } = evaluation.plan.pairing.mappings[systemIndex];
  for (const { entries, status } of getAcousticEvidence(evaluation, tokenized).getRecordings()) {
    if (status !== 'usable' && utterances[entries[0]] >= 0) {
      flags[recordingByUtterance[utterances[entries[0]]]].add(`${status}Audio`);
    }
  }
  return flags;
}

function estimateBreakdowns(
  evaluation: Evaluation,
  { errors, referenceLengths }: ErrorColumns,
  scale: number,
): BreakdownEstimate[] {
  const { recordingByUtterance } = getRecordings(evaluation);
  return listBreakdownKeys(evaluation).map(({ name, getValues }) => {
    const memberships = [...errors.keys()].flatMap((utterance) => {
      const values = getValues(utterance);
      return (values.length > 0 ? [...new Set(values)] : [null]).map((value) => ({
        value,
        utterance,
      }));
    });
    const groups = Array.from(
      Map.groupBy(memberships, ({ value }) => value),
      ([value, members]) => ({
        value,
        ...createRate(
          scale * sum(members.map(({ utterance }) => errors[utterance])),
          sum(members.map(({ utterance }) => referenceLengths[utterance])),
        ),
        recordingCount: new Set(members.map(({ utterance }) => recordingByUtterance[utterance]))
          .size,
      }),
    );
    return { name, groups: groups.sort(compareWorstFirst) };
  });
}
