import type { ProgressReporter } from '../../base/progressReporter.ts';
import { Mark, type Phrase } from '../../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { Operation } from '../alignment.ts';
import { isWordMatch, type StepCosts } from './stepCosts.ts';
import { GraphTable, Move } from './graphTable.ts';
import { NodeKind, START_NODE, type WordGraph } from './wordGraph.ts';

/** The minimum-cost path through both phrases. */
export interface GraphPath {
  /** Over the words on the path only. */
  readonly operations: Operation[];
  /** The positions of those words in each phrase. */
  readonly referencePositions: number[];
  readonly hypothesisPositions: number[];
}

/** Aligns phrases that have alternations, optional words or fragments, or under sclite's costs. */
export class GraphAligner {
  private readonly table: GraphTable;
  private readonly vocabulary: Vocabulary;

  constructor(costs: StepCosts, vocabulary: Vocabulary, progress: ProgressReporter) {
    this.vocabulary = vocabulary;
    this.table = new GraphTable(costs, vocabulary, progress);
  }

  align(referencePhrase: Phrase, hypothesisPhrase: Phrase, knownCost?: number): GraphPath {
    const { table } = this;
    const { reference, hypothesis } = table;
    reference.load(referencePhrase);
    hypothesis.load(hypothesisPhrase);
    table.fill(knownCost);
    const operations: Operation[] = [];
    const referencePositions: number[] = [];
    const hypothesisPositions: number[] = [];
    let row = reference.lastNode;
    let column = hypothesis.lastNode;
    while (row !== START_NODE || column !== START_NODE) {
      const move = table.getMove(row, column);
      if (move >= Move.PreviousBranch) {
        if (reference.kinds[row] === NodeKind.Join) {
          row = getBranchNode(reference, row, move);
        } else {
          column = getBranchNode(hypothesis, column, move);
        }
        continue;
      }
      const hasReferenceWord = move !== Move.SkipColumn && reference.kinds[row] === NodeKind.Word;
      const hasHypothesisWord = move !== Move.SkipRow && hypothesis.kinds[column] === NodeKind.Word;
      if (hasReferenceWord) {
        referencePositions.push(row - 1);
      }
      if (hasHypothesisWord) {
        hypothesisPositions.push(column - 1);
      }
      if (hasReferenceWord || hasHypothesisWord) {
        operations.push(this.getOperation(move, row, column));
      }
      row = move === Move.SkipColumn ? row : reference.previous[row];
      column = move === Move.SkipRow ? column : hypothesis.previous[column];
    }
    return {
      operations: operations.reverse(),
      referencePositions: referencePositions.reverse(),
      hypothesisPositions: hypothesisPositions.reverse(),
    };
  }

  private getOperation(move: number, row: number, column: number): Operation {
    const { reference, hypothesis } = this.table;
    if (move === Move.SkipRow) {
      return reference.getMark(row) & Mark.Optional ? Operation.Omitted : Operation.Deletion;
    }
    if (move === Move.SkipColumn) {
      return hypothesis.getMark(column) & Mark.Optional ? Operation.Added : Operation.Insertion;
    }
    const isMatch = isWordMatch(reference, row, hypothesis, column, this.vocabulary);
    return isMatch ? Operation.Correct : Operation.Substitution;
  }
}

function getBranchNode(graph: WordGraph, joinNode: number, move: number): number {
  return move === Move.OtherBranch ? graph.otherBranch[joinNode] : graph.previous[joinNode];
}
