/** A seeded stream of numbers in [0, 1), for inputs too long for fast-check to build. */
export function createSeededRandom(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const FIRST_TOKEN = 4;

export function generateRandomTokens(random: () => number, length: number, vocabularySize: number) {
  return Int32Array.from({ length }, () => FIRST_TOKEN + Math.floor(random() * vocabularySize));
}

/**
 * Returns a copy of `tokens` with errors at `errorRate`: substitutions, insertions and deletions
 * with equal probability.
 */
export function injectErrors(
  random: () => number,
  tokens: Int32Array,
  errorRate: number,
  vocabularySize: number,
) {
  const corrupted = [...tokens].flatMap((token) => {
    const [randomToken] = generateRandomTokens(random, 1, vocabularySize);
    return random() < errorRate
      ? [[randomToken], [token, randomToken], []][Math.floor(3 * random())]
      : [token];
  });
  return Int32Array.from(corrupted);
}
