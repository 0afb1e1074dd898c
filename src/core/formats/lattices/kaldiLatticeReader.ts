import { ensureCapacity } from '../../base/ensureCapacity.ts';
import type { Span } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { parseNumberSpan } from '../scanning/numbers.ts';
import { LatticeError, SILENCE, type Lattice } from './lattice.ts';
import {
  createArc,
  sortArcsTopologically,
  createLattice,
  validateLatticeSize,
  type Arc,
} from './latticeBuilder.ts';
import type { LatticeCollector } from './latticeCollector.ts';
import { joinFrames } from './joinFrames.ts';

/** Above any model's number of transition ids. */
export const MAX_STATE_ID = 1 << 22;

const ZERO = 0x30;
const COMMA = 0x2c;
const UNDERSCORE = 0x5f;
const MAX_FIELDS = 5;
const EPSILON = /^(0|<eps>)$/;
const SYNTAX_ERROR_MESSAGE = 'Expected "from to word graph,acoustic,ids" or a final state.';
const UNALIGNED_WARNING =
  "These lattices are not word-aligned, so their words' times are rough. " +
  'Pass them through lattice-align-words for better features.';

/** Reads an archive of Kaldi's `CompactLattice` or `Lattice` in text form. */
export class KaldiLatticeReader {
  private readonly line: LineScanner;
  /** The start and end of each field of the line. */
  private readonly fieldBounds = new Int32Array(2 * (MAX_FIELDS + 1));
  private fieldCount = 0;
  private stateIds = new Int32Array(1 << 12);
  private stateCount = 0;
  private isInLattice = false;
  private unalignedSpan: Span | undefined;
  private readonly source: Source;
  private readonly collector: LatticeCollector;

  constructor(source: Source, collector: LatticeCollector) {
    this.source = source;
    this.collector = collector;
    this.line = new LineScanner(source.text);
  }

  read(): void {
    const { line, collector } = this;
    while (line.nextRecord()) {
      const id = line.getField();
      const idSpan = this.getLineSpan();
      this.isInLattice = true;
      collector.addLattice(
        id,
        () => this.readLattice(),
        () => (this.isInLattice ? this.getLineSpan() : idSpan),
      );
      while (this.isInLattice) {
        this.nextLine();
      }
    }
    if (this.unalignedSpan) {
      collector.problems.add(this.unalignedSpan, 'warning', UNALIGNED_WARNING);
    }
  }

  /**
   * Returns undefined for an empty lattice, which Kaldi writes when it fails to decode an
   * utterance.
   */
  private readLattice(): Lattice | undefined {
    if (this.line.nextField()) {
      throw new LatticeError('Expected an utterance id alone on its line.');
    }
    this.stateCount = 0;
    const arcs: Arc[] = [];
    const finalArcs: Arc[] = [];
    let isStateLevel = false;
    let start: number | undefined;
    while (this.nextLine()) {
      const hasWeight = this.endsInWeight();
      const nonWeightFieldCount = this.fieldCount - Number(hasWeight);
      const arc = this.readArc(nonWeightFieldCount);
      if (hasWeight) {
        this.readWeight(arc);
      }
      start ??= arc.origin;
      isStateLevel ||= nonWeightFieldCount === 4;
      if (nonWeightFieldCount === 1 && arc.frames > 0) {
        this.unalignedSpan ??= this.getLineSpan();
      }
      // Kaldi marks a non-final state with an infinite cost.
      if (arc.graphCost + arc.acousticCost < Infinity) {
        validateLatticeSize((nonWeightFieldCount === 1 ? finalArcs : arcs).push(arc));
      }
    }
    if (start === undefined) {
      return undefined;
    }
    const allArcs = [...arcs, ...finalArcs];
    const end = 1 + allArcs.reduce((max, arc) => Math.max(max, arc.origin, arc.target), start);
    finalArcs.forEach((arc) => (arc.target = end));
    const sortedArcs = sortArcsTopologically(allArcs, start, end);
    const isTruncated =
      this.line.lineEnd > this.line.lineStart && sortedArcs.length < allArcs.length;
    if (isTruncated) {
      throw new LatticeError('The file ends before the end of the lattice.');
    }
    if (this.stateCount === 0 && arcs.length > 0) {
      throw new LatticeError('It has no transition ids, and so no times.');
    }
    return this.buildLattice(sortedArcs, isStateLevel);
  }

  private buildLattice(sortedArcs: Arc[], isStateLevel: boolean): Lattice {
    const framedArcs = { arcs: sortedArcs, stateIds: this.stateIds.slice(0, this.stateCount) };
    const { arcs, stateIds } = isStateLevel ? joinFrames(framedArcs) : framedArcs;
    const lattice = createLattice(arcs);
    const { times, origins, targets } = lattice;
    if (arcs.some((arc, index) => times[targets[index]] - times[origins[index]] !== arc.frames)) {
      throw new LatticeError('Its paths differ in their number of frames.');
    }
    const starts = new Int32Array(arcs.map((arc) => arc.firstState));
    return { ...lattice, states: { ids: stateIds, starts } };
  }

