import { getFileName, isAudioName } from '../../formats/fileNames.ts';
import { computeFraction, type FileSample } from '../../formats/fileSample.ts';
import { detectFormat } from '../../formats/formatRegistry.ts';
import { readTranscript } from '../../formats/readTranscript.ts';
import { captionFormats } from '../../formats/readers/captions.ts';
import { dialogueFormat } from '../../formats/readers/dialogue.ts';
import { manifestFormat } from '../../formats/readers/manifest.ts';
import { plainLinesFormat } from '../../formats/readers/plainText.ts';
import { tableFormat } from '../../formats/readers/table.ts';
import { vendorJsonFormat } from '../../formats/readers/vendorJson.ts';
import { getUtteranceIds } from '../../transcript/entryIds.ts';
import { FIRST_WORD_ID, type Transcript } from '../../transcript/transcript.ts';
import { MIN_SIMILARITY_SAME_DIRECTORY } from './candidateFinder.ts';
import { inferRoleFromName } from './fileRoles.ts';
import { TranscriptFingerprint } from './transcriptFingerprint.ts';

/** Formats that are nothing but an id and words on each line, as logs and lists are too. */
export const KEYED_TEXT_FORMATS = ['kaldi', 'trn'];
const HEADER_LENGTH = 1000;
const SPEECH_COLUMN = /\b(utt|hyp|asr|pred_text|transcript|audio|wav)/i;
const SPOKEN_WORD = /^[<[(]?[\p{L}\p{M}'’-]+[>\])]?\p{P}*$/u;
/** Log files and changelogs begin their lines with these. */
const DATE_OR_VERSION = /^\[?(\d{4}[-/]\d\d[-/]\d\d(T|\]?$)|\d\d:\d\d:\d\d|v?\d+\.\d+\.\d+)/;

/** What a file shows by itself. An inconclusive one is speech only if another file matches it. */
type SpeechEvidence = 'speech' | 'other' | 'inconclusive';

/** Ordinary text, subtitles, tables and JSON records parse too, so parsing proves nothing. */
export function findSpeechEvidence(sample: FileSample): SpeechEvidence {
  const format = detectFormat(sample);
  if ([plainLinesFormat, dialogueFormat, ...captionFormats].includes(format)) {
    return 'inconclusive';
  }
  const transcript = readTranscript([sample.source], { format: format.name });
  const { words, entries } = transcript;
  if (format === tableFormat || format === manifestFormat) {
    if (entries.audioPaths?.some(isAudioName)) {
      return 'speech';
    }
    if (format.listParts?.([sample.source]).hasReference && transcript.part !== undefined) {
      return hasMatchingColumns(sample, transcript) ? 'speech' : 'other';
    }
    const hasSeveralTexts = (transcript.part ?? entries.list) !== undefined;
    if (format === tableFormat && !hasSeveralTexts && isUnnamedReferenceTable(sample)) {
      return 'other';
    }
    return toEvidence(hasSeveralTexts && hasSpeechColumn(sample));
  }
  if (format === vendorJsonFormat) {
    return toEvidence(
      words.beginSeconds !== undefined || !!entries.endSeconds?.some((end) => end > 0),
    );
  }
  return toEvidence(!KEYED_TEXT_FORMATS.includes(format.name) || isKeyedSpeech(transcript));
}

function toEvidence(isSpeech: boolean): SpeechEvidence {
  return isSpeech ? 'speech' : 'inconclusive';
}

/** The report exports such tables. Scored, one would be the reference against itself. */
function isUnnamedReferenceTable({ source, lines }: FileSample): boolean {
  const isNamed = inferRoleFromName(getFileName(source.path)) !== undefined;
  return !isNamed && /\breference\b/i.test(lines[0].text);
}

function hasSpeechColumn({ source }: FileSample): boolean {
  return SPEECH_COLUMN.test(source.text.slice(0, HEADER_LENGTH));
}

/** A column called "reference" or "target" holds speech only if a system says nearly the same. */
function hasMatchingColumns(sample: FileSample, system: Transcript): boolean {
  const reference = readTranscript([sample.source], { format: system.format, part: 'reference' });
  const similarity = new TranscriptFingerprint(reference).computeSimilarity(
    new TranscriptFingerprint(system),
  );
  const isSimilarText =
    (similarity ?? 0) >= MIN_SIMILARITY_SAME_DIRECTORY &&
    computeFraction(listSpellings(reference), (word) => /\p{L}/u.test(word)) > 0.7;
  return isSimilarText || inferRoleFromName(system.part ?? '') === 'hypothesis';
}

/**
 * Utterance ids form a series, unlike hashes, dates and names. A decoder writes in one letter case,
 * unlike a person, unless the file's name says that it is a transcript.
 */
function isKeyedSpeech(transcript: Transcript): boolean {
  const ids = getUtteranceIds(transcript);
  const isSeries = (id: string, index: number): boolean =>
    /\d/.test(id) && !DATE_OR_VERSION.test(id) && id[0] === ids[Math.max(0, index - 1)][0];
  const seriesFraction = ids.filter(isSeries).length / ids.length;
  const hasSentenceCase = listSpellings(transcript).some((word) => /^\p{Lu}\p{Ll}/u.test(word));
  const isNamed = inferRoleFromName(getFileName(transcript.path)) !== undefined;
  return containsSpokenWords(transcript) && seriesFraction > 0.7 && (isNamed || !hasSentenceCase);
}

/** Checksums, symbol tables and measurements have ids too. */
function containsSpokenWords(transcript: Transcript): boolean {
  const spellings = listSpellings(transcript);
  return (
    spellings.length > transcript.entries.ids.length &&
    computeFraction(spellings, (word) => SPOKEN_WORD.test(word)) > 0.7
  );
}

function listSpellings({ words, spellings }: Transcript): string[] {
  return Array.from(words.ids).flatMap((id) => (id >= FIRST_WORD_ID ? spellings[id] : []));
}
