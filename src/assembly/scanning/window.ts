export const WINDOW_LENGTH = 1 << 15;
/** Reads may reach this far past the text. */
const PADDING = 64;

/** A window of the text as UTF-16 code units, with no white space above U+0020. */
export const units = memory.data(2 * (WINDOW_LENGTH + PADDING), 16);
/** The input buffer for ASCII text, which the host copies faster as bytes. */
export const bytes = memory.data(WINDOW_LENGTH + PADDING, 16);

export function widenBytes(length: i32): void {
  for (let offset = 0; offset < length; offset += 8) {
    v128.store(getUnitAddress(offset), v128.load8x8_u(bytes + offset));
  }
}

export function getUnitAddress(offset: i32): usize {
  return units + 2 * offset;
}

export function loadUnit(offset: i32): u16 {
  return load<u16>(getUnitAddress(offset));
}
