export interface FeatureJob {
  readonly workload: 'text' | 'speakers' | 'whisper';
  /** The command and its flags, to which the workload's files are added. */
  readonly command?: string;
  readonly settings?: object;
  /** A method of the library's session, with its options. */
  readonly library?: [string, object];
  /** The engine's query that the editor makes, with its arguments. */
  readonly editor?: [string, ...unknown[]];
}

export const WORKLOAD_FILES = {
  text: { reference: 'ref.txt', systems: ['whisper-large.txt', 'deepgram.txt', 'gemini.txt'] },
  speakers: { reference: 'ref.stm', systems: ['amazon.stm'] },
  whisper: { reference: undefined, systems: ['whisper-base'] },
};

function createMetricJob(
  metric: string,
  workload: FeatureJob['workload'],
  settings: Record<string, string> = {},
): FeatureJob {
  const flags = Object.entries(settings).map(([name, value]) => ` --${name} ${value}`);
  return {
    workload,
    command: `score --metric ${metric}${flags.join('')}`,
    settings,
    library: ['scoreSystems', { metrics: [metric] }],
    editor: ['queryReport', 'getMetricTotals', [metric]],
  };
}

export const FEATURE_JOBS: Record<string, FeatureJob> = {
  cpwer: createMetricJob('cpwer', 'speakers'),
  tcpwer: createMetricJob('tcpwer', 'speakers'),
  tcorcwer: createMetricJob('tcorcwer', 'speakers'),
  wder: createMetricJob('wder', 'speakers'),
  der: createMetricJob('der', 'speakers'),
  terms: createMetricJob('terms', 'text', { terms: 'terms.lst' }),
  punctuation: createMetricJob('punctuation', 'text'),
  case: createMetricJob('case', 'text'),
  spoken: createMetricJob('wer', 'text', { normalize: 'spoken' }),
  kinds: {
    workload: 'text',
    command: 'score --kinds',
    library: ['scoreSystems', { kinds: true }],
    editor: ['queryReport', 'getErrorSummary', [0]],
  },
  suspects: {
    workload: 'text',
    command: 'score --suspects --worst 20',
    library: ['scoreSystems', { suspects: true, worst: 20 }],
    editor: ['getFindings'],
  },
  convert: {
    workload: 'whisper',
    command: 'convert -o converted.stm',
    library: ['convertTranscript', { output: 'converted.stm' }],
  },
  transcript: { workload: 'whisper', editor: ['queryReport', 'getTranscriptOutline', []] },
  review: {
    workload: 'whisper',
    editor: ['queryReport', 'getReviewState', [{ mode: 'worst' }, []]],
  },
  estimate: {
    workload: 'whisper',
    command: 'estimate --review 10%',
    library: ['estimateErrors', { review: 0.1 }],
    editor: ['queryReport', 'getEstimateSummary', []],
  },
  benchmark: {
    workload: 'text',
    command: 'benchmark',
    library: ['runBenchmark', { paths: ['.'] }],
    editor: ['getBenchmark', 'wer'],
  },
};
