import type { FileSystem } from '../../base/fileSystem.ts';
import type { Problem } from '../../base/problem.ts';
import type { Pairing } from './pairTranscripts.ts';
import { UNSCORED, type UtteranceMapping } from './utteranceSet.ts';

/** Returns the ids in `values`, of which each is an id or a file with an id first on each line. */
export function readExcludedIds(
  fileSystem: FileSystem,
  values: readonly string[],
  encoding?: string,
): Set<string> {
  const readIds = (path: string): string[] =>
    Array.from(fileSystem.readText(path, encoding).matchAll(/^\s*"?([^\s,;"]+)/gm), ([, id]) => id);
  return new Set(
    values.flatMap((value) =>
      fileSystem.exists(value) && !fileSystem.listDirectory(value) ? readIds(value) : value,
    ),
  );
}

/** Returns `pairing` without the utterances whose id, or whose recording's id, is in `ids`. */
export function excludeUtterances(pairing: Pairing, ids: ReadonlySet<string>): Pairing {
  const { utteranceIds, recordings, channels } = pairing.utteranceSet;
  const isRetained = (_: unknown, utterance: number): boolean =>
    !ids.has(utteranceIds[utterance]) && !ids.has(recordings[utterance]);
  let utteranceCount = 0;
  const newIndices = utteranceIds.map((id, utterance) =>
    isRetained(id, utterance) ? utteranceCount++ : UNSCORED,
  );
  const renumber = (utterance: number): number =>
    utterance < 0 ? utterance : newIndices[utterance];
  const remap = (mapping: UtteranceMapping): UtteranceMapping => ({
    ...mapping,
    utterances: mapping.utterances.map(renumber),
    wordUtterances: mapping.wordUtterances?.map(renumber),
    coveringEntries: mapping.coveringEntries?.filter(isRetained),
  });
  return {
    utteranceSet: {
      ...pairing.utteranceSet,
      utteranceCount,
      utteranceIds: utteranceIds.filter(isRetained),
      recordings: recordings.filter(isRetained),
      channels: channels?.filter(isRetained),
    },
    mappings: pairing.mappings.map(remap),
    mapEvidence(transcript) {
      const mapping = pairing.mapEvidence(transcript);
      return mapping && remap(mapping);
    },
  };
}

/** Warns of the `ids` that name no utterance, since they may be mistyped. */
export function findUnknownIds({ utteranceSet }: Pairing, ids: ReadonlySet<string>): Problem[] {
  const knownIds = new Set([...utteranceSet.utteranceIds, ...utteranceSet.recordings]);
  const unknownIds = [...ids].filter((id) => !knownIds.has(id));
  const message = `--exclude names no file or utterance by ${unknownIds.length} of its ids, such as "${unknownIds[0]}".`;
  return unknownIds.length > 0 ? [{ severity: 'warning', message }] : [];
}
