import { computeFraction } from '../fileSample.ts';
import type { Format } from '../format.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { parseNumber } from '../scanning/numbers.ts';
import { buildFromSegments, type SpeakerSegment } from './speakerSegments.ts';

const RTTM_LINE = /^(SPEAKER|SPKR-INFO|LEXEME)\s+\S+\s+(\d+|<NA>)\s+(<NA>|[\d.,]+)\s/;
/** NIST's other record types, which describe no speaker turn. */
const OTHER_RECORD_TYPE =
  /^(SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A\/P)$/;

/** NIST's speaker turns: `SPEAKER recording channel begin duration <NA> <NA> speaker`. */
export const rttmFormat: Format = {
  name: 'rttm',
  matchesSample: ({ lines }) => computeFraction(lines, ({ text }) => RTTM_LINE.test(text)) >= 0.5,
  read(builder) {
    const segments: SpeakerSegment[] = [];
    builder.forEachSource(({ text }) => {
      const line = new LineScanner(text);
      while (line.nextRecord()) {
        const { start, lineEnd } = line;
        const fields = text.slice(start, lineEnd).trimEnd().split(/\s+/);
        const [type, recording, channel, begin, duration, , , speaker] = fields;
        const beginSeconds = parseNumber(begin);
        const endSeconds = beginSeconds + parseNumber(duration);
        if (type === 'SPEAKER' && speaker && endSeconds >= beginSeconds) {
          const { sourceIndex } = builder;
          segments.push({
            recording,
            sourceIndex,
            start,
            speaker,
            channel,
            beginSeconds,
            endSeconds,
          });
        } else if (!OTHER_RECORD_TYPE.test(type)) {
          const expected = 'Expected "SPEAKER id channel begin duration <NA> <NA> speaker".';
          builder.addWarning(start, lineEnd, `${expected} The line is left out.`);
        }
      }
    });
    return { ...buildFromSegments(builder, rttmFormat.name, segments), hasOnlySpeakers: true };
  },
};
