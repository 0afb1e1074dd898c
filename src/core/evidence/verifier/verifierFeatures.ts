import type { WordConfidence } from '../../corpus/wordConfidence.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { EvidenceContext } from '../evidenceContext.ts';
import type { EvidenceTable } from '../evidenceTable.ts';
import { getVerifierEvidence, type VerifierEvidence } from './verifierEvidence.ts';
import type { VerifierScores } from './verifierFormat.ts';

/** Compresses a long tail, so that a linear model can use the value. */
function compress(value: number): number {
  return Math.sign(value) * Math.log1p(Math.abs(value));
}

const FEATURE_FUNCTIONS: Readonly<Record<string, (scores: VerifierScores) => number>> = {
  logProbability: (scores) => compress(scores.logProbability),
  logOdds: ({ lowestLogProbability: lowest }) => lowest - Math.log(1.0001 - Math.exp(lowest)),
  audioGain: (scores) => compress(scores.logProbability - scores.silentLogProbability),
  silentLogProbability: (scores) => compress(scores.silentLogProbability),
  margin: (scores) => compress(scores.margin),
  entropy: (scores) => scores.entropy,
  following: (scores) => compress(scores.followingLogProbability),
  tokenCount: (scores) => Math.log(scores.tokenCount),
  attentionPeak: (scores) => scores.attentionPeak,
  tokenDuration: (scores) =>
    Math.min(0.6, (scores.endSeconds - scores.beginSeconds) / scores.tokenCount),
};

export const VERIFIER_FEATURES = Object.keys(FEATURE_FUNCTIONS);

export function computeVerifierFeatures(
  context: EvidenceContext,
  tokenized: TokenizedTranscript,
): EvidenceTable | undefined {
  const evidence = getVerifierEvidence(context, tokenized.transcript);
  if (!evidence) {
    return undefined;
  }
  const functions = Object.values(FEATURE_FUNCTIONS);
  const values = new Float32Array(tokenized.tokens.length * functions.length).fill(NaN);
  selectTokenScores(evidence, tokenized).forEach((scores, token) => {
    if (scores) {
      values.set(
        functions.map((compute) => compute(scores)),
        token * functions.length,
      );
    }
  });
  return { names: VERIFIER_FEATURES, values, files: evidence.files };
}

/** The verifier's probabilities, which stand in for those that the decoder did not write. */
export function getVerifierConfidence(
  context: EvidenceContext,
  tokenized: TokenizedTranscript,
): WordConfidence | undefined {
  const evidence = getVerifierEvidence(context, tokenized.transcript);
  if (!evidence) {
    return undefined;
  }
  const { offsets } = tokenized;
  // Whisper's own word probability is also a mean over the word's tokens.
  const confidences = Float64Array.from(selectTokenScores(evidence, tokenized), (scores) =>
    scores ? Math.exp(scores.logProbability / scores.tokenCount) : NaN,
  );
  return {
    source: 'verifier',
    files: evidence.files,
    getConfidences: (utterance) => confidences.slice(offsets[utterance], offsets[utterance + 1]),
  };
}

/**
 * The tokens of one word divide its characters evenly. A token that covers several characters or
 * words gets the scores of the least probable.
 */
function selectTokenScores(
  { scoresByWord }: VerifierEvidence,
  { words, lastWords }: TokenizedTranscript,
): (VerifierScores | undefined)[] {
  const selected: (VerifierScores | undefined)[] = [];
  for (let first = 0, end = 0; first < words.length; first = end) {
    while (words[end] === words[first]) {
      end++;
    }
    const lastWord = (lastWords ?? words)[end - 1];
    const pieces: VerifierScores[] = [];
    for (let word = words[first]; word <= lastWord; word++) {
      pieces.push(...(scoresByWord.get(word) ?? []));
    }
    const piecesPerToken = pieces.length / (end - first);
    for (let index = 0; index < end - first; index++) {
      const covered = pieces.slice(
        Math.floor(index * piecesPerToken),
        Math.ceil((index + 1) * piecesPerToken),
      );
      selected.push(covered.sort((a, b) => a.logProbability - b.logProbability).at(0));
    }
  }
  return selected;
}
