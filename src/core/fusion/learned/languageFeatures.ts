import {
  SENTENCE_END_KEY,
  SENTENCE_START_KEY,
  type LanguageModel,
} from '../../learning/languageModel.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { CandidateBatch } from './candidateBatch.ts';
import type { WordContext } from './contextFeatures.ts';
import type { EnsembleStatistics } from './ensembleStatistics.ts';
import type { TokenProperties } from './tokenProperties.ts';
import type { SlotCandidate } from './utteranceCandidates.ts';

/** A word that recurs within this many words may belong to a restart. */
const MAX_REPEAT_DISTANCE = 4;
/** A repetition loop is sought within this many words. */
const LOOP_RADIUS = 40;
/** Longer runs of null words are not measured further. */
const MAX_RUN_LENGTH = 20;

/** Adds word frequency, and the marks of disfluent speech, which many systems omit. */
export function addWordFeatures(
  batch: CandidateBatch,
  { tokenProperties }: EnsembleStatistics,
): void {
  const descriptions = batch.candidates.map(({ token }) => tokenProperties.describeToken(token));
  batch.addWithCompetitor('zipf', ({ row }) => descriptions[row].zipf);
  batch.addFeature(
    'zipfOverRival',
    ({ row, competitor }) => descriptions[row].zipf - descriptions[competitor.row].zipf,
  );
  batch.addWithCompetitor('hasDigit', ({ row }) => Number(descriptions[row].hasDigit));
  batch.addWithCompetitor('isFiller', ({ token }) =>
    Number(tokenProperties.describeSpeech(token).isFiller),
  );
  batch.addWithCompetitor('repeatDistance', findRepeatDistance);
  batch.addWithCompetitor('gapLength', measureGap);
  batch.addWithCompetitor('disputeLength', measureDispute);
  batch.addWithCompetitor('loopCount', countLoopRepeats);
  batch.addFeature('nullWeight', getNullWeight);
  batch.addFeature('edgeDistance', ({ candidateSet, slot }) =>
    Math.min(slot, candidateSet.network.slotCount - 1 - slot, MAX_REPEAT_DISTANCE),
  );
}

/** The weight of the voters that have no word in the candidate's slot. */
export function getNullWeight({ candidateSet, slot }: SlotCandidate): number {
  return (
    candidateSet.candidatesBySlot[slot].find(({ token }) => token === Markup.Null)?.weight ?? 0
  );
}

/** How often the top voter has the word and its predecessor nearby. */
function countLoopRepeats({ candidateSet, slot, token, topVoter }: SlotCandidate): number {
  if (token === Markup.Null) {
    return NaN;
  }
  const { tokens } = topVoter;
  const position = candidateSet.countPrecedingWords(slot, topVoter);
  const previous = candidateSet.getPreviousToken(slot, topVoter);
  const end = Math.min(tokens.length, position + LOOP_RADIUS);
  let count = 0;
  for (let index = Math.max(1, position - LOOP_RADIUS); index < end; index++) {
    count += Number(
      index !== position && tokens[index] === token && tokens[index - 1] === previous,
    );
  }
  return count;
}

/** The distance to the same word in the top voter's hypothesis, capped. */
function findRepeatDistance({ candidateSet, slot, token, topVoter }: SlotCandidate): number {
  if (token === Markup.Null) {
    return NaN;
  }
  const { tokens } = topVoter;
  const position = candidateSet.countPrecedingWords(slot, topVoter);
  let distance = 1;
  while (
    distance <= MAX_REPEAT_DISTANCE &&
    (position < distance || tokens[position - distance] !== token) &&
    (position + distance >= tokens.length || tokens[position + distance] !== token)
  ) {
    distance++;
  }
  return distance;
}

/** For a null candidate, the number of adjacent slots in which its top voter has no word. */
function measureGap(candidate: SlotCandidate): number {
  const { candidateSet, token, topVoter } = candidate;
  return token === Markup.Null
    ? measureRun(candidate, (slot) => candidateSet.getToken(slot, topVoter) === Markup.Null)
    : NaN;
}

/** The number of adjacent slots in which the top voter differs from the competitor's. */
function measureDispute(candidate: SlotCandidate): number {
  const { candidateSet, topVoter, competitor } = candidate;
  return measureRun(
    candidate,
    (slot) =>
      candidateSet.getToken(slot, topVoter) !== candidateSet.getToken(slot, competitor.topVoter),
  );
}

function measureRun(
  { candidateSet, slot }: SlotCandidate,
  isInRun: (slot: number) => boolean,
): number {
  let start = slot;
  let end = slot + 1;
  while (end - start < MAX_RUN_LENGTH && start > 0 && isInRun(start - 1)) {
    start--;
  }
  while (end - start < MAX_RUN_LENGTH && end < candidateSet.network.slotCount && isInRun(end)) {
    end++;
  }
  return end - start;
}

/** The log probability of `token` and the two words after it, in `context`. */
export function scoreInContext(
  languageModel: LanguageModel,
  tokenProperties: TokenProperties,
  token: number,
  context: WordContext,
): number {
  const farLeft = getLanguageModelKey(tokenProperties, context.farLeft, SENTENCE_START_KEY);
  const left = getLanguageModelKey(tokenProperties, context.left, SENTENCE_START_KEY);
  const right = getLanguageModelKey(tokenProperties, context.right, SENTENCE_END_KEY);
  const farRight = getLanguageModelKey(tokenProperties, context.farRight, SENTENCE_END_KEY);
  const word = getLanguageModelKey(tokenProperties, token, left);
  const isNull = token === Markup.Null;
  return (
    (isNull ? 0 : languageModel.computeLogProbability(farLeft, left, word)) +
    languageModel.computeLogProbability(isNull ? farLeft : left, word, right) +
    (context.right === Markup.Null ? 0 : languageModel.computeLogProbability(word, right, farRight))
  );
}

function getLanguageModelKey(properties: TokenProperties, token: number, nullKey: number): number {
  return token === Markup.Null ? nullKey : properties.describeToken(token).languageModelKey;
}

/** The words around the slot in the hypothesis of the candidate's top voter. */
function getVoterContext({ candidateSet, slot, token, topVoter }: SlotCandidate): WordContext {
  const { tokens } = topVoter;
  const position = candidateSet.countPrecedingWords(slot, topVoter);
  const next = position + Number(token !== Markup.Null);
  return {
    farLeft: position > 1 ? tokens[position - 2] : Markup.Null,
    left: position > 0 ? tokens[position - 1] : Markup.Null,
    right: next < tokens.length ? tokens[next] : Markup.Null,
    farRight: next + 1 < tokens.length ? tokens[next + 1] : Markup.Null,
  };
}

/** Scores each candidate among the current winners, and among its own voter's words. */
export function addTrigramFeatures(
  batch: CandidateBatch,
  { tokenProperties }: EnsembleStatistics,
  contexts: readonly WordContext[],
): void {
  const { languageModel } = tokenProperties;
  if (languageModel) {
    batch.addWithMargin('trigramScore', ({ row, token }) =>
      scoreInContext(languageModel, tokenProperties, token, contexts[row]),
    );
    batch.addWithMargin('voterTrigramScore', (candidate) =>
      scoreInContext(languageModel, tokenProperties, candidate.token, getVoterContext(candidate)),
    );
  }
}
