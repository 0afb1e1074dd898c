import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import type { Format } from '../format.ts';
import { looksLikeId } from '../ids.ts';
import { getFirstFields, computeFraction, type FileSample } from '../fileSample.ts';
import { addWordsWithMarkup } from '../scanning/alternations.ts';
import { isSpace } from '../../transcript/characters.ts';
import { LineScanner } from '../scanning/lineScanner.ts';

/** `(id)`, or PocketSphinx's `(id score)`. */
const ID_SUFFIX = /^(\(\s*)(\S+?)(\s+-?\d+(\.\d+)?)?\s*\)$/;

/** NIST's transcript: `words (id)`. */
export const trnFormat: Format = { name: 'trn', matchesSample, read: readTrn };

function matchesSample(sample: FileSample): boolean {
  const ids = sample.lines.flatMap(({ text }) => findId(text)?.id ?? []);
  if (sample.extension === '.trn') {
    return ids.length > 0;
  }
  const idFraction = ids.length / sample.lines.length;
  if (computeFraction(ids, looksLikeId) >= 0.5) {
    return idFraction >= 0.5;
  }
  // Lines of other formats may end in `(laughs)`.
  const areDistinct = ids.length > 1 && new Set(ids).size === ids.length;
  return (
    idFraction > 0.9 && areDistinct && computeFraction(getFirstFields(sample), looksLikeId) < 0.5
  );
}

function readTrn(builder: TranscriptBuilder): Transcript {
  builder.forEachSource(({ text }) => {
    const line = new LineScanner(text);
    while (line.nextRecord()) {
      const { start } = line;
      const { end } = line.findLastField();
      const idMatch = findId(text.slice(start, end));
      if (idMatch) {
        const idStart = start + idMatch.idStart;
        builder.addEntry(idMatch.id, idStart, idStart + idMatch.id.length);
        addWordsWithMarkup(builder, text, start, start + idMatch.wordsEnd);
      } else {
        builder.addWarning(start, end, 'Expected "(id)" at the end. The line is left out.');
      }
    }
  });
  builder.validateUniqueKeys();
  return builder.finish(trnFormat.name, 'id');
}

function findId(line: string): { id: string; idStart: number; wordsEnd: number } | undefined {
  const wordsEnd = findOpeningBracket(line);
  const match = wordsEnd < 0 ? null : ID_SUFFIX.exec(line.slice(wordsEnd));
  if (!match || isSpace(match[2].charCodeAt(0))) {
    return undefined;
  }
  return { id: match[2], idStart: wordsEnd + match[1].length, wordsEnd };
}

/**
 * The offset of the bracket that matches the final `)`, or -1. An id may hold brackets:
 * `(take(2))`.
 */
function findOpeningBracket(line: string): number {
  let depth = 0;
  for (let offset = line.length - 1; offset >= 0; offset--) {
    if (line[offset] === ')') {
      depth++;
    } else if (depth === 0) {
      return -1;
    } else if (line[offset] === '(' && --depth === 0) {
      return offset;
    }
  }
  return -1;
}
