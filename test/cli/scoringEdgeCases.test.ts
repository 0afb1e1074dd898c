import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';

function scoreFiles(files: Record<string, string>, flags = '') {
  const [reference, hypothesis] = Object.keys(files);
  const result = runCliJson(
    createTempDirectory(files),
    `score --details --ref ${reference} ${hypothesis} ${flags}`,
  );
  const [system] = result.systems;
  return { ...result, ...system, fraction: `${system.errors}/${system.referenceLength}` };
}

const scorePair = (reference: string, hypothesis: string, flags = '') =>
  scoreFiles({ 'ref.trn': `${reference} (u1)\n`, 'hyp.trn': `${hypothesis} (u1)\n` }, flags);

const formatOperations = ({ utterances }) =>
  utterances[0].alignment.map(({ operation }) => operation[0].toUpperCase()).join(' ');

describe('inputs that other scoring tools get wrong', () => {
  it('10 utterances against 11 is no significant difference', () => {
    const createLines = (isWrong) =>
      Array.from(
        { length: 21 },
        (_, index) => `u${index} ${isWrong(index) ? 'no' : 'go'} on\n`,
      ).join('');
    const files = {
      'ref.txt': createLines(() => false),
      'a.txt': createLines((index) => index < 10),
      'b.txt': createLines((index) => index >= 10),
    };
    const { pairs } = runCliJson(createTempDirectory(files), 'compare --ref ref.txt a.txt b.txt');
    assert.equal(pairs[0].tests.mcNemar.p, 1);
  });

  it('two CTMs are fused with no format named', () => {
    const directory = createTempDirectory({
      a: 'f 1 0 1 go\nf 1 1 1 on\n',
      b: 'f 1 0 1 go\nf 1 1 1 on\n',
    });
    assert.equal(runCli(directory, 'fuse a b -o out.txt').status, 0);
    assert.equal(readFileSync(path.join(directory, 'out.txt'), 'utf8'), 'go on\n');
  });

  it('STM and CTM are detected from their content', () => {
    assert.equal(
      scoreFiles({ said: 'f a s 0 2 go on\n', heard: 'f a 0 1 go\nf a 1 1 on\n' }).fraction,
      '0/2',
    );
  });

  it('plain lines pair by line, and different counts are named', () => {
    assert.equal(
      scoreFiles({ 'ref.txt': 'open it\nshut it\n', 'hyp.txt': 'open it\nshot it\n' }).fraction,
      '1/4',
    );
    const directory = createTempDirectory({
      'ref.txt': 'open it\nshut it\n',
      'hyp.txt': 'open it\n',
    });
    const { status, stderr } = runCli(directory, 'score --ref ref.txt hyp.txt');
    assert.equal(status, 1);
    assert.match(stderr, /has 1 line but ref.txt has 2/);
  });

  it('a first STM word in angle brackets gets a warning and can be either', () => {
    const files = {
      'ref.stm': 'f a s 0 2 <noise> open it\n',
      'hyp.ctm': 'f a 0 0.5 <noise>\nf a 0.5 0.5 open\nf a 1 0.5 it\n',
    };
    assert.equal(scoreFiles(files, '--normalize none').problems[0].line, 1);
    assert.equal(scoreFiles(files, '--normalize none --no-stm-labels').fraction, '0/3');
    assert.equal(scoreFiles(files, '--normalize none --stm-labels').fraction, '1/2');
    const unclosed = { 'ref.stm': 'f a s 0 2 <3 it\n', 'hyp.ctm': 'f a 0 1 <3\nf a 1 1 it\n' };
    assert.equal(scoreFiles(unclosed, '--normalize none').fraction, '0/2');
  });

  it('a brace in a word is a letter', () => {
    for (const flags of ['', '--nist']) {
      const { fraction, substitutions } = scorePair('m^{r} roy left', 'mister roy left', flags);
      assert.deepEqual([fraction, substitutions], ['1/3', 1]);
    }
  });

  it('totals and the alignment agree', () => {
    const result = scorePair('a b', 'b c');
    assert.deepEqual([result.deletions, result.insertions, result.errors], [1, 1, 2]);
    assert.equal(formatOperations(result), 'D C I');
  });

  it("sclite's costs can give more errors, and the result names them", () => {
    const [unit, sclite] = ['', '--costs sclite'].map((flags) =>
      scorePair('a b c d e', 'd e x y z', flags),
    );
    assert.deepEqual([unit.fraction, unit.settings.costs], ['5/5', 'unit']);
    assert.deepEqual([sclite.fraction, sclite.settings.costs], ['6/5', 'sclite']);
  });

  it('ties follow the documented rule', () => {
    assert.equal(formatOperations(scorePair('a red hat', 'red cat now')), 'D C S I');
    assert.equal(formatOperations(scorePair('a red hat', 'red cat now', '--nist')), 'D C I S');
  });

  it('hypothesis words for an empty reference count as insertions', () => {
    const files = {
      'ref.txt': 'u1\nu2 go on now please\n',
      'hyp.txt': 'u1 thank you\nu2 go on now please\n',
    };
    const { fraction, utterances } = scoreFiles(files);
    assert.deepEqual(
      [fraction, utterances[0].insertions, utterances[0].errorRate],
      ['2/4', 2, null],
    );
  });

  it('the rate is pooled over words', () => {
    const files = {
      'ref.txt': 'u1 no\nu2 we can go there now\n',
      'hyp.txt': 'u1 so\nu2 we can go there now\n',
    };
    assert.equal(scoreFiles(files).errorRate, 1 / 6);
  });

  it('utterances are joined only in long form', () => {
    for (const hypothesis of ['u1 go on\nu2 now\n', 'u2 now\nu1 go on\n']) {
      const files = { 'ref.txt': 'u1 go\nu2 on now\n', 'hyp.txt': hypothesis };
      assert.equal(scoreFiles(files).fraction, '2/3');
      assert.equal(scoreFiles(files, '--long-form').fraction, '0/3');
    }
    assert.equal(
      scoreFiles({ 'ref.txt': 'go\non now\n', 'hyp.txt': 'go on now\n' }, '--long-form').fraction,
      '0/3',
    );
    const segments = {
      'ref.stm': 'f a s 0 1 go\nf a s 1 3 on now\n',
      'hyp.ctm': 'f a 0 .4 go\nf a .5 .4 on\nf a 2 1 now\n',
    };
    assert.deepEqual(
      [scoreFiles(segments).fraction, scoreFiles(segments, '--long-form').fraction],
      ['2/3', '0/3'],
    );
  });

  it('Chinese is scored by character, and mixed text by both', () => {
    const chinese = scorePair('我想喝水', '我想喝茶');
    assert.deepEqual([chinese.fraction, chinese.settings.unit], ['1/4', 'mixed']);
    assert.equal(scorePair('打开 wifi', '打开 wife', '--unit mixed').fraction, '1/3');
  });

  it('the character rate says whether spaces count', () => {
    assert.equal(scorePair('ice cream', 'icecream', '--unit char').fraction, '0/8');
    const spaced = scorePair('ice cream', 'icecream', '--unit char --count-spaces');
    assert.deepEqual([spaced.fraction, spaced.settings.countSpaces], ['1/9', true]);
  });

  it('removing a word leaves other words whole', () => {
    for (const flags of ['--tags um', '--normalize english']) {
      const { utterances } = scorePair('um my umbrella', 'my umbrella', flags);
      assert.deepEqual(
        utterances[0].alignment.map(({ reference }) => reference),
        ['my', 'umbrella'],
      );
    }
  });

  it('any branch of an alternation is accepted', () => {
    assert.equal(scorePair('meet { jon / john }', 'meet john').fraction, '0/2');
  });

  it('digits against spelled numbers are a formatting error', () => {
    const { fraction, kinds } = scorePair('room twenty', 'room 20', '--kinds');
    assert.deepEqual([fraction, kinds[0].kind], ['1/2', 'formatting']);
    assert.equal(scorePair('room twenty', 'room 20', '--normalize english').fraction, '0/2');
  });

  it('a compound written apart is one event, or no error', () => {
    const { fraction, kinds } = scorePair('ice cream shop', 'icecream shop', '--kinds');
    assert.deepEqual([fraction, kinds[0].events, kinds[0].errors], ['2/3', 1, 2]);
    assert.match(kinds[0].kind, /split/);
    assert.equal(scorePair('ice cream shop', 'icecream shop', '--merge-compounds').fraction, '0/3');
    assert.equal(
      scorePair('icecream shop', 'nice ice cream shop', '--merge-compounds').fraction,
      '1/2',
    );
  });

  it('silence tags are not words', () => {
    assert.equal(scorePair('go on', 'go <sil> on').fraction, '0/2');
    assert.equal(scorePair('go on', 'go SPN on', '--tags SPN').fraction, '0/2');
  });

  it('one pair of 130,000 words is scored', () => {
    const referenceWords = Array.from(
      { length: 130_000 },
      (_, index) => `w${(index * 7919) % 5003}`,
    );
    const hypothesisWords = referenceWords.map((word, index) => (index % 10 ? word : 'new'));
    const directory = createTempDirectory({
      'ref.txt': `u1 ${referenceWords.join(' ')}\n`,
      'hyp.txt': `u1 ${hypothesisWords.join(' ')}\n`,
    });
    assert.equal(runCliJson(directory, 'score --ref ref.txt hyp.txt').systems[0].errorRate, 0.1);
  });
});
