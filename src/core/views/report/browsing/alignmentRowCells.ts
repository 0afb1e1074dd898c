import {
  Operation,
  OPERATION_NAMES,
  convertToSteps,
  type Step,
} from '../../../alignment/alignment.ts';
import { ABSENT } from '../../../transcript/tokenizedTranscript.ts';
import type { AlignedCell, AlignedWord } from '../reportViews.ts';
import {
  LOW_CONFIDENCE_THRESHOLD,
  type StoredEvent,
  type StoredAlignmentRow,
} from './utteranceStore.ts';

/**
 * An alignment row, indexed by slot. The confusion network only assigns words to slots. Errors come
 * from the row's pairwise alignment with the reference, so that they sum to its error rate.
 */
export class AlignmentRowCells {
  /** For each slot, an index into the row's tokens, or `ABSENT`. */
  readonly positions: readonly number[];
  private readonly hypothesisSteps: readonly Step[];
  /** Positions in the reference. */
  private readonly deletedPositions: ReadonlySet<number>;
  private readonly writtenFormPositions: ReadonlySet<number>;
  private readonly eventsByWord = new Map<number, StoredEvent>();
  private readonly eventsByDeletion = new Map<number, StoredEvent>();
  readonly row: StoredAlignmentRow;

  constructor(row: StoredAlignmentRow, events: readonly StoredEvent[]) {
    this.row = row;
    let position = -1;
    this.positions = row.occupancy.map((step) => (step > 0 ? (position += step) : ABSENT));
    const steps = convertToSteps(Uint8Array.from(row.operations ?? []));
    const deletions = steps.filter(({ operation }) => operation === Operation.Deletion);
    this.hypothesisSteps = steps.filter(({ hypothesis }) => hypothesis !== ABSENT);
    this.deletedPositions = new Set(deletions.map(({ reference }) => reference));
    this.writtenFormPositions = new Set(row.writtenFormPositions);
    for (const event of events) {
      event.positions.forEach((position) => this.eventsByWord.set(position, event));
      event.deletions.forEach((position) => this.eventsByDeletion.set(position, event));
    }
  }

  createCell(slot: number, reference?: AlignmentRowCells, fusion?: AlignmentRowCells): AlignedCell {
    const position = this.positions[slot];
    const word = position === ABSENT ? undefined : this.createWord(position, reference);
    if (reference) {
      const referencePosition = reference.positions[slot];
      const deleted = this.deletedPositions.has(referencePosition)
        ? reference.getDisplayText(referencePosition)
        : undefined;
      return {
        word,
        deleted,
        ...(deleted !== undefined && { deletedPosition: referencePosition }),
        isShifted: isShifted(this.hypothesisSteps[position], referencePosition),
      };
    }
    const isOutvoted = fusion && fusion.findSlotToken(slot) !== this.findSlotToken(slot);
    const isScored = this.row.causes !== undefined;
    return {
      word,
      isOutvoted,
      isLowConfidence: isScored && (word?.confidence ?? 1) < LOW_CONFIDENCE_THRESHOLD,
    };
  }

  /** A word and a deletion may be in the same slot and belong to two error events. */
  getEvents(slot: number, reference?: AlignmentRowCells): StoredEvent[] {
    return [
      this.eventsByWord.get(this.positions[slot]),
      reference && this.eventsByDeletion.get(reference.positions[slot]),
    ].filter((event) => event !== undefined);
  }

  private findSlotToken(slot: number): string | undefined {
    return this.row.tokens[this.positions[slot]];
  }

  private getDisplayText(position: number): string {
    return (this.writtenFormPositions.has(position) ? this.row.spellings : this.row.tokens)[
      position
    ];
  }

  private createWord(position: number, reference?: AlignmentRowCells): AlignedWord {
    const { tokens, spellings, confidences, causes } = this.row;
    const step = this.hypothesisSteps.at(position);
    const isSubstituted = step?.operation === Operation.Substitution;
    const usesWrittenForm = this.writtenFormPositions.has(position);
    return {
      text: this.getDisplayText(position),
      written: (!usesWrittenForm && spellings[position]) || undefined,
      compared: usesWrittenForm ? tokens[position] : undefined,
      position,
      operation: step && OPERATION_NAMES[step.operation],
      referenceText: isSubstituted ? reference?.getDisplayText(step.reference) : undefined,
      confidence: confidences?.[position] ?? undefined,
      cause: causes?.[position] ?? undefined,
    };
  }
}

function isShifted(step: Step | undefined, slotReferencePosition: number): boolean {
  if (step?.operation === Operation.Insertion) {
    return slotReferencePosition !== ABSENT;
  }
  return step?.operation === Operation.Substitution && step.reference !== slotReferencePosition;
}
