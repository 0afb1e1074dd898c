import type { Transcript } from '../../transcript/transcript.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Format } from '../format.ts';
import { looksLikeId } from '../ids.ts';
import { getFirstFields, computeFraction } from '../fileSample.ts';
import { readInBulk } from '../scanning/bulkLines.ts';
import { readWithLazyOffsets } from '../scanning/lazyOffsets.ts';
import { addPlainWords } from '../scanning/plainWords.ts';

/** Kaldi's `text`: `id words`. Ids that look like words are detected by `resolveFormats`. */
export const kaldiTextFormat: Format = {
  name: 'kaldi',
  matchesSample: (sample) => computeFraction(getFirstFields(sample), looksLikeId) > 0.6,
  read: (builder, { needsWordOffsets }) =>
    readWithLazyOffsets(builder, needsWordOffsets, readKaldiText),
};

function readKaldiText(builder: TranscriptBuilder): Transcript {
  builder.forEachSource(({ text }) => addKaldiLines(builder, text));
  builder.validateUniqueKeys();
  return builder.finish(kaldiTextFormat.name, 'id');
}

export function addKaldiLines(builder: TranscriptBuilder, text: string): void {
  readInBulk(builder, text, {
    scan: 'scanKaldiLines',
    addKeys: (keys) => builder.entries.addKeys(keys, builder.sourceIndex),
    readLine(line) {
      if (!line.openRecord()) {
        return;
      }
      const id = line.getField();
      if (id === '#') {
        builder.addWarning(
          line.start,
          line.lineEnd,
          'This line is taken for a comment, and left out.',
        );
      } else {
        builder.addEntry(id, line.start, line.end);
        addPlainWords(builder, text, line.end, line.lineEnd);
      }
    },
  });
}
