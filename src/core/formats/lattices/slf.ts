import type { Span } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { LatticeError, SILENCE, type Lattice } from './lattice.ts';
import {
  createArc,
  sortArcsTopologically,
  createLattice,
  validateLatticeSize,
  type Arc,
} from './latticeBuilder.ts';
import type { LatticeCollector } from './latticeCollector.ts';
import { SlfFields } from './slfFields.ts';

const BODY_LINE = /^[IJ]=/;
const SPHINX4_BASE = 1.0001;
const MIN_POSTERIOR = 1e-30;

interface SlfNode {
  readonly seconds: number;
  readonly word: number;
}

/** The lines of one lattice, excluding comments. */
interface SlfBlock {
  readonly header: SlfFields;
  readonly firstLine: Span;
  readonly body: Span[];
  invalidHeader?: Span;
}

/**
 * Reads HTK's Standard Lattice Format: one lattice with the id `fileId`, or several with ids in
 * their headers.
 */
export function readSlf(
  source: Source,
  fileId: string | undefined,
  collector: LatticeCollector,
): void {
  const blocks = splitBlocks(source);
  for (const block of blocks) {
    const headerId = block.header
      .getString('U')
      ?.replace(/^.*[/\\]|\.(mfc|mfcc|plp|wav|lat)$/g, '');
    const id = (blocks.length === 1 ? (fileId ?? headerId) : headerId) ?? '';
    const reader = new SlfReader(block, collector);
    collector.addLattice(
      id,
      () => reader.read(),
      () => reader.currentSpan,
    );
  }
}

function splitBlocks(source: Source): SlfBlock[] {
  const blocks: SlfBlock[] = [];
  const line = new LineScanner(source.text);
  while (line.nextRecord()) {
    if (source.text[line.start] === '#') {
      continue;
    }
    const span = { source, start: line.start, end: line.lineEnd };
    const field = line.getField();
    const isBody = BODY_LINE.test(field) || !field.includes('=');
    let block = blocks.at(-1);
    if (!block || (!isBody && block.body.length > 0)) {
      block = { header: new SlfFields(source.text), firstLine: span, body: [] };
      blocks.push(block);
    }
    if (isBody) {
      // A lone full stop ends a lattice within an archive.
      if (field !== '.') {
        block.body.push(span);
      }
    } else if (!block.header.addLine(span)) {
      block.invalidHeader = span;
    }
  }
  return blocks;
}

class SlfReader {
  currentSpan: Span;
  private readonly nodes = new Map<number, SlfNode>();
  private readonly arcs: Arc[] = [];
  private readonly header: SlfFields;
  private readonly block: SlfBlock;
  private readonly collector: LatticeCollector;

  constructor(block: SlfBlock, collector: LatticeCollector) {
    this.block = block;
    this.collector = collector;
    this.currentSpan = block.firstLine;
    this.header = block.header;
  }

  read(): Lattice {
    const { header, block } = this;
    if (header.has('SUBLAT')) {
      throw new LatticeError('It has sub-lattices. Expand them with HBuild -x.');
    }
    validateLatticeSize(Math.max(header.getNumber('N') ?? 0, header.getNumber('L') ?? 0));
    const base = header.getNumber('base') ?? Math.E;
    for (const span of block.invalidHeader ? [block.invalidHeader] : block.body) {
      this.currentSpan = span;
      const fields = new SlfFields(span.source.text);
      if (!fields.addLine(span)) {
        throw new LatticeError('Expected fields such as "J=0 S=0 E=1".');
      }
      if (fields.has('J')) {
        this.arcs.push(this.parseLink(fields, base));
      } else {
        const seconds = (fields.getNumber('t') ?? NaN) * (header.getNumber('tscale') ?? 1);
        this.nodes.set(parseNodeNumber(fields, 'I'), { seconds, word: this.internWord(fields) });
      }
    }
    this.currentSpan = block.firstLine;
    return this.buildLattice(base);
  }

  private parseLink(fields: SlfFields, base: number): Arc {
    const parseCost = (name: string): number => {
      const score = fields.getNumber(name);
      if (score === undefined) {
        return 0;
      }
      return base === 0 ? -Math.log(Math.max(score, MIN_POSTERIOR)) : -score * Math.log(base);
    };
    const arc = createArc(parseNodeNumber(fields, 'S'), parseNodeNumber(fields, 'E'));
    const { header } = this;
    arc.word = this.internWord(fields);
    arc.acousticCost = parseCost('a');
    arc.graphCost =
      parseCost('l') +
      (parseCost('r') * (header.getNumber('prscale') ?? 1)) / this.getLanguageModelScale();
    arc.posterior = fields.getNumber('p') ?? NaN;
    if (!Number.isFinite(arc.acousticCost + arc.graphCost) || arc.posterior < 0) {
      throw new LatticeError('A score is out of range.');
    }
    return arc;
  }

