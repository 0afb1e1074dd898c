import type { CorpusSystem } from '../../corpus/corpus.ts';
import type { Corpus } from '../../corpus/corpus.ts';

/**
 * A table's sources are systems, not transcribers, if on average they cover at least this fraction
 * of its utterances.
 */
const MIN_SYSTEM_COVERAGE = 0.8;
const MIN_UTTERANCES_TO_CLASSIFY = 5;

export function getTranscribers({ transcript }: CorpusSystem): readonly string[] | undefined {
  return transcript.entries.list?.transcribers;
}

/**
 * Whether any table has sources that each cover only part of the utterances, as in crowdsourcing.
 */
export function hasTranscribers({ systems }: Corpus): boolean {
  return systems.some(({ transcript }) => {
    const { transcribers, utteranceIds } = transcript.entries.list ?? {};
    const utteranceCount = new Set(transcribers && utteranceIds).size;
    const hasSystemCoverage =
      (transcribers?.length ?? 0) >=
      MIN_SYSTEM_COVERAGE * new Set(transcribers).size * utteranceCount;
    return (
      transcribers !== undefined &&
      (utteranceCount < MIN_UTTERANCES_TO_CLASSIFY || !hasSystemCoverage)
    );
  });
}

/** A file is one system. A table has one system per source, or none if `areTranscribers`. */
export function listSystemNames(system: CorpusSystem, areTranscribers: boolean): string[] {
  const transcribers = getTranscribers(system);
  return transcribers ? [...new Set(areTranscribers ? [] : transcribers)] : [system.name];
}
