import type { CostName } from '../../settings/settings.ts';
import { Mark } from '../../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { NodeKind, type WordGraph } from './wordGraph.ts';

export interface StepCosts {
  readonly substitution: number;
  /** An insertion or a deletion. */
  readonly gap: number;
  readonly optionalWord: number;
  readonly nullWord: number;
}

export const STEP_COSTS: Readonly<Record<CostName, StepCosts>> = {
  unit: { substitution: 1, gap: 1, optionalWord: 0, nullWord: 0 },
  // sclite adds 32-bit floats, and its ties depend on their rounding.
  sclite: { substitution: 4, gap: 3, optionalWord: 2, nullWord: Math.fround(0.001) },
};

export function getSkipCost(graph: WordGraph, node: number, costs: StepCosts): number {
  if (graph.kinds[node] === NodeKind.Null) {
    return costs.nullWord;
  }
  return graph.getMark(node) & Mark.Optional ? costs.optionalWord : costs.gap;
}

/**
 * Whether the words at `row` and `column` match. If both are fragments, the reference's is the
 * pattern.
 */
export function isWordMatch(
  reference: WordGraph,
  row: number,
  hypothesis: WordGraph,
  column: number,
  { words }: Vocabulary,
): boolean {
  const referenceToken = reference.phrase.tokens[row - 1];
  const hypothesisToken = hypothesis.phrase.tokens[column - 1];
  if (referenceToken === hypothesisToken) {
    return true;
  }
  const referenceMark = reference.getMark(row) & Mark.Fragment;
  return referenceMark
    ? matchesFragment(words[hypothesisToken], words[referenceToken], referenceMark)
    : matchesFragment(
        words[referenceToken],
        words[hypothesisToken],
        hypothesis.getMark(column) & Mark.Fragment,
      );
}

/** A fragment's token keeps its hyphen: `th-` or `-ing`. */
function matchesFragment(word: string, fragment: string, mark: number): boolean {
  if (mark === 0) {
    return false;
  }
  return fragment.startsWith('-')
    ? word.endsWith(fragment.slice(1))
    : word.startsWith(fragment.slice(0, -1));
}
