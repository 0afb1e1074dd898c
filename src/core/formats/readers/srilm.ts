import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { getRecordingId } from '../fileNames.ts';
import type { Format, ReadSettings } from '../format.ts';
import { createListFromRepeatedIds } from '../nbest/nbestRanks.ts';
import { inferAcousticScale, NATS_PER_BYTELOG } from '../nbest/scoreScale.ts';
import { computeFraction, type SampleLine } from '../fileSample.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { parseNumber } from '../scanning/numbers.ts';
import { addPlainWords } from '../scanning/plainWords.ts';

const HEADER = /^NBestList[12]\.0$/;
const TIMED_UNIT = /(\S+)\s+\(\s*st:\s*(\S+)\s+et:\s*(\S+)[^()]*\)/g;
/** SRILM's default `-rescore-lmw`, by which it also divides scores for posteriors. */
const LANGUAGE_MODEL_WEIGHT = 8;

/** SRILM's nbest-format(5): a file for each utterance, in any of its three forms. */
export const srilmFormat: Format = {
  name: 'srilm',
  matchesSample: ({ lines }) =>
    HEADER.test(lines[0]?.text ?? '') || computeFraction(lines, hasScoreColumns) > 0.8,
  read: readSrilm,
};

function hasScoreColumns({ text }: SampleLine): boolean {
  const [, wordCount, words] = /^-?[\d.e+]+\s+(?:-[\d.e+]+|0)\s+(\d+)(\s.*|)$/.exec(text) ?? [];
  // `wordCount` may exclude sentence boundary and pause tokens.
  return (
    wordCount !== undefined &&
    text.startsWith('-') &&
    Number(wordCount) <= words.split(/\s+/).length
  );
}

function readSrilm(builder: TranscriptBuilder, settings: ReadSettings): Transcript {
  const acousticCosts: number[] = [];
  const lmCosts: number[] = [];
  let hasCombinedScores = false;
  builder.forEachSource(({ path, text }) => {
    const id = getRecordingId(path).replace(/\.(nbest|score)$/, '');
    const line = new LineScanner(text);
    const readNextNumber = (): number => (line.nextField() ? line.parseNumber() : NaN);
    let header = '';
    while (line.nextRecord()) {
      const { start, lineEnd } = line;
      if (HEADER.test(line.getField())) {
        header = line.getField();
        hasCombinedScores = true;
        continue;
      }
      const [acoustic, lm, wordCount] = header
        ? [parseNumber(line.getField().slice(1, -1)) * NATS_PER_BYTELOG, 0, 0]
        : [line.parseNumber() * Math.LN10, readNextNumber() * Math.LN10, readNextNumber()];
      if (Number.isNaN(acoustic + lm + wordCount)) {
        const expected = header ? '(score) words' : 'acoustic-score lm-score count words';
        builder.addWarning(start, lineEnd, `Expected "${expected}". The line is left out.`);
        continue;
      }
      builder.addEntry(id, start, start);
      acousticCosts.push(-acoustic);
      lmCosts.push(-lm);
      (header === 'NBestList2.0' ? addTimedWords : addPlainWords)(builder, text, line.end, lineEnd);
    }
  });
  const { ids } = builder;
  const [acoustic, lm] = [Float64Array.from(acousticCosts), Float64Array.from(lmCosts)];
  const inferredScale = hasCombinedScores
    ? undefined
    : inferAcousticScale(createListFromRepeatedIds(ids), acoustic, lm);
  const scale = settings.acousticScale ?? inferredScale ?? 1 / LANGUAGE_MODEL_WEIGHT;
  const logScores = acoustic.map((cost, entry) => -(lm[entry] + scale * cost));
  const list = { ...createListFromRepeatedIds(ids), logScores, scoreFiles: [builder.path] };
  return { ...builder.finish(srilmFormat.name, 'id', { list }), isNamedByFile: true };
}

/** Skips phones and states, whose times lie within the preceding word. */
function addTimedWords(builder: TranscriptBuilder, text: string, from: number, to: number): void {
  let wordEnd = -Infinity;
  for (const { index, 1: word, 2: begin, 3: end } of text.slice(from, to).matchAll(TIMED_UNIT)) {
    if (!(parseNumber(end) <= wordEnd)) {
      wordEnd = parseNumber(end);
      builder.addWord(from + index, from + index + word.length);
      builder.words.distributeTiming(builder.words.count - 1, parseNumber(begin), wordEnd, NaN);
    }
  }
}
