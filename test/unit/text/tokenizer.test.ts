import assert from 'node:assert/strict';
import { createTestEvaluation, getErrorFraction } from '../../support/createTestEvaluation.ts';
import {
  normalizeLine,
  normalizeLines,
  analyzeReferenceLines,
} from '../../support/normalizeLines.ts';

describe('nist normalisation', () => {
  it('folds only ASCII and keeps punctuation', () => {
    assert.equal(
      normalizeLine('École ДА Well-Known,', { normalize: 'nist' }),
      'École ДА well-known,',
    );
  });

  it("reads sclite's hidden syntax", () => {
    assert.equal(normalizeLine('a;x b* c** * d\\;e', { normalize: 'nist' }), 'a b c* * d;e');
    assert.equal(
      getErrorFraction({ 'ref.trn': 'a @ b (u)', 'hyp.trn': 'a b @ (u)' }, { nist: true }),
      '0/2',
    );
  });
});

describe('optional words and fragments', () => {
  const markSettings = { optionalWords: true, fragments: true };

  for (const normalize of ['none', 'nist', 'basic', 'english', 'whisper']) {
    it(`are marked under ${normalize}`, () => {
      const line = normalizeLine('(so) th- -ing (wh-) cat', { normalize, ...markSettings });
      assert.equal(line, 'so? th-~ -ing~ wh-?~ cat');
    });
  }

  it('are found beside punctuation in prose, where a sign or a dash is no fragment', () => {
    assert.equal(
      normalizeLine('(Well-known), well-Kn-, -5 so--', markSettings),
      'well? known? well kn-~ -5 so',
    );
  });

  it('are ordinary words unless enabled', () => {
    assert.equal(normalizeLine('(so) th-', { normalize: 'nist' }), '(so) th-');
  });

  it('makes each character of an optional word optional', () => {
    assert.equal(normalizeLine('(ab) c', { ...markSettings, unit: 'char' }), 'a? b? c');
  });
});

describe('units', () => {
  it('keeps a letter with its marks, except under nist', () => {
    assert.equal(normalizeLine('हिन्दी', { unit: 'char' }), 'हि न् दी');
    assert.equal(normalizeLine('हि𠀀', { unit: 'char', normalize: 'nist' }), 'ह ि 𠀀');
  });

  it('splits only unspaced scripts when mixed, and all but ASCII under nist', () => {
    assert.equal(
      normalizeLine('打开wifi да 한국 コーヒー', { unit: 'mixed' }),
      '打 开 wifi да 한국 コ ー ヒ ー',
    );
    assert.equal(normalizeLine('你好ok да', { unit: 'mixed', normalize: 'nist' }), '你 好 ok д а');
  });

  it('counts spaces on request, in whichever branch is chosen', () => {
    const settings = { unit: 'char', countSpaces: true };
    const files = { 'ref.trn': 'ice cream (u)', 'hyp.trn': 'icecream (u)' };
    assert.equal(getErrorFraction(files, settings), '1/9');
    assert.equal(getErrorFraction(files, { unit: 'char' }), '0/8');
    assert.equal(
      getErrorFraction({ 'ref.trn': '{ a / b } c (u)', 'hyp.trn': 'b c (u)' }, settings),
      '0/3',
    );
  });

  it('defaults to mixed only where most of the text is unspaced', () => {
    const detectUnit = (text) =>
      createTestEvaluation({ 'ref.trn': `${text} (u)`, 'hyp.trn': 'x (u)' }).settings.unit;
    assert.deepEqual(['打开 wifi', 'สวัสดี', 'he wrote 水 there', '한국어 말'].map(detectUnit), [
      'mixed',
      'mixed',
      'word',
      'word',
    ]);
  });
});

