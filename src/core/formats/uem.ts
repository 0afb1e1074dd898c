import { InputError, createProblem } from '../base/problem.ts';
import type { Source } from '../base/source.ts';
import { validateText } from './fileValidation.ts';
import type { TimeSpan } from './json/wordItems.ts';
import { LineScanner } from './scanning/lineScanner.ts';
import { parseNumber } from './scanning/numbers.ts';

/** Parses NIST's evaluation map, `recording channel begin end`. The keys are in lower case. */
export function parseUem(source: Source): Map<string, TimeSpan[]> {
  validateText(source);
  const spansByRecording = new Map<string, TimeSpan[]>();
  const line = new LineScanner(source.text);
  while (line.nextRecord()) {
    const { start, lineEnd: end } = line;
    const [recording, , ...times] = source.text.slice(start, end).trimEnd().split(/\s+/);
    const [beginSeconds, endSeconds] = times.map(parseNumber);
    if (times.length !== 2 || !(beginSeconds <= endSeconds)) {
      const message = 'Expected "id channel begin end", with times in seconds.';
      throw new InputError([createProblem({ source, start, end }, 'error', message)]);
    }
    const spans = spansByRecording.get(recording.toLowerCase()) ?? [];
    spans.push({ beginSeconds, endSeconds });
    spansByRecording.set(recording.toLowerCase(), spans);
  }
  return spansByRecording;
}
