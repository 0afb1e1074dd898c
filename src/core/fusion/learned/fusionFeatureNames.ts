// Stored models use these names. The builders accept no others, so the lists are complete.

const PLAIN_FEATURES = [
  'sources',
  'disagreement',
  'candidates',
  'length',
  'spread',
  'bestRank',
  'belief',
  'letters',
  'lettersBeyondRival',
  'likenessToRival',
  'soundsLikeRival',
  'uses',
  'usesOverRival',
  'usesAfterLeft',
  'usesBeforeRight',
  'referenceUsesAfterLeft',
  'referenceUsesBeforeRight',
  'zipfOverRival',
  'nullWeight',
  'edgeDistance',
  'winRateAgainstRival',
  'variantWeight',
] as const;

/** Each also has its margin over the best other candidate, with the suffix `Lead`. */
const MARGIN_FEATURES = [
  'votes',
  'weight',
  'bestRecord',
  'bestInUtterance',
  'bestPosterior',
  'weightOfLikeWords',
  'shareByRecord',
  'shareByUtterance',
  'shareOfFirsts',
  'shareOfEntries',
  'beliefBefore',
  'beliefAfter',
  'bestBeliefNear',
  'shareByNear',
  'shareByFar',
  'fluency',
  'referenceFluency',
  'confusionOdds',
  'bestSourceOdds',
  'shareBySourceOdds',
  'wordOdds',
  'pairOdds',
  'pairAfterOdds',
  'pairBeforeOdds',
  'systemsOdds',
  'systemsAndWordOdds',
  'trigramScore',
  'voterTrigramScore',
  'systemWinRate',
  'independentWeight',
  'sameSpeechWeight',
  'maxConfidence',
  'confidenceOdds',
  'confidenceNear',
  'confidenceFar',
  'systemConfidence',
] as const;

/** Each also has the competitor's value, with the suffix `OfRival`. */
const COMPETITOR_FEATURES = [
  'confidence',
  'useByOthers',
  'wordsNear',
  'usesBetween',
  'repeats',
  'merging',
  'isWord',
  'referenceUses',
  'hasDigit',
  'zipf',
  'isFiller',
  'repeatDistance',
  'gapLength',
  'loopCount',
  'disputeLength',
  'systemOmissions',
  'systemInsertions',
  'systemSubstitutions',
  'systemFillers',
  'systemRepeats',
  'systemLength',
  'systemSoleWinRate',
  'confidenceQuantile',
  'spellsNumber',
] as const;

export const WINNER_FEATURES = [
  'belief',
  'candidates',
  'weight',
  'weightWithin1',
  'weightWithin3',
  'weightWithin12',
  'sources',
  'disagreement',
  'corpusError',
  'letters',
  'uses',
  'isUnknownWord',
  'confidence',
  'zipf',
  'isFiller',
  'hasDigit',
  'trigramScore',
  'nextTrigramScore',
  'nullWeight',
  'listWeight',
  'transcriberWeight',
  'confidenceWithin3',
] as const;

export type MarginFeature = (typeof MARGIN_FEATURES)[number];
export type CompetitorFeature = (typeof COMPETITOR_FEATURES)[number];
export type WinnerFeature = (typeof WINNER_FEATURES)[number];
export type CandidateFeature =
  | (typeof PLAIN_FEATURES)[number]
  | `${MarginFeature}${'' | 'Lead'}`
  | `${CompetitorFeature}${'' | 'OfRival'}`
  | `${'vote' | 'confidence'}:${string}`;

const CANDIDATE_FEATURES = new Set<string>([
  ...PLAIN_FEATURES,
  ...MARGIN_FEATURES.flatMap((name) => [name, `${name}Lead`]),
  ...COMPETITOR_FEATURES.flatMap((name) => [name, `${name}OfRival`]),
]);

export function isCandidateFeature(name: string): boolean {
  return CANDIDATE_FEATURES.has(name) || /^(vote|confidence):/.test(name);
}

export function isWinnerFeature(name: string): boolean {
  return WINNER_FEATURES.some((feature) => feature === name);
}
