import { MAX_STATE_ID } from '../formats/lattices/kaldiLatticeReader.ts';
import { SILENCE } from '../formats/lattices/lattice.ts';
import { ABSENT } from '../transcript/tokenizedTranscript.ts';
import type { TimedLatticeWord, ScoredLattice } from './scoredLattice.ts';
import type { SystemLattices } from './systemLattices.ts';

/** The features of Audhkhasi et al., IV-B. Their "word identity" is the token itself. */
export const PAPER_LATTICE_FEATURES = [
  'latticePosterior',
  'latticePosteriorEntropy',
  'latticeFrequency',
  'latticeFrequencyEntropy',
  'latticeDistinctWords',
  'latticeDistinctStates',
  'latticeAcousticScore',
  'latticeLanguageScore',
  'latticeSeconds',
] as const;

export const LATTICE_FEATURES = [
  ...PAPER_LATTICE_FEATURES,
  'latticeWordPosterior',
  'latticeRivalPosterior',
  'latticeSilencePosterior',
  'latticeDepth',
  'latticeRivalWordCount',
  'latticeBoundarySpread',
  'latticeMargin',
  'latticeAcousticMargin',
  'latticeLanguageMargin',
  'latticeStateRate',
  'latticeLongestStateShare',
] as const;

type LatticeFeatureValues = Partial<Record<(typeof LATTICE_FEATURES)[number], number>>;

/** In nats: wider than the beams that lattices are pruned to. */
const MAX_MARGIN = 15;

/** Computes the row of {@link LATTICE_FEATURES} for a word. */
export function computeLatticeRow(
  latticeSet: SystemLattices,
  scored: ScoredLattice,
  timedWord: TimedLatticeWord,
): number[] {
  const arcs = scored.findOverlappingArcs(timedWord.begin, timedWord.end);
  if (arcs.length === 0) {
    return LATTICE_FEATURES.map(() => NaN);
  }
  const { wordArc, competitorArc } = findBestArcs(scored, timedWord, arcs);
  const features: LatticeFeatureValues = {};
  Object.assign(
    features,
    computeCompetitionFeatures(scored, timedWord, arcs),
    computeOccurrenceFeatures(scored, timedWord, arcs, latticeSet.secondsPerTick),
    computeMarginFeatures(scored, wordArc, competitorArc),
    wordArc === ABSENT ? {} : computeScoreFeatures(latticeSet, scored, wordArc),
    wordArc === ABSENT ? {} : computeStateFeatures(scored, wordArc, latticeSet.secondsPerTick),
  );
  features.latticeDistinctStates = countDistinctStates(scored, timedWord, arcs);
  features.latticeSeconds = (timedWord.end - timedWord.begin) * latticeSet.secondsPerTick;
  return LATTICE_FEATURES.map((name) => features[name] ?? NaN);
}

function computeOverlap(
  { begins, ends }: ScoredLattice,
  arc: number,
  { begin, end }: TimedLatticeWord,
): number {
  return Math.min(end, ends[arc]) - Math.max(begin, begins[arc]);
}

/**
 * The distribution of words in the time range of `timedWord`, by posterior and by number of arcs.
 */
function computeCompetitionFeatures(
  scored: ScoredLattice,
  timedWord: TimedLatticeWord,
  arcs: number[],
): LatticeFeatureValues {
  const { posteriors, begins, ends, lattice } = scored;
  const masses = new Map<number, number>();
  const counts = new Map<number, number>();
  let depth = 0;
  let competitorMass = 0;
  let competitorWordCount = 0;
  for (const arc of arcs) {
    const word = lattice.words[arc];
    const overlap = computeOverlap(scored, arc, timedWord);
    const fraction = overlap / (timedWord.end - timedWord.begin);
    masses.set(word, (masses.get(word) ?? 0) + posteriors[arc] * fraction);
    counts.set(word, (counts.get(word) ?? 0) + 1);
    depth += fraction;
    if (word !== timedWord.word && word !== SILENCE) {
      competitorMass += posteriors[arc] * fraction;
      competitorWordCount += (posteriors[arc] * overlap) / (ends[arc] - begins[arc]);
    }
  }
  let maxCompetitorMass = 0;
  masses.forEach((mass, word) => {
    maxCompetitorMass =
      word === timedWord.word || word === SILENCE
        ? maxCompetitorMass
        : Math.max(maxCompetitorMass, mass);
  });
  return {
    latticePosterior: Math.min(1, masses.get(timedWord.word) ?? 0),
    latticePosteriorEntropy: computeEntropy([...masses.values()]),
    latticeFrequency: (counts.get(timedWord.word) ?? 0) / arcs.length,
    latticeFrequencyEntropy: computeEntropy([...counts.values()]),
    latticeDistinctWords: counts.size - Number(counts.has(SILENCE)),
    latticeRivalPosterior: Math.min(1, maxCompetitorMass),
    latticeSilencePosterior: Math.min(1, masses.get(SILENCE) ?? 0),
    latticeDepth: depth,
    latticeRivalWordCount: competitorMass > 0 ? competitorWordCount / competitorMass : 0,
  };
}

function computeEntropy(weights: number[]): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const probabilities = weights
    .map((weight) => weight / total)
    .filter((probability) => probability > 0);
  return probabilities.reduce((sum, probability) => sum - probability * Math.log(probability), 0);
}

function containsMidpoint(
  { begins, ends }: ScoredLattice,
  arc: number,
  timedWord: TimedLatticeWord,
): boolean {
  const midpoint = (timedWord.begin + timedWord.end) / 2;
  return begins[arc] <= midpoint && midpoint < ends[arc];
}

