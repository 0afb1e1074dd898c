import { withoutSpaces } from '../../transcript/characters.ts';
import type { Format } from '../format.ts';
import {
  JsonObject,
  parseDocuments,
  startsWithJson,
  takeDocuments,
  type Json,
} from '../json/jsonDocuments.ts';
import { findSeconds, findString, findValue, toLabel } from '../json/jsonPath.ts';
import { addJsonWords } from '../json/jsonWords.ts';
import { buildFromSegments, type SpeakerSegment } from './speakerSegments.ts';

/** MeetEval's and CHiME's segments: `{session_id, speaker, start_time, end_time, words}`. */
export const seglstFormat: Format = {
  name: 'seglst',
  matchesSample: ({ source }) =>
    startsWithJson(source.text) && isSegment(parseDocuments(source)[0]),
  read(builder) {
    const segments: SpeakerSegment[] = [];
    builder.forEachSource((source) => {
      for (const document of takeDocuments(source)) {
        const start = document instanceof JsonObject ? document.start : 0;
        const words = findString(document, 'words');
        if (!words || !isSegment(document)) {
          const message = 'Expected "session_id", and a string of "words".';
          builder.problems.add({ source, start, end: start + 1 }, 'error', message);
          continue;
        }
        segments.push({
          recording: withoutSpaces(toLabel(findValue(document, 'session_id'))),
          sourceIndex: builder.sourceIndex,
          start,
          speaker: toLabel(findValue(document, 'speaker')),
          beginSeconds: findSeconds(document, 'start_time'),
          endSeconds: findSeconds(document, 'end_time'),
          addWords: () => addJsonWords(builder, words),
        });
      }
    });
    return buildFromSegments(builder, seglstFormat.name, segments);
  },
};

function isSegment(document: Json): boolean {
  return toLabel(findValue(document, 'session_id')) !== '' && !!findString(document, 'words');
}
