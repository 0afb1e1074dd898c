import type { Alignment } from '../../alignment/alignment.ts';
import { offsetToPosition } from '../../base/source.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpan } from '../../transcript/transcript.ts';
import { changesMeaning, ERROR_KINDS, type ErrorEvent } from '../kinds/errorKind.ts';
import { getErrorEvents } from './errorEvents.ts';
import { requireAlignment } from './requireAlignment.ts';

interface FilePosition {
  readonly file: string;
  /** Counted from 1, like the column. */
  readonly line: number;
  readonly column: number;
}

/** An event that changes the meaning, at its first hypothesis word, else its first reference word. */
export interface MeaningError
  extends Pick<ErrorEvent, 'kind' | 'reference' | 'hypothesis'>, FilePosition {
  readonly utteranceId: string;
  readonly errors: number;
}

/** Returns the events in the order of their kinds, then by descending error count. */
export function listMeaningErrors(evaluation: Evaluation, systemIndex: number): MeaningError[] {
  const alignment = requireAlignment(evaluation, systemIndex);
  const meaningErrors = evaluation.utteranceIds.flatMap((utteranceId, utterance) =>
    getErrorEvents(evaluation, systemIndex, utterance)
      .filter(({ kind }) => changesMeaning(kind))
      .map(({ kind, reference, hypothesis, steps }) => ({
        kind,
        reference,
        hypothesis,
        errors: steps.length,
        utteranceId,
        ...getFilePosition(alignment, steps),
      })),
  );
  return meaningErrors.sort(
    (a, b) => ERROR_KINDS.indexOf(a.kind) - ERROR_KINDS.indexOf(b.kind) || b.errors - a.errors,
  );
}

function getFilePosition(alignment: Alignment, steps: ErrorEvent['steps']): FilePosition {
  const hypothesisStep = steps.find(({ hypothesis }) => hypothesis !== ABSENT);
  const { transcript, words } = hypothesisStep ? alignment.hypothesis : alignment.reference;
  const position = hypothesisStep?.hypothesis ?? steps[0].reference;
  const { source, start } = getWordSpan(transcript, words[position]);
  return { file: source.path, ...offsetToPosition(source, start) };
}
