import { Aligner } from '../../../alignment/aligner.ts';
import {
  HYPOTHESIS_TOKENS,
  getOperations,
  REFERENCE_TOKENS,
  convertToSteps,
  Operation,
} from '../../../alignment/alignment.ts';
import { hasSeveralReferences } from '../../../alignment/bestReference.ts';
import type { ConfusionNetwork } from '../../../alignment/network/confusionNetwork.ts';
import type { Ensemble, Member } from '../../../corpus/ensemble.ts';
import type { EvaluatedSystem } from '../../../corpus/evaluatedSystem.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { CONFIDENCE_NAMES, getDecoderConfidence } from '../../../corpus/wordConfidence.ts';
import { listFusedWords } from '../../../fusion/fusedWords.ts';
import {
  ABSENT,
  getPhrase,
  getTokens,
  type TokenizedTranscript,
} from '../../../transcript/tokenizedTranscript.ts';
import { createSystemKey } from '../browsing/utteranceStore.ts';
import type { DetailLevel, AlignmentRowLabel } from '../reportViews.ts';

/** A longer list would push the next line of the alignment off the screen. */
const MAX_VISIBLE_RANKS = 10;

/** The tokens of one utterance in the reference, a hypothesis or the fusion. */
export interface AlignmentRow extends AlignmentRowLabel {
  readonly tokens: Int32Array;
  /** For each slot, a position in `tokens`, or `ABSENT`. */
  readonly positions: readonly number[];
  /** The row's pairwise alignment with the reference. */
  readonly operations?: Uint8Array;
  readonly confidences?: ArrayLike<number>;
  /** The source transcript and token index of the token at `position`. */
  getOrigin(position: number): {
    readonly tokenized: TokenizedTranscript;
    readonly position: number;
  };
}

/**
 * Lays out an utterance in the slots of its confusion network, or of its alignment if it has no
 * network.
 */
export class AlignmentRowBuilder {
  private readonly aligner = new Aligner();
  private readonly evaluation: Evaluation;
  private readonly utterance: number;
  private readonly detailLevel: DetailLevel;

  constructor(evaluation: Evaluation, utterance: number, detailLevel: DetailLevel) {
    this.evaluation = evaluation;
    this.utterance = utterance;
    this.detailLevel = detailLevel;
  }

  build(): AlignmentRow[] {
    const { ensemble, reference, systems } = this.evaluation;
    if (ensemble) {
      return this.createNetworkRows(ensemble);
    }
    const systemRow = this.createSystemRow(systems[0]);
    if (!reference || !systemRow.operations) {
      return [systemRow];
    }
    const referenceRow = this.createRow('Reference', 'reference', reference);
    let { operations } = systemRow;
    let { positions } = referenceRow;
    if (hasSeveralReferences(getPhrase(reference, this.utterance))) {
      positions = convertToSteps(operations)
        .map((step) => step.reference)
        .filter((position) => position !== ABSENT);
      operations = operations.filter((operation) => operation !== Operation.Unchosen);
    }
    return mergeAlignmentRow([{ ...referenceRow, positions }], 0, systemRow, operations, 1);
  }

  private createNetworkRows(ensemble: Ensemble): AlignmentRow[] {
    const { reference, systems } = this.evaluation;
    const referencedNetwork = ensemble.getReferencedNetwork(this.utterance);
    const network = referencedNetwork ?? ensemble.getNetwork(this.utterance);
    const voters = ensemble.getVoters(this.utterance);
    const rows: AlignmentRow[] = [];
    if (reference && referencedNetwork) {
      const positions = [...referencedNetwork.referencePositions];
      rows.push({ ...this.createRow('Reference', 'reference', reference), positions });
    }
    const firstVoterRowIndex = rows.length;
    voters.forEach((voter, hypothesis) => {
      if (voter.rank < MAX_VISIBLE_RANKS) {
        rows.push({
          ...this.createVoterRow(voter),
          positions: getHypothesisPositions(network, hypothesis),
        });
      }
    });
    if (this.detailLevel === 'full') {
      rows.push(this.createFusionRow(ensemble, network));
    }
    if (voters[0].tokenized === systems[0].tokenized) {
      return rows;
    }
    // The sibling N-best list votes instead of the opened file, and its top entry may have other
    // words.
    const openedRow = this.createSystemRow(systems[0]);
    const operations = this.aligner.align(rows[firstVoterRowIndex].tokens, openedRow.tokens);
    return mergeAlignmentRow(rows, firstVoterRowIndex, openedRow, operations, firstVoterRowIndex);
  }