  /** `state`, `from to word` or `from to transition word`. */
  private readArc(nonWeightFieldCount: number): Arc {
    if (nonWeightFieldCount !== 1 && nonWeightFieldCount !== 3 && nonWeightFieldCount !== 4) {
      throw new LatticeError(SYNTAX_ERROR_MESSAGE);
    }
    const { fieldBounds, source } = this;
    const arc = createArc(this.parseNode(0), nonWeightFieldCount === 1 ? 0 : this.parseNode(1));
    arc.firstState = this.stateCount;
    if (
      nonWeightFieldCount === 4 &&
      !EPSILON.test(source.text.slice(fieldBounds[4], fieldBounds[5]))
    ) {
      arc.frames = this.readStates(fieldBounds[4], fieldBounds[5]);
    }
    if (nonWeightFieldCount > 1) {
      const [start, end] = [
        fieldBounds[2 * nonWeightFieldCount - 2],
        fieldBounds[2 * nonWeightFieldCount - 1],
      ];
      const isEpsilon = nonWeightFieldCount === 4 && EPSILON.test(source.text.slice(start, end));
      arc.word = isEpsilon ? SILENCE : this.collector.labels.internSpan(source.text, start, end);
    }
    return arc;
  }

  private parseNode(fieldIndex: number): number {
    const node = parseNumberSpan(
      this.source.text,
      this.fieldBounds[2 * fieldIndex],
      this.fieldBounds[2 * fieldIndex + 1],
    );
    if (!Number.isInteger(node) || node < 0) {
      throw new LatticeError(SYNTAX_ERROR_MESSAGE);
    }
    validateLatticeSize(node);
    return node;
  }

  private endsInWeight(): boolean {
    const [start, end] = this.getLastFieldBounds();
    return this.findComma(start, end) < end;
  }

  /** `graph,acoustic` or `graph,acoustic,id_id_id`. */
  private readWeight(arc: Arc): void {
    const [start, end] = this.getLastFieldBounds();
    const firstComma = this.findComma(start, end);
    const secondComma = this.findComma(firstComma + 1, end);
    arc.graphCost = this.parseCost(start, firstComma);
    arc.acousticCost = this.parseCost(firstComma + 1, secondComma);
    if (secondComma + 1 < end) {
      arc.frames += this.readStates(secondComma + 1, end);
    }
  }

  private parseCost(start: number, end: number): number {
    const cost = parseNumberSpan(this.source.text, start, end);
    if (!Number.isNaN(cost)) {
      return cost;
    }
    if (this.source.text.slice(start, end) !== 'Infinity') {
      throw new LatticeError('A cost is not a number.');
    }
    return Infinity;
  }

  /** Appends the ids of `id_id_id` to `stateIds`, and returns their count. */
  private readStates(start: number, end: number): number {
    this.stateIds = ensureCapacity(this.stateIds, this.stateCount + end - start);
    const { stateIds, stateCount: firstState } = this;
    const { text } = this.source;
    let count = firstState;
    let id = 0;
    for (let offset = start; offset <= end; offset++) {
      const code = offset < end ? text.charCodeAt(offset) : UNDERSCORE;
      if (code >= ZERO && code <= ZERO + 9 && id < MAX_STATE_ID) {
        id = id * 10 + code - ZERO;
      } else if (code === UNDERSCORE && id > 0 && id < MAX_STATE_ID) {
        stateIds[count++] = id;
        id = 0;
      } else {
        throw new LatticeError('Expected transition ids such as 2_7_5.');
      }
    }
    this.stateCount = count;
    return count - firstState;
  }

  private findComma(start: number, end: number): number {
    let offset = start;
    while (offset < end && this.source.text.charCodeAt(offset) !== COMMA) {
      offset++;
    }
    return offset;
  }

  private getLastFieldBounds(): [number, number] {
    return [this.fieldBounds[2 * this.fieldCount - 2], this.fieldBounds[2 * this.fieldCount - 1]];
  }

  /** False at the blank line that ends a lattice. */
  private nextLine(): boolean {
    const { line, fieldBounds } = this;
    this.fieldCount = 0;
    if (line.nextLine()) {
      while (this.fieldCount <= MAX_FIELDS && line.nextField()) {
        fieldBounds[2 * this.fieldCount] = line.start;
        fieldBounds[2 * this.fieldCount++ + 1] = line.end;
      }
    }
    this.isInLattice = this.fieldCount > 0;
    return this.isInLattice;
  }

  private getLineSpan(): Span {
    return { source: this.source, start: this.line.lineStart, end: this.line.lineEnd };
  }
}
