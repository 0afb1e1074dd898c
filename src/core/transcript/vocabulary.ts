import { FIRST_WORD_ID, MARKUP_SPELLINGS } from './transcript.ts';

/** V8 copies a shorter substring, and keeps a longer one as a view of the whole text. */
const MIN_SLICED_STRING_LENGTH = 13;

/** Gives each distinct word an integer id. */
export class Vocabulary {
  /** Indexed by id. No word maps to a markup id, so a word spelled `@` stays a word. */
  readonly words: string[] = [...MARKUP_SPELLINGS];
  private readonly ids = new Map<string, number>();
  /**
   * Words from this index on are not in `ids` yet. They are added lazily, as they are often never
   * looked up.
   */
  private mappedCount = this.words.length;

  intern(word: string): number {
    this.flushPendingWords();
    const id = this.internDistinct(word);
    this.flushPendingWords();
    return id;
  }

  internSpan(text: string, start: number, end: number): number {
    return this.intern(text.slice(start, end));
  }

  /**
   * Maps each id of another vocabulary's `words` to the id in this vocabulary. New words are copied,
   * so that a vocabulary that outlives edits does not retain each version of a file.
   */
  internAll(words: readonly string[]): Int32Array {
    const ids = new Int32Array(words.length);
    this.flushPendingWords();
    for (let id = 0; id < words.length; id++) {
      ids[id] = id < FIRST_WORD_ID ? id : this.internDistinct(detachString(words[id]));
    }
    return ids;
  }

  flushPendingWords(): void {
    for (; this.mappedCount < this.words.length; this.mappedCount++) {
      this.ids.set(this.words[this.mappedCount], this.mappedCount);
    }
  }

  /**
   * Much faster than `intern`, but each `word` may be passed only once after `flushPendingWords`.
   */
  internDistinct(word: string): number {
    return this.ids.get(word) ?? this.words.push(word) - 1;
  }
}

/** Returns an equal string that does not reference the text that `word` was sliced from. */
function detachString(word: string): string {
  // Slicing a concatenation first flattens it into a new string.
  return word.length < MIN_SLICED_STRING_LENGTH ? word : ` ${word}`.slice(1);
}
