import { ignoreInputError } from '../../base/catchInputError.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import { withRanksFromIds } from '../../formats/nbest/nbestDetection.ts';
import { readTranscript } from '../../formats/readTranscript.ts';
import { kaldiTextFormat } from '../../formats/readers/kaldiText.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { isKaldiText, listTranscriptFiles } from '../loading/listTranscriptFiles.ts';
import { TranscriptInput, type LoadOptions } from '../loading/transcriptInput.ts';
import { inferRoleFromPath, type FileRole } from './fileRoles.ts';
import { findNearbyPaths, isSamePath, type NearbyPath } from './nearbyPaths.ts';
import { readTranscriptHead } from './readTranscriptHead.ts';
import { TranscriptFingerprint } from './transcriptFingerprint.ts';

/** Ids such as `u1` recur in unrelated test sets, so the words must be similar too. */
export const MIN_SIMILARITY_SAME_DIRECTORY = 0.08;
const MIN_SIMILARITY_OTHER_DIRECTORY = 0.2;
/**
 * Limit on references that are read in full because their head shares no id with the opened file.
 */
const MAX_FULL_READS = 6;
/** The distance of a path that was not found near the opened file. */
const REMOTE_DISTANCE = 100;

/** A transcript of the same speech as the opened one. */
export interface CandidateFile extends NearbyPath {
  readonly role: FileRole;
  /** Of the first part of the file, or of the first files of the directory. */
  readonly head: TranscriptFingerprint;
  /** False if only its name or its ids tie it to the opened file. */
  readonly isSimilar: boolean;
}

export interface FinderOptions extends LoadOptions {
  /** The reference chosen for the opened file or its directory. It may be anywhere. */
  readonly chosenReference?: string;
}

export class CandidateFinder {
  private readonly fingerprintsByPath = new Map<string, TranscriptFingerprint | undefined>();
  private fullReadCount = 0;
  readonly fileSystem: FileSystem;
  private readonly options: FinderOptions;

  constructor(fileSystem: FileSystem, options: FinderOptions) {
    this.fileSystem = fileSystem;
    this.options = options;
  }

  /** Reads a whole file or directory. Returns undefined if it is invalid input. */
  readFingerprint(path: string): TranscriptFingerprint | undefined {
    if (!this.fingerprintsByPath.has(path)) {
      const createFingerprint = (): TranscriptFingerprint =>
        new TranscriptFingerprint(
          new TranscriptInput(this.fileSystem, path, this.options).readAsHypotheses(),
        );
      this.fingerprintsByPath.set(path, ignoreInputError(createFingerprint));
    }
    return this.fingerprintsByPath.get(path);
  }

  haveSameWords(firstPath: string, secondPath: string): boolean {
    const first = this.readFingerprint(firstPath);
    const second = this.readFingerprint(secondPath);
    return first !== undefined && second !== undefined && first.hasSameWords(second);
  }

  /** Whether `copyPath` repeats the text of `originalPath`, or some of its utterances. */
  isCopy(copyPath: string, originalPath: string): boolean {
    const copy = this.readFingerprint(copyPath);
    return copy !== undefined && this.readFingerprint(originalPath)?.containsText(copy) === true;
  }

  /** Whether a file is both a reference and a system, as a table may be. */
  hasReferenceAndSystem(path: string): boolean {
    const hasReference = (): boolean =>
      new TranscriptInput(this.fileSystem, path, this.options).parts.hasReference;
    return (
      this.readFingerprint(path)?.transcript.part !== undefined &&
      ignoreInputError(hasReference) === true
    );
  }

  inferRole({ path, format, words, entries }: Transcript): FileRole {
    const role = inferRoleFromPath(this.fileSystem, path);
    if (format === 'stm' && role !== 'hypothesis') {
      return 'reference';
    }
    // Recognisers call their output a transcript too, but nobody types confidences.
    const hasScores = (words.confidences ?? entries.segmentFeatures) !== undefined;
    return role === 'transcript' && hasScores ? undefined : role;
  }

  /**
   * Searches near the opened transcript, and near `relatedPath` if that is of the same speech.
   * Sorted by ascending `distance`.
   */
  findCandidates(opened: TranscriptFingerprint, relatedPath?: string): CandidateFile[] {
    const { fileSystem } = this;
    const openedPath = opened.transcript.path;
    const candidates: CandidateFile[] = [];
    const examinedPaths = new Set<string>();
    const examine = (nearbyPath: NearbyPath): void => {
      const { path } = nearbyPath;
      const isRedundant =
        examinedPaths.has(path) ||
        isSamePath(fileSystem, path, openedPath) ||
        candidates.some((candidate) => candidate.path === fileSystem.getParent(path));
      examinedPaths.add(path);
      const candidate = isRedundant ? undefined : this.createCandidate(opened, nearbyPath);
      candidates.push(...(candidate ? [candidate] : []));
    };
    const examineRemote = (path: string): void =>
      examine({ path, isDirectory: !!fileSystem.listDirectory(path), distance: REMOTE_DISTANCE });

    findNearbyPaths(fileSystem, openedPath).forEach(examine);
    if (this.options.chosenReference !== undefined) {
      examineRemote(this.options.chosenReference);
    }
    if (relatedPath !== undefined && !examinedPaths.has(relatedPath)) {
      examineRemote(relatedPath);
      if (candidates.at(-1)?.path === relatedPath) {
        findNearbyPaths(fileSystem, relatedPath).forEach(({ path }) => examineRemote(path));
      }
    }
    // Without ids, names match only if no text does: `hyp1.txt` is no system of `ref2.txt`.
    const isMatchedByText =
      opened.transcript.keyType === 'line' &&
      this.inferRole(opened.transcript) === 'reference' &&
      candidates.some(({ isSimilar }) => isSimilar);
    return candidates.filter(({ isSimilar }) => isSimilar || !isMatchedByText);
  }

