import { EditDistance } from '../diversity/editDistance.ts';
import { sum } from '../numeric/vectors.ts';
import { countErrors } from '../alignment/errorCounts.ts';
import type { DistanceTable, ScoredLists } from './rescoringCriterion.ts';
import { getEntryCount, type NbestFeatureLists } from './nbestFeatureLists.ts';
import type { WeightPrior } from './trainWeights.ts';
import { InputError } from '../base/problem.ts';
import {
  getPhrase,
  getTokens,
  type TokenizedTranscript,
} from '../transcript/tokenizedTranscript.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import type { RescoringCandidates } from './rescoringCandidates.ts';

/** The penalty, in errors, for a weight change that moves a typical entry's score by 1. */
const FEATURE_PENALTY = 0.1;
const WORD_PENALTY = 0.3;
/**
 * A word gets a weight if its count differs between the entries of at least this many utterances.
 */
const MIN_UTTERANCES_PER_WORD = 3;
/** About one minute of computation and 100 MB. */
const MAX_ENTRY_PAIRS = 50_000_000;

/** The training data of one system. */
export interface RescoringTrainingSet {
  readonly candidates: RescoringCandidates;
  /** The tokens that have weights. Their weights follow the feature weights. */
  readonly tokens: readonly number[];
  readonly lists: ScoredLists;
  readonly prior: WeightPrior;
}

export function createRescoringTrainingSet(
  evaluation: Evaluation,
  reference: TokenizedTranscript,
  candidates: RescoringCandidates,
  hasWordFeatures: boolean,
): RescoringTrainingSet {
  const { utteranceIds, scorer, progress } = evaluation;
  const tokens = hasWordFeatures ? findContestedTokens(candidates, utteranceIds.length) : [];
  const lists = candidates.buildLists(candidates.features, tokens);
  const errors = utteranceIds.flatMap((_, utterance) => {
    progress.report(`Scoring ${candidates.system.name}`, utterance / utteranceIds.length);
    const referencePhrase = getPhrase(reference, utterance);
    return candidates
      .getEntries(utterance)
      .map(
        (tokenized) =>
          countErrors(scorer.score(referencePhrase, getPhrase(tokenized, utterance))).errors,
      );
  });
  const weights = new Float64Array(candidates.features.length + tokens.length);
  const penalties = weights.map((_, index) =>
    index < candidates.features.length
      ? FEATURE_PENALTY * (computeMeanSquare(lists, index) || 1)
      : WORD_PENALTY,
  );
  weights.set(candidates.features.map(({ decoderWeight }) => decoderWeight));
  const scoredLists = { ...lists, errors: Float64Array.from(errors) };
  return { candidates, tokens, lists: scoredLists, prior: { weights, penalties } };
}

export function computeDistanceTables(
  { utteranceIds, progress }: Evaluation,
  systems: readonly RescoringCandidates[],
): DistanceTable[] {
  const pairs = systems.flatMap((_, second) =>
    systems.slice(0, second).map((_, first) => ({ first, second })),
  );
  const countEntries = (system: number, utterance: number): number =>
    systems[system].starts[utterance + 1] - systems[system].starts[utterance];
  const pairCount = sum(
    utteranceIds.map((_, utterance) =>
      sum(
        pairs.map(
          ({ first, second }) => countEntries(first, utterance) * countEntries(second, utterance),
        ),
      ),
    ),
  );
  if (pairCount > MAX_ENTRY_PAIRS) {
    const message = `These lists make ${pairCount} pairs of entries, and the limit is ${MAX_ENTRY_PAIRS}. Give a smaller --depth.`;
    throw InputError.fromMessage(undefined, message);
  }
  const editDistance = new EditDistance(progress);
  return pairs.map(({ first, second }, pairIndex) => {
    const distances = utteranceIds.map((_, utterance) => {
      progress.report(
        'Comparing entries',
        (pairIndex + utterance / utteranceIds.length) / pairs.length,
      );
      const [rows, columns] = [first, second].map((system) =>
        systems[system].getEntries(utterance).map((tokenized) => getTokens(tokenized, utterance)),
      );
      return Uint16Array.from(
        rows.flatMap((row) => columns.map((column) => editDistance.computeDistance(row, column))),
      );
    });
    return { first, second, distances };
  });
}

function findContestedTokens(candidates: RescoringCandidates, utteranceCount: number): number[] {
  const counts = new Map<number, number>();
  for (let utterance = 0; utterance < utteranceCount; utterance++) {
    const deltas = candidates
      .getEntries(utterance)
      .flatMap((_, rank) => candidates.computeTokenCountDeltas(utterance, rank));
    for (const token of new Set(deltas.map(([token]) => token))) {
      counts.set(token, (counts.get(token) ?? 0) + 1);
    }
  }
  return [...counts]
    .filter(([, count]) => count >= MIN_UTTERANCES_PER_WORD)
    .map(([token]) => token);
}

function computeMeanSquare(lists: NbestFeatureLists, feature: number): number {
  const { attributes, values } = lists.features;
  let total = 0;
  attributes.forEach((attribute, cell) => {
    total += attribute === feature ? (values?.[cell] ?? 1) ** 2 : 0;
  });
  return total / getEntryCount(lists);
}
