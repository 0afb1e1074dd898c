import { FLAG_LABELS, FLAGS } from '../../../confidence/hallucinations.ts';
import { getPrediction } from '../../../confidence/prediction/prediction.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { createSystemKey } from '../browsing/utteranceStore.ts';

/** The words of one utterance of the first system that have one flag. */
export interface FlagRow {
  readonly id: string;
  readonly key: string;
  /** The position of the first flagged word. */
  readonly position: number;
  readonly flag: string;
  readonly wordCount: number;
}

/** Sorted by descending `wordCount`. */
export function computeFlagRows(evaluation: Evaluation): FlagRow[] {
  const [{ name, tokenized }] = evaluation.systems;
  const prediction = getPrediction(evaluation, 0);
  const rows = evaluation.utteranceIds.flatMap((id, utterance) => {
    const length = tokenized.offsets[utterance + 1] - tokenized.offsets[utterance];
    const flags = Array.from({ length }, (_, position) => prediction.getFlags(utterance, position));
    return FLAGS.flatMap((flag) => {
      const position = flags.findIndex((wordFlags) => wordFlags.includes(flag));
      const wordCount =
        position < 0 ? 0 : flags.filter((wordFlags) => wordFlags.includes(flag)).length;
      return position < 0
        ? []
        : { id, key: createSystemKey(name), position, flag: FLAG_LABELS[flag], wordCount };
    });
  });
  return rows.sort((a, b) => b.wordCount - a.wordCount);
}