/**
 * For the arcs that have this word at its midpoint: their total posterior and mean boundary
 * distance.
 */
function computeOccurrenceFeatures(
  scored: ScoredLattice,
  timedWord: TimedLatticeWord,
  arcs: number[],
  secondsPerTick: number,
): LatticeFeatureValues {
  const { posteriors, begins, ends, lattice } = scored;
  let mass = 0;
  let weightedDistance = 0;
  for (const arc of arcs) {
    if (lattice.words[arc] === timedWord.word && containsMidpoint(scored, arc, timedWord)) {
      const distance =
        Math.abs(begins[arc] - timedWord.begin) + Math.abs(ends[arc] - timedWord.end);
      mass += posteriors[arc];
      weightedDistance += posteriors[arc] * distance;
    }
  }
  return {
    latticeWordPosterior: Math.min(1, mass),
    latticeBoundarySpread: (secondsPerTick * weightedDistance) / mass,
  };
}

/**
 * At the word's midpoint, finds the arc on the best path with the word, and on the best without it.
 */
function findBestArcs(
  scored: ScoredLattice,
  timedWord: TimedLatticeWord,
  arcs: number[],
): { wordArc: number; competitorArc: number } {
  const { costs } = scored.bestPaths;
  const best = { wordArc: ABSENT, competitorArc: ABSENT };
  for (const arc of arcs) {
    const side = scored.lattice.words[arc] === timedWord.word ? 'wordArc' : 'competitorArc';
    const isBetter = best[side] === ABSENT || costs[arc] < costs[best[side]];
    if (isBetter && containsMidpoint(scored, arc, timedWord)) {
      best[side] = arc;
    }
  }
  return best;
}

/**
 * The cost margin of the word's best path over the competitor's, with its acoustic and language
 * parts.
 */
function computeMarginFeatures(
  { bestPaths, acousticScale, lattice }: ScoredLattice,
  wordArc: number,
  competitorArc: number,
): LatticeFeatureValues {
  if (wordArc === ABSENT || competitorArc === ABSENT) {
    return { latticeMargin: wordArc === ABSENT ? -MAX_MARGIN : MAX_MARGIN };
  }
  const margin = bestPaths.costs[competitorArc] - bestPaths.costs[wordArc];
  const acoustic =
    acousticScale * (bestPaths.acousticCosts[competitorArc] - bestPaths.acousticCosts[wordArc]);
  const latticeMargin = Math.max(-MAX_MARGIN, Math.min(MAX_MARGIN, margin));
  return lattice.posteriors
    ? { latticeMargin }
    : { latticeMargin, latticeAcousticMargin: acoustic, latticeLanguageMargin: margin - acoustic };
}

/**
 * Scores per second. Kaldi pushes weights along paths, so its scores are those of the word's best
 * path.
 */
function computeScoreFeatures(
  latticeSet: SystemLattices,
  scored: ScoredLattice,
  arc: number,
): LatticeFeatureValues {
  const { lattice, bestPaths, begins, ends } = scored;
  const usesPathCosts = !lattice.hasWordCosts;
  const ticks = usesPathCosts ? lattice.times[lattice.times.length - 1] : ends[arc] - begins[arc];
  const acoustic = (usesPathCosts ? bestPaths : lattice).acousticCosts[arc];
  const total = (usesPathCosts ? bestPaths : scored).costs[arc];
  const language = lattice.posteriors ? NaN : total - scored.acousticScale * acoustic;
  const seconds = ticks * latticeSet.secondsPerTick;
  return { latticeAcousticScore: -acoustic / seconds, latticeLanguageScore: -language / seconds };
}

/** A word aligned to the wrong audio has very short and very long HMM state durations. */
function computeStateFeatures(
  { lattice, begins, ends }: ScoredLattice,
  arc: number,
  frameShift: number,
): LatticeFeatureValues {
  if (!lattice.states) {
    return {};
  }
  const { ids, starts } = lattice.states;
  const frameCount = ends[arc] - begins[arc];
  let stateChangeCount = 0;
  let stateDuration = 0;
  let maxStateDuration = 0;
  for (let frame = 0; frame < frameCount; frame++) {
    const isNew = frame === 0 || ids[starts[arc] + frame] !== ids[starts[arc] + frame - 1];
    stateChangeCount += Number(isNew);
    stateDuration = isNew ? 1 : stateDuration + 1;
    maxStateDuration = Math.max(maxStateDuration, stateDuration);
  }
  return {
    latticeStateRate: stateChangeCount / (frameCount * frameShift),
    latticeLongestStateShare: maxStateDuration / frameCount,
  };
}

/** For each transition id, the last `generation` in which it was counted. */
let lastGenerations: Int32Array | undefined;
let generation = 0;

function countDistinctStates(
  scored: ScoredLattice,
  timedWord: TimedLatticeWord,
  arcs: number[],
): number {
  const { lattice, begins, ends } = scored;
  if (!lattice.states) {
    return NaN;
  }
  const { ids, starts } = lattice.states;
  const generations = (lastGenerations ??= new Int32Array(MAX_STATE_ID));
  const currentGeneration = ++generation;
  let count = 0;
  for (const arc of arcs) {
    const offset = starts[arc] - begins[arc];
    const first = offset + Math.max(begins[arc], timedWord.begin);
    const last = offset + Math.min(ends[arc], timedWord.end);
    for (let index = first | 0; index < last; index++) {
      count += Number(generations[ids[index]] !== currentGeneration);
      generations[ids[index]] = currentGeneration;
    }
  }
  return count;
}
