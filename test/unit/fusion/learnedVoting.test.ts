import assert from 'node:assert/strict';
import { countTotalErrors } from '../../../src/core/alignment/errorCounts.ts';
import { summarizeEnsemble } from '../../../src/core/fusion/ensembleSummary.ts';
import {
  computeBigramDistances,
  estimateErrors,
  computeIndependenceWeights,
  computeSystemSimilarities,
} from '../../../src/core/fusion/learned/reliability.ts';
import { CountTable } from '../../../src/core/learning/countTable.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { createSeededRandom } from '../../support/random.ts';
import {
  createSyntheticSpeech,
  spellTokens,
  formatSentences,
} from '../../support/syntheticSpeech.ts';

const { said: referenceTokens, misheard } = createSyntheticSpeech(1, 150);

function createFiles(systems: Record<string, Int32Array[]>) {
  const entries = Object.entries({ ref: referenceTokens, ...systems });
  return Object.fromEntries(
    entries.map(([name, sentences]) => [`${name}.txt`, formatSentences(sentences)]),
  );
}

function countFusedErrors(files, method = 'auto') {
  return summarizeEnsemble(createTestEvaluation(files, { method }).ensemble).fused.errors;
}

function fuseFiles(files, options = {}) {
  const { ensemble, utteranceIds, vocabulary } = createTestEvaluation(files, {
    method: 'auto',
    ...options,
  });
  return utteranceIds.map((_, utterance) => ({
    words: Array.from(ensemble.getFusedTokens(utterance), (token) => vocabulary.words[token]).join(
      ' ',
    ),
    confidences: [...ensemble.getVote(utterance).confidences],
  }));
}

describe('reliability from agreement', () => {
  it('counts the bigrams that one sentence lacks', () => {
    const distances = computeBigramDistances(
      [Int32Array.of(1, 2, 3), Int32Array.of(1, 9, 3), Int32Array.of(1, 2, 3)],
      Int32Array.from({ length: 10 }, (_, token) => token),
    );
    assert.deepEqual([...distances[0]], [0, 2, 0]);
  });

  it('recovers error counts that add up to the distances', () => {
    const errors = [100, 150, 200, 300];
    const distances = errors.map((rowErrors, row) =>
      errors.map((columnErrors, column) => (row === column ? 0 : rowErrors + columnErrors)),
    );
    estimateErrors(distances, computeSystemSimilarities(distances)).forEach((actual, index) => {
      assert.ok(Math.abs(actual - errors[index]) < 2, `${actual}`);
    });
  });

  it('gives copies one vote between them', () => {
    const distances = [
      [0, 0, 9, 9],
      [0, 0, 9, 9],
      [9, 9, 0, 9],
      [9, 9, 9, 0],
    ];
    assert.deepEqual(
      computeIndependenceWeights(computeSystemSimilarities(distances)),
      [0.5, 0.5, 1, 1],
    );
  });
});

describe('a count table', () => {
  it('agrees with a Map, also after it is stored', () => {
    const random = createSeededRandom(3);
    const table = new CountTable();
    const expected = new Map<number, number>();
    for (let step = 0; step < 20_000; step++) {
      const key = Math.imul(1 + Math.floor(random() * 5000), 0x9e3779b1);
      table.add(key, 1);
      expected.set(key, (expected.get(key) ?? 0) + 1);
    }
    const restored = new CountTable(JSON.parse(JSON.stringify(table.serialize())));
    expected.forEach((count, key) => assert.equal(restored.get(key), count));
    assert.equal(restored.get(12345), 0);
  });
});

