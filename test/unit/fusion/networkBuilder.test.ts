import assert from 'node:assert/strict';
import { NetworkBuilder } from '../../../src/core/alignment/network/networkBuilder.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';

function formatSlots(files: Record<string, string>) {
  const { ensemble, vocabulary } = createTestEvaluation(files);
  const { tokens, width, slotCount } = ensemble.getNetwork(0);
  return Array.from({ length: slotCount }, (_, slot) =>
    Array.from(
      tokens.subarray(slot * width, (slot + 1) * width),
      (token) => vocabulary.words[token],
    ).join('/'),
  ).join(' ');
}

/** The word at index n begins at `mapTime(n)` seconds; a dash produces no word. */
function createCtm(words: string, mapTime = (second: number) => second) {
  const formatLine = (word: string, second: number) =>
    word === '-' ? '' : `u1 A ${mapTime(second)} 0.5 ${word}\n`;
  return words.split(' ').map(formatLine).join('');
}

describe('the default network', () => {
  const firstCtm = createCtm('so we go no no then stop');

  it('lets times choose between equal alignments, whatever the offset', () => {
    for (const mapTime of [undefined, (second: number) => second + 100]) {
      assert.match(
        formatSlots({ 'a.ctm': firstCtm, 'b.ctm': createCtm('so we go no - then stop', mapTime) }),
        /no\/no no\/@/,
      );
      assert.match(
        formatSlots({ 'a.ctm': firstCtm, 'b.ctm': createCtm('so we go - no then stop', mapTime) }),
        /no\/@ no\/no/,
      );
    }
  });

  it('ignores times on another scale', () => {
    const scaled = createCtm('so we grow no no then stop', (second) => 3 * second);
    assert.equal(
      formatSlots({ 'a.ctm': firstCtm, 'b.ctm': scaled }),
      'so/so we/we go/grow no/no no/no then/then stop/stop',
    );
  });

  it('puts a merged word with its first part', () => {
    assert.equal(
      formatSlots({ 'a.txt': 'u1 it is some thing\n', 'b.txt': 'u1 it is something\n' }),
      'it/it is/is some/something thing/@',
    );
  });

  it('labels each slot with its reference word', () => {
    const files = {
      'ref.txt': 'u1 one two three four\n',
      'a.txt': 'u1 one um three\n',
      'b.txt': 'u1 one two tree um\n',
    };
    const { ensemble, vocabulary, reference } = createTestEvaluation(files);
    const targetTokens = new NetworkBuilder(vocabulary).computeTargetTokens(
      ensemble.getNetwork(0),
      reference.tokens,
    );
    assert.deepEqual(Array.from(targetTokens, (token) => vocabulary.words[token]).slice(0, 3), [
      'one',
      'two',
      'three',
    ]);
  });
});
