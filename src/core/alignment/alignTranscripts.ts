import { filterTokens } from '../text/alternations.ts';
import { haveSameTokens } from '../transcript/previousResult.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import { ABSENT, getPhrase, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { getOperations, type Alignment } from './alignment.ts';
import type { Scorer } from './scorer.ts';

/** The approximate number of reference tokens aligned in one batch. */
const BATCH_TOKEN_COUNT = 16_000;

/** An alignment from before an edit, with each current utterance's index in it. */
interface PreviousAlignment {
  readonly alignment: Alignment;
  readonly indices: Int32Array;
}

export interface AlignmentContext {
  readonly scorer: Scorer;
  readonly progress: ProgressReporter;
  readonly previous?: PreviousAlignment;
}

export function alignTranscripts(
  reference: TokenizedTranscript,
  hypothesis: TokenizedTranscript,
  { scorer, progress, previous }: AlignmentContext,
): Alignment {
  const utteranceCount = reference.entries.length;
  const offsets = new Int32Array(utteranceCount + 1);
  const operations = new Uint8Array(reference.tokens.length + hypothesis.tokens.length);
  let scoredTokens: Uint8Array | undefined;
  const alignment = { reference, hypothesis, offsets, operations };
  const findCachedOperations = (utterance: number): Uint8Array | undefined =>
    previous && findUnchangedOperations(reference, hypothesis, utterance, previous);
  const scoreUtterance = (utterance: number): void => {
    const onBranchesSelected = (positions: readonly number[]): void => {
      const first = hypothesis.offsets[utterance];
      scoredTokens ??= new Uint8Array(hypothesis.tokens.length).fill(1);
      scoredTokens.fill(0, first, hypothesis.offsets[utterance + 1]);
      for (const position of positions) {
        scoredTokens[first + position] = 1;
      }
    };
    progress.report('Scoring', utterance / utteranceCount);
    const referencePhrase = getPhrase(reference, utterance);
    const hypothesisPhrase = getPhrase(hypothesis, utterance);
    const start = offsets[utterance];
    offsets[utterance + 1] = scorer.scoreInto(referencePhrase, hypothesisPhrase, {
      operations,
      start,
      onBranchesSelected,
    });
  };
  for (let first = 0, end = 1; first < utteranceCount; first = end++) {
    const cached = findCachedOperations(first);
    if (cached) {
      operations.set(cached, offsets[first]);
      offsets[end] = offsets[first] + cached.length;
      continue;
    }
    progress.report('Scoring', first / utteranceCount);
    const limit = reference.offsets[first] + BATCH_TOKEN_COUNT;
    while (end < utteranceCount && reference.offsets[end] < limit && !findCachedOperations(end)) {
      end++;
    }
    if (!scorer.tryScoreRange(alignment, { first, end })) {
      for (let utterance = first; utterance < end; utterance++) {
        scoreUtterance(utterance);
      }
    }
  }
  return {
    reference,
    hypothesis: scoredTokens ? filterTokens(hypothesis, scoredTokens) : hypothesis,
    offsets,
    operations: operations.subarray(0, offsets[utteranceCount]),
  };
}

function findUnchangedOperations(
  reference: TokenizedTranscript,
  hypothesis: TokenizedTranscript,
  utterance: number,
  { alignment, indices }: PreviousAlignment,
): Uint8Array | undefined {
  const previousIndex = indices[utterance];
  const isUnchanged =
    previousIndex !== ABSENT &&
    haveSameTokens(reference, utterance, alignment.reference, previousIndex) &&
    haveSameTokens(hypothesis, utterance, alignment.hypothesis, previousIndex);
  return isUnchanged ? getOperations(alignment, previousIndex) : undefined;
}
