import { alignTranscripts } from '../../alignment/alignTranscripts.ts';
import type { Alignment } from '../../alignment/alignment.ts';
import { countUtteranceErrors, poolErrors, type ErrorCounts } from '../../alignment/errorCounts.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';

/** The scores of an evaluation's references against each other, or of a system against each. */
export interface ReferenceScore extends ErrorCounts {
  readonly reference: string;
}

/** Returns, for each system, its alignment with each reference. */
const getReferenceAlignments = cachePerOwner((evaluation: Evaluation): Alignment[][] =>
  evaluation.systems.map(({ tokenized }) =>
    evaluation.references.map((reference) => alignTranscripts(reference, tokenized, evaluation)),
  ),
);

/** Returns the alignments of a system with the references that have `utterance`. */
export function listUtteranceAlignments(
  evaluation: Evaluation,
  systemIndex: number,
  utterance: number,
): Alignment[] {
  return getReferenceAlignments(evaluation)[systemIndex].filter(
    ({ reference }, index) => index === 0 || reference.entries[utterance] !== ABSENT,
  );
}

/** Scores a system against each reference alone. */
export function scoreEachReference(evaluation: Evaluation, systemIndex: number): ReferenceScore[] {
  return getReferenceAlignments(evaluation)[systemIndex].map((alignment) => ({
    reference: alignment.reference.transcript.path,
    ...countSharedErrors(alignment, [alignment.reference]),
  }));
}

/** Scores each reference against each one before it. */
export function scoreReferencePairs(
  evaluation: Evaluation,
): (ReferenceScore & { readonly other: string })[] {
  return evaluation.references.flatMap((reference, index, references) =>
    references.slice(index + 1).map((other) => ({
      reference: reference.transcript.path,
      other: other.transcript.path,
      ...countSharedErrors(alignTranscripts(reference, other, evaluation), [reference, other]),
    })),
  );
}

/** Counts only the utterances that all of `references` have. */
function countSharedErrors(
  alignment: Alignment,
  references: readonly TokenizedTranscript[],
): ErrorCounts {
  const utterances = [...alignment.reference.entries.keys()].filter((utterance) =>
    references.every(({ entries }) => entries[utterance] !== ABSENT),
  );
  return poolErrors(utterances.map((utterance) => countUtteranceErrors(alignment, utterance)));
}
