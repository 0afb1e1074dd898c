import { stmFormat } from '../../formats/readers/stm.ts';
import type { CandidateFile, CandidateFinder } from './candidateFinder.ts';
import { inferRoleFromPath } from './fileRoles.ts';

export function isStmFile({ head }: CandidateFile): boolean {
  return head.transcript.format === stmFormat.name;
}

/**
 * STM is NIST's format for references, but systems that name speakers write it too. This removes
 * the role that a file has only by that format, if a sibling with timed segments is named as the
 * reference, or if none of `files` would be a system.
 */
export function resolveStmRoles(
  finder: CandidateFinder,
  files: readonly CandidateFile[],
  chosenReference: string | undefined,
): CandidateFile[] {
  const references = files.filter(({ role, isSimilar }) => role === 'reference' && isSimilar);
  const named = references.filter(
    ({ path }) => inferRoleFromPath(finder.fileSystem, path) === 'reference',
  );
  const hasSystem = files.some(({ role }) => role !== 'reference');
  if (hasSystem && !named.some(({ head }) => head.transcript.keyType === 'segment')) {
    return [...files];
  }
  const mayBeSystem = (file: CandidateFile): boolean =>
    references.length > 1 &&
    references.includes(file) &&
    !named.includes(file) &&
    file.path !== chosenReference &&
    !named.some(({ path }) => finder.isCopy(file.path, path));
  return files.map((file) => (mayBeSystem(file) ? { ...file, role: undefined } : file));
}
