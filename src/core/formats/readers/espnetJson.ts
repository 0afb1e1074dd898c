import type { Source } from '../../base/source.ts';
import type { Format } from '../format.ts';
import { JsonObject, parseDocuments, startsWithJson, type Json } from '../json/jsonDocuments.ts';
import { findString, findValue, toLabel } from '../json/jsonPath.ts';
import { addJsonWord, splitJsonString } from '../json/jsonWords.ts';

const HYPOTHESIS_PATH = 'output.0.rec_text';
const REFERENCE_PATH = 'output.0.text';
const WORD_SEPARATOR = /▁|<space>|<eos>|<blank>/g;

/** ESPnet 1's `data.json`, which holds each utterance's reference and best hypothesis. */
export const espnetJsonFormat: Format = {
  name: 'espnet1',
  matchesSample: ({ source }) =>
    startsWithJson(source.text) && hasField([source], `${HYPOTHESIS_PATH}|${REFERENCE_PATH}`),
  listParts: (sources) => ({ hasReference: hasBothTexts(sources), systems: ['rec_text'] }),
  read(builder, { part }) {
    const hasReference = hasBothTexts(builder.sources);
    const isReference = hasReference
      ? part === 'reference'
      : !hasField(builder.sources, HYPOTHESIS_PATH);
    const speakers: string[] = [];
    builder.forEachSource((source) => {
      for (const [id, utterance] of listUtterances(source)) {
        const start = utterance instanceof JsonObject ? utterance.start : 0;
        builder.addEntry(id, start, start);
        speakers.push(toLabel(findValue(utterance, 'utt2spk')));
        const text = findString(utterance, isReference ? REFERENCE_PATH : HYPOTHESIS_PATH);
        if (text) {
          // Spaces of the same length preserve the offsets.
          const value = text.value.replace(WORD_SEPARATOR, ({ length }) => ' '.repeat(length));
          const words = splitJsonString(source.text, { value, start: text.start, end: text.end });
          words.forEach((word) => addJsonWord(builder, word));
        }
      }
    });
    builder.validateUniqueKeys();
    const details = speakers.some(Boolean) ? { speakers } : {};
    const transcript = builder.finish(espnetJsonFormat.name, 'id', details);
    return hasReference ? { ...transcript, part: isReference ? 'text' : 'rec_text' } : transcript;
  },
};

function listUtterances(source: Source): [string, Json][] {
  const utterances = findValue(parseDocuments(source)[0], 'utts');
  return utterances instanceof JsonObject
    ? utterances.keys.map((id, index) => [id, utterances.values[index]])
    : [];
}

function hasField(sources: readonly Source[], path: string): boolean {
  return sources.some((source) =>
    listUtterances(source).some(([, utterance]) => findString(utterance, path)),
  );
}

function hasBothTexts(sources: readonly Source[]): boolean {
  return hasField(sources, HYPOTHESIS_PATH) && hasField(sources, REFERENCE_PATH);
}
