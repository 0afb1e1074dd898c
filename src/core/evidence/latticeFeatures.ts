import type { Lattice } from '../formats/lattices/lattice.ts';
import { allocateFeatureTable } from '../learning/featureTable.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { groupSpansById, setWordRow, type EntrySpan } from './entrySpans.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';
import { createEvidenceTable, getCachedTables, type EvidenceTable } from './evidenceTable.ts';
import { LATTICE_FEATURES, computeLatticeRow } from './latticeWordFeatures.ts';
import { alignWordsToLattice, ScoredLattice, type TimedLatticeWord } from './scoredLattice.ts';
import {
  findLatticePath,
  getSystemLattices,
  getAcousticScale,
  type SystemLattices,
} from './systemLattices.ts';
import { getWordTimes } from './wordTimes.ts';
import { getWrittenTimes } from './writtenTimes.ts';

/**
 * Computes {@link LATTICE_FEATURES} for each hypothesis, from the lattices next to its file. Given
 * `latticeSource`, uses that system's lattices instead.
 */
export function computeLatticeFeatures(
  context: EvidenceContext,
  hypotheses: readonly TokenizedTranscript[],
  latticeSource?: TokenizedTranscript,
): (EvidenceTable | undefined)[] {
  const latticeSets = hypotheses.map((tokenized) =>
    getSystemLattices(context, latticeSource ?? tokenized),
  );
  return hypotheses.map((tokenized, index) => {
    const latticeSet = latticeSets[index];
    const withSameLattices = hypotheses.filter(
      (_, otherIndex) => latticeSets[otherIndex] === latticeSet,
    );
    const tables =
      latticeSet &&
      getCachedTables(context, latticeSet, withSameLattices, (uncached) =>
        computeTables(context, latticeSet, uncached),
      );
    return tables?.[withSameLattices.indexOf(tokenized)];
  });
}

function computeTables(
  context: EvidenceContext,
  latticeSet: SystemLattices,
  hypotheses: readonly TokenizedTranscript[],
): (EvidenceTable | undefined)[] {
  const tables = hypotheses.map((tokenized) =>
    allocateFeatureTable(LATTICE_FEATURES, tokenized.tokens.length),
  );
  const groups = groupSpansById(hypotheses);
  let completedCount = 0;
  for (const [id, group] of groups) {
    context.progress.report('Scoring lattices', completedCount++ / groups.size);
    const lattice = latticeSet.lattices.get(id);
    if (!lattice) {
      continue;
    }
    const queries = group.map(({ hypothesisIndex, span }) =>
      createQuery(context, latticeSet, hypotheses[hypothesisIndex], span),
    );
    const scale = getAcousticScale(context, latticeSet, lattice);
    const getDependencies = (): unknown[] => [
      lattice,
      scale,
      latticeSet.acousticScale,
      latticeSet.secondsPerTick,
      ...queries.flatMap(getQueryDependencies),
    ];
    const cacheKey = `lattice features ${latticeSet.files[0]} ${id} ${hypotheses[0].transcript.path}`;
    const rows = getEvidence(context).crossEditCache.getOrCompute(cacheKey, getDependencies, () =>
      computeRows(latticeSet, lattice, scale, queries),
    );
    group.forEach(({ hypothesisIndex, span }, index) => {
      rows[index].forEach((row, word) => setWordRow(tables[hypothesisIndex], span, word, row));
    });
  }
  return tables.map((table) => createEvidenceTable(table, latticeSet.files));
}

/** The words of an entry span, to look up in a lattice. */
interface LatticeQuery {
  /** Whether the words come from the system that produced the lattice. */
  readonly isSameSystem: boolean;
  readonly words: number[];
  /** Returns the word at `index`, with the times from its transcript. */
  readonly getTimedWord: (index: number) => TimedLatticeWord;
}

function createQuery(
  context: EvidenceContext,
  latticeSet: SystemLattices,
  tokenized: TokenizedTranscript,
  span: EntrySpan,
): LatticeQuery {
  const { transcript } = tokenized;
  const words = latticeSet.getWordIds(transcript, span);
  const isSameSystem = findLatticePath(context, tokenized) === latticeSet.files[0];
  const getTimedWord = (index: number): TimedLatticeWord => {
    const times = isSameSystem
      ? getWrittenTimes(context, transcript)
      : getWordTimes(context, tokenized);
    const begin = toTicks(latticeSet, times.beginSeconds[span.words[index]]);
    return {
      word: words[index],
      begin,
      end: toTicks(latticeSet, times.endSeconds[span.words[index]]),
    };
  };
  return { isSameSystem, words, getTimedWord };
}

function getQueryDependencies({ isSameSystem, words, getTimedWord }: LatticeQuery): unknown[] {
  const dependencies: unknown[] = [isSameSystem];
  for (let index = 0; index < words.length; index++) {
    const { word, begin, end } = getTimedWord(index);
    dependencies.push(word, begin, end);
  }
  return dependencies;
}

/** For each query, the row of each word. */
function computeRows(
  latticeSet: SystemLattices,
  lattice: Lattice,
  scale: number,
  queries: readonly LatticeQuery[],
): number[][][] {
  const scored = new ScoredLattice(lattice, scale);
  // The entries of an N-best list have most of their words in common.
  const rows = new Map<string, number[]>();
  return queries.map((query) =>
    assignWordTimes(scored, query).map((timedWord) => {
      const key = `${timedWord.word} ${timedWord.begin} ${timedWord.end}`;
      const row = rows.get(key) ?? computeLatticeRow(latticeSet, scored, timedWord);
      rows.set(key, row);
      return row;
    }),
  );
}

/**
 * Words of the lattice's own system get the times of their lattice path, because a CTM's times may
 * be averages over paths. Another system's words, and words with no arc, keep their transcript
 * times.
 */
function assignWordTimes(
  scored: ScoredLattice,
  { isSameSystem, words, getTimedWord }: LatticeQuery,
): TimedLatticeWord[] {
  const transcriptTimes = isSameSystem ? [] : words.map((_, index) => getTimedWord(index));
  if (transcriptTimes.some(({ begin, end }) => end > begin)) {
    return transcriptTimes;
  }
  return alignWordsToLattice(scored.lattice, scored.costs, words).map((timedWord, index) =>
    timedWord.end > timedWord.begin ? timedWord : getTimedWord(index),
  );
}

/**
 * Rounds to frames or milliseconds, so that rounding error does not make adjacent words overlap.
 */
function toTicks({ format, secondsPerTick }: SystemLattices, seconds: number): number {
  return format === 'kaldi'
    ? Math.round(seconds / secondsPerTick)
    : Math.round(seconds * 1000) / 1000;
}
