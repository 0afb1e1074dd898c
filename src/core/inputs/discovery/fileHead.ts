import { ignoreInputError } from '../../base/catchInputError.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import { truncateJson, startsWithJson } from '../../formats/json/jsonDocuments.ts';
import { readTranscript } from '../../formats/readTranscript.ts';
import type { Transcript } from '../../transcript/transcript.ts';

const HEAD_LENGTH = 16_384;
const MAX_JSON_LENGTH = 16_000_000;
const TRUNCATED_JSON_LENGTH = 500_000;
const JSON_LINES = /^\s*\{.*\}\s*[\r\n]/;
const TIER_DOCUMENT = /"ooTextFile|<ANNOTATION_DOCUMENT/;
const OPENAI_EVENT = /"type"\s*:\s*"transcript\.text\.delta"/;
export const SPEECH_KEY =
  /"(text|transcripts?|transcription|segments|words|alternatives|lexical|speakers|speaker_labels|hyp\w*|w|word|phrase|recognizedPhrases|NBest|pred_text|audio\w*)"\s*:/i;

export function readParsableHead(
  fileSystem: FileSystem,
  path: string,
  length = HEAD_LENGTH,
): string {
  const head = fileSystem.readHead(path, length);
  // A head may end within a line or a character. One shorter than `length / 4` is the whole file.
  if (head.length < length / 4) {
    return head;
  }
  if (OPENAI_EVENT.test(head) || TIER_DOCUMENT.test(head)) {
    // OpenAI's final result follows one event per word, and tiers parse only whole.
    return fileSystem.readHead(path, MAX_JSON_LENGTH);
  }
  if (startsWithJson(head) && !JSON_LINES.test(head)) {
    // The head of a single long document cannot be parsed, and may hold only Whisper's `text`.
    const text = SPEECH_KEY.test(head) ? fileSystem.readHead(path, MAX_JSON_LENGTH) : head;
    return text.length < MAX_JSON_LENGTH / 4 ? text : truncateJson(text, TRUNCATED_JSON_LENGTH);
  }
  const lastLineBreak = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
  return head.slice(0, lastLineBreak > 0 ? lastLineBreak : -1);
}

export function parseFileHead(fileSystem: FileSystem, path: string): Transcript | undefined {
  const transcript = ignoreInputError(() =>
    readTranscript([{ path, text: readParsableHead(fileSystem, path) }]),
  );
  return transcript?.hasOnlySpeakers ? undefined : transcript;
}
