import { generateRandomTokens, createSeededRandom } from './random.ts';

/** Creates scored N-best lists for three systems, whose top entry has one inserted word. */
export function createPaddedLists(seed: number, utteranceCount: number) {
  const random = createSeededRandom(seed);
  const generateWords = (count: number) =>
    Array.from(generateRandomTokens(random, count, 6), (token) => `w${token}`);
  const referenceWords = Array.from({ length: utteranceCount }, () => generateWords(5));
  const files: Record<string, string> = {
    'ref.txt': referenceWords.map((words, index) => `u${index} ${words.join(' ')}\n`).join(''),
  };
  for (const name of ['a', 'b', 'c']) {
    const entries = referenceWords.flatMap((words, index) =>
      [[...words, ...generateWords(1)], words, [...generateWords(2), ...words]]
        .slice(0, random() < 0.3 ? 2 : 3)
        .map((entry, rank) => ({
          id: `u${index}-${rank + 1}`,
          entry,
          score: -1 - rank - random() / 2,
        })),
    );
    files[`${name}.nbest.txt`] = entries
      .map(({ id, entry }) => `${id} ${entry.join(' ')}\n`)
      .join('');
    files[`${name}.nbest.score`] = entries.map(({ id, score }) => `${id} ${score}\n`).join('');
  }
  return files;
}
