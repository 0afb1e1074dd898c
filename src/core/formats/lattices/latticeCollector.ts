import type { Span } from '../../base/problem.ts';
import { ProblemList } from '../../base/problemList.ts';
import { Vocabulary } from '../../transcript/vocabulary.ts';
import { LatticeError, SILENCE, type Lattice, type LatticeSet } from './lattice.ts';

/** Silence, noise and sentence marks, as Kaldi, HTK and Sphinx write them. `<unk>` is a word. */
const NON_WORD = /^(!.+|<(?!unk>).*>|\[(?!unk\]).*\]|\+\+.*\+\+|#\d+|sil|sp|sent-(start|end))$/i;

/**
 * Builds a `LatticeSet`. An invalid lattice is skipped with a warning, since a partial one would
 * give wrong results.
 */
export class LatticeCollector {
  readonly labels = new Vocabulary();
  readonly problems: ProblemList;
  readonly lattices = new Map<string, Lattice>();
  private readonly seenIds = new Set<string>();
  private readonly path: string;

  constructor(path: string) {
    this.path = path;
    this.problems = new ProblemList(path);
  }

  /** `getErrorSpan` is called only after a `LatticeError`, and returns the reader's position. */
  addLattice(id: string, readLattice: () => Lattice | undefined, getErrorSpan: () => Span): void {
    try {
      if (this.seenIds.has(id)) {
        this.lattices.delete(id);
        throw new LatticeError('Its id occurs twice.');
      }
      this.seenIds.add(id);
      const lattice = readLattice();
      if (lattice) {
        this.lattices.set(id, lattice);
      }
    } catch (error) {
      if (!(error instanceof LatticeError)) {
        throw error;
      }
      this.problems.add(
        getErrorSpan(),
        'warning',
        `The lattice "${id}" is not used. ${error.message}`,
      );
    }
  }

  /** `spellings` maps each label id to its word. */
  finish(format: LatticeSet['format'], spellings = this.labels.words): LatticeSet {
    const wordIds = spellings.map((spelling, id) => (NON_WORD.test(spelling) ? SILENCE : id));
    for (const { words } of this.lattices.values()) {
      words.set(words.map((label) => (label === SILENCE ? SILENCE : wordIds[label])));
    }
    const problems = this.problems.finish();
    return { format, files: [this.path], spellings, lattices: this.lattices, problems };
  }
}
