// Measures the shipped model on the test parts, through the same code as `annotate`.
import path from 'node:path';
import { formatDecimal, formatPercent, formatTable } from '../../src/cli/terminal.ts';
import { getPrediction } from '../../src/core/confidence/prediction/prediction.ts';
import { computeConfidenceMetrics } from '../../src/core/confidence/training/confidenceMetrics.ts';
import { createLabelledSegments } from '../../src/core/confidence/training/labelledSegments.ts';
import { sum } from '../../src/core/numeric/vectors.ts';
import { evaluateFiles } from '../evaluateFiles.ts';
import { DATA_DIRECTORY } from './confidenceSlices.ts';

/** The first of `systems` is measured. The words of all `directories` are pooled. */
type Trial = readonly [directories: string, systems: string, normalize?: 'english'];

const FLEURS_EUROPEAN = 'en de es fr ru'.replace(/\w+/g, 'fleurs/$&/test');
const FLEURS_UNSPACED = 'zh ja th'.replace(/\w+/g, 'fleurs/$&/test');

const TRIALS: readonly Trial[] = [
  ['causes/test', 'whisper-tiny'],
  ['causes/test', 'whisper-base'],
  ['causes/test', 'whisper-small'],
  ['causes/test', 'whisper-base whisper-tiny'],
  ...['tiny', 'base', 'small'].map((size): Trial => ['causes/test', `whisper-${size}`, 'english']),
  [FLEURS_EUROPEAN, 'native/deepgram'],
  [FLEURS_EUROPEAN, 'native/elevenlabs'],
  [FLEURS_UNSPACED, 'native/deepgram'],
  [FLEURS_UNSPACED, 'native/elevenlabs'],
  ['primock57/test', 'deepgram.txt whisper-large.txt parakeet-v3.txt'],
  ['primock57/test', 'gemini.txt soniox.txt qwen.txt deepgram.txt elevenlabs.txt'],
  ['edacc/test', 'parakeet-tdt-0.6b-v2.txt whisper-large-v3-turbo.txt canary-qwen-2.5b.txt'],
  ...['de', 'es', 'fr', 'ru', 'zh'].map((language): Trial => [
    `fleurs/${language}/test`,
    'deepgram.txt whisper.txt chirp.txt',
  ]),
  ['fleurs/en/test', 'native/deepgram', 'english'],
  ['fleurs/en/test', 'native/elevenlabs', 'english'],
  ['primock57/test', 'gemini.txt soniox.txt qwen.txt deepgram.txt elevenlabs.txt', 'english'],
  ['an4/test', 'm2.ctm'],
  ['an4/test', 'm2.ctm m1.ctm m3.ctm'],
  ['prompts/test', 'ps.ctm'],
  ['librispeech/test-clean', 'espnet.nbest.txt'],
  ['librispeech/test-clean', 'rnnt.txt espnet.txt rnnt-lm.txt'],
  [
    'earnings21/test',
    'amazon.txt google.txt microsoft.txt rev-espnet.txt rev-kaldi.txt speechmatics.txt',
  ],
  ['earnings21/test', 'native/rev-kaldi'],
  ['crowdspeech/test-clean', 'crowd.tsv'],
];

interface MeasuredWord {
  readonly isCorrect: number;
  readonly predicted: number;
  /** The decoder's confidence, N-best posterior or agreement. */
  readonly raw: number;
}

function measureWords(directory: string, systems: string, normalize: Trial[2]): MeasuredWord[] {
  const resolvePath = (name: string): string => path.join(DATA_DIRECTORY, directory, name);
  const evaluation = evaluateFiles(
    {
      reference: resolvePath('ref.txt'),
      systems: systems.split(' ').map(resolvePath),
    },
    { normalize },
  );
  const prediction = getPrediction(evaluation, 0);
  const { tokenized, confidence } = evaluation.systems[0];
  const segments = createLabelledSegments(evaluation, 0, tokenized);
  return [...Map.groupBy(segments, ({ utterance }) => utterance)].flatMap(([utterance, group]) => {
    const predicted = prediction.getConfidences(utterance);
    const raw = confidence?.getConfidences(utterance);
    return group
      .flatMap(({ words }) => words)
      .map(({ token, isWrong }) => ({
        isCorrect: Number(!isWrong),
        predicted: predicted[token - tokenized.offsets[utterance]],
        raw: raw?.[token - tokenized.offsets[utterance]] ?? NaN,
      }))
      .filter((word) => !Number.isNaN(word.predicted));
  });
}

function formatMetrics(words: readonly MeasuredWord[], key: 'predicted' | 'raw'): string {
  const known = words.filter((word) => !Number.isNaN(word[key]));
  const { nce, eer } = computeConfidenceMetrics(
    known.map((word) => word[key]),
    known.map(({ isCorrect }) => isCorrect),
  );
  return `${formatDecimal(nce, 3)} / ${formatPercent(eer)}`;
}

/** Returns a table of the trials whose directories or systems match `pattern`. */
export function formatFigures(pattern: RegExp): string {
  const rows = TRIALS.filter((trial) => pattern.test(trial.join(' '))).map(
    ([directories, systems, normalize]) => {
      const words = directories
        .split(' ')
        .flatMap((directory) => measureWords(directory, systems, normalize));
      const errorRates = (['isCorrect', 'predicted'] as const).map((key) =>
        formatPercent(1 - sum(words.map((word) => word[key])) / words.length),
      );
      return [
        directories.replaceAll(/\/test fleurs\//g, ','),
        systems.replaceAll('.txt', '') + (normalize ? ` (${normalize})` : ''),
        ...errorRates,
        formatMetrics(words, 'raw'),
        formatMetrics(words, 'predicted'),
      ];
    },
  );
  return formatTable([['Corpus', 'Systems', 'Wrong', 'Predicted', 'Raw', 'Built in'], ...rows], 2);
}
