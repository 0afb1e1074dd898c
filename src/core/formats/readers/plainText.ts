import type { Transcript } from '../../transcript/transcript.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { getFileName, getRecordingId } from '../fileNames.ts';
import type { Format } from '../format.ts';
import { readInBulk } from '../scanning/bulkLines.ts';
import { readWithLazyOffsets } from '../scanning/lazyOffsets.ts';
import { addPlainWords } from '../scanning/plainWords.ts';

/** One utterance per line, without ids. Trailing blank lines count only up to `minLines`. */
export const plainLinesFormat: Format = {
  name: 'lines',
  matchesSample: () => true,
  read: (builder, { minLines = 0, needsWordOffsets }) =>
    readWithLazyOffsets(builder, needsWordOffsets, (target) => readPlainLines(target, minLines)),
};

function readPlainLines(builder: TranscriptBuilder, minLines: number): Transcript {
  const { entries, words } = builder;
  builder.forEachSource(({ text }) => {
    const minCount = Math.max(minLines, entries.count);
    readInBulk(builder, text, {
      scan: 'scanPlainLines',
      addKeys: (keys) => entries.addNumberedLines(keys, builder.sourceIndex),
      readLine({ lineStart, lineEnd }) {
        builder.addEntry(String(entries.count + 1), lineStart, lineStart);
        addPlainWords(builder, text, lineStart, lineEnd);
      },
    });
    while (entries.count > minCount && entries.firstWords[entries.count - 1] === words.count) {
      entries.removeLast();
    }
  });
  return builder.finish(plainLinesFormat.name, 'line');
}

/** Plain text with one recording per file. The file's stem is the id. */
export const plainRecordingsFormat: Format = {
  name: 'recordings',
  matchesSample: () => false,
  read(builder) {
    builder.forEachSource(({ path, text }) => {
      builder.addEntry(getRecordingId(path), 0, 0);
      addPlainWords(builder, text, 0, text.length);
    });
    return finishRecordings(builder, plainRecordingsFormat.name);
  },
};

/** For one entry per source. Files in different directories may have the same stem. */
export function finishRecordings(builder: TranscriptBuilder, formatName: string): Transcript {
  builder.validateUniqueKeys(
    builder.sources.map(
      ({ path }, entry) => path.slice(0, -getFileName(path).length) + builder.ids[entry],
    ),
  );
  return { ...builder.finish(formatName, 'id'), isNamedByFile: true };
}
