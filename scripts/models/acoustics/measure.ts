// Usage: node measure.ts PART AUDIO [--system whisper-base] [--hold-out]
// Measures the causes on a part of the `causes` corpus, whose audio is in the directory AUDIO.
// With --hold-out, only on the speakers that `train.py --hold-out` leaves out.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { crc32 } from 'node:zlib';
import { formatPercent, formatTable } from '../../../src/cli/terminal.ts';
import { convertToSteps, getOperations, type Step } from '../../../src/core/alignment/alignment.ts';
import { CONDITIONS, type Condition } from '../../../src/core/audio/conditions/acousticTracks.ts';
import { getPrediction } from '../../../src/core/confidence/prediction/prediction.ts';
import { getAcousticEvidence } from '../../../src/core/evidence/acoustics/acousticEvidence.ts';
import { computeConfidenceMetrics } from '../../../src/core/numeric/confidenceMetrics.ts';
import { ABSENT } from '../../../src/core/transcript/tokenizedTranscript.ts';
import { evaluateFiles } from '../../evaluateFiles.ts';

/** The corpus's names for `CONDITIONS`, in their order. */
const CORPUS_NAMES = 'noise music talker reverb muffled clipping dropouts fast no-speech'.split(
  ' ',
);

const {
  values: options,
  positionals: [part, audio],
} = parseArgs({
  options: { system: { type: 'string', default: 'whisper-base' }, 'hold-out': { type: 'boolean' } },
  allowPositionals: true,
});
const [header, ...lines] = readFileSync(path.join(part, 'conditions.tsv'), 'utf8')
  .split('\n')
  .filter(Boolean)
  .map((line) => line.split('\t'));
const rows = lines
  .map((cells) => Object.fromEntries(header.map((name, column) => [name, cells[column]])))
  .filter(
    ({ speaker }) => !options['hold-out'] || speaker === 'nobody' || crc32(speaker) % 5 === 0,
  );
const evaluation = evaluateFiles(
  { reference: path.join(part, 'ref.txt'), systems: [path.join(part, options.system)] },
  { audio },
);
const [{ alignment, tokenized, transcript }] = evaluation.systems;
const prediction = getPrediction(evaluation, 0);

/** `referencePosition` counts the reference words before the step, so twins share it. */
function listSteps(id: string): (Step & { referencePosition: number; isCorrect: boolean })[] {
  const utterance = evaluation.utteranceIds.indexOf(id);
  const steps = convertToSteps(
    getOperations(alignment!, utterance),
    evaluation.reference!.offsets[utterance],
    tokenized.offsets[utterance],
  );
  let referenceCount = 0;
  return steps.map((step) => ({
    ...step,
    referencePosition: step.reference === ABSENT ? referenceCount - 0.5 : referenceCount++,
    isCorrect: evaluation.reference!.tokens[step.reference] === tokenized.tokens[step.hypothesis],
  }));
}

const words = rows.flatMap((row) => {
  const utterance = evaluation.utteranceIds.indexOf(row.id);
  const twinSteps = row.recording ? listSteps(`${row.recording}_clean`) : [];
  const twinErrors = new Set(
    twinSteps.filter((step) => !step.isCorrect).map((step) => step.referencePosition),
  );
  return listSteps(row.id).flatMap(({ hypothesis, isCorrect, referencePosition }) => {
    const predicted =
      hypothesis === ABSENT
        ? undefined
        : prediction.getWordPrediction(utterance, hypothesis - tokenized.offsets[utterance]);
    const word = tokenized.words[hypothesis];
    const seconds =
      transcript.words.beginSeconds![word] + transcript.words.durationSeconds![word] / 2;
    const isInSpan = seconds >= Number(row.begin) && seconds <= Number(row.end || Infinity);
    const condition: Condition | undefined = isInSpan
      ? CONDITIONS[CORPUS_NAMES.indexOf(row.condition)]
      : undefined;
    const isCaused = condition !== undefined && !isCorrect && !twinErrors.has(referencePosition);
    return predicted
      ? [{ ...predicted, condition, isCorrect, isCaused, isClean: row.condition === 'clean' }]
      : [];
  });
});
type Word = (typeof words)[number];

const formatShare = (selected: Word[], isCounted: (word: Word) => boolean): string =>
  formatPercent(selected.filter(isCounted).length / selected.length);
const isNamed = (word: Word): boolean => word.likeliestCause === word.condition;

function createConditionRow(name: Condition): string[] {
  const probabilities = words.map(
    ({ causes }) => causes.find((cause) => cause.name === name)?.probability ?? 0,
  );
  const { eer } = computeConfidenceMetrics(
    probabilities,
    words.map((word) => Number(word.condition === name)),
  );
  const wrong = words.filter((word) => word.condition === name && !word.isCorrect);
  const caused = wrong.filter((word) => word.isCaused);
  const excessRatio = caused.length / (wrong.length - caused.length);
  return [
    name,
    formatPercent(eer ?? NaN),
    String(caused.length),
    formatShare(caused, isNamed),
    excessRatio.toFixed(1),
  ];
}

/** A span is confirmed by the deletions between the words on either side of it. */
function describeDroppedSpeech(): string {
  const recordings = getAcousticEvidence(evaluation, tokenized)
    .getRecordings()
    .filter(({ id }) => rows.some((row) => row.id === id));
  const spans = recordings.flatMap(({ id, droppedSpeech }) =>
    droppedSpeech.map(({ previousToken, nextToken, expectedDeletions }) => {
      const steps = listSteps(id);
      // The aligner may move a deletion past a wrong word, so the range extends to correct words.
      const first = steps.findLastIndex(
        (step) => step.isCorrect && step.hypothesis <= previousToken,
      );
      const end = steps.findIndex(
        (step) => step.isCorrect && nextToken !== ABSENT && step.hypothesis >= nextToken,
      );
      const between = steps.slice(first + 1, end < 0 ? undefined : end);
      return {
        expectedDeletions,
        deletions: between.filter((step) => step.hypothesis === ABSENT).length,
      };
    }),
  );
  const sum = (values: number[]): string =>
    values.reduce((total, value) => total + value, 0).toFixed(0);
  const mismatchedCount = recordings.filter(({ status }) => status === 'mismatched').length;
  return [
    `Dropped speech: ${spans.length} spans, ${spans.filter((span) => span.deletions > 0).length} with deletions;`,
    `${sum(spans.map((span) => span.expectedDeletions))} deletions expected, ${sum(spans.map((span) => span.deletions))} found.`,
    `\nCalled another recording: ${mismatchedCount} of ${recordings.length}.`,
  ].join(' ');
}

const namesCondition = (word: Word): boolean =>
  CONDITIONS.some((name) => name === word.likeliestCause);
const columns = ['Condition', 'EER', 'Caused words', 'Named', 'Excess errors'];
console.log(formatTable([columns, ...CONDITIONS.map(createConditionRow)]));
console.log(
  'Caused words named:',
  formatShare(
    words.filter((word) => word.isCaused),
    isNamed,
  ),
);
console.log(
  'Wrong words in clean audio with a condition:',
  formatShare(
    words.filter((word) => word.isClean && !word.isCorrect),
    namesCondition,
  ),
);
console.log(describeDroppedSpeech());
