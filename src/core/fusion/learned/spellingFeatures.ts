import { Markup } from '../../transcript/transcript.ts';
import type { CandidateBatch } from './candidateBatch.ts';
import type { EnsembleStatistics } from './ensembleStatistics.ts';
import type { VariantSpan } from './spellingVariants.ts';
import type { SlotCandidate } from './utteranceCandidates.ts';

/**
 * Adds features that compare a candidate's spelling with its competitors'. They are
 * language-independent.
 */
export function addSpellingFeatures(
  batch: CandidateBatch,
  { vocabulary, similarity }: EnsembleStatistics,
): void {
  const { words } = vocabulary;
  const getSpelling = (token: number): string => (token === Markup.Null ? '' : words[token]);
  const computeSimilarity = (first: number, second: number): number =>
    first === Markup.Null || second === Markup.Null
      ? NaN
      : similarity.computeSimilarity(first, second);

  const letterCounts = batch.computeFeature('letters', ({ token }) => getSpelling(token).length);
  batch.addFeature(
    'lettersBeyondRival',
    ({ row, competitor }) => letterCounts[row] - letterCounts[competitor.row],
  );
  batch.addFeature('likenessToRival', ({ token, competitor }) =>
    computeSimilarity(token, competitor.token),
  );
  batch.addWithMargin('weightOfLikeWords', ({ candidateSet, slot, token, weight }) =>
    candidateSet.candidatesBySlot[slot].reduce(
      (support, other) =>
        other.token === token
          ? support
          : support + other.weight * (computeSimilarity(token, other.token) || 0),
      weight,
    ),
  );

  // 2 if the word is the competitor's word joined with its neighbour; 1 if the competitor's word is
  // part of an adjacent word.
  const classifyCompound = ({
    candidateSet,
    slot,
    token,
    topVoter,
    competitor,
  }: SlotCandidate): number => {
    const part = getSpelling(competitor.token);
    if (part === '') {
      return NaN;
    }
    if (token === Markup.Null) {
      const isInNeighbour =
        getSpelling(candidateSet.getPreviousToken(slot, topVoter)).endsWith(part) ||
        getSpelling(candidateSet.getNextToken(slot, topVoter)).startsWith(part);
      return Number(isInNeighbour);
    }
    const word = words[token];
    const joinsNext =
      word.startsWith(part) &&
      word === part + getSpelling(candidateSet.getNextToken(slot, competitor.topVoter));
    const joinsPrevious =
      word.endsWith(part) &&
      word === getSpelling(candidateSet.getPreviousToken(slot, competitor.topVoter)) + part;
    return joinsNext || joinsPrevious ? 2 : 0;
  };
  batch.addWithCompetitor('merging', classifyCompound);
}

/** `spansByUtterance` has the spans of each of the batch's candidate sets. */
export function addVariantFeatures(
  batch: CandidateBatch,
  spansByUtterance: readonly (readonly VariantSpan[])[],
): void {
  // The weight of the other candidates' voters that spell the same speech as one of its own.
  const variantWeights = batch.getColumn('variantWeight').fill(0);
  const spellsNumber = new Uint8Array(batch.rowCount);
  batch.candidateSets.forEach((candidateSet, index) => {
    const { candidatesBySlot, statistics } = candidateSet;
    for (const { start, end, paths } of spansByUtterance[index]) {
      const candidates = candidatesBySlot.slice(start, end).flat();
      const digitVoters = candidates
        .filter(({ token }) => statistics.tokenProperties.describeToken(token).hasDigit)
        .flatMap(({ voters }) => voters);
      for (const { row, slot, token, topVoter } of candidates) {
        const { variants } = paths.find(({ voters }) => voters.includes(topVoter))!;
        for (const voter of variants.flatMap(({ voters }) => voters)) {
          variantWeights[row] += candidateSet.getToken(slot, voter) === token ? 0 : voter.weight;
        }
        spellsNumber[row] = Number(
          !digitVoters.includes(topVoter) &&
            variants.some(({ voters }) => digitVoters.includes(voters[0])),
        );
      }
    }
  });
  batch.addWithMargin('sameSpeechWeight', ({ row, weight }) => weight + variantWeights[row]);
  batch.addWithCompetitor('spellsNumber', ({ row }) => spellsNumber[row]);
}

/** A misspelling has no dictionary entry, and acoustic evidence cannot distinguish homophones. */
export function addPronunciationFeatures(
  batch: CandidateBatch,
  { getPronunciation }: EnsembleStatistics,
): void {
  if (!getPronunciation) {
    return;
  }
  const pronunciations = batch.candidates.map(({ token }) => getPronunciation(token));
  batch.addWithCompetitor('isWord', ({ row }) =>
    pronunciations[row] === undefined ? NaN : Number(pronunciations[row] !== ''),
  );
  batch.addFeature('soundsLikeRival', ({ row, competitor }) =>
    pronunciations[row] && pronunciations[competitor.row]
      ? Number(pronunciations[row] === pronunciations[competitor.row])
      : NaN,
  );
}
