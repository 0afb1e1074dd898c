import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { isNbestFileName } from '../fileNames.ts';
import type { Format } from '../format.ts';
import { looksLikeId, splitRank } from '../ids.ts';
import { createListFromRankedIds, createListFromRepeatedIds } from '../nbest/nbestRanks.ts';
import { toLogScores } from '../nbest/scoreScale.ts';
import {
  getFirstFields,
  createFileSample,
  computeFraction,
  type FileSample,
} from '../fileSample.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { isNumber, parseNumberSpan } from '../scanning/numbers.ts';
import { addPlainWords } from '../scanning/plainWords.ts';

/**
 * An N-best list that differs from a Kaldi text: it has a score before or after the words of each
 * line, or repeats an utterance's id instead of adding rank suffixes.
 */
export const scoredListFormat: Format = { name: 'nbest', matchesSample, read: readScoredList };

function matchesSample(sample: FileSample): boolean {
  const ids = getFirstFields(sample);
  const areRanked = ids.every((id) => splitRank(id));
  const areRepeated = !areRanked && ids.some((id, line) => id === ids[line + 1]);
  const hasScores = detectScoreColumn(sample) !== undefined;
  if (isNbestFileName(sample.source.path)) {
    return hasScores || areRepeated;
  }
  // The times of a malformed CTM are no scores.
  const mayBeList = hasScores && sample.extension !== '.ctm';
  return mayBeList && (areRanked || (areRepeated && computeFraction(ids, looksLikeId) > 0.6));
}

function detectScoreColumn({ lines }: FileSample): 'first' | 'last' | undefined {
  const areScores = (fields: string[]): boolean =>
    computeFraction(fields, isNumber) > 0.9 && fields.some((field) => /^-|\.\d/.test(field));
  if (lines.every(({ fields }) => fields.length <= 2)) {
    return undefined;
  }
  if (areScores(lines.map(({ fields }) => fields[1] ?? ''))) {
    return 'first';
  }
  return areScores(lines.map(({ lastField }) => lastField)) ? 'last' : undefined;
}

function readScoredList(builder: TranscriptBuilder): Transcript {
  const scores: number[] = [];
  builder.forEachSource((source) => {
    const { text } = source;
    const column = detectScoreColumn(createFileSample(source));
    const line = new LineScanner(text);
    while (line.nextRecord()) {
      builder.addEntry(line.getField(), line.start, line.end);
      let textStart = line.end;
      let textEnd = line.lineEnd;
      let score = NaN;
      if (column) {
        line.end = column === 'first' ? line.end : line.findLastField().start;
        line.nextField();
        score = parseNumberSpan(text, line.start, line.end);
        if (Number.isNaN(score)) {
          builder.addWarning(
            line.start,
            line.end,
            "Expected a score. The list's scores are not used.",
          );
        } else if (column === 'first') {
          textStart = line.end;
        } else {
          textEnd = line.start;
        }
      }
      scores.push(score);
      addPlainWords(builder, text, textStart, textEnd);
    }
  });

  const rankedList = createListFromRankedIds(builder.ids);
  if (rankedList) {
    builder.validateUniqueKeys();
  }
  const list = rankedList ?? createListFromRepeatedIds(builder.ids);
  const scoreFields = !scores.some(Number.isNaN) && {
    logScores: toLogScores(list, Float64Array.from(scores)),
    scoreFiles: [builder.path],
  };
  return builder.finish(scoredListFormat.name, 'id', { list: { ...list, ...scoreFields } });
}
