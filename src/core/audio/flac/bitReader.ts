/** The bytes are not a complete, valid FLAC frame. */
export class InvalidFrameError extends Error {}

/** Reads bits, most significant first. */
export class BitReader {
  private position: number;
  private readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array, byteOffset: number) {
    this.bytes = bytes;
    this.position = 8 * byteOffset;
  }

  /** The offset of the next byte boundary. */
  get byteOffset(): number {
    return (this.position + 7) >>> 3;
  }

  readUnsigned(bitCount: number): number {
    let value = 0;
    for (let remainingBits = bitCount; remainingBits > 0;) {
      const availableBits = 8 - (this.position & 7);
      const consumedBits = Math.min(remainingBits, availableBits);
      const bits = (this.peekByte() >> (availableBits - consumedBits)) & ((1 << consumedBits) - 1);
      value = value * (1 << consumedBits) + bits;
      this.position += consumedBits;
      remainingBits -= consumedBits;
    }
    return value;
  }

  readSigned(bitCount: number): number {
    const value = this.readUnsigned(bitCount);
    return bitCount > 0 && value >= 2 ** (bitCount - 1) ? value - 2 ** bitCount : value;
  }

  /** Returns the number of 0 bits before the next 1 bit. */
  readUnary(): number {
    const start = this.position;
    let unreadBits = this.peekByte() & (0xff >> (start & 7));
    while (unreadBits === 0) {
      this.position = (this.position | 7) + 1;
      unreadBits = this.peekByte();
    }
    this.position = (this.position & ~7) + Math.clz32(unreadBits) - 23;
    return this.position - start - 1;
  }

  private peekByte(): number {
    const offset = this.position >>> 3;
    if (offset >= this.bytes.length) {
      throw new InvalidFrameError();
    }
    return this.bytes[offset];
  }
}
