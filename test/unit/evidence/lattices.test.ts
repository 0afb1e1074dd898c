import assert from 'node:assert/strict';
import { describeProblem } from '../../../src/core/base/problem.ts';
import { getEvidenceProblems } from '../../../src/core/evidence/evidenceContext.ts';
import { computeLatticeFeatures } from '../../../src/core/evidence/latticeFeatures.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { assertNear, getFeatureColumn } from '../../support/featureColumns.ts';
import { createKaldiLattice, SLF_SAMPLES } from '../../support/lattices.ts';

const CTM = 'u1 1 0.1 0.1 a\nu1 1 0.2 0.3 cat\n';
const ENTROPY = -0.75 * Math.log(0.75) - 0.25 * Math.log(0.25);
const SCALED = { acousticScale: 0.1 };

function extractFeatures(files, settings = {}) {
  const evaluation = createTestEvaluation(
    { 'm.ctm': CTM, ...files },
    { systems: ['m.ctm'], ...settings },
  );
  const [{ tokenized, nbest }] = evaluation.systems;
  const [table, ...entries] = computeLatticeFeatures(evaluation, [tokenized, ...nbest]);
  const problems = getEvidenceProblems(evaluation).map(describeProblem).join('\n');
  return { evaluation, table, entries, problems };
}

describe('lattice features', () => {
  it('equal the analytic values for a Kaldi lattice', () => {
    const { table, problems } = extractFeatures({ 'm.lat.txt': createKaldiLattice() }, SCALED);
    const expected = {
      Posterior: [1, 0.75],
      PosteriorEntropy: [0, ENTROPY],
      Frequency: [1, 0.5],
      FrequencyEntropy: [0, Math.LN2],
      DistinctWords: [1, 2],
      DistinctStates: [1, 3],
      AcousticScore: [-200, -200],
      LanguageScore: [-4, -4],
      Seconds: [0.1, 0.3],
      WordPosterior: [1, 0.75],
      RivalPosterior: [0, 0.25],
      SilencePosterior: [0, 0],
      Depth: [2, 2],
      RivalWordCount: [0, 1],
      BoundarySpread: [0, 0],
      Margin: [15, Math.log(3)],
      AcousticMargin: [NaN, 1],
      LanguageMargin: [NaN, Math.log(3) - 1],
      StateRate: [10, 2 / 0.3],
      LongestStateShare: [1, 0.5],
    };
    for (const name of table.names) {
      assertNear(getFeatureColumn(table, name), expected[name.replace('lattice', '')]);
    }
    assert.deepEqual([table.files, problems], [['m.lat.txt'], '']);
  });

  it('do not change when weights move along the paths', () => {
    const moved = createKaldiLattice().replace('2,100', '0,30').replace('CAT 0,0', 'CAT 2,70');
    const [before, after] = [createKaldiLattice(), moved].map((text) =>
      extractFeatures({ 'm.lat': text }, SCALED),
    );
    assertNear(after.table.values, [...before.table.values]);
  });

  for (const [dialect, text] of Object.entries(SLF_SAMPLES)) {
    it(`are the same from SLF: ${dialect}`, () => {
      const { table, problems } = extractFeatures({ 'm.slf/u1.slf': text });
      assert.equal(problems, '');
      assertNear(getFeatureColumn(table, 'latticePosterior'), [1, 0.75]);
      assertNear(getFeatureColumn(table, 'latticeSeconds'), [0.1, 0.3]);
      assertNear(getFeatureColumn(table, 'latticeMargin'), [15, Math.log(3)]);
    });
  }

  it("take a word's own scores from HTK, also from several lattices in one file", () => {
    const text = SLF_SAMPLES['HTK, words on nodes'];
    const { table } = extractFeatures({ 'm.slf': text.replace('u1', 'u0') + text });
    assertNear(getFeatureColumn(table, 'latticeAcousticScore'), [-200, -200]);
    assertNear(getFeatureColumn(table, 'latticeLanguageScore'), [-15, -2.5 / 0.3]);
  });

  it('look numbers up in a words.txt nearby, or in the one named', () => {
    const lattice = { 'm.lat.txt': createKaldiLattice('u1', ['0', '1', '2', '3']) };
    const symbols = '<eps> 0\nA 1\nCAT 2\nHAT 3\n';
    const near = extractFeatures({ ...lattice, 'graph/words.txt': symbols }, SCALED);
    assertNear(getFeatureColumn(near.table, 'latticePosterior'), [1, 0.75]);
    assert.deepEqual(near.table.files, ['m.lat.txt', 'graph/words.txt']);
    const named = extractFeatures({ ...lattice, syms: symbols }, { ...SCALED, words: 'syms' });
    assert.deepEqual(named.table.values, near.table.values);
    assert.match(extractFeatures(lattice, SCALED).problems, /numbers for words.*--words/);
    const wrong = { ...lattice, 'words.txt': '<eps> 0\nX 1\nY 2\nZ 3\n' };
    assert.match(extractFeatures(wrong, SCALED).problems, /Is words.txt their symbol table/);
  });

  it('time N-best entries by their path, even one that the lattice lacks', () => {
    const list = 'u1-1 a cat\nu1-2 a hat\nu1-3 a rat\n';
    const { entries } = extractFeatures(
      { 'm.lat.txt': createKaldiLattice(), 'm.nbest.txt': list },
      SCALED,
    );
    assertNear(getFeatureColumn(entries[1], 'latticePosterior'), [1, 0.25]);
    assertNear(getFeatureColumn(entries[1], 'latticeMargin'), [15, -Math.log(3)]);
    assertNear(getFeatureColumn(entries[2], 'latticePosterior'), [1, 0]);
  });

  it("score another system's words at their own times", () => {
    const files = {
      'm.lat.txt': createKaldiLattice(),
      'n.ctm': 'u1 1 0.0 0.2 a\nu1 1 0.2 0.3 hat\n',
    };
    const { evaluation } = extractFeatures(files, { ...SCALED, systems: ['m.ctm', 'n.ctm'] });
    const [latticeSource, other] = evaluation.systems.map(({ tokenized }) => tokenized);
    assertNear(
      getFeatureColumn(
        computeLatticeFeatures(evaluation, [other], latticeSource)[0],
        'latticePosterior',
      ),
      [0.5, 0.25],
    );
    assert.deepEqual(computeLatticeFeatures(evaluation, [other]), [undefined]);
  });

  it('infer a frame shift of 30 ms, and request parameters that cannot be inferred', () => {
    const lattice = { 'm.lat.txt': createKaldiLattice() };
    const slow = extractFeatures(
      { ...lattice, 'm.ctm': 'u1 1 0.3 0.3 a\nu1 1 0.6 0.9 cat\n' },
      SCALED,
    );
    assertNear(getFeatureColumn(slow.table, 'latticeSeconds'), [0.3, 0.9]);

    const unscaled = extractFeatures(lattice);
    assert.equal(unscaled.table, undefined);
    assert.match(unscaled.problems, /--acoustic-scale/);

    const evaluation = createTestEvaluation(
      { 'm.txt': 'u1 a cat\n', ...lattice },
      { ...SCALED, systems: ['m.txt'] },
    );
    const [untimed] = computeLatticeFeatures(evaluation, [evaluation.systems[0].tokenized]);
    assertNear(getFeatureColumn(untimed, 'latticePosterior'), [1, 0.75]);
    assertNear(getFeatureColumn(untimed, 'latticeSeconds'), [NaN, NaN]);
    assert.match(getEvidenceProblems(evaluation)[0].message, /--frame-shift/);
  });

  it('read no lattice until they are requested', () => {
    const evaluation = createTestEvaluation(
      { 'm.ctm': CTM, 'm.lat': createKaldiLattice() },
      { systems: ['m.ctm'] },
    );
    assert.ok(evaluation.systems[0].confidence === undefined);
    assert.ok(!evaluation.fileSystem.reads.includes('m.lat'));
  });
});

