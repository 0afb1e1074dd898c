import { getExtension } from '../../formats/fileNames.ts';
import { getStem } from '../../formats/fileNames.ts';
import { findNbestSystemStem, getSystemStem } from '../loading/listTranscriptFiles.ts';
import type { CandidateFile, CandidateFinder } from './candidateFinder.ts';
import { extractDatasetWords, inferRoleFromPath } from './fileRoles.ts';

const MAX_SYSTEMS = 16;
const MAX_REFERENCES = 8;

/** A short system may be perfect. One of this length with no error at all is the reference. */
const MIN_COPY_WORDS = 100;
/** Below 1, because two heads end at different words. */
const MIN_COPY_SIMILARITY = 0.9;

/**
 * Selects the candidates with similar text, of those the nearest, and of those the ones whose names
 * share the most words with `openedPath`. Removes candidates with identical text.
 */
export function selectBestReferences(
  finder: CandidateFinder,
  allCandidates: readonly CandidateFile[],
  openedPath: string,
): string[] {
  const similar = allCandidates.filter(({ isSimilar }) => isSimilar);
  const candidates = similar.length > 0 ? similar : allCandidates;
  const { fileSystem } = finder;
  const datasetWords = extractDatasetWords(fileSystem.getBaseName(openedPath));
  const countSharedNameWords = ({ path }: CandidateFile): number =>
    extractDatasetWords(fileSystem.getBaseName(path)).filter((word) => datasetWords.includes(word))
      .length;
  const nearest = candidates.filter(({ distance }) => distance === candidates[0].distance);
  const maxSharedWordCount = Math.max(...nearest.map(countSharedNameWords));
  // CTM files go last, because they omit empty utterances.
  const getRank = (file: CandidateFile): number =>
    getFormat(file) === 'ctm'
      ? 2
      : Number(inferRoleFromPath(fileSystem, file.path) !== 'reference');
  const bestCandidates = nearest
    .filter((candidate) => countSharedNameWords(candidate) === maxSharedWordCount)
    .sort((first, second) => getRank(first) - getRank(second))
    .slice(0, MAX_REFERENCES);
  return deduplicatePaths(bestCandidates, (first, second) =>
    finder.haveSameWords(first.path, second.path),
  );
}

/**
 * A system whose sibling references all differ from `selectedReferences` belongs to another test
 * set.
 */
export function hasOtherReference(
  finder: CandidateFinder,
  system: CandidateFile,
  references: readonly CandidateFile[],
  selectedReferences: readonly string[],
): boolean {
  const { fileSystem } = finder;
  const siblingReferences = references.filter(
    ({ path }) => fileSystem.getParent(path) === fileSystem.getParent(system.path),
  );
  const matchesSelectedReference = (reference: CandidateFile): boolean =>
    selectedReferences.some(
      (path) => path === reference.path || finder.haveSameWords(reference.path, path),
    );
  return (
    system.distance > 0 &&
    siblingReferences.length > 0 &&
    !siblingReferences.some(matchesSelectedReference)
  );
}

/** A reference under another name, or a table of its utterances such as the report exports. */
export function isCopyOfReference(
  finder: CandidateFinder,
  system: CandidateFile,
  reference: CandidateFile,
): boolean {
  const { words, isNamedByFile, keyType } = system.head.transcript;
  if (words.confidences || (isNamedByFile && keyType !== 'line')) {
    // Only a recogniser writes these.
    return false;
  }
  const mayBeCopy =
    getFormat(system) === 'table' ||
    (words.ids.length >= MIN_COPY_WORDS &&
      (reference.head.computeSimilarity(system.head) ?? 0) >= MIN_COPY_SIMILARITY);
  return mayBeCopy && finder.isCopy(system.path, reference.path);
}

/**
 * Finds the directories that are copies of the opened file's: each has a reference of its own, and
 * repeats one of the systems under the same name.
 */
