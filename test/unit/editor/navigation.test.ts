import assert from 'node:assert/strict';
import { createEngineFixture, findPosition, getTextInRange } from './engineFixture.ts';

const REFERENCE = 'u1 the cat sat down\nu2 my cat walked home\nu3 a cat is here\nu4 good night\n';
const HYPOTHESIS = 'u1 the hat sat down\nu2 my hat walked\nu3 a bat is now here\nu4 good night\n';

describe('navigation in a decode', () => {
  const openFixture = () =>
    createEngineFixture({ 'ref.txt': REFERENCE, 'hyp.txt': HYPOTHESIS }, 'hyp.txt');

  it('visits every error in both directions, and wraps round', () => {
    const { query } = openFixture();
    const visitErrors = (direction: string) => {
      let from = { line: 4, column: 1 };
      return Array.from({ length: 5 }, () => {
        const { range } = query('findAdjacentError', [from, direction])!;
        from = range.start;
        return getTextInRange(HYPOTHESIS, range);
      });
    };
    assert.deepEqual(visitErrors('next'), ['hat', 'hat', 'walked', 'bat', 'now']);
    assert.deepEqual(visitErrors('previous'), ['now', 'bat', 'walked', 'hat', 'hat']);
  });

  it("leads to the reference's word, or past an insertion to the next", () => {
    const { query, resolvePath } = openFixture();
    const locations = ['bat', 'now'].map((word) =>
      query('findCounterpart', [findPosition(HYPOTHESIS, word)])!,
    );
    assert.deepEqual(
      locations.map(({ range }) => getTextInRange(REFERENCE, range)),
      ['cat', 'here'],
    );
    assert.equal(locations[0].path, resolvePath('ref.txt'));
  });

  it('finds the same confusion, and no other error on the same word', () => {
    const { query } = openFixture();
    const findOccurrenceLines = (word: string) =>
      query('findOccurrences', [findPosition(HYPOTHESIS, word)]).map(
        ({ range }) => range.start.line,
      );
    assert.deepEqual([findOccurrenceLines('hat'), findOccurrenceLines('good')], [[1, 2], []]);
  });

  it('bounds the outline and the ruler of a long file', () => {
    const createLines = (getWord: (index: number) => string) =>
      Array.from(
        { length: 5000 },
        (_, index) => `u${index} we saw the ${getWord(index)} ${getWord(index)} today\n`,
      ).join('');
    const hasError = (index: number) => (index >= 4000 && index < 4500) || index % 10 === 0;
    const { query } = createEngineFixture(
      {
        'ref.txt': createLines(() => 'cat'),
        'hyp.txt': createLines((index) => (hasError(index) ? 'hat' : 'cat')),
      },
      'hyp.txt',
    );
    const { utterances, omittedBefore, omittedAfter } = query('getOutline', [3001]);
    assert.deepEqual(
      [omittedBefore, utterances[0].id, utterances.length, omittedAfter],
      [2750, 'u2750', 500, 1750],
    );
    const clusters = query('getErrorClusters');
    assert.equal(clusters.length, 120);
    assert.ok(clusters.filter(({ start }) => start.line > 4000 && start.line <= 4500).length > 55);
  });
});
