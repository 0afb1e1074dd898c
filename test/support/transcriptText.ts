import { readTranscript, type ReadOptions } from '../../src/core/formats/readTranscript.ts';
import type { Transcript } from '../../src/core/transcript/transcript.ts';

export function parseTranscriptText(
  text: string,
  path = 'input',
  options?: ReadOptions,
): Transcript {
  return readTranscript([{ path, text }], options);
}

export function getEntryWords({ entries, words, spellings }: Transcript, entry: number): string[] {
  const ids = words.ids.subarray(entries.wordOffsets[entry], entries.wordOffsets[entry + 1]);
  return Array.from(ids, (id) => spellings[id]);
}

/** `id: words` for each entry. */
export function formatEntries(transcript: Transcript): string[] {
  return transcript.entries.ids.map((id, entry) =>
    [`${id}:`, ...getEntryWords(transcript, entry)].join(' '),
  );
}
