import assert from 'node:assert/strict';
import { readConditions } from '../../../src/core/formats/conditions.ts';
import { readLexicon } from '../../../src/core/formats/lexicon.ts';
import { resolvePlan } from '../../../src/core/inputs/plan.ts';
import { computeScoreResult } from '../../../src/core/metrics/scoreResult.ts';
import { createEvaluation } from '../../../src/core/session/createEvaluation.ts';
import { InMemoryFileSystem } from '../../support/inMemoryFileSystem.ts';

const toJsonLines = (...records: object[]) =>
  records.map((each) => JSON.stringify(each)).join('\n');

/** A path that begins with `ref` is the reference, and the others are systems. */
function scoreFiles(files: Record<string, string>, settings = {}) {
  const paths = [...new Set(Object.keys(files).map((path) => path.split('/')[0]))];
  const plan = resolvePlan(new InMemoryFileSystem(files), {
    references: paths.filter((path) => path.startsWith('ref')),
    systems: paths.filter((path) => !path.startsWith('ref')),
    settings,
  });
  const { systems, problems } = computeScoreResult(createEvaluation(plan));
  return {
    plan,
    counts: systems.map(({ errors, referenceLength }) => `${errors}/${referenceLength}`).join(' '),
    warnings: problems.map(({ message }) => message).join('\n'),
  };
}

/** Each case is a title, the files, the counts or the refusal, and optional settings. */
function defineCases(cases: [string, Record<string, string>, string | RegExp, object?][]) {
  for (const [title, files, expected, settings] of cases) {
    it(title, () => {
      if (expected instanceof RegExp) {
        assert.throws(() => scoreFiles(files, settings), expected);
      } else {
        assert.equal(scoreFiles(files, settings).counts, expected);
      }
    });
  }
}

describe('columns', () => {
  const REFERENCE = { 'ref.txt': 'u1 red boat\nu2 green lamp' };
  const COPY_TABLE = 'id,text,large\nu1,red boat,bread goat\nu2,green lamp,grain lamb';
  const createManifest = (first: unknown, second: unknown) => ({
    'm.jsonl': toJsonLines(
      { id: 'u1', text: 'red boat', pred_text: first },
      { id: 'u2', text: 'green lamp', pred_text: second },
    ),
  });
  const createChunk = (chunk_index: number, text: string, pred_text: string) => ({
    audio_filepath: `c${chunk_index}`,
    parent_id: 'talk',
    chunk_index,
    text,
    pred_text,
  });
  const emptyRows = Array.from({ length: 300 }, (_, row) => `u${row},red boat,\n`).join('');
  const fullRows = Array.from({ length: 300 }, (_, row) => `v${row},a${row} b,a${row} b\n`).join(
    '',
  );
  defineCases([
    [
      'ignores a constant id column',
      { 'a.csv': 'task,file,ref,hyp\nasr,a.wav,go on,go in\nasr,b.wav,stop,stop' },
      '1/3',
    ],
    [
      'chooses the id column that the reference shares',
      { ...REFERENCE, 'a.csv': 'id,path,hyp\n0,x/u2.wav,green lamp\n1,x/u1.wav,red goat' },
      '1/4',
    ],
    [
      "chooses the reference's id column that the system shares",
      {
        'ref.csv': 'id,file,text\n7,u1,red boat\n8,u2,green lamp',
        'a.txt': 'u2 green lamb\nu1 red boat',
      },
      '1/4',
    ],
    [
      'reads qualified names',
      { 'a.csv': 'Clip ID,Human Transcript,whisperPrediction,num_ref\nc1,go on,go in,2' },
      '1/2',
    ],
    [
      'reads a system that is empty in the first rows',
      { 'a.csv': `id,text,large\n${emptyRows}${fullRows}` },
      '600/1200',
    ],
    ['unwraps a prediction', createManifest(['red goat'], { text: 'green lamp' }), '1/4'],
    ['scores a failed decode as deletions', createManifest(null, []), '4/4'],
    [
      'refuses several predictions',
      createManifest(['a b', 'c d'], ['e f', 'g']),
      /"pred_text" is not read/,
    ],
    [
      'refuses a copy of the reference beside unread text',
      { ...REFERENCE, 'a.csv': COPY_TABLE },
      /"large".*--hyp-columns/,
    ],
    ['takes hypColumns', { ...REFERENCE, 'a.csv': COPY_TABLE }, '4/4', { hypColumns: ['large'] }],
    [
      'takes all three column settings',
      { 'a.csv': 'k,said,heard\nx,go on,go in\ny,stop,stop' },
      '1/3',
      { idColumn: 'k', refColumn: 'said', hypColumns: ['heard'] },
    ],
    [
      'takes column settings for a manifest',
      { 'a.jsonl': toJsonLines({ said: 'go on', heard: 'go in' }) },
      '1/2',
      { refColumn: 'said', hypColumns: ['heard'] },
    ],
    [
      'refuses an unknown column',
      { 'a.csv': COPY_TABLE },
      /No input has a column "small"/,
      { hypColumns: ['small'] },
    ],
    [
      'refuses different embedded references',
      { 'a.csv': 'id,ref,hyp\n1,go on,go in', 'b.csv': 'id,ref,hyp\n1,red boat,red boat' },
      /differs from that of a.csv/,
    ],
    [
      'refuses embedded references of different lengths',
      { 'a.csv': 'ref,hyp\ngo on,go in\nno,no', 'b.csv': 'ref,hyp\nred boat,red boat' },
      /differs from/,
    ],
    [
      'joins chunks in order',
      { 'a.jsonl': toJsonLines(createChunk(1, 'a b c', 'c'), createChunk(0, 'a b c', 'a b')) },
      '0/3',
    ],
    [
      'joins chunks that have their own references',
      {
        'a.jsonl': toJsonLines(
          createChunk(0, 'a', 'a b'),
          createChunk(1, 'b', ''),
          createChunk(2, 'b', 'b'),
        ),
      },
      '0/3',
    ],
    [
      'reads Python lists',
      { 'a.csv': `id,ref,hyp\nu1,it's on,"[""it's on""]"\nu2,go on,"['go', 'in']"\nu3,no,[]` },
      '2/5',
    ],
    [
      'refuses a list of texts',
      { 'a.csv': `id,ref,hyp\nu1,go on,"['go on', 'go in']"` },
      /several texts/,
    ],
    [
      'refuses a truncated cell',
      { 'a.csv': 'id,ref,hyp\nu1,go,go\nu2,say no,"say ""no"",\nand' },
      /ends inside/,
    ],
  ]);

  it('points out identical and unread columns', () => {
    const table = 'id,ref,hyp1,hyp2,hyp3\nu1,go on,go on,go in,go in';
    const { warnings } = scoreFiles({ 'a.csv': table });
    assert.match(warnings, /"hyp1" is identical to the reference/);
    assert.match(warnings, /"hyp3" is identical to "hyp2"/);
    const files = { 'ref.txt': 'u1 red\nu2 green', 'a.csv': COPY_TABLE };
    assert.match(scoreFiles(files).warnings, /"large" is not read/);
  });

  it('records the role of every column', () => {
    const { plan } = scoreFiles({ 'a.csv': 'id,ref,hyp,wer\nu1,go on,go in,0.5' });
    assert.match(
      plan.formatReasons.get('a.csv'),
      /id: id; reference: ref; words: hyp; not read: wer/,
    );
  });
});

