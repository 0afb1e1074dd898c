import { createFileSample } from '../../formats/fileSample.ts';
import { dialogueFormat, listSpeakerNames } from '../../formats/readers/dialogue.ts';
import { kaldiTextFormat } from '../../formats/readers/kaldiText.ts';
import { plainLinesFormat, plainRecordingsFormat } from '../../formats/readers/plainText.ts';
import { countSharedTokens, tokenizeLoosely } from '../../formats/scanning/looseTokens.ts';
import { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { areLineNumbers } from './numberedLines.ts';
import { resolveFirstFields } from './resolveFirstFields.ts';
import type { TranscriptInput } from './transcriptInput.ts';

const PLAIN_FORMATS = [plainLinesFormat, plainRecordingsFormat, dialogueFormat];

/** Revises the formats that one file alone cannot determine, by comparing all `inputs`. */
export function resolveFormats(inputs: readonly TranscriptInput[]): void {
  const isUndecided = ({ format, explicitFormat }: TranscriptInput): boolean =>
    PLAIN_FORMATS.includes(format) && !explicitFormat;
  for (const input of inputs.filter(isUndecided)) {
    resolveSpeakerNames(input, inputs);
  }
  const plainInputs = inputs.filter((input) => isUndecided(input) && isPlainLines(input));
  if (plainInputs.length > 0) {
    const otherInputs = inputs.filter((input) => !plainInputs.includes(input) && !isEmpty(input));
    resolveFirstFields(plainInputs, otherInputs);
  }
  const lineInputs = inputs.filter(isPlainLines);
  if (lineInputs.length > 0) {
    for (const input of inputs.filter(isEmpty)) {
      input.setFormat(plainLinesFormat, 'empty, and another file is plain lines');
    }
    markLineNumbers(inputs, lineInputs[0]);
    resolveTrailingBlankLines(
      inputs.filter((input) => lineInputs.includes(input) || input.isNumberedByLine),
    );
  }
}

function isPlainLines({ format }: TranscriptInput): boolean {
  return format === plainLinesFormat;
}

function isDialogue({ format }: TranscriptInput): boolean {
  return format === dialogueFormat;
}

function isEmpty({ format, sources }: TranscriptInput): boolean {
  return (
    format === kaldiTextFormat &&
    sources.every((source) => createFileSample(source, 1).lines.length === 0)
  );
}

/** `Name:` is speech if an input without such prefixes has those words, and otherwise a label. */
function resolveSpeakerNames(input: TranscriptInput, inputs: readonly TranscriptInput[]): void {
  const hasNames = ({ format, sources }: TranscriptInput): boolean =>
    PLAIN_FORMATS.includes(format) && listSpeakerNames(createFileSample(sources[0])).length > 0;
  const other = hasNames(input) && inputs.find((each) => !hasNames(each) && !isEmpty(each));
  if (!other) {
    if (hasNames(input) && !isDialogue(input) && inputs.some(isDialogue)) {
      input.setFormat(
        dialogueFormat,
        'its lines begin with names, as those of another dialogue do',
      );
    }
    return;
  }
  const { path, sources } = input;
  const lines = sources.flatMap((source) => createFileSample(source, Infinity).lines);
  const nameTokens = tokenizeLoosely(listSpeakerNames({ lines }).join(' '));
  const speech = listTokens(dialogueFormat.read(new TranscriptBuilder(path, sources), {}));
  const otherTokens = listTokens(other.readPart());
  const pairedCount =
    countSharedTokens([...speech, ...nameTokens], otherTokens) -
    countSharedTokens(speech, otherTokens);
  const reason = `${pairedCount} of the ${nameTokens.length} words before colons pair with ${other.path}`;
  if (2 * pairedCount < nameTokens.length) {
    input.setFormat(dialogueFormat, `only ${reason}`);
  } else if (isDialogue(input)) {
    input.setFormat(sources[0].path === path ? plainLinesFormat : plainRecordingsFormat, reason);
  }
}

function listTokens({ words, spellings }: Transcript): string[] {
  return tokenizeLoosely(Array.from(words.ids, (id) => spellings[id]).join(' '));
}

function markLineNumbers(inputs: readonly TranscriptInput[], lineInput: TranscriptInput): void {
  for (const input of inputs.filter((each) => each.sources.length === 1 && !isPlainLines(each))) {
    const lineCount = lineInput.sources[0].text.split(/\r\n?|\n/).length;
    const { keyType, entries } = input.readPart();
    // A single recording is paired whole, whatever its id.
    if (keyType === 'id' && entries.ids.length > 1 && areLineNumbers(entries.ids, lineCount)) {
      input.isNumberedByLine = true;
      input.setFormat(input.format, `its ids are the line numbers of ${lineInput.path}`);
    }
  }
}

/** Trailing blank lines count as empty utterances if the line counts match in no other way. */
function resolveTrailingBlankLines(plainInputs: readonly TranscriptInput[]): void {
  const offsets = plainInputs.map((input) => input.readPart().entries.wordOffsets);
  const lineCounts = offsets.map((starts) => starts.length - 1);
  const maxLineCount = Math.max(...lineCounts);
  if (new Set(lineCounts).size > 1 && new Set(offsets.map(countNonEmptyLines)).size > 1) {
    plainInputs.forEach(
      (input, index) => (input.minLines = lineCounts[index] < maxLineCount ? maxLineCount : 0),
    );
  }
}

function countNonEmptyLines(wordOffsets: Int32Array): number {
  return new Set(wordOffsets).size - 1;
}
