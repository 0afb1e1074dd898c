import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';

/**
 * Models score a batch of utterances much faster than single utterances. While utterances are
 * requested in order, the batch size doubles, up to `maxTokens` tokens. Only the latest batch is
 * cached.
 */
export function createReadAheadCache<Result>(
  { offsets }: TokenizedTranscript,
  maxTokens: number,
  computeBatch: (utterances: number[]) => Result[],
): (utterance: number) => Result {
  let firstUtterance = 0;
  let results: Result[] = [];
  return (utterance) => {
    if (utterance < firstUtterance || utterance >= firstUtterance + results.length) {
      const batchSize = utterance === firstUtterance + results.length ? 2 * results.length : 1;
      const end = Math.min(offsets.length - 1, utterance + Math.min(batchSize, maxTokens));
      const batch = [utterance];
      for (let next = utterance + 1; next < end; next++) {
        if (offsets[next + 1] - offsets[utterance] > maxTokens) {
          break;
        }
        batch.push(next);
      }
      results = computeBatch(batch);
      firstUtterance = utterance;
    }
    return results[utterance - firstUtterance];
  };
}
