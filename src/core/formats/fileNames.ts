import { withoutSpaces } from '../transcript/characters.ts';

/** Other suffixes are part of the stem: `decode.1`, `text.rescored`. */
const TRANSCRIPT_EXTENSION =
  /(?<=.)\.(txt|text|ctm|stm|trn|tra|hyp|ref|lab|match|jsonl?|nlp|srt|vtt|mlf|rec|textgrid|eaf|[ct]sv)$/i;
const AUDIO_EXTENSION = /(?<=.)\.(wav|flac|mp3|m4a|ogg|opus|sph|mp4|webm)$/i;
const NBEST_NAME = /(^|[^a-z])n[-_]?best|(^|\D)([2-9]|\d{2,})[-_]?best/i;
const IGNORED_FILE_NAME = /^(\.|~\$|(readme|licen[cs]e|copying|notice|changelog)([._-]|$))|~$/i;

export function getFileName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export function stripGzipExtension(name: string): string {
  return name.replace(/(?<=.)\.gz$/i, '');
}

/** The file name without `.gz`. */
function getUncompressedName(path: string): string {
  return stripGzipExtension(getFileName(path));
}

/** In lower case and with its dot; empty if there is none. */
export function getExtension(path: string): string {
  return /(?<=.)\.[^.]+$/.exec(getUncompressedName(path))?.[0].toLowerCase() ?? '';
}

export function hasTranscriptExtension(path: string): boolean {
  return TRANSCRIPT_EXTENSION.test(getUncompressedName(path));
}

export function getStem(path: string): string {
  return getUncompressedName(path).replace(TRANSCRIPT_EXTENSION, '');
}

/** The id of the one recording in a file: `call_1` for `call 1.wav.txt`. */
export function getRecordingId(path: string): string {
  return withoutSpaces(getStem(path).replace(AUDIO_EXTENSION, ''));
}

export function isAudioName(path: string): boolean {
  return AUDIO_EXTENSION.test(path);
}

export function isNbestFileName(path: string): boolean {
  return NBEST_NAME.test(getFileName(path));
}

/** Hidden files, backups, a README and the like. */
export function isIgnoredFile(path: string): boolean {
  return IGNORED_FILE_NAME.test(getFileName(path));
}

/** `-` is standard input or output. With an extension, as in `-.ctm`, it also names a format. */
export function isStandardStream(path: string): boolean {
  return /^-(\.\w+)?$/.test(path);
}
