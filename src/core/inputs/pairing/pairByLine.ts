import { InputError } from '../../base/problem.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { UNSCORED, type UtteranceSet, type UtteranceMapping } from './utteranceSet.ts';

function isBlank({ entries }: Transcript, entry: number): boolean {
  return entries.wordOffsets[entry] === entries.wordOffsets[entry + 1];
}

function findNonBlankLines(transcript: Transcript): number[] {
  return [...transcript.entries.ids.keys()].filter((entry) => !isBlank(transcript, entry));
}

/** The lines of each file that pair up, in order. Undefined if the line counts do not agree. */
export function selectLinesToPair(transcripts: readonly Transcript[]): number[][] | undefined {
  const lineCounts = transcripts.map(({ entries }) => entries.ids.length);
  // If all files have the same line count, a blank line is an empty utterance.
  if (lineCounts.every((count) => count === lineCounts[0])) {
    const usedLines: number[] = [];
    for (let line = 0; line < lineCounts[0]; line++) {
      if (transcripts.some((transcript) => !isBlank(transcript, line))) {
        usedLines.push(line);
      }
    }
    return transcripts.map(() => usedLines);
  }
  const nonBlankLines = transcripts.map(findNonBlankLines);
  const haveSameCount = nonBlankLines.every(({ length }) => length === nonBlankLines[0].length);
  return haveSameCount ? nonBlankLines : undefined;
}

function createLineCountError([first, ...others]: readonly Transcript[]): InputError {
  const other = others.find((transcript) => !selectLinesToPair([first, transcript])) ?? others[0];
  const { length } = other.entries.ids;
  return InputError.fromMessage(
    other.path,
    `has ${length} ${length === 1 ? 'line' : 'lines'} but ${first.path} has ${first.entries.ids.length}. ` +
      'Lines without ids pair by their order, so the counts must agree. ' +
      'Pass --long-form to align the files whole.',
  );
}

export function pairByLine(transcripts: readonly Transcript[]): [UtteranceSet, UtteranceMapping[]] {
  const lines = selectLinesToPair(transcripts);
  if (!lines) {
    throw createLineCountError(transcripts);
  }
  const { ids } = transcripts[0].entries;
  const utteranceIds = lines[0].map((entry) => ids[entry]);
  const mappings = transcripts.map((transcript, index) => {
    const utterances = new Int32Array(transcript.entries.ids.length).fill(UNSCORED);
    lines[index].forEach((entry, utterance) => (utterances[entry] = utterance));
    return { transcript, utterances };
  });
  return [
    {
      pairingUnit: 'line',
      utteranceCount: utteranceIds.length,
      utteranceIds,
      recordings: utteranceIds,
    },
    mappings,
  ];
}
