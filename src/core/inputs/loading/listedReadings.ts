import type { FileSystem } from '../../base/fileSystem.ts';
import { createTagReader } from '../../formats/readers/revNlpTags.ts';
import { Markup, type Transcript, type Words } from '../../transcript/transcript.ts';
import { Vocabulary } from '../../transcript/vocabulary.ts';
import { READINGS, readNlpAnnotations } from './nlpAnnotations.ts';

/**
 * Returns `reference` with each tagged run of words as an alternation of those words and the
 * readings that `path` lists for the tag. A reading has the span and times of the run's first word.
 */
export function withListedReadings(
  fileSystem: FileSystem,
  reference: Transcript,
  path: string,
): Transcript {
  const readingsBySource = readNlpAnnotations(fileSystem, reference, path, READINGS);
  const readTags = createTagReader(reference, 'tags');
  const { entries, words } = reference;
  const vocabulary = new Vocabulary();
  const idBySpelling = vocabulary.internAll(reference.spellings);
  const ids: number[] = [];
  const originalWords: number[] = [];
  const addWord = (id: number, originalWord: number): void => {
    ids.push(id);
    originalWords.push(originalWord);
  };
  const wordOffsets = new Int32Array(entries.wordOffsets.length);
  entries.sources.forEach((sourceIndex, entry) => {
    const entryEnd = entries.wordOffsets[entry + 1];
    for (let first = entries.wordOffsets[entry], end = first; first < entryEnd; first = end) {
      const tagId = readTags(first).at(0)?.id;
      const candidates = (tagId && readingsBySource[sourceIndex][tagId]?.candidates) || [];
      if (candidates.length === 0) {
        addWord(idBySpelling[words.ids[end++]], first);
        continue;
      }
      addWord(Markup.Open, first);
      for (; end < entryEnd && readTags(end).at(0)?.id === tagId; end++) {
        addWord(idBySpelling[words.ids[end]], end);
      }
      for (const { verbalization } of candidates) {
        const spellings = verbalization.join(' ').match(/\S+/g);
        addWord(Markup.Next, first);
        const readingIds = spellings?.map((spelling) => vocabulary.intern(spelling));
        (readingIds ?? [Markup.Null]).forEach((id) => addWord(id, first));
      }
      addWord(Markup.Close, first);
    }
    wordOffsets[entry + 1] = ids.length;
  });
  return {
    ...reference,
    spellings: vocabulary.words,
    entries: { ...entries, wordOffsets },
    words: { ...selectColumns(words, originalWords), ids: Int32Array.from(ids) },
  };
}

function selectColumns(words: Words, indices: readonly number[]): Omit<Words, 'ids'> {
  const selectIntegers = (column: Int32Array): Int32Array =>
    Int32Array.from(indices, (index) => column[index]);
  const selectNumbers = (column?: Float64Array): Float64Array | undefined =>
    column && Float64Array.from(indices, (index) => column[index]);
  return {
    starts: selectIntegers(words.starts),
    ends: selectIntegers(words.ends),
    beginSeconds: selectNumbers(words.beginSeconds),
    durationSeconds: selectNumbers(words.durationSeconds),
    speakers: words.speakers && { ...words.speakers, ids: selectIntegers(words.speakers.ids) },
  };
}
