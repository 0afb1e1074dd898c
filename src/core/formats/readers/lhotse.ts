import { withoutSpaces } from '../../transcript/characters.ts';
import type { Format } from '../format.ts';
import {
  JsonObject,
  parseDocuments,
  startsWithJson,
  takeDocuments,
  type Json,
} from '../json/jsonDocuments.ts';
import { findAllValues, findNumber, findString, findValue, toLabel } from '../json/jsonPath.ts';
import { addJsonWords } from '../json/jsonWords.ts';

/** Lhotse's cuts. Each is an utterance, whose words are those of its supervisions. */
export const lhotseFormat: Format = {
  name: 'lhotse',
  matchesSample: ({ source }) => startsWithJson(source.text) && isCut(parseDocuments(source)[0]),
  read(builder) {
    const speakers: string[] = [];
    const audioPaths: string[] = [];
    const audioOffsets: number[] = [];
    builder.forEachSource((source) => {
      for (const cut of takeDocuments(source)) {
        const id = findString(cut, 'id');
        if (!id || !isCut(cut)) {
          const start = cut instanceof JsonObject ? cut.start : 0;
          const message = 'Expected a cut with "id" and "supervisions".';
          builder.problems.add({ source, start, end: start + 1 }, 'error', message);
          continue;
        }
        builder.addEntry(withoutSpaces(id.value), id.start, id.end);
        const supervisions = listSupervisions(cut);
        for (const supervision of supervisions) {
          const firstWord = builder.words.count;
          const text = findString(supervision, 'text');
          if (text) {
            addJsonWords(builder, text);
          }
          builder.words.speakers.fill(getSpeaker(supervision), firstWord, builder.words.count);
        }
        speakers.push(getSpeaker(supervisions.at(0) ?? null));
        audioPaths.push(toLabel(findValue(cut, 'recording.sources.0.source')));
        audioOffsets.push(findNumber(cut, 'start') || 0);
      }
    });
    builder.validateUniqueKeys();
    return builder.finish(lhotseFormat.name, 'id', {
      ...(speakers.some(Boolean) && { speakers }),
      ...(audioPaths.some(Boolean) && { audioPaths, audioOffsets }),
    });
  },
};

function isCut(document: Json): boolean {
  return Array.isArray(findValue(document, 'supervisions|tracks.*.cut.supervisions'));
}

function getSpeaker(supervision: Json): string {
  return toLabel(findValue(supervision, 'speaker'));
}

/** In order of time. A mixed cut has tracks, each with its own offset. */
function listSupervisions(cut: Json): Json[] {
  return findAllValues(cut, 'tracks.*|.')
    .flatMap((track) =>
      findAllValues(track, 'cut.supervisions.*|supervisions.*').map((supervision) => ({
        supervision,
        beginSeconds: (findNumber(track, 'offset') || 0) + findNumber(supervision, 'start'),
      })),
    )
    .sort((first, second) => first.beginSeconds - second.beginSeconds)
    .map(({ supervision }) => supervision);
}
