import assert from 'node:assert/strict';
import { describeProblem } from '../../../src/core/base/problem.ts';
import { Markup } from '../../../src/core/transcript/transcript.ts';
import { formatEntries, parseTranscriptText } from '../../support/transcriptText.ts';

const SAMPLES = {
  ctm: 'u1 1 0.1 0.2 go 0.9\nu1 1 0.3 0.2 on 0.8\nu2 1 0.1 0.2 café 1\n',
  stm: 'u1 a s 0 2 <o,f0> go on\nu2 a s 0 2 café\n',
  trn: 'go on (u1)\ncafé (u2)\n',
  kaldi: 'u1 go on\nu2 café\n',
};

const TEXT_VARIANTS: Record<string, (text: string) => string> = {
  unchanged: (text) => text,
  'a byte-order mark': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  tabs: (text) => text.replaceAll(' ', '\t'),
  'Unicode spaces': (text) => text.replaceAll(' ', '\u00a0\u3000'),
  'blank lines and padding': (text) => `\n${text.replaceAll('\n', ' \n \n  ')}`,
  'no final newline': (text) => text.trimEnd(),
  comments: (text) => `;; a note\n${text}`,
};

const getWarnings = (text: string, path?: string) =>
  parseTranscriptText(text, path).problems.map(describeProblem);