describe('ids and lines', () => {
  const SPEECH = 'we sail at dawn\nbring the maps\nthey are backed';
  const decorateLines = (...prefixes: string[]) => ({
    'ref.txt': SPEECH.replace('backed', 'packed')
      .split('\n')
      .map((line, index) => prefixes[index % prefixes.length] + line)
      .join('\n'),
    'a.txt': SPEECH,
  });
  const PREFIXES = [
    ['Ann: ', 'Bob Lee: ', 'Dr. Cho: '],
    ['Q: ', 'A: '],
    ['INTERVIEWER:\t', 'P1:\t'],
    ['SPEAKER_00: ', 'SPEAKER_01: '],
    ['[SPEAKER_00] '],
    ['speaker 1: ', 'speaker 2: '],
    ['**Ann:** ', '**Bob:** '],
    ['Ann Lee  0:03\n', '\nBob  1:15\n'],
    ['Speaker 1 (00:03):\n'],
    ['[00:00:01] Ann: ', '[00:00:09] Bob: '],
    ['00:00:01 ', '00:00:05 ', '00:00:09 '],
    ['0:01\n', '0:05\n', '0:09\n'],
    ['(0:01) '],
    ['[0.00s -> 2.40s]  '],
    ['0.00 - 2.40: ', '2.40 - 3.00: ', '3.00 - 4.50: '],
    ['张三：', '李四：'],
    ['Ann: ', '', ''],
  ];
  for (const prefixes of PREFIXES) {
    it(`removes ${JSON.stringify(prefixes)}`, () => {
      assert.equal(scoreFiles(decorateLines(...prefixes)).counts, '1/10');
    });
  }

  const lines = Array.from({ length: 600 }, (_, line) => `the w${line} and x${line}`);
  const shiftedLines = [...lines.slice(0, 300), ...lines.slice(301, 340), '', ...lines.slice(340)];
  const shiftedFiles = { 'ref.txt': lines.join('\n'), 'a.txt': shiftedLines.join('\n') };
  const names = [...'abcdefghijklmnopqrst'].map((letter) => `clip${letter}`);
  const appendText = (text: string) => names.map((name) => `${name} ${text}`).join('\n');
  defineCases([
    [
      'keeps a spoken word before a colon',
      { 'ref.txt': 'Note: buy milk\nNote: call Ann', 'a.txt': 'note buy silk\nnote call ann' },
      '1/6',
    ],
    [
      'keeps a spoken time',
      {
        'ref.txt': '10:30 suits me\n9:00-5:00 is long',
        'a.txt': '10:30 suits me\n9:00-5:00 is wrong',
      },
      '1/6',
      { normalize: 'none' },
    ],
    [
      'keeps ids that end in a colon',
      { 'ref.txt': 'U1: go on\nU2: stop', 'a.txt': 'U2: stop\nU1: go in' },
      '1/3',
    ],
    [
      'removes labels that both files have',
      { 'ref.txt': 'Ann: go on\nBob: stop', 'a.txt': 'Speaker 1: go in\nSpeaker 2: stop' },
      '1/3',
    ],
    [
      'removes the same labels from both files',
      { 'ref.txt': 'Ann: go on\nBob: stop\nAnn: no', 'a.txt': 'Ann: go in\nBob: stop no' },
      '1/4',
    ],
    [
      'takes first fields that pair far more words for ids',
      {
        'ref.txt': 'north red boat\nsouth green lamp',
        'a.txt': 'south green lamb\nnorth red boat',
      },
      '1/4',
    ],
    [
      'takes first fields that are never misrecognised for ids',
      { 'ref.txt': appendText('red boat'), 'a.txt': appendText('red goat') },
      '20/40',
    ],
    [
      'reads ids with spaces',
      {
        'ref.tsv': 'Interview 1\tgo on\nInterview 2\tstop',
        'a.csv': 'Interview 2,stop\nInterview 1,go in',
      },
      '1/3',
    ],
    [
      'aligns wrapped text whole',
      { 'ref.txt': SPEECH.replaceAll('\n', ' '), 'a.txt': SPEECH },
      '0/10',
    ],
    [
      'aligns a short line with its segments',
      { 'ref.txt': 'go on now', 'a.txt': 'go on\nnow' },
      '0/3',
    ],
    [
      'aligns unspaced paragraphs whole',
      {
        'ref.txt': '今天天气很好我们去公园\n明天再见',
        'a.txt': '今天天气\n很好我们去公园明天再见',
      },
      '0/15',
    ],
    ['refuses a shift in the middle of a long file', shiftedFiles, /From line 301.*--long-form/],
    ['pairs shifted lines on request', shiftedFiles, '82/2400', { longForm: false }],
    [
      'refuses lines in another order',
      {
        'ref.txt': lines.slice(0, 20).join('\n'),
        'a.txt': lines.slice(0, 20).reverse().join('\n'),
      },
      /another order/,
    ],
    [
      'refuses JSON within a log',
      { 'ref.txt': 'go', 'a.txt': 'INFO done\nINFO {"text": "go"}\nbye\nbye' },
      /JSON/,
    ],
    [
      'reads equal stems in subdirectories',
      {
        'ref/x/1.txt': 'go on',
        'ref/y/1.txt': 'stop',
        'a/x/1.json': '{"text": "go in"}',
        'a/y/1.json': '{"text": "stop"}',
      },
      '1/3',
    ],
    [
      'pairs a tree with a flat directory',
      { 'ref/x/1.txt': 'go on', 'ref/y/2.txt': 'stop', 'a/1.txt': 'go in', 'a/2.txt': 'stop' },
      '1/3',
    ],
  ]);

  it('reports the files of a directory that are not read', () => {
    const files = { 'ref.txt': 'u1 go\nu2 on', 'a/u1.txt': 'go', 'a/u2.txt': 'in', 'a/u3.srt': '' };
    assert.match(scoreFiles(files).warnings, /a\/u3.srt is not read/);
  });
});

describe('metadata files', () => {
  it("reads a manifest's fields as conditions, whatever their case or Unicode form", () => {
    const text = toJsonLines(
      { audio_filepath: 'x/u1.wav', text: 'go', accent: 'Québec', snr: 5 },
      { audio_filepath: 'x/u2.wav', text: 'on', accent: 'que\u0301bec', snr: 9 },
    );
    const { columns, rows } = readConditions(new InMemoryFileSystem({ m: text }), 'm');
    assert.deepEqual(columns, ['accent', 'snr']);
    assert.deepEqual(Object.fromEntries(rows), { u1: ['Québec', '5'], u2: ['Québec', '9'] });
  });

  it("skips a lexicon's title and header", () => {
    const titles = [
      'word,pronunciation\n',
      'My lexicon,\n,\n',
      'My lexicon\nWord,Phones\n',
      'My lexicon\n',
    ];
    for (const title of titles) {
      const fileSystem = new InMemoryFileSystem({ l: `${title}go,G OW\nword,W ER D\n` });
      assert.deepEqual([...readLexicon(fileSystem, 'l').keys()], ['go', 'word'], title);
    }
  });
});