export function findCopiedDirectories(
  finder: CandidateFinder,
  systems: readonly CandidateFile[],
  references: readonly CandidateFile[],
): string[] {
  const { fileSystem } = finder;
  const referenceDirectories = references.map(({ path }) => fileSystem.getParent(path));
  const originals = systems.filter(({ distance }) => distance === 0);
  const isCopiedSystem = ({ path, distance, head }: CandidateFile): boolean =>
    distance > 0 &&
    referenceDirectories.includes(fileSystem.getParent(path)) &&
    originals.some(
      (original) =>
        fileSystem.getBaseName(original.path) === fileSystem.getBaseName(path) &&
        (original.head.computeSimilarity(head) ?? 0) >= MIN_COPY_SIMILARITY &&
        finder.isCopy(path, original.path),
    );
  return systems.filter(isCopiedSystem).map(({ path }) => fileSystem.getParent(path));
}

/** Removes each N-best list that lies beside its system, as it is only that system's evidence. */
export function withoutSidecarLists(
  { fileSystem }: CandidateFinder,
  candidates: readonly CandidateFile[],
): CandidateFile[] {
  const isSidecar = ({ path }: CandidateFile): boolean =>
    candidates.some(
      (system) =>
        getStem(system.path) === findNbestSystemStem(fileSystem.getBaseName(path)) &&
        fileSystem.getParent(system.path) === fileSystem.getParent(path),
    );
  return candidates.filter(
    (candidate) => !candidate.head.transcript.entries.list || !isSidecar(candidate),
  );
}

/**
 * Keeps one of the paths that lead to each file: the first, such as the opened one, or else one
 * whose name makes it a reference. A link to a reference is a reference under any name.
 */
export function withoutAliases(
  { fileSystem }: CandidateFinder,
  files: readonly CandidateFile[],
): CandidateFile[] {
  const groups = Map.groupBy(files, ({ path }) => fileSystem.getIdentity(path));
  const retained = Array.from(groups.values(), (aliases, index) => {
    const reference = aliases.find(({ role }) => role === 'reference');
    return reference && index === 0
      ? { ...aliases[0], role: reference.role }
      : (reference ?? aliases[0]);
  });
  return retained.sort((first, second) => first.distance - second.distance);
}

function getFormat({ head }: CandidateFile): string {
  return head.transcript.format;
}

export function selectDistinctSystems(
  finder: CandidateFinder,
  candidates: CandidateFile[],
  opened?: CandidateFile,
): string[] {
  const { fileSystem } = finder;
  const getStemKey = ({ path }: CandidateFile): string =>
    `${fileSystem.getParent(path)}/${getSystemStem(fileSystem.getBaseName(path))}`;
  // Among files with one stem, prefers a CTM, which has the most detail. An N-best list ranks last,
  // as it is only evidence.
  const getFormatRank = ({ path, head }: CandidateFile): number =>
    head.transcript.entries.list ? 2 : Number(getExtension(path) !== '.ctm');
  const preferredCandidates = candidates.filter((candidate) =>
    candidates.every(
      (otherCandidate) =>
        getStemKey(otherCandidate) !== getStemKey(candidate) ||
        getFormatRank(otherCandidate) >= getFormatRank(candidate),
    ),
  );
  // Two systems may agree on every word, so identical text is a duplicate only if the formats
  // differ.
  const isDuplicate = (first: CandidateFile, second: CandidateFile): boolean =>
    getStemKey(first) === getStemKey(second) ||
    (first.isDirectory !== second.isDirectory && getStem(first.path) === getStem(second.path)) ||
    (getFormat(first) !== getFormat(second) && finder.haveSameWords(first.path, second.path));
  return deduplicatePaths(
    (opened ? [opened, ...preferredCandidates] : preferredCandidates).slice(0, MAX_SYSTEMS),
    isDuplicate,
  );
}

function deduplicatePaths(
  candidates: readonly CandidateFile[],
  isDuplicate: (first: CandidateFile, second: CandidateFile) => boolean,
): string[] {
  const retained: CandidateFile[] = [];
  for (const candidate of candidates) {
    if (!retained.some((retainedCandidate) => isDuplicate(retainedCandidate, candidate))) {
      retained.push(candidate);
    }
  }
  return retained.map(({ path }) => path);
}
