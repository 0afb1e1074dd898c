import { ABSENT, Mark, type Phrase } from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';

/** The node before any word. The token at position `p` is node `p + 1`. */
export const START_NODE = 0;

export const NodeKind = {
  /** Markup that no path visits. */
  Unused: 0,
  Word: 1,
  /** `@`: a branch of no words. */
  Null: 2,
  /** Where two branches meet. The earlier one is its `previous`, and wins a tie. */
  Join: 3,
} as const;

/** A phrase with its alternations as a graph, nodes in topological order. Buffers are reused. */
export class WordGraph {
  phrase: Phrase = { tokens: new Int32Array(0) };
  size = 0;
  /** The node at which every path ends. */
  lastNode = START_NODE;
  kinds = new Uint8Array(0);
  previous = new Int32Array(0);
  /** A join's other branch. */
  otherBranch = new Int32Array(0);
  /** For each node, its last direct successor. */
  lastSuccessor = new Int32Array(0);
  /** For each node, the maximum of `lastSuccessor` over it and all nodes before it. */
  farthestSuccessor = new Int32Array(0);
  /**
   * For each node, the minimum number of required words and the maximum number of words after it.
   */
  minRemainingWords = new Int32Array(0);
  maxRemainingWords = new Int32Array(0);

  load(phrase: Phrase): void {
    this.phrase = phrase;
    this.size = phrase.tokens.length + 1;
    if (this.size > this.kinds.length) {
      this.allocate(2 * this.size);
    }
    this.linkNodes();
    this.computeBounds();
  }

  getMark(node: number): number {
    return this.phrase.marks?.[node - 1] ?? 0;
  }

  private allocate(capacity: number): void {
    this.kinds = new Uint8Array(capacity);
    this.previous = new Int32Array(capacity);
    this.otherBranch = new Int32Array(capacity);
    this.lastSuccessor = new Int32Array(capacity);
    this.farthestSuccessor = new Int32Array(capacity);
    this.minRemainingWords = new Int32Array(capacity);
    this.maxRemainingWords = new Int32Array(capacity);
  }

  private linkNodes(): void {
    const { kinds, previous, otherBranch } = this;
    const openAlternations: { entry: number; joined: number }[] = [];
    let current = START_NODE;
    for (let node = 1; node < this.size; node++) {
      const token = this.phrase.tokens[node - 1];
      kinds[node] = NodeKind.Unused;
      if (token === Markup.Open) {
        openAlternations.push({ entry: current, joined: ABSENT });
      } else if (token === Markup.Next || token === Markup.Close) {
        const alternation = openAlternations[openAlternations.length - 1];
        if (alternation.joined !== ABSENT) {
          kinds[node] = NodeKind.Join;
          previous[node] = alternation.joined;
          otherBranch[node] = current;
          current = node;
        }
        alternation.joined = current;
        if (token === Markup.Next) {
          current = alternation.entry;
        } else {
          openAlternations.pop();
        }
      } else {
        kinds[node] = token === Markup.Null ? NodeKind.Null : NodeKind.Word;
        previous[node] = current;
        current = node;
      }
    }
    this.lastNode = current;
  }

  private computeBounds(): void {
    const { kinds, size } = this;
    for (let node = 0; node < size; node++) {
      this.lastSuccessor[node] = node;
      this.minRemainingWords[node] = node === this.lastNode ? 0 : size;
      this.maxRemainingWords[node] = 0;
    }
    for (let node = size - 1; node > START_NODE; node--) {
      if (kinds[node] !== NodeKind.Unused) {
        this.propagateBounds(node, this.previous[node]);
      }
      if (kinds[node] === NodeKind.Join) {
        this.propagateBounds(node, this.otherBranch[node]);
      }
    }
    for (let node = 0, farthest = START_NODE; node < size; node++) {
      farthest = Math.max(farthest, this.lastSuccessor[node]);
      this.farthestSuccessor[node] = farthest;
    }
  }

  private propagateBounds(node: number, predecessor: number): void {
    const { minRemainingWords, maxRemainingWords, lastSuccessor } = this;
    const wordCount = this.kinds[node] === NodeKind.Word ? 1 : 0;
    const requiredCount = this.getMark(node) & Mark.Optional ? 0 : wordCount;
    minRemainingWords[predecessor] = Math.min(
      minRemainingWords[predecessor],
      minRemainingWords[node] + requiredCount,
    );
    maxRemainingWords[predecessor] = Math.max(
      maxRemainingWords[predecessor],
      maxRemainingWords[node] + wordCount,
    );
    lastSuccessor[predecessor] = Math.max(lastSuccessor[predecessor], node);
  }
}
