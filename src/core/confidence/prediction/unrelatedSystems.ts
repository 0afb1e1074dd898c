import { InputError } from '../../base/problem.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { combineKeys } from '../../learning/countTable.ts';

/** Transcripts of the same speech share more of their bigrams than this, even at 70% WER. */
const MIN_SHARED_BIGRAM_FRACTION = 0.1;
/** Shorter transcripts of the same speech may share none. */
const MIN_BIGRAM_COUNT = 8;

function collectBigrams(tokens: Int32Array): Set<number> {
  return new Set(tokens.subarray(1).map((token, index) => combineKeys(tokens[index], token)));
}

/**
 * Files that each hold one recording are paired whatever their names. Throws an `InputError` if one
 * is evidently another recording than the first, which it would otherwise contradict at every word.
 */
export function validateSameRecording({ systems, utteranceSet, fileSystem }: Corpus): void {
  const [first, ...others] = systems;
  if (utteranceSet.pairingUnit !== 'whole' || others.length === 0) {
    return;
  }
  const firstName = fileSystem.getBaseName(first.transcript.path);
  const firstBigrams = collectBigrams(first.tokenized.tokens);
  for (const { transcript, tokenized } of others) {
    const bigrams = collectBigrams(tokenized.tokens);
    const comparableCount = Math.min(bigrams.size, firstBigrams.size);
    if (
      fileSystem.getBaseName(transcript.path) !== firstName &&
      comparableCount >= MIN_BIGRAM_COUNT &&
      bigrams.intersection(firstBigrams).size < MIN_SHARED_BIGRAM_FRACTION * comparableCount
    ) {
      throw InputError.fromMessage(
        transcript.path,
        `This seems to be another recording than ${firstName}: they have almost no phrases in common. Each file is read as another system's transcript of the same speech. To annotate several recordings, give their directory.`,
      );
    }
  }
}
