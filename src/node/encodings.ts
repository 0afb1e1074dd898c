// A bundle of its own, since the tables of the multi-byte encodings would slow every start.
export { legacyHookDecode } from '@exodus/bytes/encoding.js';