  private buildLattice(base: number): Lattice {
    const { header, nodes, arcs } = this;
    if (nodes.size !== header.getNumber('N') || arcs.length !== header.getNumber('L')) {
      const actualCounts = `${nodes.size} nodes and ${arcs.length} links`;
      throw new LatticeError(`It has ${actualCounts}, which is not what N= and L= state.`);
    }
    if (arcs.some(({ origin, target }) => !nodes.has(origin) || !nodes.has(target))) {
      throw new LatticeError('A link names a node that is not defined.');
    }
    const sortedArcs = sortArcsTopologically(
      arcs,
      this.findTerminalNode('start'),
      this.findTerminalNode('end'),
    );
    const hasPosteriors = sortedArcs.every((arc) => arc.posterior >= 0);
    const isPocketSphinx = hasPosteriors && header.has('start') && !header.has('lmscale');
    const isSphinx4 = base === SPHINX4_BASE && header.has('start');
    this.assignWordsToArcs(base, isPocketSphinx || isSphinx4 ? 'origin' : 'target');
    if (hasPosteriors) {
      deriveCostsFromPosteriors(sortedArcs);
    }
    const timedLattice = createLattice(sortedArcs, (node) => nodes.get(node)!.seconds);
    const lattice = { ...timedLattice, hasWordCosts: !isSphinx4 };
    if (lattice.times.some(Number.isNaN)) {
      throw new LatticeError('Its nodes have no times (t=).');
    }
    if (sortedArcs.some((arc) => nodes.get(arc.target)!.seconds < nodes.get(arc.origin)!.seconds)) {
      throw new LatticeError('A link ends before it starts.');
    }
    if (hasPosteriors) {
      const posteriors = new Float64Array(sortedArcs.map((arc) => Math.min(arc.posterior, 1)));
      return { ...lattice, posteriors, acousticScale: 0 };
    }
    const acousticScale = (header.getNumber('acscale') ?? 1) / this.getLanguageModelScale();
    return header.has('lmscale') ? { ...lattice, acousticScale } : lattice;
  }

  /**
   * In HTK a node marks the end of its word. In PocketSphinx and Sphinx4 it marks the start, so the
   * word goes on the outgoing arcs.
   */
  private assignWordsToArcs(base: number, wordNode: 'origin' | 'target'): void {
    const penalty = (this.header.getNumber('wdpenalty') ?? 0) / this.getLanguageModelScale();
    const nullWord = this.collector.labels.intern('!NULL');
    for (const arc of this.arcs) {
      if (arc.word === SILENCE) {
        arc.word = this.nodes.get(arc[wordNode])!.word;
      }
      if (arc.word !== SILENCE && arc.word !== nullWord) {
        arc.graphCost -= base === 0 ? penalty : penalty * Math.log(base);
      }
    }
  }

  /**
   * The node that the header names, or else the only node without incoming (start) or outgoing
   * (end) arcs.
   */
  private findTerminalNode(side: 'start' | 'end'): number {
    const innerNodes = new Set(
      this.arcs.map((arc) => (side === 'start' ? arc.target : arc.origin)),
    );
    const headerNode = this.header.getNumber(side);
    const candidates = [...this.nodes.keys()].filter((node) =>
      headerNode === undefined ? !innerNodes.has(node) : node === headerNode,
    );
    if (candidates.length !== 1) {
      const cause = candidates.length === 0 && headerNode === undefined ? ' It has a cycle.' : '';
      throw new LatticeError(`Expected one ${side} node, not ${candidates.length}.${cause}`);
    }
    return candidates[0];
  }

  private getLanguageModelScale(): number {
    const scale = this.header.getNumber('lmscale') ?? 1;
    if (scale <= 0) {
      throw new LatticeError('lmscale= must be above 0.');
    }
    return scale;
  }

  private internWord(fields: SlfFields): number {
    const word = fields.getString('W');
    return word ? this.collector.labels.intern(word) : SILENCE;
  }
}

function parseNodeNumber(fields: SlfFields, name: string): number {
  const node = fields.getNumber(name) ?? NaN;
  if (!Number.isInteger(node) || node < 0) {
    throw new LatticeError(`Expected a node's number in ${name}=.`);
  }
  validateLatticeSize(node);
  return node;
}

/**
 * PocketSphinx writes no language model scores. The probability of each arc given its origin
 * replaces both scores.
 */
function deriveCostsFromPosteriors(arcs: readonly Arc[]): void {
  const getFlooredPosterior = (arc: Arc): number => Math.max(arc.posterior, MIN_POSTERIOR);
  const outgoingPosteriorSums = new Map<number, number>();
  for (const arc of arcs) {
    outgoingPosteriorSums.set(
      arc.origin,
      (outgoingPosteriorSums.get(arc.origin) ?? 0) + getFlooredPosterior(arc),
    );
  }
  for (const arc of arcs) {
    arc.graphCost = Math.log(outgoingPosteriorSums.get(arc.origin)! / getFlooredPosterior(arc));
  }
}
