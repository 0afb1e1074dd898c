import { createFusedTranscript } from '../../src/core/fusion/output/fusedTranscript.ts';
import { createTestEvaluation } from './createTestEvaluation.ts';

/**
 * Returns the fusion of `files` as lines of `id word word...`. Votes by frequency unless `settings`
 * overrides `method`.
 */
export function fuseToLines(files: Record<string, string>, settings = {}) {
  return createFusedTranscript(
    createTestEvaluation(files, { method: 'frequency', ...settings }),
  ).map(({ id, words }) => [id, ...words.map(({ spelling }) => spelling)].join(' '));
}
