import type { CandidateFile, CandidateFinder } from './candidateFinder.ts';
import {
  findReferenceCandidates,
  isBesideOutput,
  isOtherRecording,
  isTypedTranscript,
  type ReferenceCandidates,
} from './referenceCandidates.ts';
import {
  findCopiedDirectories,
  hasOtherReference,
  isCopyOfReference,
  selectBestReferences,
  selectDistinctSystems,
} from './selectCandidates.ts';

export const EXCLUSION_REASONS = {
  output: 'written by Misheard',
  reference: 'looks like a reference',
  referenceCopy: "has the reference's words",
  directoryCopy: 'in a copy of this directory',
};

/** A transcript of the same speech that is a system only if the user chooses it. */
export interface ExcludedFile {
  readonly path: string;
  readonly reason: string;
}

export interface FileRoles {
  /** The opened file, or its directory if that holds one file per recording. */
  readonly opened: { readonly path: string; readonly role: 'reference' | 'system' };
  /**
   * Best first; several only if the choice is ambiguous. An opened reference is the only entry,
   * even if the same file holds systems.
   */
  readonly references: string[];
  /** Without `references`, the files among `systems` that may be typed transcripts instead. */
  readonly undecidedFiles: string[];
  /** Best first, so an opened system is at index 0. */
  readonly systems: string[];
  readonly excludedFiles: ExcludedFile[];
}

/** What is known about the files beyond their names and contents. */
export interface RoleHints {
  /** The reference chosen for the opened file or its directory. It wins if it is a candidate. */
  readonly chosenReference?: string;
  /** The references chosen for any file. They are no systems, and they settle an ambiguity. */
  readonly knownReferences?: readonly string[];
  /** Whether Misheard derived the file from other transcripts, as it does a fusion. */
  readonly isDerived?: (path: string) => boolean;
}

/** Decides which of `allCandidates` are references and systems of `opened`. */
export function assignRoles(
  finder: CandidateFinder,
  opened: CandidateFile,
  allCandidates: readonly CandidateFile[],
  hints: RoleHints,
): FileRoles {
  const outputs = allCandidates.filter(
    ({ path }) => path !== hints.chosenReference && hints.isDerived?.(path),
  );
  const candidates = allCandidates.filter((candidate) => !outputs.includes(candidate));
  const found = findReferenceCandidates(finder, opened, candidates);
  const containsReference = finder.hasReferenceAndSystem(opened.path);
  const isReference =
    !containsReference && isOpenedReference(finder, opened, candidates, found, hints);
  const usesTyped = found.named.length === 0 && !isReference;
  const eligible = usesTyped ? found.typed : found.named;
  const references =
    isReference || containsReference
      ? [opened.path]
      : selectReferences(finder, opened, eligible, candidates, hints);

  const reference = [opened, ...candidates].find(({ path }) => path === references[0]);
  const related = allCandidates.filter(
    (candidate) =>
      !references.includes(candidate.path) &&
      !found.unrelated.includes(candidate) &&
      !(reference && isOtherRecording(finder, reference, candidate)) &&
      !hasOtherReference(finder, candidate, found.named, references),
  );
  const copiedDirectories = findCopiedDirectories(finder, [opened, ...related], found.named);
  const findExclusionReason = (candidate: CandidateFile): string | undefined => {
    if (outputs.includes(candidate)) {
      return EXCLUSION_REASONS.output;
    }
    if (copiedDirectories.includes(finder.fileSystem.getParent(candidate.path))) {
      return EXCLUSION_REASONS.directoryCopy;
    }
    if (
      found.named.includes(candidate) ||
      hints.knownReferences?.includes(candidate.path) ||
      (found.typed.includes(candidate) &&
        (usesTyped || isBesideOutput(finder, candidate, candidates)))
    ) {
      return EXCLUSION_REASONS.reference;
    }
    const isCopy =
      reference && !containsReference && isCopyOfReference(finder, candidate, reference);
    return isCopy ? EXCLUSION_REASONS.referenceCopy : undefined;
  };
  const reasons = related.map(findExclusionReason);
  const included = related.filter((_, index) => reasons[index] === undefined);
  const systems = selectDistinctSystems(finder, included, isReference ? undefined : opened);
  const undecidedPaths = references.length > 0 ? [] : found.undecided.map(({ path }) => path);
  return {
    opened: { path: opened.path, role: isReference ? 'reference' : 'system' },
    references,
    undecidedFiles: undecidedPaths.filter((path) => systems.includes(path)),
    systems,
    excludedFiles: related.flatMap(({ path }, index) =>
      reasons[index] === undefined ? [] : { path, reason: reasons[index] },
    ),
  };
}

function isOpenedReference(
  finder: CandidateFinder,
  opened: CandidateFile,
  candidates: readonly CandidateFile[],
  { named }: ReferenceCandidates,
  { chosenReference, knownReferences, isDerived }: RoleHints,
): boolean {
  if (opened.path === chosenReference || isDerived?.(opened.path)) {
    return opened.path === chosenReference;
  }
  return (
    opened.role === 'reference' ||
    (named.length === 0 &&
      (knownReferences?.includes(opened.path) === true ||
        isTypedTranscript(finder, opened, candidates)))
  );
}

function selectReferences(
  finder: CandidateFinder,
  opened: CandidateFile,
  eligible: readonly CandidateFile[],
  candidates: readonly CandidateFile[],
  { chosenReference, knownReferences = [] }: RoleHints,
): string[] {
  const best = selectBestReferences(finder, eligible, opened.path);
  const chosen = eligible.find(({ path }) => path === chosenReference);
  if (chosen && (chosen.isSimilar || !eligible.some(({ isSimilar }) => isSimilar))) {
    return [chosen.path];
  }
  const options = best.length > 0 ? best : candidates.map(({ path }) => path);
  const known = options.filter((path) => knownReferences.includes(path));
  return known.length > 0 ? known : best;
}
