import assert from 'node:assert/strict';
import { createFusedTranscript } from '../../../src/core/fusion/output/fusedTranscript.ts';
import { fuseSystems } from '../../../src/core/fusion/fusionResult.ts';
import { createTestEvaluation, getErrorFraction } from '../../support/createTestEvaluation.ts';
import { fuseToLines } from '../../support/fuseToLines.ts';

function fuseSentences(sentences, settings = {}) {
  const files = Object.fromEntries(
    sentences.map((text, index) => [`s${index}.txt`, `utt1 ${text}`]),
  );
  return fuseToLines(files, settings)[0].slice('utt1 '.length);
}

describe('the spelling of a fusion', () => {
  const CASES = [
    [
      'is cased if one system is',
      ['A hat sits. I left.', 'THE CAT SAT I LEFT', 'the cat sat i left'],
      'The cat sat. I left.',
    ],
    [
      'capitalises the names it has seen',
      ['See Paris and pears', 'see paris and paris', 'SEE PARIS AND PARIS'],
      'See Paris and Paris',
    ],
    ['does not mix upper and lower case', ['GO ON NOW', 'go in now', 'GO ON HOW'], 'go on now'],
    ['stays upper case if all are', ['GO ON NOW', 'GO IN NOW', 'GO ON HOW'], 'GO ON NOW'],
    [
      'rejoins what normalisation split',
      ['A well-known, old man.', 'a well known old man', 'a well known old men'],
      'A well-known, old man.',
    ],
    [
      'keeps the half of a word that won',
      ['A Well-known man.', 'a well grown man', 'a well grown man'],
      'A Well grown man.',
    ],
    [
      'leaves case alone where it is compared',
      ['The cat.', 'the hat', 'the hat'],
      'the hat',
      { normalize: 'none' },
    ],
    ...['english', 'whisper'].map((normalize) => [
      `keeps the systems' words under ${normalize}`,
      [
        "I don't owe twenty five colours.",
        "I don't owe twenty five colours.",
        'i do not know 25 colors',
      ],
      "I don't owe twenty five colours.",
      { normalize },
    ]),
    ...[false, true].map((countSpaces) => [
      `makes words of characters ${countSpaces ? 'with' : 'without'} spaces`,
      ['The cot sat, down.', 'The cat sad, down.', 'The hat sat, down.'],
      'The cat sat, down.',
      { unit: 'char', countSpaces },
    ]),
    [
      'adds no spaces to Mandarin',
      ['你好，我用iPhone打电画。', '你号，我用iPhone打电话。', '你好，我永iPhone打电话。'],
      '你好，我用iPhone打电话。',
    ],
  ];
  for (const [title, sentences, expected, settings] of CASES) {
    it(title, () => {
      assert.equal(fuseSentences(sentences, settings), expected);
      assert.equal(fuseSentences(sentences.toReversed(), settings), expected);
    });
  }
});

describe('the times of a fusion', () => {
  function formatFusedTimes(files) {
    const [{ words }] = createFusedTranscript(createTestEvaluation(files, { method: 'frequency' }));
    return words.map(
      (word) =>
        `${word.spelling} ${word.beginSeconds.toFixed(2)} ${word.durationSeconds.toFixed(2)}`,
    );
  }

  it('come from a competitor or the neighbours where no voter has any', () => {
    const text = 'utt1 so go right on now';
    const files = { 'a.ctm': 'utt1 1 1 1 go\nutt1 1 2.2 1 in', 'b.txt': text, 'c.txt': text };
    assert.deepEqual(formatFusedTimes(files), [
      'so 0.70 0.30',
      'go 1.00 1.00',
      'right 2.00 0.20',
      'on 2.20 1.00',
      'now 3.20 0.30',
    ]);
  });

  it('never decrease', () => {
    const files = {
      'a.ctm': 'utt1 1 1 1 go\nutt1 1 2 1 on',
      'b.ctm': 'utt1 1 1 1 go\nutt1 1 2 1 on',
      'c.ctm': 'utt1 1 7 1 go',
    };
    assert.deepEqual(formatFusedTimes(files), ['go 3.00 1.00', 'on 3.00 1.00']);
  });
});