describe('the built-in fusion model', () => {
  const goodSystems = { a: misheard(0.12), b: misheard(0.12), c: misheard(0.12) };

  it('beats every system in a language it never saw', () => {
    const files = createFiles(goodSystems);
    const best = Math.min(
      ...createTestEvaluation(files).systems.map(
        (system) => countTotalErrors(system.alignment).errors,
      ),
    );
    assert.ok(countFusedErrors(files) < best / 3);
  });

  it('votes the same whether utterances are requested in order or not', () => {
    const { ensemble, utteranceIds } = createTestEvaluation(createFiles(goodSystems), {
      method: 'auto',
    });
    const reversedVotes = [...utteranceIds.keys()]
      .reverse()
      .map((utterance) => ensemble.getVote(utterance));
    assert.deepEqual(
      reversedVotes.reverse().map(({ confidences }) => [...confidences]),
      fuseFiles(createFiles(goodSystems)).map(({ confidences }) => confidences),
    );
  });

  it('is not outvoted by near-copies of a bad system', () => {
    const badSystem = misheard(0.35);
    const files = createFiles({
      ...goodSystems,
      d: badSystem,
      e: misheard(0.02, badSystem),
      f: misheard(0.02, badSystem),
      g: badSystem,
    });
    assert.ok(countFusedErrors(files) < countFusedErrors(files, 'frequency') / 4);
  });

  it('is hardly harmed by one very bad system', () => {
    assert.ok(
      countFusedErrors(createFiles({ ...goodSystems, d: misheard(0.9) })) <
        countFusedErrors(createFiles(goodSystems)) + 15,
    );
  });

  it('identifies the accurate transcriber', () => {
    const [accurate, ...inaccurate] = [0.02, 0.3, 0.3, 0.3].map((rate) => misheard(rate));
    const rows = referenceTokens.flatMap((_, index) =>
      [accurate, ...inaccurate]
        .map((outputs, worker) => `utt_${index}\tw${worker}\t${spellTokens(outputs[index])}\n`)
        .filter((_, worker) => worker !== 1 + (index % 3)),
    );
    const files = {
      'ref.txt': formatSentences(referenceTokens),
      'crowd.tsv': `utterance\tsystem\ttext\n${rows.join('')}`,
    };
    assert.ok(countFusedErrors(files) < countFusedErrors(files, 'frequency'));
  });

  it('finds the copies among the systems of a table, though rows are missing', () => {
    const badSystem = misheard(0.35);
    const rows = Object.entries({
      ...goodSystems,
      d: badSystem,
      e: badSystem,
      f: badSystem,
      g: badSystem,
    }).flatMap(([name, sentences]) =>
      sentences.map((tokens, index) => `utt_${index}\t${name}\t${spellTokens(tokens)}\n`),
    );
    const table = `utterance\tsystem\ttext\n${rows.filter((_, index) => index % 47 > 0).join('')}`;
    const files = { 'ref.txt': formatSentences(referenceTokens), 'all.tsv': table };
    assert.ok(countFusedErrors(files) < countFusedErrors(files, 'frequency') / 4);
  });

  it('gives the same words and confidences in any order of the systems', () => {
    const files = createFiles({ ...goodSystems, d: misheard(0.3) });
    const expected = fuseFiles(files);
    assert.deepEqual(fuseFiles(files, { systems: ['d.txt', 'b.txt', 'a.txt', 'c.txt'] }), expected);
    assert.deepEqual(fuseFiles(files, { systems: ['c.txt', 'd.txt', 'b.txt', 'a.txt'] }), expected);
  });

  it('never reads the reference', () => {
    const files = createFiles(goodSystems);
    assert.deepEqual(
      fuseFiles({ ...files, 'ref.txt': formatSentences(misheard(0.5)) }),
      fuseFiles(files),
    );
  });

  it('follows a plain majority in a single utterance', () => {
    const [{ words }] = fuseFiles({
      'a.txt': 'u1 the cat sat on the mat\n',
      'b.txt': 'u1 the bat sat on mat\n',
      'c.txt': 'u1 the cat sat down on the hat\n',
    });
    assert.equal(words, 'the cat sat on the mat');
  });

  it('has higher confidence in a unanimous word than in a contested one', () => {
    const [{ confidences }] = fuseFiles({
      'a.txt': 'u1 we went to see them\n',
      'b.txt': 'u1 we went to see him\n',
    });
    assert.ok(confidences[1] > 0.8 && confidences[1] < 1 && confidences[4] < 0.7, `${confidences}`);
  });

  it('lets the scores of an N-best list outweigh a majority of its entries', () => {
    const fused = fuseFiles(
      {
        'a.nbest.txt': 'u1-1 play the song\nu1-2 pay the song\nu1-3 pay a song\nu1-4 pay the son\n',
        'a.nbest.score': 'u1-1 -1\nu1-2 -7\nu1-3 -8\nu1-4 -9\n',
      },
      { systems: ['a.nbest.txt'] },
    );
    assert.equal(fused[0].words, 'play the song');
  });

  it('handles utterances that have no words', () => {
    const fused = fuseFiles({
      'a.txt': 'u1\nu2 yes please\n',
      'b.txt': 'u1\nu2 yes please\n',
      'c.txt': 'u1\nu2\n',
    });
    assert.deepEqual(
      fused.map(({ words }) => words),
      ['', 'yes please'],
    );
  });
});

describe('the built-in fusion model with word confidences', () => {
  const random = createSeededRandom(5);
  const systems = { a: misheard(0.2), b: misheard(0.2) };

  /** The posterior of a noisy score, in a CTM. Correct words score higher on average. */
  function formatCtm(sentences: Int32Array[], hasConfidences: boolean): string {
    const lines = sentences.flatMap((tokens, utterance) =>
      Array.from(tokens, (token, position) => {
        const noise = 2 * (random() + random() + random() - 1.5);
        const score = (referenceTokens[utterance].includes(token) ? 0.75 : -0.75) + noise;
        const confidence = 1 / (1 + Math.exp(-1.8 - 1.5 * score));
        const word = spellTokens(Int32Array.of(token));
        return `utt_${utterance} 1 ${position / 10} 0.1 ${word} ${hasConfidences ? confidence : ''}\n`;
      }),
    );
    return lines.join('');
  }

  function countErrorsWith(namesWithConfidences: string[]): number {
    const entries = Object.entries(systems).map(([name, sentences]) => [
      `${name}.ctm`,
      formatCtm(sentences, namesWithConfidences.includes(name)),
    ]);
    return countFusedErrors({ ...createFiles({}), ...Object.fromEntries(entries) });
  }

  it('gains from calibrated confidences on one voter, and more from them on all', () => {
    const [withNone, withOne, withAll] = [[], ['a'], ['a', 'b']].map(countErrorsWith);
    assert.ok(withOne < 0.9 * withNone && withAll < withOne, `${withNone} ${withOne} ${withAll}`);
  });
});
