// Usage: node timeLibrary.ts CALL_COUNT. Prints the median seconds of scoring ref.txt and hyp.txt,
// whose lines have the same ids in the same order, as arrays of strings.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { LIBRARY_PATH } from './measure.ts';

const { scoreTranscripts } = createRequire(import.meta.url)(LIBRARY_PATH);
const callCount = Number(process.argv[2]);
const [reference, hypothesis] = ['ref.txt', 'hyp.txt'].map((file) =>
  readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.replace(/^\S+ ?/, '')),
);
const durations = Array.from({ length: callCount }, () => {
  const start = performance.now();
  scoreTranscripts({ reference, hypothesis, normalize: 'none' });
  return (performance.now() - start) / 1000;
});
console.log(durations.toSorted((a, b) => a - b)[callCount >> 1]);
