import { InputError } from '../base/problem.ts';
import type { Evaluation } from './evaluation.ts';

/** Throws an `InputError` if `evaluation` has no words to score. Its warnings may say why. */
export function requireWords({ references, systems, problems }: Evaluation): void {
  const transcripts = [...references, ...systems.map(({ tokenized }) => tokenized)];
  if (transcripts.every(({ tokens }) => tokens.length === 0)) {
    const message =
      'No words were scored: the reference has none, and no system has any for its utterances.';
    const file = references[0].transcript.path;
    throw new InputError([...problems, { severity: 'error', message, file }]);
  }
}
