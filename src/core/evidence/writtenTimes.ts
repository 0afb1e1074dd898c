import { getStem } from '../formats/fileNames.ts';
import { readTranscript } from '../formats/readTranscript.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';

/** For each word of a transcript; NaN where unknown. */
export interface WordTimes {
  readonly beginSeconds: Float64Array;
  readonly endSeconds: Float64Array;
  /** The source files of the times, other than the transcript itself. */
  readonly files: readonly string[];
}

/** The transcript's own times, or those of the CTM with its stem: `m2.nbest.ctm` for `m2.nbest.txt`. */
export function getWrittenTimes(context: EvidenceContext, transcript: Transcript): WordTimes {
  return getEvidence(context).getOrLoad(loadWrittenTimes, transcript);
}

function loadWrittenTimes(context: EvidenceContext, transcript: Transcript): WordTimes {
  return getInlineTimes(transcript) ?? readSiblingCtmTimes(context, transcript);
}

function getInlineTimes({
  words: { beginSeconds, durationSeconds },
}: Transcript): WordTimes | undefined {
  if (!beginSeconds || !durationSeconds) {
    return undefined;
  }
  const endSeconds = beginSeconds.map((begin, word) => begin + durationSeconds[word]);
  return { beginSeconds, endSeconds, files: [] };
}

function readSiblingCtmTimes(context: EvidenceContext, transcript: Transcript): WordTimes {
  const { fileSystem, settings } = context;
  const beginSeconds = new Float64Array(transcript.words.ids.length).fill(NaN);
  const endSeconds = beginSeconds.slice();
  const name = `${getStem(fileSystem.getBaseName(transcript.path))}.ctm`;
  const path = fileSystem.resolve(fileSystem.getParent(transcript.path), name);
  const readCtm = (): Transcript =>
    getEvidence(context).crossEditCache.getOrCompute(
      `times ${path}`,
      (versioned) => [versioned.getFileVersion(path), settings.encoding],
      () => readTranscript([{ path, text: fileSystem.readText(path, settings.encoding) }]),
    );
  const timingSource = fileSystem.exists(path)
    ? getEvidence(context).catchAsWarnings(readCtm)
    : undefined;
  const sourceTimes = timingSource && getInlineTimes(timingSource);
  if (!sourceTimes) {
    return { beginSeconds, endSeconds, files: [] };
  }

  const sourceEntries = new Map(timingSource.entries.ids.map((id, entry) => [id, entry]));
  transcript.entries.ids.forEach((id, entry) => {
    const sourceEntry = sourceEntries.get(id);
    if (
      sourceEntry !== undefined &&
      getEntryText(timingSource, sourceEntry) === getEntryText(transcript, entry)
    ) {
      const [first, last] = timingSource.entries.wordOffsets.subarray(sourceEntry, sourceEntry + 2);
      const offset = transcript.entries.wordOffsets[entry];
      beginSeconds.set(sourceTimes.beginSeconds.subarray(first, last), offset);
      endSeconds.set(sourceTimes.endSeconds.subarray(first, last), offset);
    }
  });
  return { beginSeconds, endSeconds, files: [path] };
}

function getEntryText({ entries, words, spellings }: Transcript, entry: number): string {
  let text = '';
  for (let word = entries.wordOffsets[entry]; word < entries.wordOffsets[entry + 1]; word++) {
    text += `${spellings[words.ids[word]]} `;
  }
  return text;
}
