import { Aligner } from '../alignment/aligner.ts';
import { HYPOTHESIS_TOKENS, REFERENCE_TOKENS } from '../alignment/alignment.ts';
import { cachePerOwner, ResultCache } from '../base/resultCache.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { joinWrittenWords } from '../quality/tokenText.ts';
import { ABSENT, getTokens, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { ReviewAlternative } from './reviewTypes.ts';

const MAX_ALTERNATIVES = 6;

/** The tokens of `tokenized` from `firstToken` up to `endToken`, which lie in `utterance`. */
export interface TokenRange {
  readonly tokenized: TokenizedTranscript;
  readonly utterance: number;
  readonly firstToken: number;
  readonly endToken: number;
}

/** A long recording has many spans, which share its alignments. */
const getAlignmentCache = cachePerOwner((_: Evaluation) => new ResultCache());

/** Returns the tokens of `other` that align with `range`, and its extra tokens at both edges. */
export function findAlignedRange(
  evaluation: Evaluation,
  range: TokenRange,
  other: TokenizedTranscript,
): TokenRange {
  const { tokenized, utterance } = range;
  const cache = getAlignmentCache(evaluation)
    .getOrCompute(tokenized, () => new ResultCache())
    .getOrCompute(other, () => new ResultCache());
  const operations = cache.getOrCompute(utterance, () =>
    new Aligner().align(getTokens(tokenized, utterance), getTokens(other, utterance)).slice(),
  );
  let token = tokenized.offsets[utterance];
  let firstToken = other.offsets[utterance];
  let endToken = firstToken;
  for (const operation of operations) {
    token += REFERENCE_TOKENS[operation];
    if (token > range.endToken) {
      break;
    }
    endToken += HYPOTHESIS_TOKENS[operation];
    if (REFERENCE_TOKENS[operation] && token <= range.firstToken) {
      firstToken = endToken;
    }
  }
  return { tokenized: other, utterance, firstToken, endToken };
}

/** Returns what the systems, and the first system's N-best entries, have instead of `range`. */
export function findAlternatives(evaluation: Evaluation, range: TokenRange): ReviewAlternative[] {
  const { systems } = evaluation;
  const hypotheses = [
    ...systems,
    ...systems[0].nbest.map((tokenized, rank) => ({ name: `N-best ${rank + 1}`, tokenized })),
  ].filter(
    ({ tokenized }) =>
      tokenized !== range.tokenized && tokenized.entries[range.utterance] !== ABSENT,
  );
  const getKey = ({ tokenized, firstToken, endToken }: TokenRange): string =>
    tokenized.tokens.subarray(firstToken, endToken).join();
  const alternatives = new Map<string, { text: string; sources: string[] }>();
  for (const { name, tokenized } of hypotheses) {
    const aligned = findAlignedRange(evaluation, range, tokenized);
    const key = getKey(aligned);
    if (key !== getKey(range)) {
      const alternative = alternatives.get(key) ?? {
        text: joinWrittenWords(tokenized, aligned.firstToken, aligned.endToken),
        sources: [],
      };
      alternative.sources.push(name);
      alternatives.set(key, alternative);
    }
  }
  return [...alternatives.values()]
    .sort((a, b) => b.sources.length - a.sources.length)
    .slice(0, MAX_ALTERNATIVES);
}
