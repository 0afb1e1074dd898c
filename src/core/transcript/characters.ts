const SPACE = 0x20;
const NEXT_LINE = 0x85;

/** Unicode white space, control codes, the zero-width space and a stray byte-order mark. */
export function isSpace(code: number): boolean {
  return code <= SPACE || (code >= NEXT_LINE && isNonAsciiSpace(code));
}

function isNonAsciiSpace(code: number): boolean {
  if (code < 0x2000) {
    return code === NEXT_LINE || code === 0xa0 || code === 0x1680;
  }
  if (code <= 0x205f) {
    return (
      code <= 0x200b || code === 0x2028 || code === 0x2029 || code === 0x202f || code === 0x205f
    );
  }
  return code === 0x3000 || code === 0xfeff;
}

/** Replaces each space in `text` with `_`, so that it forms one field of a line. */
export function withoutSpaces(text: string): string {
  for (let offset = 0; offset < text.length; offset++) {
    if (isSpace(text.charCodeAt(offset))) {
      text = `${text.slice(0, offset)}_${text.slice(offset + 1)}`;
    }
  }
  return text;
}
