import { getExtension } from '../formats/fileNames.ts';
import { escapeNistWord } from '../formats/scanning/nistWords.ts';
import { OUTPUT_EXTENSIONS, writeTranscript } from '../formats/writeTranscript.ts';
import { FIRST_WORD_ID, getWordEntry, type Transcript } from '../transcript/transcript.ts';
import type { CorrectedTranscript } from './correctedTranscript.ts';

/** Formats whose words are space-separated text, so words can be inserted or removed. */
export const RUNNING_TEXT_FORMATS = ['kaldi', 'trn', 'stm', 'lines', 'recordings', 'dialogue'];
const NIST_FORMATS = ['trn', 'stm'];

function isRunningText({ format, sources, entries }: Transcript): boolean {
  return RUNNING_TEXT_FORMATS.includes(format) && sources.length === 1 && !entries.list;
}

/** The extensions that `writeCorrected` takes. The first is closest to the transcript's format. */
export function listCorrectedExtensions(transcript: Transcript): string[] {
  const ownExtension = getExtension(transcript.path);
  // `.json` is written as SegLST, which has no word times.
  const isWritable = OUTPUT_EXTENSIONS.includes(ownExtension) && ownExtension !== '.json';
  const fallbackExtension = isRunningText(transcript) ? '.txt' : '.jsonl';
  return [...new Set([isWritable ? ownExtension : fallbackExtension, ...OUTPUT_EXTENSIONS])];
}

/**
 * Running text that keeps its format is copied with only the changed words replaced, so that its
 * segments, labels, alternations and comments remain. Anything else is converted.
 */
export function writeCorrected(corrected: CorrectedTranscript, extension: string): string {
  const { transcript, decisions } = corrected;
  const keepsLayout =
    isRunningText(transcript) &&
    extension === listCorrectedExtensions(transcript)[0] &&
    !decisions.some(({ gap, text }) => gap && text);
  return keepsLayout
    ? replaceChangedWords(corrected)
    : writeTranscript(corrected.toOutputUtterances(), extension);
}

function replaceChangedWords(corrected: CorrectedTranscript): string {
  const { transcript } = corrected;
  const { starts, ends } = transcript.words;
  const [{ text }] = transcript.sources;
  const chunks: string[] = [];
  let offset = 0;
  for (const word of corrected.listChangedWords().sort((a, b) => starts[a] - starts[b])) {
    const replacement = formatReplacement(corrected, word);
    const precedingText = text.slice(offset, starts[word]);
    // A deleted word takes one adjacent space with it.
    const dropsNextSpace = !replacement && text[ends[word]] === ' ';
    chunks.push(replacement || dropsNextSpace ? precedingText : precedingText.replace(/ $/, ''));
    chunks.push(replacement);
    offset = ends[word] + Number(dropsNextSpace);
  }
  return chunks.join('') + text.slice(offset);
}

function formatReplacement(corrected: CorrectedTranscript, word: number): string {
  const { transcript } = corrected;
  const spellings = corrected.getSpellings(word);
  if (!NIST_FORMATS.includes(transcript.format)) {
    return spellings.join(' ');
  }
  // A branch of an alternation must not become empty.
  const entry = getWordEntry(transcript, word);
  const [firstWord, endWord] = transcript.entries.wordOffsets.subarray(entry, entry + 2);
  const hasMarkup = transcript.words.ids
    .subarray(firstWord, endWord)
    .some((id) => id < FIRST_WORD_ID);
  return spellings.map(escapeNistWord).join(' ') || (hasMarkup ? '@' : '');
}
