import { isUtf8 } from 'node:buffer';
import * as lite from '@exodus/bytes/encoding-lite.js';
import { UNDECODABLE_CHARACTER } from '../core/index.ts';
import { loadBundle } from './assets.ts';
import type * as encodings from './encodings.ts';

/** Just below V8's maximum string length. */
export const MAX_TEXT_MEGABYTES = 500;
const MAX_TEXT_BYTES = MAX_TEXT_MEGABYTES * 2 ** 20;
/** Enough for gzip's header and first block, even if the requested length is smaller. */
const MIN_COMPRESSED_BYTES = 1024;

export function validateTextSize(byteCount: number): void {
  if (byteCount > MAX_TEXT_BYTES) {
    throw Object.assign(new RangeError(), { code: 'ERR_FS_FILE_TOO_LARGE' });
  }
}

function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function decodeBytes(
  bytes: Uint8Array,
  encoding: string | undefined,
  validatedLength = bytes.length,
): string {
  const library = encoding ? loadBundle<typeof encodings>('encodings') : lite;
  const text = library.legacyHookDecode(bytes, encoding);
  const hasInvalidBytes = text.includes('\ufffd') && !isUtf8(bytes.subarray(0, validatedLength));
  return hasInvalidBytes ? text.replaceAll('\ufffd', UNDECODABLE_CHARACTER) : text;
}

export function decodeText(bytes: Uint8Array, encoding: string | undefined): string {
  const uncompressed = isGzip(bytes)
    ? loadZlib().gunzipSync(bytes, { maxOutputLength: MAX_TEXT_BYTES })
    : bytes;
  return decodeBytes(uncompressed, encoding);
}

/** Decodes at most `length` bytes from the start, after decompression. */
export function decodeHead(
  readStart: (byteCount: number) => Uint8Array,
  length: number,
  encoding: string | undefined,
): string {
  const bytes = readStart(Math.max(length, MIN_COMPRESSED_BYTES));
  const options = {
    finishFlush: loadZlib().constants.Z_SYNC_FLUSH,
    maxOutputLength: MAX_TEXT_BYTES,
  };
  const uncompressed = isGzip(bytes) ? loadZlib().gunzipSync(bytes, options) : bytes;
  const head = uncompressed.subarray(0, length);
  // The head may end within a character, so it is validated up to its last ASCII byte.
  return decodeBytes(
    head,
    encoding,
    head.findLastIndex((byte) => byte < 0x80),
  );
}

/** On demand, since loading it slows every start. */
function loadZlib(): typeof import('node:zlib') {
  return process.getBuiltinModule('node:zlib');
}