describe('readTranscript', () => {
  for (const [format, text] of Object.entries(SAMPLES)) {
    it(`detects ${format} from its content, however it was saved`, () => {
      for (const [name, transform] of Object.entries(TEXT_VARIANTS)) {
        const transcript = parseTranscriptText(transform(text));
        assert.equal(transcript.format, format, name);
        assert.deepEqual(formatEntries(transcript), ['u1: go on', 'u2: café'], name);
        assert.deepEqual(transcript.problems, [], name);
      }
    });
  }

  it('reads plain lines, where only an inner blank line is an entry', () => {
    assert.deepEqual(formatEntries(parseTranscriptText('open it\n\n20 left\n\n')), [
      '1: open it',
      '2:',
      '3: 20 left',
    ]);
  });

  it('reads an empty file as no entries', () => {
    assert.deepEqual(formatEntries(parseTranscriptText(' \n')), []);
  });

  it('does not detect CTM, STM or TRN from digits or a final bracket alone', () => {
    assert.equal(parseTranscriptText('u1 1 2 3 4\nu2 5 6 7 8 9\n').format, 'kaldi');
    assert.equal(parseTranscriptText('u1 dial 5 5 now\n').format, 'kaldi');
    assert.equal(parseTranscriptText('u1 go (laughs)\nu2 on (coughs)\n').format, 'kaldi');
  });

  it('lists fifty invalid lines and counts the rest', () => {
    const warnings = getWarnings('u1 1 0 1 go\n'.repeat(100) + 'bad\n'.repeat(60), 'a.ctm');
    assert.match(warnings[0], /^a.ctm:101:1: Expected "id channel/);
    assert.deepEqual(warnings.slice(50), ['a.ctm: 10 more problems are not listed.']);
  });

  const INVALID_CASES: [string, RegExp][] = [
    ['u1 a\nu2 b\nu1 c\n', /input:3:1: Duplicate id "u1", first on line 1/],
    ['u1 a\nu2 caf\uffff\n', /input:2:7: These bytes are not UTF-8/],
    ['RIFF\0\0', /binary/],
    ['u1 \x1b[31mgo', /colour code/],
    ['{"title": "go on"}', /JSON/],
    ['[\n  {"title": "go on"}]', /JSON/],
    ['u1\tann\tgo on\nu2\tbob\tstop it\n', /table/],
    ['u1\n0 1 go 1.5,20.25,1_2\n1\n', /Kaldi lattice/],
    ['utt1 tensor(-4.5)\nutt2 tensor(-3.5)\n', /scores/],
  ];
  for (const [text, message] of INVALID_CASES) {
    it(`rejects ${JSON.stringify(text)}`, () =>
      assert.throws(() => parseTranscriptText(text), message));
  }
});

describe('the CTM reader', () => {
  it('groups by id and channel, and sorts by time', () => {
    const transcript = parseTranscriptText(
      'f A 2.0 1 c\nf B 0.0 1 x\nf A 0.5 1 a(2)\nf A 1.0 1 b\n',
    );
    assert.deepEqual(formatEntries(transcript), ['f: a b c', 'f: x']);
    assert.deepEqual(transcript.entries.channels, ['A', 'B']);
    assert.deepEqual([...transcript.words.beginSeconds!], [0.5, 1, 2, 0]);
  });

  it('clamps rounded confidences and reads absent ones as NaN', () => {
    const text = ['1.001', 'NA', '-1.00', '<NA>', '', '0,5'].map(
      (confidence) => `f 1 0.5 1 a ${confidence}`,
    );
    assert.deepEqual(
      [...parseTranscriptText(text.join('\n')).words.confidences!],
      [1, NaN, NaN, NaN, NaN, 0.5],
    );
  });

  it('uses no confidence from a column of another scale', () => {
    const { words, problems } = parseTranscriptText('f 1 0.5 1 a 87\nf 1 1.5 1 b 1\n');
    assert.equal(words.confidences, undefined);
    assert.match(problems[0].message, /87 is not from 0 to 1/);
  });

  it('keeps an ALT block whole while sorting', () => {
    const lines = ['9.0 1 z', '* * <ALT_BEGIN>', '3.0 1 b', '* * <ALT>', '2.0 1 a', '* * <ALT>'];
    const text = [...lines, '* * @', '* * <ALT_END>'].map((line) => `f 1 ${line}\n`).join('');
    assert.deepEqual(formatEntries(parseTranscriptText(text, 'a.ctm')), ['f: { b / a / @ } z']);
  });

  it('reads an empty branch as the null word', () => {
    const text = 'f 1 * * <ALT_BEGIN>\nf 1 0.5 1 uh\nf 1 * * <ALT>\nf 1 * * <ALT_END>\n';
    assert.deepEqual(formatEntries(parseTranscriptText(text, 'a.ctm')), ['f: { uh / @ }']);
  });

  it('reports an unclosed block and keeps its words', () => {
    const transcript = parseTranscriptText('f 1 * * <ALT_BEGIN>\nf 1 0.5 1 a\n');
    assert.deepEqual(formatEntries(transcript), ['f: a']);
    assert.match(transcript.problems[0].message, /No <ALT_END>/);
  });
});

describe('the STM reader', () => {
  it('sorts segments and reads their columns', () => {
    const { entries } = parseTranscriptText(
      'f a t 2 4 <o,f0> b\nf a s 0 2 ignore_time_segment_in_scoring\n',
    );
    assert.deepEqual(entries.speakers, ['s', 't']);
    assert.deepEqual(entries.labels, [[], ['o', 'f0']]);
    assert.deepEqual([...entries.ignored!], [1, 0]);
    assert.deepEqual([...entries.endSeconds!], [2, 4]);
  });

  it('reads a leading <noise> as a word, with a warning, unless it is declared as a label', () => {
    const text = 'f a s 0 2 <noise> open it';
    assert.deepEqual(formatEntries(parseTranscriptText(text)), ['f: <noise> open it']);
    assert.match(getWarnings(text)[0], /1:11: <noise> stands where labels may/);
    assert.deepEqual(formatEntries(parseTranscriptText(text, 'a', { stmLabels: true })), [
      'f: open it',
    ]);
    assert.deepEqual(formatEntries(parseTranscriptText(`;; LABEL "noise" "" ""\n${text}`)), [
      'f: open it',
    ]);
    assert.deepEqual(formatEntries(parseTranscriptText('f a s 0 2 <3 you')), ['f: <3 you']);
  });
});

describe('the TRN reader', () => {
  const CASES = [
    ['a {b/c d/@} e', 'a { b / c d / @ } e'],
    ['{ a / { b / c} d }', '{ a / { b / c } d }'],
    ['{ / a / } { } b', '{ a } b'],
    ['m^{r} and/or {breath} @ (uh) th- a;tag', 'm^{r} and/or {breath} (uh) th- a;tag'],
    ['{ m^{r} / mister }', '{ m^{r} / mister }'],
  ];
  for (const [input, expected] of CASES) {
    it(`reads ${input}`, () =>
      assert.deepEqual(formatEntries(parseTranscriptText(`${input} (u1)`)), [`u1: ${expected}`]));
  }

  it('gives markup its reserved ids', () => {
    const { Open, Null, Next, Close } = Markup;
    assert.deepEqual(
      [...parseTranscriptText('{@/a} (u1)').words.ids],
      [Open, Null, Next, 4, Close],
    );
  });

  it('keeps every word after an unclosed brace', () => {
    assert.deepEqual(formatEntries(parseTranscriptText('a { b c (u1)')), ['u1: a { b c']);
    assert.match(getWarnings('a { b c (u1)')[0], /1:3: This "{" is never closed/);
  });

  it("reads PocketSphinx's score and an empty hypothesis", () => {
    assert.deepEqual(formatEntries(parseTranscriptText('go (u1 -3021)\n (u2 -12)\n')), [
      'u1: go',
      'u2:',
    ]);
  });
});
