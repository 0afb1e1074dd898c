import assert from 'node:assert/strict';
import { combineKeys, hashText } from '../../src/core/learning/countTable.ts';
import { LanguageModel, loadEnglishLanguageModel } from '../../src/core/learning/languageModel.ts';
import { InMemoryFileSystem } from '../support/inMemoryFileSystem.ts';

function scoreTrigram(model: LanguageModel, text: string): number {
  const [first, second, word] = text.split(' ').map(hashText);
  return model.computeLogProbability(first, second, word);
}

describe('a trigram model', () => {
  it('backs off as an ARPA model does', () => {
    const model = new LanguageModel(new Int32Array(11));
    const ngrams = [
      ['a', -2, -0.25],
      ['b', -3, -0.5],
      ['c', -4, 0],
      ['d', -5, 0],
      ['a b', -1.5, 0.75],
      ['b c', -1, 0],
      ['b d', -2, 0],
      ['a b c', -0.5, 0],
    ] as const;
    for (const [text, logProbability, logBackoff] of ngrams) {
      model.addNgram(text.split(' ').map(hashText).reduce(combineKeys), logProbability, logBackoff);
    }
    assert.equal(scoreTrigram(model, 'a b c'), -0.5);
    assert.equal(scoreTrigram(model, 'a b d'), 0.75 - 2);
    assert.equal(scoreTrigram(model, 'a b a'), 0.75 - 0.5 - 2);
    assert.equal(scoreTrigram(model, 'd b c'), -1);
    assert.ok(scoreTrigram(model, 'a b unknown') < -15);
  });

  it('prefers ordinary English to its homophones', () => {
    const model = loadEnglishLanguageModel(new InMemoryFileSystem({}));
    const pairs = [
      ['i would like', 'i wood like'],
      ['a piece of', 'a peace of'],
      ['over there is', 'over their is'],
    ];
    for (const [ordinary, homophone] of pairs) {
      assert.ok(scoreTrigram(model, ordinary) > scoreTrigram(model, homophone) + 1, ordinary);
    }
  });
});
