import assert from 'node:assert/strict';
import { withSidecarLists } from '../../../src/core/fusion/fusionResult.ts';
import { withVotingSettings } from '../../../src/core/fusion/voting/createVoting.ts';
import { fuseSystems } from '../../../src/core/fusion/fusionResult.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { fuseToLines } from '../../support/fuseToLines.ts';

const REQUEST = { output: 'out.txt', extension: '.txt' };

/** Creates one system per entry, which is `word confidence` or empty, followed by a common word. */
function createSlotFiles(...entries) {
  const createCtm = (entry) => `${entry ? `utt1 1 0 1 ${entry}\n` : ''}utt1 1 1 1 end 0.9\n`;
  return Object.fromEntries(entries.map((entry, index) => [`s${index}.ctm`, createCtm(entry)]));
}

function getWinner(files, settings) {
  return fuseToLines(files, settings)[0].split(' ').slice(1, -1).join(' ');
}

function getFusionResult(files, settings, request = {}) {
  return fuseSystems(createTestEvaluation(files, settings), { ...REQUEST, ...request }).result;
}

function formatProblems(files, settings) {
  return getFusionResult(files, settings)
    .problems.map(({ file, message }) => `${file}: ${message}`)
    .join('\n');
}

describe('voting by a formula', () => {
  const METHODS = ['average', 'meth1', 'avgconf', 'maxconf'];
  for (const [entries, winners] of [
    [
      ['cat 0.3', 'cat 0.4', 'hat 0.6'],
      ['cat', 'hat', 'cat', 'hat'],
    ],
    [
      ['cat 0.1', 'cat 0.7', 'hat 0.6'],
      ['cat', 'hat', 'cat', 'cat'],
    ],
    [
      ['x 0.6', '', ''],
      ['', 'x', '', 'x'],
    ],
  ]) {
    it(`decides ${entries.map((entry) => entry || 'null').join(', ')} by each method`, () => {
      const settings = { alpha: 0, nullConfidence: 0.35 };
      assert.deepEqual(
        METHODS.map((method) => getWinner(createSlotFiles(...entries), { ...settings, method })),
        winners,
      );
    });
  }

  it('changes the winner where the scores cross', () => {
    // 2α + 0.2(1 − α) = α + 0.8(1 − α) at α = 0.375.
    const files = createSlotFiles('cat 0.1', 'cat 0.1', 'hat 0.8');
    assert.deepEqual(
      [0.37, 0.38].map((alpha) => getWinner(files, { method: 'average', alpha })),
      ['hat', 'cat'],
    );
  });

  it('uses confidences when alpha comes without a method', () => {
    const files = createSlotFiles('cat 0.1', 'cat 0.1', 'hat 0.8');
    assert.equal(getWinner(files, { method: undefined, alpha: 0.2 }), 'hat');
    assert.equal(createTestEvaluation(files, { nist: true, alpha: 0.2 }).settings.method, 'meth1');
  });

  it('weights systems, and rejects the wrong number of weights', () => {
    const files = createSlotFiles('cat 0.5', 'cat 0.5', 'hat 0.5');
    assert.equal(getWinner(files, { weights: [1, 1, 2.5] }), 'hat');
    assert.throws(() => getWinner(files, { weights: [1, 2] }), /in order: 3, not 2/);
  });

  it('gives a system without confidences the mean of the others, and warns', () => {
    const settings = { method: 'average', alpha: 0 };
    const createFiles = (first, second) => ({
      ...createSlotFiles(first, second),
      'plain.txt': 'utt1 bat end',
    });
    assert.equal(getWinner(createFiles('cat 0.2', 'hat 0.3'), settings), 'bat');
    assert.equal(getWinner(createFiles('cat 0.2', 'hat 0.95'), settings), 'hat');
    assert.match(
      formatProblems(createFiles('cat 0.2', 'hat 0.3'), settings),
      /plain.txt: has no confid/,
    );
  });

  it('counts votes when no system has confidences, whatever the null has', () => {
    const files = { 'a.txt': 'utt1 go on', 'b.txt': 'utt1 go on', 'c.txt': 'utt1 go' };
    const settings = { method: 'meth1', alpha: 0, nullConfidence: 1 };
    assert.deepEqual(fuseToLines(files, settings), ['utt1 go on']);
    assert.match(formatProblems(files, settings), /No system has confidences/);
  });

  it('reaches the oracle with oracle confidences, and calls that a bound', () => {
    const files = {
      'a.txt': 'utt1 a hat um sat',
      'b.txt': 'utt1 a hat um sat',
      'c.txt': 'utt1 the cat sat',
    };
    const settings = { voteConfidence: 'oracle', alpha: 0 };
    const result = getFusionResult({ ...files, 'ref.txt': 'utt1 a cat sat down' }, settings);
    assert.deepEqual(
      [result.fusedErrorRate, result.oracleErrorRate, result.isBound],
      [1 / 4, 1 / 4, true],
    );
    assert.throws(() => getFusionResult(files, settings), /need a reference/);
  });

  it('lets sibling N-best lists vote on request', () => {
    const files = {
      'a.txt': 'utt1 go in',
      'a.nbest.txt': 'utt1-1 go in\nutt1-2 go on\nutt1-3 so on',
      'b.txt': 'utt1 go an',
      'b.nbest.txt': 'utt1-1 go an\nutt1-2 go on',
    };
    const evaluation = createTestEvaluation(files, {
      systems: ['a.txt', 'b.txt'],
      method: 'frequency',
    });
    const { text, result } = fuseSystems(withSidecarLists(evaluation), REQUEST);
    assert.deepEqual([text, result.hypotheses], ['utt1 go on\n', 5]);
  });

  it('rejects systems that are all empty', () => {
    assert.throws(() => getFusionResult({ 'a.txt': '', 'b.txt': '' }, {}), /nothing to fuse/);
  });

  it('warns about a system that lacks most of the corpus', () => {
    const completeText = 'u1 a\nu2 b\nu3 c';
    const messages = formatProblems(
      { 'a.txt': completeText, 'b.txt': completeText, 'c.txt': 'u1 a\nu2' },
      { method: 'frequency' },
    );
    assert.deepEqual(messages.match(/^\S+ lacks most/gm), ['c.txt: lacks most']);
  });
});

