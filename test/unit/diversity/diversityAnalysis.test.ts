import assert from 'node:assert/strict';
import { computeRankCorrelation } from '../../../src/core/diversity/correlation.ts';
import { estimateMedian } from '../../../src/core/diversity/gammaFit.ts';
import { analyzeDiversity } from '../../../src/core/diversity/diversityAnalysis.ts';
import { compareRules } from '../../../src/core/diversity/ruleComparison.ts';
import { analyzeSubsets } from '../../../src/core/diversity/subsetAnalysis.ts';
import { getDiversityPoints } from '../../../src/core/diversity/theoryCheck.ts';
import { sum } from '../../../src/core/numeric/vectors.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { assertClose } from '../../support/gradients.ts';
import { injectErrors, generateRandomTokens, createSeededRandom } from '../../support/random.ts';

const frequency = { method: 'frequency' };

/** Creates a reference, and systems with independent errors at `rates`. */
function createCorpus(utteranceCount: number, length: number, rates: number[]) {
  const random = createSeededRandom(1);
  const referenceTokens = Array.from({ length: utteranceCount }, () =>
    generateRandomTokens(random, length, 500),
  );
  const createText = (rate: number) =>
    referenceTokens
      .map((tokens, index) => `u${index} w${injectErrors(random, tokens, rate, 500).join(' w')}\n`)
      .join('');
  return {
    'ref.txt': createText(0),
    ...Object.fromEntries(rates.map((rate, index) => [`s${index}.txt`, createText(rate)])),
  };
}