describe('an invalid lattice', () => {
  const invalidLattices = {
    'm.lat:1:1: .*cycle': createKaldiLattice('u0').replace('\n5\n', '\n5 4 A 0,0,1\n5\n'),
    'm.lat:4:1: .*cost is not a number': createKaldiLattice('u0').replace('CAT 0,0', 'CAT nan,0'),
    'm.lat:4:1: .*more than 2,000,000': createKaldiLattice('u0').replace('1 5', '1 5000000000'),
    'm.lat:1:1: .*No path': createKaldiLattice('u0').replace('\n5\n', '\n'),
    'm.lat:1:1: .*differ in their number of frames': createKaldiLattice('u0').replace('5_5', '5'),
    'm.lat:10:1: .*twice': createKaldiLattice('u0').repeat(2),
  };
  for (const [expected, text] of Object.entries(invalidLattices)) {
    it(`is skipped, and the others are used: ${expected}`, () => {
      const { table, problems } = extractFeatures({ 'm.lat': text + createKaldiLattice() }, SCALED);
      assert.match(problems, new RegExp(`^${expected}`));
      assertNear(getFeatureColumn(table, 'latticePosterior'), [1, 0.75]);
    });
  }

  it('is detected in SLF by its counts, or by a cycle', () => {
    const text = SLF_SAMPLES.PocketSphinx;
    const truncated = extractFeatures({ 'm.slf/u1.slf': text.slice(0, text.indexOf('J=4')) });
    assert.match(truncated.problems, /u1.slf:2:1: .*5 nodes and 4 links/);
    assert.match(
      extractFeatures({ 'm.slf/u1.slf': text.replace('S=2\tE=0', 'S=2\tE=3') }).problems,
      /cycle/,
    );
  });

  it('gets the command that converts it, if it is binary', () => {
    const binary = 'u1 \ufffd\ufffd~\x06\0\0\0vector\x11\0\0\0compactlattice44\x02\0';
    const { table, problems } = extractFeatures({ 'm.lat.gz': binary });
    assert.equal(table, undefined);
    assert.ok(problems.endsWith('lattice-copy "ark:gunzip -c m.lat.gz |" "ark,t:m.lat.txt"'));
    assert.ok(
      extractFeatures({ 'm.lat.gz': binary, 'm.lat.txt': createKaldiLattice() }, SCALED).table,
    );
  });
});
