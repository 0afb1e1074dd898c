import { FIRST_WORD_ID, MARKUP_SPELLINGS, type Transcript } from './transcript.ts';

/**
 * Returns a transcript with the sources, entries and words of all `transcripts`, in order. It has
 * the path and format of the first, and only the optional columns that locate a word in the audio.
 */
export function concatenateTranscripts(transcripts: readonly Transcript[]): Transcript {
  const spellings = [...MARKUP_SPELLINGS];
  const sourceColumns: Int32Array[] = [];
  const wordIdColumns: Int32Array[] = [];
  const offsetColumns: Int32Array[] = [Int32Array.of(0)];
  let sourceCount = 0;
  let wordCount = 0;
  for (const { sources, entries, words, spellings: ownSpellings } of transcripts) {
    const firstId = spellings.length;
    ownSpellings.forEach((spelling) => spellings.push(spelling));
    sourceColumns.push(entries.sources.map((source) => sourceCount + source));
    wordIdColumns.push(words.ids.map((id) => (id < FIRST_WORD_ID ? id : firstId + id)));
    offsetColumns.push(entries.wordOffsets.subarray(1).map((offset) => wordCount + offset));
    sourceCount += sources.length;
    wordCount += words.ids.length;
  }
  const joinOffsets = (table: 'entries' | 'words', key: 'starts' | 'ends'): Int32Array =>
    joinColumns(
      Int32Array,
      transcripts.map((transcript) => transcript[table][key]),
    );
  const joinTimes = (
    table: 'entries' | 'words',
    getColumn: (transcript: Transcript) => Float64Array | undefined,
  ): Float64Array | undefined => {
    const getTimes = (transcript: Transcript): Float64Array =>
      getColumn(transcript) ?? new Float64Array(transcript[table].starts.length).fill(NaN);
    return transcripts.some(getColumn)
      ? joinColumns(Float64Array, transcripts.map(getTimes))
      : undefined;
  };
  const [{ path, format, keyType, entries: firstEntries }] = transcripts;
  return {
    path,
    format,
    keyType,
    sources: transcripts.flatMap(({ sources }) => sources),
    spellings,
    problems: [],
    entries: {
      ids: transcripts.flatMap(({ entries }) => entries.ids),
      wordOffsets: joinColumns(Int32Array, offsetColumns),
      sources: joinColumns(Int32Array, sourceColumns),
      starts: joinOffsets('entries', 'starts'),
      ends: joinOffsets('entries', 'ends'),
      beginSeconds: joinTimes('entries', ({ entries }) => entries.beginSeconds),
      endSeconds: joinTimes('entries', ({ entries }) => entries.endSeconds),
      // An utterance is represented by its entry in the first transcript.
      channels: firstEntries.channels,
      audioPaths: firstEntries.audioPaths,
      audioOffsets: firstEntries.audioOffsets,
    },
    words: {
      ids: joinColumns(Int32Array, wordIdColumns),
      starts: joinOffsets('words', 'starts'),
      ends: joinOffsets('words', 'ends'),
      beginSeconds: joinTimes('words', ({ words }) => words.beginSeconds),
      durationSeconds: joinTimes('words', ({ words }) => words.durationSeconds),
    },
  };
}

function joinColumns<Column extends Int32Array | Float64Array>(
  ColumnType: new (length: number) => Column,
  columns: readonly ArrayLike<number>[],
): Column {
  const joined = new ColumnType(columns.reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const column of columns) {
    joined.set(column, offset);
    offset += column.length;
  }
  return joined;
}
