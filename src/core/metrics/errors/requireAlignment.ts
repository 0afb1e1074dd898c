import type { Alignment } from '../../alignment/alignment.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';

/** Returns the alignment of the system at `systemIndex`. Throws if `evaluation` has no reference. */
export function requireAlignment(evaluation: Evaluation, systemIndex: number): Alignment {
  const { alignment } = evaluation.systems[systemIndex];
  if (!alignment) {
    throw new Error('evaluation.reference is required to count errors.');
  }
  return alignment;
}
