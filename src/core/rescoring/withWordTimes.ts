import { Aligner } from '../alignment/aligner.ts';
import { convertToSteps } from '../alignment/alignment.ts';
import { ABSENT, getTokens, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';

/**
 * N-best lists seldom have times. Each word of `tokenized` takes the times of the word aligned with
 * it in `timingSource`, the system's 1-best hypothesis, so that rescoring a CTM preserves them.
 */
export function withWordTimes(
  timingSource: TokenizedTranscript,
  tokenized: TokenizedTranscript,
): TokenizedTranscript {
  const sourceWords = timingSource.transcript.words;
  const { transcript } = tokenized;
  if (!sourceWords.beginSeconds || transcript.words.beginSeconds) {
    return tokenized;
  }
  const beginSeconds = new Float64Array(transcript.words.ids.length).fill(NaN);
  const durationSeconds = beginSeconds.slice();
  const aligner = new Aligner();
  for (let utterance = 0; utterance < tokenized.entries.length; utterance++) {
    const operations = aligner.align(
      getTokens(timingSource, utterance),
      getTokens(tokenized, utterance),
    );
    const steps = convertToSteps(
      operations,
      timingSource.offsets[utterance],
      tokenized.offsets[utterance],
    );
    for (const { reference: sourceIndex, hypothesis: targetIndex } of steps) {
      if (sourceIndex !== ABSENT && targetIndex !== ABSENT) {
        beginSeconds[tokenized.words[targetIndex]] =
          sourceWords.beginSeconds[timingSource.words[sourceIndex]];
        durationSeconds[tokenized.words[targetIndex]] =
          sourceWords.durationSeconds?.[timingSource.words[sourceIndex]] ?? NaN;
      }
    }
  }
  const words = { ...transcript.words, beginSeconds, durationSeconds };
  return { ...tokenized, transcript: { ...transcript, words } };
}
