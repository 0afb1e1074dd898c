import { computeRatio, type Metric } from '../../src/core/metrics/metric.ts';
import { METRICS } from '../../src/core/metrics/metricRegistry.ts';

/** Adds `metric` to the registry, and returns a function that removes it. */
export function registerMetric(metric: Metric): () => void {
  const metrics = METRICS as Metric[];
  metrics.push(metric);
  return () => void metrics.splice(metrics.indexOf(metric), 1);
}

/** The difference between the speech time of the reference and of a system in each recording. */
export const DURATION_ERROR_RATE: Metric = {
  name: 'duration',
  unit: 'recording',
  requirements: [
    {
      description: 'segment times in the reference',
      isMet: ({ reference }) => reference?.transcript.entries.endSeconds !== undefined,
    },
    {
      description: 'word times in each system',
      isMet: ({ systems }) => systems.every(({ transcript }) => transcript.words.durationSeconds),
    },
  ],
  counts: [
    { key: 'missed', heading: 'Missed', isErrorComponent: true },
    { key: 'excess', heading: 'Excess', isErrorComponent: true },
  ],
  rates: [
    {
      key: 'coverage',
      heading: 'Coverage',
      compute: ({ missed, referenceLength }) =>
        computeRatio(referenceLength - missed, referenceLength),
    },
  ],
  getHeadings: () => ({ errorRate: 'DurER', referenceLength: 'Seconds' }),
  createCounter({ references: [reference], systems }, systemIndex, units) {
    const { words, offsets, transcript } = systems[systemIndex].tokenized;
    const { beginSeconds, endSeconds } = reference.transcript.entries;
    return {
      countUnit(recording) {
        let referenceLength = 0;
        let hypothesisLength = 0;
        for (const utterance of units.getUtterances(recording)) {
          const entry = reference.entries[utterance];
          referenceLength += endSeconds![entry] - beginSeconds![entry];
          for (const word of words.subarray(offsets[utterance], offsets[utterance + 1])) {
            hypothesisLength += transcript.words.durationSeconds![word];
          }
        }
        const missed = Math.max(0, referenceLength - hypothesisLength);
        const excess = Math.max(0, hypothesisLength - referenceLength);
        return { errors: missed + excess, referenceLength, missed, excess };
      },
      getDetails: () => ({ recordingCount: units.ids.length }),
    };
  },
};