describe('diversity evaluation', () => {
  it('gives the bounds and γ of a worked example', () => {
    // The majority is correct in u1 and wrong in u2; in each, one system disagrees in one of two
    // slots.
    const files = {
      'ref.txt': 'u1 a b\nu2 c d\n',
      'x.txt': 'u1 a b\nu2 c e\n',
      'y.txt': 'u1 a b\nu2 c e\n',
      'z.txt': 'u1 a f\nu2 c d\n',
    };
    const { theory, gamma, bestSystem, oracleErrorRate } = analyzeDiversity(
      createTestEvaluation(files, frequency),
    );
    const { theorem1, theorem3 } = theory!.bounds;
    assertClose(theorem1.lower.value, (1 / 9 + 4 / 9) / 4);
    assertClose(theorem1.upper.value, theorem1.lower.value + 1 / 3);
    assertClose(theorem3.lower.value, 1 / 12);
    assertClose(theorem3.upper.value, 1 / 12 + 2 / 3);
    assert.deepEqual([theorem1.lower.holdsOn, theorem1.upper.holdsOn], [0.5, 1]);
    // Gains of +1/6 and -1/6 at equal diversity.
    assertClose(gamma, 0);
    assertClose(theory!.fit!.rmse, 1 / 6);
    assert.deepEqual([bestSystem?.errorRate, oracleErrorRate], [0.25, 0]);
  });

  it('has only diversity and distances without a reference, and no γ without disagreement', () => {
    const files = { 'x.txt': 'u1 a b\nu2 c\n', 'y.txt': 'u1 a d\nu2 c\n' };
    const { averageError, gamma, theory, diversity, pairwise } = analyzeDiversity(
      createTestEvaluation(files, frequency),
    );
    assert.deepEqual([averageError, gamma, theory], [null, null, null]);
    assertClose(diversity, 1 / 12);
    assertClose(pairwise.distances[1][0], 1 / 3);
    const identicalSystems = { ...files, 'ref.txt': files['y.txt'], 'y.txt': files['x.txt'] };
    assert.equal(
      analyzeDiversity(createTestEvaluation(identicalSystems, frequency), { subsets: true }).gamma,
      null,
    );
  });

  it('splits a long recording at unanimous slots and preserves the totals', () => {
    const evaluation = createTestEvaluation(createCorpus(1, 3000, [0.1, 0.1, 0.1]), frequency);
    const diversityAnalysis = analyzeDiversity(evaluation);
    const points = getDiversityPoints(evaluation);
    const { tokens } = evaluation.ensemble!.getReferencedNetwork(0)!;
    assert.ok(points.length > 80 && points.every(({ slots }) => slots >= 25 && slots < 60));
    assert.ok(
      points
        .slice(1)
        .every(
          ({ firstSlot }) => new Set(tokens.subarray(3 * firstSlot, 3 * firstSlot + 3)).size === 1,
        ),
    );
    assert.equal(sum(points.map(({ slots }) => slots)), diversityAnalysis.slots);
    assertClose(
      sum(points.map(({ slots, diversity }) => slots * diversity!)) / diversityAnalysis.slots,
      diversityAnalysis.diversity!,
    );
    assert.ok(diversityAnalysis.gamma! > 0.6 && diversityAnalysis.theory!.ranking.auc! > 0.6);
  });

  it('confirms subsets by fusing, and predicts them', () => {
    const files = createCorpus(100, 20, [0.1, 0.12, 0.14, 0.16, 0.7]);
    const { best, tried, contributions } = analyzeSubsets(createTestEvaluation(files, frequency));
    assert.deepEqual(best[3].names, ['s0', 's1', 's2', 's3']);
    assertClose(best[4].predictedErrorRate, best[4].fusedErrorRate!);
    for (const { names, fusedErrorRate } of tried.filter(({ names }) => names.length > 1)) {
      const systems = names.map((name) => `${name}.txt`);
      assert.equal(
        fusedErrorRate,
        analyzeDiversity(createTestEvaluation(files, { ...frequency, systems })).fusedErrorRate,
      );
    }
    assert.equal(contributions.toSorted((a, b) => a.predicted - b.predicted)[0].name, 's4');
  });

  it('finds the oracle more sensitive to diversity than frequency voting, also in segments', () => {
    const evaluation = createTestEvaluation(createCorpus(2, 600, [0.3, 0.3, 0.3]), frequency);
    const { rules, tests } = compareRules(evaluation, [
      { name: 'counting', settings: { method: 'frequency' } },
      { name: 'oracle', settings: { method: 'average', alpha: 0.2, voteConfidence: 'oracle' } },
    ]);
    assertClose(rules[0].corpus!.gamma, analyzeDiversity(evaluation).gamma!, 0.02);
    assert.ok(rules[1].fusedErrorRate! < rules[0].fusedErrorRate!);
    assert.ok(rules[0].utteranceGamma!.count > 30);
    assert.ok(tests[0].higher === 'oracle' && tests[0].p < 0.001);
  });

  it('updates after an edit that changes only a confidence', () => {
    const createFiles = (confidence: number) => ({
      'ref.txt': 'u1 a\n',
      'x.ctm': `u1 1 0 1 a ${confidence}\n`,
      'y.ctm': 'u1 1 0 1 b 0.5\n',
    });
    const settings = { method: 'average', alpha: 0.5 };
    const previous = createTestEvaluation(createFiles(0.9), settings);
    assert.equal(analyzeDiversity(previous).fusedErrorRate, 0);
    const edited = analyzeDiversity(
      createTestEvaluation(createFiles(0.1), { ...settings, previous: previous }),
    );
    assert.equal(edited.fusedErrorRate, 1);
    assert.deepEqual(edited, analyzeDiversity(createTestEvaluation(createFiles(0.1), settings)));
  });

  it('gives ties equal ranks, and gives a median the interval of a resampling bootstrap', () => {
    // Mean ranks 1, 2.5, 2.5, 4 against 1, 3, 2, 4.
    assertClose(computeRankCorrelation([0, 5, 5, 9], [1, 30, 20, 400]), Math.sqrt(0.9));
    const random = createSeededRandom(3);
    const values = [...Array(201).keys()];
    const medians = Array.from(
      { length: 1000 },
      () => values.map(() => values[Math.floor(201 * random())]).sort((a, b) => a - b)[100],
    ).sort((a, b) => a - b);
    const { low, high } = estimateMedian(values)!.interval;
    assertClose(low, medians[50], 1);
    assertClose(high, medians[949], 1);
  });
});
