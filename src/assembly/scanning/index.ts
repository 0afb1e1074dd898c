// Used through src/core/formats/scanning/textWindow.ts.
export { scanCtmLines } from './ctmLines';
export { splitText } from './fields';
export {
  beginScan,
  beginSeconds,
  confidences,
  durationSeconds,
  keyEnds,
  keyFirstWords,
  keyHashes,
  getKeyCount,
  keyStarts,
  wordEnds,
  wordIds,
  getWordCount,
  wordStarts,
} from './scanResults';
export { scanKaldiLines, scanPlainLines, scanWords } from './plainLines';
export { bytes, units, widenBytes, WINDOW_LENGTH } from './window';
export { clearWordCache } from './wordCache';
