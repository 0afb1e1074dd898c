import { ABSENT, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';

/**
 * Maps each token of `source` to the same token in `target`, another tokenisation of the same
 * transcript, or to `ABSENT`.
 */
export function computeTokenMap(
  source: TokenizedTranscript,
  target: TokenizedTranscript,
): Int32Array {
  const firstTokens = new Int32Array(target.transcript.words.ids.length).fill(ABSENT);
  for (let token = target.words.length - 1; token >= 0; token--) {
    firstTokens[target.words[token]] = token;
  }
  let indexInWord = 0;
  return source.words.map((word, token) => {
    indexInWord = word === source.words[token - 1] ? indexInWord + 1 : 0;
    const targetToken = firstTokens[word] + indexInWord;
    return target.words[targetToken] === word ? targetToken : firstTokens[word];
  });
}
