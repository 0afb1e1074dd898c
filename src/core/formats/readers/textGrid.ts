import { InputError, createProblem } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import type { Cell } from '../tables/cells.ts';
import { createTierFormat, type Annotation, type Tier } from './tiers.ts';

/**
 * Praat reads only strings and free-standing numbers. The long layout adds labels, such as
 * `xmin =` and `item [1]:`, and `!` begins a comment.
 */
const TOKEN = /"([^"]*(?:""[^"]*)*)"|!.*|(?<![^\s=])(-?[\d.]+(?:e[-+]?\d+)?)(?!\S)/gi;

/** Praat's annotations, in the long or the short text layout. */
export const textGridFormat = createTierFormat({
  name: 'textgrid',
  matchesSample: ({ source }) => /^\s*File type\s*=\s*"ooTextFile/.test(source.text.slice(0, 100)),
  parseTiers: (source) => new TextGridParser(source).parseTiers(),
  decodeWord: (rawWord) => rawWord.replaceAll('""', '"'),
});

class TextGridParser {
  private readonly source: Source;
  private readonly tokens: Iterator<RegExpExecArray, undefined>;

  constructor(source: Source) {
    this.source = source;
    this.tokens = [...source.text.matchAll(TOKEN)].filter(([token]) => token[0] !== '!').values();
  }

  parseTiers(): Tier[] {
    this.readString();
    const objectClass = this.readString();
    if (objectClass.value !== 'TextGrid') {
      this.fail(objectClass.start, 'the object class "TextGrid"');
    }
    const tiers = this.readList(() => this.readTier());
    const extraToken = this.tokens.next().value;
    return extraToken ? this.fail(extraToken.index, 'no more items than "size" states') : tiers;
  }

  /** A time range, a count, and that many items. */
  private readList<Item>(readItem: () => Item): Item[] {
    this.readNumber();
    this.readNumber();
    const items: Item[] = [];
    for (const itemCount = this.readNumber(); items.length < itemCount;) {
      items.push(readItem());
    }
    return items;
  }

  private readTier(): Tier {
    const hasPoints = this.readString().value !== 'IntervalTier';
    const { value: name, start } = this.readString();
    const annotations = this.readList((): Annotation => {
      const beginSeconds = this.readNumber();
      const endSeconds = hasPoints ? beginSeconds : this.readNumber();
      return { beginSeconds, endSeconds, ...this.readString() };
    });
    return { name, start, isAuxiliary: hasPoints, annotations };
  }

  private readString(): Cell {
    const token = this.tokens.next().value;
    const value = token?.at(1);
    if (!token || value === undefined) {
      return this.fail(token?.index, 'a string in double quotes');
    }
    return { value, start: token.index + 1, end: token.index + 1 + value.length };
  }

  private readNumber(): number {
    const token = this.tokens.next().value;
    const value = Number(token?.at(2));
    return Number.isNaN(value) ? this.fail(token?.index, 'a number') : value;
  }

  private fail(offset: number | undefined, expected: string): never {
    const { source } = this;
    const start = offset ?? source.text.length;
    const description = offset === undefined ? 'is cut short' : 'is not valid';
    const message = `This TextGrid ${description}: expected ${expected}.`;
    throw new InputError([createProblem({ source, start, end: start }, 'error', message)]);
  }
}
