import assert from 'node:assert/strict';
import { describeProblem } from '../../src/core/base/problem.ts';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { createTestEvaluation, getErrorFraction } from '../support/createTestEvaluation.ts';

function scoreWithDetails(files, options?) {
  return computeScoreResult(createTestEvaluation(files, options), { details: true }).systems[0];
}

function formatOperations(reference: string, hypothesis: string) {
  const { utterances } = scoreWithDetails({
    'ref.txt': `u1 ${reference}`,
    'hyp.txt': `u1 ${hypothesis}`,
  });
  return utterances[0].alignment.map(({ operation }) => operation[0].toUpperCase()).join(' ');
}

describe('scoring', () => {
  it('prefers a correct word where that costs no more errors', () => {
    assert.equal(formatOperations('a b', 'b c'), 'D C I');
    assert.equal(formatOperations('a red hat', 'red cat now'), 'D C S I');
    assert.equal(formatOperations('a b c d e', 'd e x y z'), 'S S S S S');
  });

  it('pools over words, and never joins utterances', () => {
    const pooled = {
      'ref.txt': 'u1 no\nu2 we can go there now',
      'hyp.txt': 'u1 so\nu2 we can go there now',
    };
    assert.equal(scoreWithDetails(pooled).errorRate, 1 / 6);
    assert.equal(
      getErrorFraction({ 'ref.txt': 'u1 go\nu2 on now', 'hyp.txt': 'u2 now\nu1 go on' }),
      '2/3',
    );
  });

  it('counts insertions against an empty reference, and gives that utterance no rate', () => {
    const system = scoreWithDetails({
      'ref.txt': 'u1\nu2 go on now please',
      'hyp.txt': 'u1 thank you\nu2 go on now please',
    });
    assert.equal(system.errorRate, 0.5);
    assert.deepEqual([system.utterances[0].insertions, system.utterances[0].errorRate], [2, null]);
  });

  it("gives jiwer's MER and WIL, and the fraction of utterances with an error", () => {
    const system = scoreWithDetails({
      'ref.txt': 'u1 go on now\nu2 stop it',
      'hyp.txt': 'u1 so go in\nu2 stop it',
    });
    assert.equal(system.matchErrorRate, 0.5);
    assert.equal(system.wordInformationLost, 0.64);
    assert.equal(system.sentenceErrorRate, 0.5);
  });

  it("gives sclite's NCE, which treats a missing confidence as 0 only under nist", () => {
    const computeNce = (confidences, options?) => {
      const lines = ['a', 'b', 'c', 'x'].map(
        (word, index) => `u1 1 ${index} 1 ${word} ${confidences[index]}`,
      );
      return scoreWithDetails(
        { 'ref.txt': 'u1 a b c d', 'hyp.ctm': lines.join('\n') },
        options,
      ).nce.toFixed(3);
    };
    assert.equal(computeNce([0.9, 0.8, 0.7, 0.4]), '0.468');
    assert.equal(computeNce([1, 1, 1, 1], { nist: true }), '-6.166');
    assert.equal(computeNce([0.9, 0.8, '', 0.4], { nist: true }), '-6.539');
    assert.equal(computeNce([0.9, 0.8, '', 0.4]), '0.560');
  });

  it('ignores tags, also of several words, unless normalize is none', () => {
    const files = { 'ref.txt': 'u1 go [door slams] on', 'hyp.txt': 'u1 Go <sil> on.' };
    assert.equal(getErrorFraction(files), '0/2');
    assert.equal(getErrorFraction(files, { normalize: 'none' }), '4/4');
  });

  it('keeps the words after a bracket that never closes', () => {
    assert.equal(
      getErrorFraction({ 'ref.txt': 'u1 go [on now', 'hyp.txt': 'u1 go on now' }),
      '0/3',
    );
  });
});

