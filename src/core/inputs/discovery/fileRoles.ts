import type { FileSystem } from '../../base/fileSystem.ts';
import {
  getExtension,
  getRecordingId,
  hasTranscriptExtension,
  isIgnoredFile,
  isNbestFileName,
  stripGzipExtension,
} from '../../formats/fileNames.ts';
import { isKaldiText } from '../loading/listTranscriptFiles.ts';

const REFERENCE_WORD = /^(refs?|references?|truth|groundtruth|gt|gold|golden|filt|targets?)$/;
/** Marks a reference only if no name matches `REFERENCE_WORD`. */
const TRANSCRIPT_WORD =
  /^(text|trans|transcripts?|transcriptions?|labels?|manual|human|typed|corrected|verified|proofread)$/;
const HYPOTHESIS_WORD = /^(hyps?|hypo|hypothes[ie]s|preds?|predictions?|decoded?|asr|sys|system)$/;
const KALDI_DATA_FILE = /^(utt2spk|wav\.scp|segments|feats\.scp)$/;
/** Files that are keyed by utterance or word, but are not transcripts. */
const AUXILIARY_STEM =
  /^((utt|spk|reco)2\w+|segments|(oov_?)?words|oovs?|phones|tokens?(_int)?|units|scores?|conditions|package(-lock)?|[jt]sconfig|misheard|requirements|wer_.*|per_(utt|spk))$|(^|[._-])(lexiconp?|dict|vocab|vocabulary|wordlist|lat|ali)($|[._-])/i;

export type FileRole = 'reference' | 'transcript' | 'hypothesis' | undefined;

/** `lvc`, `ref` and `stm` for `lvc_ref2.stm`. */
function splitNameWords(name: string): string[] {
  const spacedName = name.replace(/([a-z])([A-Z])/g, '$1 $2');
  return spacedName.toLowerCase().match(/\p{L}+/gu) ?? [];
}

export function inferRoleFromName(name: string): FileRole {
  const words = splitNameWords(name);
  const lastRoleWord = words.findLast(
    (word) => REFERENCE_WORD.test(word) || HYPOTHESIS_WORD.test(word),
  );
  if (lastRoleWord) {
    return REFERENCE_WORD.test(lastRoleWord) ? 'reference' : 'hypothesis';
  }
  return isTranscriptWord(words.at(0)) ? 'transcript' : undefined;
}

export function isTranscriptWord(word = ''): boolean {
  return TRANSCRIPT_WORD.test(word);
}

/** The words of a name without its extension: `call1` and `ref` for `call1_ref.wav.txt`. */
export function splitStemWords(name: string): string[] {
  const spacedStem = getRecordingId(name.replaceAll(' ', '_')).replace(/([a-z])([A-Z])/g, '$1 $2');
  return spacedStem.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/**
 * Whether a file may pair with one of `nearbyNames`, judged by names alone. If not, plain text is
 * no transcript, and no other file needs to be read.
 */
export function mayHaveCounterpart(name: string, nearbyNames: readonly string[]): boolean {
  const isCounterpart = (otherName: string): boolean =>
    isReferenceName(otherName) ||
    (mayBeTranscript(otherName) &&
      (splitStemWords(otherName).some(isTranscriptWord) ||
        (otherName !== name && splitStemWords(otherName)[0] === splitStemWords(name)[0])));
  return nearbyNames.some(isCounterpart);
}

export function isReferenceName(name: string): boolean {
  return name === 'text' || inferRoleFromName(name) === 'reference';
}

/** Whether the extension is used only for transcripts. */
export function hasTranscriptOnlyExtension(name: string): boolean {
  return ['.ctm', '.stm', '.trn', '.mlf'].includes(getExtension(name));
}

/** Infers the role from the file name or, failing that, from its directory. */
export function inferRoleFromPath(fileSystem: FileSystem, path: string): FileRole {
  const name = fileSystem.getBaseName(path);
  const role = inferRoleFromName(name);
  if (role === 'reference' || role === 'hypothesis') {
    return role;
  }
  const directory = fileSystem.getParent(path);
  const directoryName = fileSystem.getBaseName(directory);
  if (REFERENCE_WORD.test(directoryName.toLowerCase())) {
    return 'reference';
  }
  if (!isKaldiText(name)) {
    return role;
  }
  const siblings = fileSystem.listDirectory(directory) ?? [];
  const isInDataDirectory = fileSystem.getBaseName(fileSystem.getParent(directory)) === 'data';
  if (isInDataDirectory || siblings.some((entry) => KALDI_DATA_FILE.test(entry.name))) {
    return 'reference';
  }
  // ESPnet writes `text`, `score` and `token` to one decode directory.
  const isDecodeDirectory = siblings.some((entry) => /^(score|token)$/.test(entry.name));
  return isDecodeDirectory || inferRoleFromName(directoryName) === 'hypothesis'
    ? 'hypothesis'
    : role;
}

function stripExtension(name: string): string {
  const uncompressedName = stripGzipExtension(name);
  return uncompressedName.slice(0, uncompressedName.length - getExtension(name).length);
}

/** Whether the name could be that of a transcript, so that the file should be opened. */
export function mayBeTranscript(name: string): boolean {
  const extension = getExtension(name);
  const stem = stripExtension(name);
  if (isIgnoredFile(name) || AUXILIARY_STEM.test(stem)) {
    return false;
  }
  return extension === '' || hasTranscriptExtension(name) || isNbestFileName(extension);
}

/** The words of a name that identify the data set or recording: `lvc` for `lvc_hyp.ctm`. */
export function extractDatasetWords(name: string): string[] {
  return splitStemWords(name).filter((word) => inferRoleFromName(word) === undefined);
}
