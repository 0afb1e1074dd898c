import { InputError, type Problem } from '../base/problem.ts';
import type { DocumentPlan } from '../inputs/documentSelection.ts';
import type { Project } from '../settings/project.ts';

export interface ProjectCheck {
  /** Set if a path that the document needs does not exist. */
  readonly error?: InputError;
  readonly warnings: readonly Problem[];
  /** Whether the user chose a reference other than the project's. */
  readonly isReferenceOverridden: boolean;
}

/**
 * Checks `misheard.json` as the command does. An unlisted open file and a chosen reference stand
 * for its arguments, which override the project's `systems` and `reference`.
 */
export function checkProject(project: Project | undefined, plan: DocumentPlan): ProjectCheck {
  if (!project) {
    return { warnings: [], isReferenceOverridden: false };
  }
  const isReferenceOverridden =
    project.references.length > 0 &&
    !project.references.some((path) => path === plan.reference || path === plan.system);
  const isOverridden = (key: string): boolean =>
    (key === 'reference' && isReferenceOverridden) ||
    (key === 'systems' && !project.systems?.includes(plan.system));
  const errors = project.missingPaths.filter(({ key }) => !isOverridden(key));
  const warnings = project.missingPaths
    .filter(({ key }) => isOverridden(key))
    .map(({ problem }): Problem => ({ ...problem, severity: 'warning' }));
  if (isReferenceOverridden) {
    const message = `The editor uses ${plan.reference ?? 'no reference'} instead, as you chose, so the command gives other figures. To undo that, run "Misheard: Choose Reference".`;
    warnings.push({ ...project.referenceLocation, severity: 'warning', message });
  }
  return {
    error: errors.length > 0 ? new InputError(errors.map(({ problem }) => problem)) : undefined,
    warnings,
    isReferenceOverridden,
  };
}
