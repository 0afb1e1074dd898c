import { isSpace } from '../../transcript/characters.ts';
import type { Span } from '../../base/problem.ts';
import { parseNumberSpan } from '../scanning/numbers.ts';
import { LatticeError } from './lattice.ts';

/** The HTK Book gives most fields a long name too. */
const SHORT_NAMES = new Map(
  Object.entries({
    VERSION: 'V',
    UTTERANCE: 'U',
    NODES: 'N',
    LINKS: 'L',
    time: 't',
    WORD: 'W',
    START: 'S',
    END: 'E',
    acoustic: 'a',
    language: 'l',
    posterior: 'p',
  }),
);

/**
 * A quoted value may hold spaces. One that only begins with a quote, such as `'em`, is unquoted.
 */
const QUOTED = /"(?:\\.|[^"\\\r\n])*"(?!\S)/y;
const ESCAPE = /(?:\\[0-3][0-7]{2})+|\\(.)/g;
const EQUALS = 0x3d;
const QUOTE = 0x22;

/** The `name=value` pairs of a line of SLF, or of several, by their short names. */
export class SlfFields {
  private readonly names: string[] = [];
  /** The start and end of each value. */
  private readonly valueBounds: number[] = [];
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  /** Returns false if the line holds anything but `name=value` pairs. */
  addLine({ start, end }: Span): boolean {
    const { source } = this;
    for (let offset = start; offset < end; offset++) {
      if (isSpace(source.charCodeAt(offset))) {
        continue;
      }
      const fieldEnd = this.findFieldEnd(offset, end);
      let equalsOffset = offset;
      while (equalsOffset < fieldEnd && source.charCodeAt(equalsOffset) !== EQUALS) {
        equalsOffset++;
      }
      if (equalsOffset === offset || equalsOffset === fieldEnd) {
        return false;
      }
      const name = source.slice(offset, equalsOffset);
      this.names.push(name.length > 1 ? (SHORT_NAMES.get(name) ?? name) : name);
      offset = this.addValue(equalsOffset + 1, fieldEnd);
    }
    return true;
  }

  has(name: string): boolean {
    return this.names.includes(name);
  }

  getString(name: string): string | undefined {
    const boundsIndex = 2 * this.names.lastIndexOf(name);
    const rawValue =
      boundsIndex < 0
        ? undefined
        : this.source.slice(this.valueBounds[boundsIndex], this.valueBounds[boundsIndex + 1]);
    return rawValue?.includes('\\') ? rawValue.replace(ESCAPE, decodeEscape) : rawValue;
  }

  getNumber(name: string): number | undefined {
    const boundsIndex = 2 * this.names.lastIndexOf(name);
    const value =
      boundsIndex < 0
        ? undefined
        : parseNumberSpan(
            this.source,
            this.valueBounds[boundsIndex],
            this.valueBounds[boundsIndex + 1],
          );
    if (Number.isNaN(value)) {
      throw new LatticeError(`${name}= is not a number.`);
    }
    return value;
  }

  private findFieldEnd(start: number, lineEnd: number): number {
    let offset = start;
    while (offset < lineEnd && !isSpace(this.source.charCodeAt(offset))) {
      offset++;
    }
    return offset;
  }

  /** Returns the offset after the value. */
  private addValue(start: number, unquotedEnd: number): number {
    QUOTED.lastIndex = start;
    if (this.source.charCodeAt(start) === QUOTE && QUOTED.test(this.source)) {
      this.valueBounds.push(start + 1, QUOTED.lastIndex - 1);
      return QUOTED.lastIndex;
    }
    this.valueBounds.push(start, unquotedEnd);
    return unquotedEnd;
  }
}

/** HTK writes each byte beyond ASCII as three octal digits. */
function decodeEscape(escape: string, character: string | undefined): string {
  const toPercentEncoding = (octal: string): string =>
    `%${parseInt(octal.slice(1), 8).toString(16)}`;
  try {
    return character ?? decodeURIComponent(escape.replace(/\\\d+/g, toPercentEncoding));
  } catch {
    return escape;
  }
}