  private createCandidate(
    opened: TranscriptFingerprint,
    nearbyPath: NearbyPath,
  ): CandidateFile | undefined {
    const { fileSystem } = this;
    const { path, isDirectory, distance } = nearbyPath;
    const transcript =
      isDirectory && !this.mayBeSystemDirectory(path, opened)
        ? undefined
        : readTranscriptHead(fileSystem, path, (id) => opened.entriesById.has(id));
    if (!transcript) {
      return undefined;
    }
    const head = new TranscriptFingerprint(transcript);
    const isOneRecording = transcript.keyType === 'line' || transcript.isNamedByFile;
    if (opened.transcript.sources.length > 1 && !isDirectory && isOneRecording) {
      return undefined;
    }
    const isChosen = path === this.options.chosenReference;
    const role = isChosen ? 'reference' : this.inferRole(transcript);
    let similarity = computeHeadSimilarity(opened, head);
    if (similarity === undefined && role === 'reference' && this.fullReadCount++ < MAX_FULL_READS) {
      const fingerprint = this.readFingerprint(path);
      similarity = fingerprint && opened.computeSimilarity(fingerprint);
    }
    const isAdjacent = distance === 0 || isChosen;
    const isSimilar =
      (similarity ?? 0) >=
      (isAdjacent ? MIN_SIMILARITY_SAME_DIRECTORY : MIN_SIMILARITY_OTHER_DIRECTORY);
    const isComparable = similarity !== undefined || opened.entriesById.size === 0;
    const isMatch =
      isSimilar || (isAdjacent && isComparable && this.areRolesStated(opened, transcript, role));
    return isMatch ? { ...nearbyPath, role, head, isSimilar } : undefined;
  }

  /**
   * A directory with a Kaldi `text` is found through that file. Plain lines pair only with files.
   */
  private mayBeSystemDirectory(directory: string, opened: TranscriptFingerprint): boolean {
    const files = listTranscriptFiles(this.fileSystem, directory);
    return opened.transcript.keyType !== 'line' && files.length > 0 && !isKaldiText(files[0].name);
  }

  /** Sibling files whose names state their roles match, however low the similarity. */
  private areRolesStated(opened: TranscriptFingerprint, head: Transcript, role: FileRole): boolean {
    const roles = [role, this.inferRole(opened.transcript)];
    if (role !== 'reference' || roles.includes('hypothesis')) {
      return roles.includes('reference') && roles.includes('hypothesis');
    }
    const hasOwnIds = ({ keyType, isNamedByFile }: Transcript): boolean =>
      keyType !== 'line' && !isNamedByFile;
    // Without ids, the words are the only link, and another encoding may have destroyed them all.
    return (
      (hasOwnIds(opened.transcript) && hasOwnIds(head)) ||
      (opened.transcript.keyType !== 'line' && this.readFingerprint(head.path) === undefined)
    );
  }
}

/**
 * If no ids match, retries with rank suffixes removed or first fields as ids, as loading and
 * pairing do.
 */
function computeHeadSimilarity(
  opened: TranscriptFingerprint,
  headFingerprint: TranscriptFingerprint,
): number | undefined {
  const head = headFingerprint.transcript;
  const directSimilarity = opened.computeSimilarity(headFingerprint);
  if (directSimilarity !== undefined) {
    return directSimilarity;
  }
  const nbestTranscript = withRanksFromIds(opened.transcript);
  if (nbestTranscript && nbestTranscript !== opened.transcript) {
    return new TranscriptFingerprint(nbestTranscript).computeSimilarity(headFingerprint);
  }
  if ((opened.transcript.keyType === 'line') === (head.keyType === 'line')) {
    return undefined;
  }
  const [plainTranscript, keyedFingerprint] =
    head.keyType === 'line' ? [head, opened] : [opened.transcript, headFingerprint];
  const transcriptWithIds = ignoreInputError(() =>
    readTranscript(plainTranscript.sources, { format: kaldiTextFormat.name }),
  );
  return (
    transcriptWithIds &&
    keyedFingerprint.computeSimilarity(new TranscriptFingerprint(transcriptWithIds))
  );
}
