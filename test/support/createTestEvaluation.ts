import { countTotalErrors } from '../../src/core/alignment/errorCounts.ts';
import { resolvePlan } from '../../src/core/inputs/plan.ts';
import { createEvaluation } from '../../src/core/session/createEvaluation.ts';
import { InMemoryFileSystem } from './inMemoryFileSystem.ts';

/**
 * Creates an evaluation of `files`, a map from name to text. The file whose name starts with `ref` is
 * the reference; the others are the systems, unless `systems` lists them.
 */
export function createTestEvaluation(
  files: Record<string, string>,
  { systems, previous, ...settings } = {} as Record<string, never>,
) {
  const names = Object.keys(files);
  const references = names.filter((name) => name.startsWith('ref')).slice(0, 1);
  const plan = resolvePlan(new InMemoryFileSystem(files), {
    references,
    systems: systems ?? names.filter((name) => !references.includes(name)),
    settings,
  });
  return createEvaluation(plan, { previous });
}

/** The first system's errors over the reference length, as `2/4`. */
export function getErrorFraction(files: Record<string, string>, options = {}) {
  const { errors, referenceLength } = countTotalErrors(
    createTestEvaluation(files, options).systems[0].alignment!,
  );
  return `${errors}/${referenceLength}`;
}
