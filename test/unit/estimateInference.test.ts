import assert from 'node:assert/strict';
import { createPermutation, createSeededRandom } from '../../src/core/numeric/random.ts';
import { sum } from '../../src/core/numeric/vectors.ts';
import { inferRatio } from '../../src/core/quality/predictionPowered.ts';
import { selectSpans } from '../../src/core/quality/spanSelection.ts';

const POPULATION_SIZE = 300;
const TRIAL_COUNT = 2000;

/** Skewed error rates. `predictRate` maps a recording's true rate to the predicted one. */
function createPopulation(random, predictRate) {
  return Array.from({ length: POPULATION_SIZE }, () => {
    const referenceLength = 20 + Math.floor(60 * random());
    const rate = 0.03 + 0.8 * random() ** 4;
    const errors = sum(Array.from({ length: referenceLength }, () => Number(random() < rate)));
    return {
      predicted: { errors: predictRate(rate) * referenceLength, referenceLength },
      measured: { errors, referenceLength },
    };
  });
}

function simulateIntervals(createPredictor, sampleSize) {
  const random = createSeededRandom(1);
  const units = createPopulation(random, createPredictor(random));
  const population = units.map(({ predicted }) => predicted);
  const truth =
    sum(units.map(({ measured }) => measured.errors)) /
    sum(units.map(({ measured }) => measured.referenceLength));
  let [hitCount, width, sampleWidth] = [0, 0, 0];
  for (let trial = 0; trial < TRIAL_COUNT; trial++) {
    const indices = createPermutation(POPULATION_SIZE, random).subarray(0, sampleSize);
    const sample = Array.from(indices, (index) => units[index]);
    const [low, high] = inferRatio(population, sample)!.interval;
    const [sampleLow, sampleHigh] = inferRatio(population, sample, 0)!.interval;
    hitCount += Number(low <= truth && truth <= high);
    width += high - low;
    sampleWidth += sampleHigh - sampleLow;
  }
  return { coverage: hitCount / TRIAL_COUNT, widthRatio: width / sampleWidth };
}

describe('prediction-powered inference', function () {
  this.timeout(60_000);
  const CASES = [
    { name: 'calibrated', createPredictor: () => (rate) => rate, maxWidthRatio: 0.4 },
    { name: 'too low', createPredictor: () => (rate) => rate / 2, maxWidthRatio: 2 / 3 },
    { name: 'too high', createPredictor: () => (rate) => 0.1 + 2 * rate, maxWidthRatio: 0.5 },
    { name: 'random', createPredictor: (random) => () => random(), maxWidthRatio: 1.05 },
  ];
  for (const { name, createPredictor, maxWidthRatio } of CASES) {
    for (const sampleSize of [20, 60]) {
      it(`covers the truth 95 times in 100 with ${name} predictions and ${sampleSize} labels`, () => {
        const { coverage, widthRatio } = simulateIntervals(createPredictor, sampleSize);
        // The standard error of `coverage` is 0.005.
        assert.ok(coverage >= 0.935 && coverage <= 0.985, `coverage ${coverage}`);
        assert.ok(widthRatio <= maxWidthRatio, `widthRatio ${widthRatio}`);
      });
    }
  }

  it('does not claim certainty from a sample without errors', () => {
    const terms = { errors: 0, referenceLength: 10 };
    const sample = Array(5).fill({ predicted: terms, measured: terms });
    assert.ok(inferRatio(Array(1000).fill(terms), sample)!.interval[1] > 0.05);
  });
});

describe('selecting spans for review', () => {
  const createItems = (errors) =>
    errors.map((count, index) => ({ beginSeconds: index, endSeconds: index + 1, errors: count }));

  /** Tries every subset of the items. Each run of them costs half a second of context. */
  function findMaxErrors(errors, budgetSeconds) {
    let maxErrors = 0;
    for (let mask = 0; mask < 2 ** errors.length; mask++) {
      const chosen = [...errors.keys()].filter((index) => mask & (1 << index));
      const runCount = chosen.filter((index) => !chosen.includes(index - 1)).length;
      if (chosen.length + runCount / 2 <= budgetSeconds) {
        maxErrors = Math.max(maxErrors, sum(chosen.map((index) => errors[index])));
      }
    }
    return maxErrors;
  }

  it('stays within the budget, and close to the brute-force optimum', () => {
    const random = createSeededRandom(2);
    let [found, optimal] = [0, 0];
    for (let trial = 0; trial < 30; trial++) {
      const errors = Array.from({ length: 11 }, () => random() ** 3);
      const spans = selectSpans([createItems(errors)], 5);
      assert.ok(sum(spans.map(({ durationSeconds }) => durationSeconds)) <= 5);
      found += sum(spans.flatMap(({ first, end }) => errors.slice(first, end)));
      optimal += findMaxErrors(errors, 5);
    }
    assert.ok(found > 0.85 * optimal, `${found} of ${optimal}`);
  });

  it('fills the budget when all items are equal', () => {
    const spans = selectSpans([createItems(Array(600).fill(0.2))], 60);
    const seconds = sum(spans.map(({ durationSeconds }) => durationSeconds));
    assert.ok(seconds > 45 && seconds <= 60, `${seconds} s`);
  });
});