describe('a written fusion', () => {
  const createTwoChannelCtm = (first, second) =>
    `c A 0 1 ${first}\nc A 1 1 on\nc B 0 1 ${second}\nd A 0 1 stop\n`;
  const CHANNELS = {
    'a.ctm': createTwoChannelCtm('go', 'yes'),
    'b.ctm': createTwoChannelCtm('so', 'yes'),
    'c.ctm': createTwoChannelCtm('go', 'go'),
  };

  for (const nist of [false, true]) {
    it(`keeps channels apart${nist ? ' with --nist' : ''}`, () => {
      const files = { ...CHANNELS, 'c.ctm': 'c B 0 1 yes\nd A 0 1 stop' };
      assert.deepEqual(fuseToLines(files, { nist, weights: [2, 1, 1] }), [
        'c go on',
        'c yes',
        'd stop',
      ]);
    });
  }

  const INPUTS = {
    ids: {
      'ref.txt': 'u1 go on now\nu2 stop',
      'a.txt': 'u1 Go on.\nu2 stop\nu3 more',
      'b.txt': 'u1 go on\nu2 stop\nu3 more',
    },
    lines: {
      'ref.txt': 'go on now\nplease stop',
      'a.txt': 'go on\nplease stop',
      'b.txt': 'go on\nplease stop',
    },
    channels: {
      'ref.stm': 'c A s 0 1 go\nc A s 1 3 on now\nc B t 0 3 yes\nd A s 0 2 stop',
      ...CHANNELS,
    },
    'numbered channels': {
      'ref.stm': 'c 1 s 0 1 go\nc 1 s 1 3 on now\nc 2 t 0 3 yes\nd 1 s 0 2 stop',
      ...CHANNELS,
    },
    'lines with one that is blank in every system': {
      'ref.txt': 'go on\nnow\nplease stop',
      'a.txt': 'go on\n\nplease stop',
      'b.txt': 'go on\n\nplease stop',
    },
    'lines whose last is blank in every system': {
      'ref.txt': 'go on\nplease stop\nnow\n',
      'a.txt': 'go on\nplease stop\n\n',
      'b.txt': 'go on\nplease stop\n\n',
    },
  };
  for (const [kind, files] of Object.entries(INPUTS)) {
    const timedExtensions = 'ref.stm' in files ? ['.stm'] : [];
    for (const extension of ['.txt', '.ctm', '.trn', '.jsonl', ...timedExtensions]) {
      it(`of ${kind} scores as reported in a ${extension} file`, () => {
        const output = `out${extension}`;
        const { text, result } = fuseSystems(createTestEvaluation(files, { method: 'frequency' }), {
          output,
          extension,
        });
        assert.equal(result.fused.errors, 1);
        assert.equal(
          getErrorFraction({ ...files, [output]: text }, { systems: [output] }),
          `1/${result.fused.referenceLength}`,
        );
      });
    }
  }

  it('pairs channels in ids, and rejects a missing channel', () => {
    const reference = { 'ref.stm': 'c A s 0 1 go\nc B t 0 1 yes\nd A s 0 1 no\nd B t 0 1 so' };
    const scoreOutput = (text: string) => getErrorFraction({ ...reference, 'out.txt': text });
    assert.equal(scoreOutput('c_B go\nc_A yes\nd_A no\nd_B so'), '2/4');
    assert.throws(() => scoreOutput('c_A go\nc_B yes\nd no'), /"d" names no channel/);
    assert.throws(() => scoreOutput('c_1 go\nc_2 yes\nc_3 no'), /no utterance ids in common/);
  });
});
