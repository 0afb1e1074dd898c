import type { Evaluation } from '../src/core/corpus/evaluation.ts';
import { resolvePlan } from '../src/core/inputs/plan.ts';
import { createEvaluation } from '../src/core/session/createEvaluation.ts';
import type { ExplicitSettings } from '../src/core/settings/settingsSchema.ts';
import { DiskFileSystem } from '../src/node/diskFileSystem.ts';

/** Evaluates files on disk, for scripts and tests that work below the session. */
export function evaluateFiles(
  { reference, systems }: { readonly reference?: string; readonly systems: readonly string[] },
  settings: ExplicitSettings = {},
): Evaluation {
  const references = reference === undefined ? [] : [reference];
  return createEvaluation(resolvePlan(new DiskFileSystem(), { references, systems, settings }));
}