describe('tags and replacements', () => {
  const createSettings = (rules: string) => ({
    replacements: 'my.rules',
    files: { 'my.rules': rules },
  });

  it('removes listed tags under any normalisation', () => {
    assert.equal(
      normalizeLine('go SPN, on spnx', { normalize: 'none', tags: ['spn'] }),
      'go on spnx',
    );
  });

  it('replaces whole words only', () => {
    assert.equal(
      normalizeLine('Um, my umbrella', createSettings('# fillers\r\num =>\r\n')),
      'my umbrella',
    );
  });

  it('prefers the longest phrase, in any spelling, and does not rescan', () => {
    const rules = createSettings('new => old\nNew-York => NYC\nold => new');
    assert.equal(normalizeLine('New York, new old', rules), 'nyc old new');
  });

  it('replaces within unspaced text', () => {
    assert.equal(
      normalizeLine('我们走', { ...createSettings('我们 => 咱'), unit: 'mixed' }),
      '咱 走',
    );
  });

  it('stops at the end of an utterance and at markup', () => {
    const lines = ['a', 'b a { b / c }'];
    assert.deepEqual(normalizeLines(lines, createSettings('a b => x')), lines);
  });

  it('inserts the null word into an emptied branch', () => {
    assert.equal(normalizeLine('{ um / so }', createSettings('um =>')), '{ @ / so }');
  });

  it('reports an invalid line, and warns about a rule with no effect', () => {
    assert.throws(
      () => normalizeLine('a', createSettings('a => b\nc -> d')),
      /my.rules:2:1: Expected/,
    );
    const { problems } = analyzeReferenceLines(
      ['a'],
      createSettings('<unk> => x\na => b\nA => c'),
    ).tokenizer;
    assert.deepEqual(
      problems.map(({ line }) => line),
      [1, 3],
    );
  });

  it('reuses the tokenizer unless the rules change', () => {
    const previous = analyzeReferenceLines(['a'], createSettings('a => b'));
    assert.equal(
      analyzeReferenceLines(['a'], { ...createSettings('a => b'), previous: previous }).tokenizer,
      previous.tokenizer,
    );
    assert.equal(normalizeLine('a', { ...createSettings('a => c'), previous: previous }), 'c');
  });
});

describe('GLM files', () => {
  const createSettings = (rules: string) => ({
    normalize: 'nist',
    glm: 'my.glm',
    files: { 'my.glm': rules },
  });
  const WHOLE_WORD_CONTEXT = '/ [ ] __ [ ]';

  it('matches characters, unless a context says otherwise', () => {
    const rules = createSettings(
      `;;\nCOLOUR => COLOR ;; why\n[ALL RIGHT] => [ALRIGHT] ${WHOLE_WORD_CONTEXT}`,
    );
    assert.equal(normalizeLine('colours all right tall right', rules), 'colors alright tall right');
  });

  it('takes the first rule, not the longest, and reads a file without a heading', () => {
    assert.equal(normalizeLine('abc', createSettings('AB => X\nABC => Y\nX => Z')), 'xc');
  });

  it('keeps the words of an optional word optional, in every branch', () => {
    const rules = createSettings(`;;\n[IT'S] => [{IT IS / IT HAS}] ${WHOLE_WORD_CONTEXT}`);
    assert.equal(
      normalizeLine("(it's)", { ...rules, optionalWords: true }),
      '{ it? is? / it? has? }',
    );
  });

  it('obeys copy_no_hit and case_sensitive', () => {
    const rules = createSettings(
      ";;\n* copy_no_hit = 'F'\n* case_sensitive = 'T'\nA => [ X ]\nb => [ Y ]",
    );
    assert.equal(normalizeLine('a b c', rules), 'x');
  });

  it('applies rules by format and role, to a CTM word by word, and can delete a word', () => {
    const files = {
      'ref.stm': 'f a s 0 9 b c d\n',
      'hyp.ctm': ['a', 'uh', 'c', 'd']
        .map((word, index) => `f a ${index} 1 ${word} 0.9\n`)
        .join(''),
      'my.glm': `;;\nUH => ${WHOLE_WORD_CONTEXT}\n;; INPUT_DEPENDENT_APPLICATION = "ctm"\nA => B\n[C D] => E
        ;; INPUT_DEPENDENT_APPLICATION = "ref"\nA => Z`,
    };
    assert.equal(
      getErrorFraction(files, { glm: 'my.glm', systems: ['hyp.ctm'], nist: true }),
      '0/3',
    );
  });

  it('reports an invalid line', () => {
    assert.throws(
      () => normalizeLine('a', createSettings(';;\nA B')),
      /my.glm:2:1: Expected a rule/,
    );
  });
});

describe('the source range of a token', () => {
  it('runs from its first written word to its last', () => {
    const { reference } = analyzeReferenceLines(['so twenty one cats'], { normalize: 'whisper' });
    assert.deepEqual([...reference.words], [0, 1, 3]);
    assert.deepEqual([...reference.lastWords], [0, 2, 3]);
  });

  it('is one word if a rule leaves the token unchanged', () => {
    const { reference } = analyzeReferenceLines(['one hundred and fifty cats'], {
      normalize: 'english',
    });
    assert.deepEqual([...reference.words], [0, 3, 4]);
  });
});