  private createRow(
    name: string,
    role: AlignmentRow['role'],
    tokenized: TokenizedTranscript,
  ): AlignmentRow {
    const tokens = getTokens(tokenized, this.utterance);
    const start = tokenized.offsets[this.utterance];
    const getOrigin: AlignmentRow['getOrigin'] = (position) => ({
      tokenized,
      position: start + position,
    });
    const key = role === 'reference' ? role : undefined;
    return { key, name, role, tokens, positions: [...tokens.keys()], getOrigin };
  }

  private createSystemRow({ name, tokenized, alignment }: EvaluatedSystem): AlignmentRow {
    const confidence = getDecoderConfidence(tokenized);
    return {
      ...this.createRow(name, 'system', tokenized),
      key: createSystemKey(name),
      operations: alignment && getOperations(alignment, this.utterance),
      confidences: confidence?.getConfidences(this.utterance),
      confidenceName: confidence && CONFIDENCE_NAMES[confidence.source],
    };
  }

  private createVoterRow({ name, system, tokenized }: Member): AlignmentRow {
    const analyzedSystem = this.evaluation.systems[system];
    if (tokenized === analyzedSystem.tokenized) {
      return { ...this.createSystemRow(analyzedSystem), name };
    }
    const row = this.createRow(name, 'entry', tokenized);
    return { ...row, operations: this.alignWithReference(row.tokens) };
  }

  private createFusionRow(ensemble: Ensemble, network: ConfusionNetwork): AlignmentRow {
    const words = listFusedWords(ensemble, this.utterance);
    const tokens = Int32Array.from(words, ({ token }) => token);
    const { winners } = ensemble.getVote(this.utterance, network);
    let nextPosition = 0;
    const positions = Array.from(winners, (winner, slot) =>
      network.positions[slot * network.width + winner] === ABSENT ? ABSENT : nextPosition++,
    );
    return {
      key: 'fusion',
      name: 'Fusion',
      role: 'fusion',
      tokens,
      positions,
      operations: this.alignWithReference(tokens),
      confidences: words.map(({ confidence }) => confidence),
      confidenceName: ensemble.rule.confidenceName,
      getOrigin: (position) => words[position].voters[0],
    };
  }

  private alignWithReference(tokens: Int32Array): Uint8Array | undefined {
    const { reference, scorer } = this.evaluation;
    return reference && scorer.score(getPhrase(reference, this.utterance), { tokens });
  }
}

function getHypothesisPositions(
  { slotCount, width, positions }: ConfusionNetwork,
  hypothesis: number,
): number[] {
  return Array.from({ length: slotCount }, (_, slot) => positions[slot * width + hypothesis]);
}

/**
 * Inserts `addedRow` at `index`, given its alignment with the row at `anchorIndex`. Insertions get
 * new slots.
 */
function mergeAlignmentRow(
  rows: readonly AlignmentRow[],
  anchorIndex: number,
  addedRow: AlignmentRow,
  operations: Uint8Array,
  index: number,
): AlignmentRow[] {
  const anchorPositions = rows[anchorIndex].positions;
  const oldSlots: number[] = [];
  const positions: number[] = [];
  let slot = 0;
  let position = 0;
  const skipEmptySlots = (): void => {
    while (anchorPositions[slot] === ABSENT) {
      oldSlots.push(slot++);
      positions.push(ABSENT);
    }
  };
  for (const operation of operations) {
    skipEmptySlots();
    oldSlots.push(REFERENCE_TOKENS[operation] ? slot++ : ABSENT);
    positions.push(HYPOTHESIS_TOKENS[operation] ? position++ : ABSENT);
  }
  skipEmptySlots();
  const expandedRows = rows.map((row): AlignmentRow => ({
    ...row,
    positions: oldSlots.map((oldSlot) => (oldSlot === ABSENT ? ABSENT : row.positions[oldSlot])),
  }));
  return expandedRows.toSpliced(index, 0, { ...addedRow, positions });
}
