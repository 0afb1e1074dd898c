import { cachePerOwner } from '../base/resultCache.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import type { MetricUnit, Units } from './metric.ts';

export function getUnits(evaluation: Evaluation, unit: MetricUnit): Units {
  if (unit === 'recording') {
    return getRecordings(evaluation);
  }
  return {
    count: evaluation.utteranceSet.utteranceCount,
    get ids() {
      return evaluation.utteranceIds;
    },
    getUtterances: (utterance) => [utterance],
    getUnit: (utterance) => utterance,
  };
}

const getRecordings = cachePerOwner((evaluation: Evaluation): Units => {
  const { distinct: ids, codes } = factorize(evaluation.utteranceSet.recordings);
  const utterancesByRecording = ids.map((): number[] => []);
  codes.forEach((recording, utterance) => utterancesByRecording[recording].push(utterance));
  return {
    count: ids.length,
    ids,
    getUtterances: (recording) => utterancesByRecording[recording],
    getUnit: (utterance) => codes[utterance],
  };
});

/** Returns, for each unit, the values that all its utterances have. */
export function findSharedValues(
  units: Units,
  getValues: (utterance: number) => readonly string[],
): (readonly string[])[] {
  return units.ids.map((_, unit) =>
    units
      .getUtterances(unit)
      .map(getValues)
      .reduce((shared, values) => shared.filter((value) => values.includes(value))),
  );
}

/**
 * Returns the `distinct` values in order of appearance, and `codes`: for each element of `values`,
 * its index in `distinct`.
 */
export function factorize<Value>(values: readonly Value[]): {
  distinct: Value[];
  codes: Int32Array;
} {
  const codeByValue = new Map<Value, number>();
  const codes = new Int32Array(values.length);
  values.forEach((value, index) => {
    codes[index] = codeByValue.get(value) ?? codeByValue.size;
    codeByValue.set(value, codes[index]);
  });
  return { distinct: [...codeByValue.keys()], codes };
}
