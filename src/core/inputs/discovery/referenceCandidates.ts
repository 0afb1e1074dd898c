import { getStem } from '../../formats/fileNames.ts';
import { dialogueFormat } from '../../formats/readers/dialogue.ts';
import { isKaldiText } from '../loading/listTranscriptFiles.ts';
import type { CandidateFile, CandidateFinder } from './candidateFinder.ts';
import { extractDatasetWords, isTranscriptWord, splitStemWords } from './fileRoles.ts';
import { isStmFile } from './stmRoles.ts';

/** The candidates that hold, or may hold, what was said in the opened file. */
export interface ReferenceCandidates {
  /** By their name, their format or the user's choice. */
  readonly named: readonly CandidateFile[];
  /** Typed transcripts, which serve if none is named. */
  readonly typed: readonly CandidateFile[];
  /** Either typed or another system's output. Only the user can tell. */
  readonly undecided: readonly CandidateFile[];
  /** The references of other recordings, and the systems that belong to them. */
  readonly unrelated: readonly CandidateFile[];
}

export function findReferenceCandidates(
  finder: CandidateFinder,
  opened: CandidateFile,
  candidates: readonly CandidateFile[],
): ReferenceCandidates {
  const filterByRating = (rating: TypedRating): CandidateFile[] =>
    candidates.filter(
      (candidate) =>
        rateAsTypedTranscript(finder, candidate, opened) === rating &&
        !isRendition(finder, candidate, [opened, ...candidates]),
    );
  const named = candidates.filter(({ role }) => role === 'reference');
  const typed = filterByRating('likely');
  const undecided = filterByRating('possible');
  const unrelatedKeys = [...named, ...typed, ...undecided]
    .filter((reference) => isOtherRecording(finder, reference, opened))
    .map((reference) => getRecordingKey(finder, reference));
  const unrelated = candidates.filter((candidate) =>
    unrelatedKeys.includes(getRecordingKey(finder, candidate)),
  );
  const isRelated = (candidate: CandidateFile): boolean => !unrelated.includes(candidate);
  return {
    named: named.filter(isRelated),
    typed: typed.filter(isRelated),
    undecided: undecided.filter(isRelated),
    unrelated,
  };
}

/** Whether `opened` is the typed transcript of one of `candidates`. */
export function isTypedTranscript(
  finder: CandidateFinder,
  opened: CandidateFile,
  candidates: readonly CandidateFile[],
): boolean {
  const isItsOutput = (output: CandidateFile): boolean =>
    output.distance === 0 && rateAsTypedTranscript(finder, opened, output) === 'likely';
  return candidates.some(isItsOutput) && !isRendition(finder, opened, candidates);
}

/**
 * Whether a file that is named as a transcript lies beside some recogniser's output. Alone in its
 * directory, it is that directory's output, and so is a Kaldi `text` in a decode directory.
 */
export function isBesideOutput(
  { fileSystem }: CandidateFinder,
  file: CandidateFile,
  candidates: readonly CandidateFile[],
): boolean {
  const isOutputBeside = ({ path, role }: CandidateFile): boolean =>
    path !== file.path &&
    role !== 'reference' &&
    fileSystem.getParent(path) === fileSystem.getParent(file.path);
  return (
    !isKaldiText(fileSystem.getBaseName(file.path)) &&
    (file.distance === 0 || candidates.some(isOutputBeside))
  );
}

type TypedRating = 'likely' | 'possible' | undefined;

/**
 * Rates `file` as what a person typed for the recogniser's `output`. People type plain text and
 * recognisers add times, so the formats raise the question under any name. The name settles it if
 * it adds nothing to the output's name, or adds a word such as "corrected".
 */
function rateAsTypedTranscript(
  { fileSystem }: CandidateFinder,
  file: CandidateFile,
  output: CandidateFile,
): TypedRating {
  const { words } = file.head.transcript;
  if (file.role === 'reference' || file.role === 'hypothesis' || words.confidences) {
    return undefined;
  }
  const fileWords = splitStemWords(fileSystem.getBaseName(file.path));
  const outputWords = splitStemWords(fileSystem.getBaseName(output.path));
  const addedWords = fileWords.filter((word) => !outputWords.includes(word));
  const extendsName = outputWords.every((word) => fileWords.includes(word));
  if (
    (file.role === 'transcript' && output.role !== 'transcript') ||
    (extendsName && isTranscriptWord(addedWords.at(0)))
  ) {
    return 'likely';
  }
  if (file.distance > 0 || file.isDirectory) {
    return undefined;
  }
  if (isStmFile(file) && isStmFile(output)) {
    return 'possible';
  }
  if (!hasStructure(file) && output.head.isSingleText && hasStructure(output)) {
    return extendsName && addedWords.length === 0 ? 'likely' : 'possible';
  }
  const isOutputNamedAlike = outputWords.some(isTranscriptWord);
  return addedWords.some(isTranscriptWord) && !isOutputNamedAlike ? 'possible' : undefined;
}

/** False for what people type: plain lines, with or without speakers' names and times. */
function hasStructure({ head: { transcript } }: CandidateFile): boolean {
  return transcript.keyType !== 'line' && transcript.format !== dialogueFormat.name;
}

/** Whisper writes `talk.txt` beside `talk.json`. It is a reference only once someone corrects it. */
function isRendition(
  finder: CandidateFinder,
  file: CandidateFile,
  outputs: readonly CandidateFile[],
): boolean {
  return outputs.some(
    (output) =>
      output.distance === 0 &&
      hasStructure(output) &&
      !hasStructure(file) &&
      getStem(output.path) === getStem(file.path) &&
      finder.isCopy(file.path, output.path),
  );
}

/** `call1` for both `call1.json` and `call1_ref.txt`. */
function getRecordingKey({ fileSystem }: CandidateFinder, { path }: CandidateFile): string {
  return extractDatasetWords(fileSystem.getBaseName(path)).join(' ');
}

/** Recordings of one series may begin with the same greeting, so their numbers decide. */
export function isOtherRecording(
  finder: CandidateFinder,
  reference: CandidateFile,
  system: CandidateFile,
): boolean {
  const keys = [reference, system].map((file) => `${getRecordingKey(finder, file)} `);
  const [referencePattern, systemPattern] = keys.map((key) => key.replace(/\d+/g, '#'));
  return (
    system.head.isSingleText &&
    referencePattern.includes('#') &&
    systemPattern.startsWith(referencePattern) &&
    !keys[1].startsWith(keys[0])
  );
}
