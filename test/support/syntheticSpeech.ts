import { injectErrors, generateRandomTokens, createSeededRandom } from './random.ts';

const VOCABULARY_SIZE = 400;

/**
 * Creates `count` sentences in a synthetic language, and a function that injects recognition errors
 * into them.
 */
export function createSyntheticSpeech(seed: number, count: number) {
  const random = createSeededRandom(seed);
  const references = Array.from({ length: count }, () =>
    generateRandomTokens(random, 12, VOCABULARY_SIZE),
  );
  const createHypotheses = (errorRate: number, sentences = references) =>
    sentences.map((tokens) => injectErrors(random, tokens, errorRate, VOCABULARY_SIZE));
  return { said: references, misheard: createHypotheses };
}

export function spellTokens(tokens: Int32Array) {
  return Array.from(tokens, (token) =>
    (Math.imul(token, 0x9e3779b1) >>> 9)
      .toString(26)
      .replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]),
  ).join(' ');
}

/** As `id words`, one on each line. */
export function formatSentences(sentences: Int32Array[]) {
  return sentences.map((tokens, index) => `utt_${index} ${spellTokens(tokens)}\n`).join('');
}
