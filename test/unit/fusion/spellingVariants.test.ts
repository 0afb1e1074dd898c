import assert from 'node:assert/strict';
import {
  CandidateScorer,
  selectWinners,
} from '../../../src/core/fusion/learned/candidateScorer.ts';
import { computeEnsembleStatistics } from '../../../src/core/fusion/learned/computeEnsembleStatistics.ts';
import { createCandidateSets } from '../../../src/core/fusion/learned/utteranceCandidates.ts';
import { getWinningTokens } from '../../../src/core/alignment/network/confusionNetwork.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';

function createEvaluation(sentences: string[], language: string) {
  const files = sentences.map((sentence, index) => [`s${index}.txt`, `u1 ${sentence}\n`]);
  return createTestEvaluation(Object.fromEntries(files), { language, method: 'auto' });
}

/** Votes with the given weight for each sentence and no model, and then pools the variants. */
function voteWithPooling(weightBySentence: Record<string, number>, language = 'en'): string {
  const evaluation = createEvaluation(Object.keys(weightBySentence), language);
  const weights = Object.values(weightBySentence);
  const statistics = computeEnsembleStatistics(evaluation, evaluation.ensemble);
  const [candidateSet] = createCandidateSets(statistics, [0]);
  const scorer = new CandidateScorer([candidateSet]);
  scorer.posteriors = Float64Array.from(candidateSet.candidates, ({ voters }) =>
    voters.reduce((total, { column }) => total + weights[column], 0),
  );
  const winners = selectWinners(candidateSet, scorer.computePooledPosteriors());
  const tokens = getWinningTokens(candidateSet.network, winners);
  return Array.from(tokens, (token) => evaluation.vocabulary.words[token]).join(' ');
}

describe('spellings of the same speech', () => {
  const cases = [
    ['en', 'she is 21 today', 'she is twenty one today', 'she is plenty today'],
    ['en', 'it costs 120 now', 'it costs one hundred and twenty now', 'it costs plenty now'],
    ['en', 'we are gonna win', 'we are going to win', 'we are gone win'],
    ['en', 'some ice cream please', 'some icecream please', 'some scream please'],
    ['en', 'the colour red', 'the color red', 'the collar red'],
    ['de', 'sie ist 21 heute', 'sie ist einundzwanzig heute', 'sie ist ranzig heute'],
    ['zh', '他 有 120 本', '他 有 一 百 二 十 本', '他 有 两 本'],
  ];
  for (const [language, likeliest, variant, other] of cases) {
    it(`"${likeliest}" and "${variant}" outvote a likelier third`, () => {
      const weights = { [likeliest]: 0.35, [variant]: 0.25, [other]: 0.4 };
      assert.equal(voteWithPooling(weights, language), likeliest);
    });
  }

  it('does not pool different numbers', () => {
    const weights = {
      'she is 22 today': 0.35,
      'she is twenty one today': 0.25,
      'she is ten today': 0.4,
    };
    assert.equal(voteWithPooling(weights), 'she is ten today');
  });

  it('lets a likelier third win against their total', () => {
    const weights = { 'the colour red': 0.2, 'the color red': 0.2, 'the collar red': 0.6 };
    assert.equal(voteWithPooling(weights), 'the collar red');
  });

  it('is never mixed by the built-in model', () => {
    const sentences = [
      'it was 1984 and we were gonna win',
      'it was nineteen eighty four and we were going to win',
    ];
    const { ensemble, vocabulary } = createEvaluation(sentences, 'en');
    assert.match(
      Array.from(ensemble.getFusedTokens(0), (token) => vocabulary.words[token]).join(' '),
      /^it was (1984|nineteen eighty four) and we were (gonna|going to) win$/,
    );
  });
});
