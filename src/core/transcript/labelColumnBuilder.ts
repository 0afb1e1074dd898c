import { ensureCapacity } from '../base/ensureCapacity.ts';
import type { LabelColumn } from './transcript.ts';

/** A growable, optional column of labels. It stays empty until a word has a label. */
export class LabelColumnBuilder {
  private ids: Int32Array = new Int32Array(0);
  private readonly idByLabel = new Map([['', 0]]);

  /** Labels the words from `firstWord` up to `endWord`. An empty `label` is ignored. */
  fill(label: string, firstWord: number, endWord: number): void {
    if (label === '' || firstWord === endWord) {
      return;
    }
    const id = this.idByLabel.get(label) ?? this.idByLabel.size;
    this.idByLabel.set(label, id);
    this.ids = ensureCapacity(this.ids, endWord).fill(id, firstWord, endWord);
  }

  /** Returns a view of the first `wordCount` labels, or undefined if no word has one. */
  toColumn(wordCount: number): LabelColumn | undefined {
    if (this.ids.length === 0) {
      return undefined;
    }
    this.ids = ensureCapacity(this.ids, wordCount);
    return { ids: this.ids.subarray(0, wordCount), labels: [...this.idByLabel.keys()] };
  }
}
