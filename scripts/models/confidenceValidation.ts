// Measures stages on the part of the training data that they were trained without.
import { formatDecimal, formatPercent, formatTable } from '../../src/cli/terminal.ts';
import type { Stage } from '../../src/core/confidence/model/stages.ts';
import { gatherValues } from '../../src/core/confidence/training/confidenceExamples.ts';
import { computeConfidenceMetrics } from '../../src/core/confidence/training/confidenceMetrics.ts';
import { hashText } from '../../src/core/learning/countTable.ts';
import { sigmoid, sum } from '../../src/core/numeric/vectors.ts';
import type { TrainingSample } from './confidenceExamples.ts';
import { EVIDENCE_BY_INPUT } from './confidenceInputs.ts';
import { computeMaskedScores } from './confidenceMasking.ts';

/** The name that holds out one in this many speakers, or sentences where speakers are unknown. */
const SPEAKERS = 'speakers';
const SPEAKER_FOLD_COUNT = 4;
const MAX_MEASURED_ROWS = 20_000;

export function selectRows(
  sample: TrainingSample,
  isSelected: (row: number) => boolean,
): TrainingSample {
  const isKept = (_: unknown, row: number): boolean => isSelected(row);
  return {
    ...sample,
    values: gatherValues(sample, Int32Array.from(sample.wrong.keys()).filter(isKept)),
    wrong: sample.wrong.filter(isKept),
    kinds: sample.kinds.filter(isKept),
    groups: sample.groups.filter(isKept),
  };
}

/** `names` are corpora, prefixes of recognisers' names, or {@link SPEAKERS}. */
export function splitSamples(
  samples: readonly TrainingSample[],
  names: readonly string[],
): Record<'training' | 'heldOut', TrainingSample[]> {
  const select = (isHeldOut: boolean): TrainingSample[] =>
    samples.map((sample) => {
      const { corpora, recognizer = '', groups } = sample;
      const isNamed = [...corpora, recognizer].some((label) =>
        names.some((name) => label.startsWith(name)),
      );
      const isHeldOutSpeaker = (row: number): boolean =>
        names.includes(SPEAKERS) && hashText(groups[row]) % SPEAKER_FOLD_COUNT === 0;
      return selectRows(sample, (row) => (isNamed || isHeldOutSpeaker(row)) === isHeldOut);
    });
  return { training: select(false), heldOut: select(true) };
}

/** A row for each corpus, recogniser and kind of input. "Own" is the decoder's confidence. */
export function formatValidation(
  samples: readonly TrainingSample[],
  stages: readonly Stage[],
): string {
  const table = [['Decode', 'Input', 'Words', 'Wrong', 'Predicted', 'Own NCE', 'NCE', 'EER']];
  const labelled = samples.filter(({ wrong }) => wrong.length > 0);
  const getLabel = ({ corpora, recognizer = '' }: TrainingSample): string =>
    `${corpora[0]} ${recognizer}`;
  for (const [label, group] of Map.groupBy(labelled, getLabel)) {
    for (const input of new Set(group.flatMap(({ inputs }) => inputs))) {
      const allRows = group
        .filter(({ inputs }) => inputs.includes(input))
        .flatMap((sample) => Array.from(sample.wrong, (_, row) => ({ sample, row, input })));
      const step = Math.ceil(allRows.length / MAX_MEASURED_ROWS);
      const rows = allRows.filter((_, index) => index % step === 0);
      const wrong = rows.map(({ sample, row }) => sample.wrong[row]);
      const predicted = computeMaskedScores(rows, stages).map(sigmoid);
      const { nce, eer } = computeConfidenceMetrics(predicted, wrong);
      const own = rows.map(
        ({ sample: { names, values }, row }) =>
          1 - values[row * names.length + names.indexOf('decoder.confidence')],
      );
      const hasOwn = EVIDENCE_BY_INPUT[input].includes('decoder') && !own.some(Number.isNaN);
      table.push([
        label,
        input,
        String(rows.length),
        formatPercent(sum(wrong) / rows.length),
        formatPercent(sum(predicted) / rows.length),
        hasOwn ? formatDecimal(computeConfidenceMetrics(own, wrong).nce, 3) : '',
        formatDecimal(nce, 3),
        formatPercent(eer),
      ]);
    }
  }
  return formatTable(table, 2);
}
