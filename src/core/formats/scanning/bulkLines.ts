import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { EntryKeys } from '../../transcript/entryColumns.ts';
import { LineScanner } from './lineScanner.ts';
import { getTextWindow, type LineScan } from './textWindow.ts';

export interface LineReader {
  /** The kernel function that adds the words of consecutive ordinary lines. */
  readonly scan: LineScan;
  /** Receives the keys of the lines that `scan` consumed. */
  addKeys(keys: EntryKeys): void;
  /** Reads any line. It must not use the text window for a line that `scan` rejects. */
  readLine(line: LineScanner): void;
}

/**
 * Reads the lines of `text`: ordinary lines in batches, and the others with `reader.readLine`.
 */
export function readInBulk(builder: TranscriptBuilder, text: string, reader: LineReader): void {
  const window = getTextWindow();
  const line = new LineScanner(text);
  // Lines before this offset are in the window, or are too long for it.
  let windowEnd = 0;
  let isLoaded = false;
  for (let offset = 0; offset < text.length;) {
    if (offset >= windowEnd) {
      const length = text.slice(offset, offset + window.capacity).lastIndexOf('\n') + 1;
      isLoaded = length > 0;
      windowEnd = offset + (isLoaded ? length : window.capacity);
      window.load(text, offset, offset + length);
    }
    if (isLoaded) {
      offset = window.addLines(builder, reader.scan);
      reader.addKeys(window.getScannedKeys());
    }
    if (offset < windowEnd) {
      line.nextLineStart = offset;
      if (line.nextLine()) {
        reader.readLine(line);
      }
      offset = line.nextLineStart;
    }
  }
}