describe('pairing', () => {
  it('scores a missing utterance as deletions, excludes an extra one, and reports both', () => {
    const files = { 'ref.txt': 'u1 go on\nu2 stop it now', 'hyp.txt': 'u1 go on\nu3 what' };
    const system = scoreWithDetails(files);
    assert.deepEqual(
      [system.deletions, system.errors, system.missingUtterances, system.extraUtterances],
      [3, 3, 1, 1],
    );
    const messages = createTestEvaluation(files).problems.map(describeProblem).join('\n');
    assert.match(messages, /hyp.txt:2:1: "u3" is not in the reference/);
    assert.match(messages, /nothing for 1 of 2 utterances \(u2\)/);
  });

  it('rejects files with no ids in common', () => {
    assert.throws(
      () => createTestEvaluation({ 'ref.txt': 'u1 go\nu2 on', 'hyp.txt': 'x1 go\nx2 on' }),
      /no utterance ids in common/,
    );
    assert.throws(
      () => createTestEvaluation({ 'a.txt': 'u1 go\nu2 on', 'b.txt': 'x1 go\nx2 on' }),
      /no utterance ids in common/,
    );
  });

  it('pairs ids that differ in case only when that is unambiguous', () => {
    assert.equal(getErrorFraction({ 'ref.trn': 'go on (U1)', 'hyp.trn': 'go on (u1)' }), '0/2');
    assert.equal(
      getErrorFraction({ 'ref.trn': 'go on (U1)', 'hyp.trn': 'no (u1)\ngo on (U1)' }),
      '0/2',
    );
  });

  it('pairs plain lines by line, and names both counts when they differ', () => {
    assert.equal(
      getErrorFraction({ 'ref.txt': 'open it\nshut it\n', 'hyp.txt': 'open it\nshot it\n' }),
      '1/4',
    );
    assert.throws(
      () =>
        createTestEvaluation({
          'ref.txt': 'open it\nshut it\nnow go',
          'hyp.txt': 'open it\nshot it',
        }),
      /has 2 lines but .*ref.txt has 3/,
    );
  });

  it('treats a blank line as an empty hypothesis or as spacing, depending on the line counts', () => {
    assert.equal(
      getErrorFraction({ 'ref.txt': 'open it\nshut it\nnow go', 'hyp.txt': 'open it\n\nnow go' }),
      '2/6',
    );
    assert.equal(
      getErrorFraction({
        'ref.txt': 'open it\nshut it\nnow go',
        'hyp.txt': 'open it\nshut it\n\n',
      }),
      '2/6',
    );
    assert.equal(
      getErrorFraction({ 'ref.txt': 'open it\nshut it', 'hyp.txt': 'open it\n\nshut it\n\n' }),
      '0/4',
    );
  });

  it('aligns one recording whole against a transcript of many lines', () => {
    const ctm = 'call 1 0 1 open\ncall 1 1 1 it\ncall 1 2 1 shot\ncall 1 3 1 it';
    assert.equal(getErrorFraction({ 'ref.txt': 'open it\nshut it', 'hyp.ctm': ctm }), '1/4');
  });

  it("assigns CTM words to STM segments by sclite's rule", () => {
    const words = { pre: 0, one: 1.2, gap: 2.1, two: 4.2, post: 9 };
    const ctm = Object.entries(words)
      .map(([word, begin]) => `f A ${begin} 0.2 ${word}`)
      .join('\n');
    const { utterances } = scoreWithDetails({
      'ref.stm': 'f a s 1 2 one\nf a s 4 5 two',
      'hyp.ctm': ctm,
    });
    assert.deepEqual(
      utterances.map(({ insertions, correct }) => [insertions, correct]),
      [
        [1, 1],
        [2, 1],
      ],
    );
  });

  it('drops an ignored segment with the words in it', () => {
    const stm = 'f a s 0 1 go\nf a s 1 2 IGNORE_TIME_SEGMENT_IN_SCORING\nf a s 2 3 on';
    assert.equal(
      getErrorFraction({ 'ref.stm': stm, 'hyp.ctm': 'f a 0 1 go\nf a 1 1 um\nf a 2 1 on' }),
      '0/2',
    );
  });

  it('keeps channels apart, whether they are named by letter or by number', () => {
    const stm = 'f A s 0 2 yes\nf B t 0 2 no';
    assert.equal(getErrorFraction({ 'ref.stm': stm, 'hyp.ctm': 'f 1 0 1 yes\nf 2 0 1 no' }), '0/2');
    assert.equal(getErrorFraction({ 'ref.stm': stm, 'hyp.ctm': 'f B 0 1 yes\nf A 0 1 no' }), '2/2');
  });

  it('merges channels by time for a reference of the whole call, or finds them in its ids', () => {
    const ctm = 'f1 A 0 1 hello\nf1 A 2 1 bye\nf1 B 1 1 hi';
    assert.equal(getErrorFraction({ 'ref.txt': 'f1 hello hi bye', 'hyp.ctm': ctm }), '0/3');
    assert.equal(getErrorFraction({ 'ref.txt': 'f1-A hello bye\nf1-B hi', 'hyp.ctm': ctm }), '0/3');
  });

  it('scores the best entries of an N-best list, or all of them when the reference has their ids', () => {
    const list = 'u1-1 go in\nu1-2 go on';
    assert.equal(getErrorFraction({ 'ref.txt': 'u1 go on', 'hyp.nbest.txt': list }), '1/2');
    assert.equal(
      getErrorFraction({ 'ref.txt': 'u1-1 go on\nu1-2 go on', 'hyp.nbest.txt': list }),
      '1/4',
    );
  });
});
