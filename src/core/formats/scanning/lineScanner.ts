import { isSpace } from '../../transcript/characters.ts';
import { parseNumberSpan } from './numbers.ts';

const SEMICOLON = 0x3b;

/** Scans a text by line and by field, without allocating strings. */
export class LineScanner {
  lineStart = 0;
  /** Before the line break. */
  lineEnd = 0;
  /** The span of the current field. */
  start = 0;
  end = 0;
  /** A reader may move it ahead, to the start of a later line. */
  nextLineStart = 0;
  // Cached until the scanner passes them. Otherwise a file without one of the two would take
  // quadratic time.
  private nextLineFeed = -1;
  private nextCarriageReturn = -1;
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Lines end in LF, CRLF or CR. A final break starts no further line. */
  nextLine(): boolean {
    const from = this.nextLineStart;
    if (from >= this.text.length) {
      return false;
    }
    if (this.nextLineFeed < from) {
      this.nextLineFeed = this.findCharacter('\n', from);
    }
    if (this.nextCarriageReturn < from) {
      this.nextCarriageReturn = this.findCharacter('\r', from);
    }
    this.lineStart = this.start = this.end = from;
    this.lineEnd = Math.min(this.nextLineFeed, this.nextCarriageReturn);
    this.nextLineStart =
      this.nextLineFeed === this.lineEnd + 1 ? this.lineEnd + 2 : this.lineEnd + 1;
    return true;
  }

  /** Moves to the first field of the next line that is neither blank nor a `;;` comment. */
  nextRecord(): boolean {
    while (this.nextLine()) {
      if (this.openRecord()) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the line's first field. False if the line is blank or a `;;` comment. */
  openRecord(): boolean {
    return this.nextField() && !this.isAtComment();
  }

  /** At the end of the line the field becomes empty, and the result is false. */
  nextField(): boolean {
    const { text, lineEnd } = this;
    let offset = this.end;
    while (offset < lineEnd && isSpace(text.charCodeAt(offset))) {
      offset++;
    }
    this.start = offset;
    while (offset < lineEnd && !isSpace(text.charCodeAt(offset))) {
      offset++;
    }
    this.end = offset;
    return offset > this.start;
  }

  /** The span of the line's last field, which is empty if none follows the current one. */
  findLastField(): { start: number; end: number } {
    let end = this.lineEnd;
    while (end > this.end && isSpace(this.text.charCodeAt(end - 1))) {
      end--;
    }
    let start = end;
    while (start > this.end && !isSpace(this.text.charCodeAt(start - 1))) {
      start--;
    }
    return { start, end };
  }

  getField(): string {
    return this.text.slice(this.start, this.end);
  }

  /** NaN unless the field is a number. */
  parseNumber(): number {
    return parseNumberSpan(this.text, this.start, this.end);
  }

  private isAtComment(): boolean {
    const { text, start } = this;
    return text.charCodeAt(start) === SEMICOLON && text.charCodeAt(start + 1) === SEMICOLON;
  }

  private findCharacter(character: string, from: number): number {
    const offset = this.text.indexOf(character, from);
    return offset < 0 ? this.text.length : offset;
  }
}