describe('an ensemble', () => {
  const files = { ...createSlotFiles('cat 0.2', 'cat 0.4', ''), 'ref.txt': 'utt1 cat end now' };
  const settings = { method: 'average', alpha: 0.5, nullConfidence: 0.6 };
  const roundValues = (values) => Array.from(values, (value) => Number(value.toFixed(9)));

  it('gives a referenced network the same weights and votes as the original', () => {
    const { ensemble } = createTestEvaluation(files, settings);
    const referenced = ensemble.getReferencedNetwork(0);
    assert.deepEqual(
      roundValues(ensemble.computeWeights(0, referenced)),
      [0.6, 0.7, 0.8, 0.95, 0.95, 0.95, 0.8, 0.8, 0.8],
    );
    assert.deepEqual(
      roundValues(ensemble.getVote(0, referenced).confidences),
      roundValues([1.3 / 3, 0.95, 1]),
    );
  });

  it('votes on the same networks by another rule, or with fewer members', () => {
    const evaluation = createTestEvaluation(files, settings);
    const other = withVotingSettings(evaluation, evaluation.ensemble, {
      alpha: 0,
      nullConfidence: 0.7,
    });
    assert.equal(other.getNetwork(0), evaluation.ensemble.getNetwork(0));
    assert.deepEqual(
      [other, evaluation.ensemble].map((ensemble) => ensemble.getFusedTokens(0).length),
      [1, 2],
    );
    assert.equal(evaluation.ensemble.createSubset([0, 2]).getNetwork(0).width, 2);
  });

  it('keeps a network across an edit of confidences, but not of times', () => {
    const previous = createTestEvaluation(files, settings);
    const network = previous.ensemble.getNetwork(0);
    const analyzeEdit = (from, to) =>
      createTestEvaluation(
        { ...files, 's0.ctm': files['s0.ctm'].replace(from, to) },
        { ...settings, previous: previous },
      );
    assert.equal(analyzeEdit('0.2', '0.3').ensemble.getNetwork(0), network);
    assert.notEqual(analyzeEdit('1 1 end', '5 1 end').ensemble.getNetwork(0), network);
  });
});

describe('tuning', () => {
  /** In each utterance two low-confidence systems agree against a high-confidence one. */
  function createCorpus(referenceBySpeaker) {
    const ids = Object.keys(referenceBySpeaker).flatMap((speaker) => [
      `${speaker}-1`,
      `${speaker}-2`,
    ]);
    const formatLines = (formatLine) => ids.map(formatLine).join('\n');
    return {
      'a.ctm': formatLines((id) => `${id} 1 0 1 cat 0.1`),
      'b.ctm': formatLines((id) => `${id} 1 0 1 cat 0.1`),
      'c.ctm': formatLines((id) => `${id} 1 0 1 hat 0.8`),
      'ref.trn': formatLines((id) => `${referenceBySpeaker[id.split('-')[0]]} (${id})`),
    };
  }
  const runTuning = (referenceBySpeaker) =>
    getFusionResult(createCorpus(referenceBySpeaker), { method: 'average' }, { shouldTune: true });

  it('finds the highest alpha at which confidence wins', () => {
    const { tuning, fusedErrorRate } = runTuning({ ann: 'hat', bob: 'hat', cy: 'hat' });
    assert.deepEqual(
      [tuning.alpha, tuning.heldOutErrorRate, tuning.groupedBy, fusedErrorRate],
      [0.3, 0, 'speaker', 0],
    );
  });

  it('never evaluates a speaker with parameters tuned on that speaker', () => {
    const { tuning, fusedErrorRate } = runTuning({ ann: 'hat', bob: 'cat' });
    assert.deepEqual([tuning.heldOutErrorRate, fusedErrorRate], [1, 0.5]);
  });
});
