import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import { hasTranscriptHead } from '../../../src/core/index.ts';
import { DiskFileSystem } from '../../../src/node/diskFileSystem.ts';
import { createEngineFixture, findPosition, getTextInRange, FULL_RANGE } from './engineFixture.ts';

const REFERENCE_LINES = ['the cat sat down on the mat', 'we walked home slowly that night'];
const HYPOTHESIS_LINES = ['the hat sat down on the mat', 'we talked home slowly that night'];
const formatKeyedLines = (lines: string[]) =>
  lines.map((line, index) => `u${index + 1} ${line}\n`).join('');
const formatNlp = (line: string) =>
  `token|speaker|ts|endTs|punctuation|case|tags\n${line.replace(/(\S+) ?/g, '$1|1||||LC|[]\n')}`;
const KEYED_REFERENCE = { 'ref.txt': formatKeyedLines(REFERENCE_LINES) };
const PLAIN_REFERENCE = { 'ref.txt': `${REFERENCE_LINES.join('\n')}\n` };
const formatCues = (decimalSeparator: string) =>
  HYPOTHESIS_LINES.map(
    (line, index) =>
      `${index + 1}\n00:00:0${index}${decimalSeparator}000 --> 00:00:0${index + 1}${decimalSeparator}000\n${line}\n`,
  ).join('\n');
const whisperOutput = {
  text: '',
  segments: HYPOTHESIS_LINES.map((text, index) => ({ start: index, end: index + 1, text })),
};

const CASES: Record<string, Record<string, string>> = {
  'talk.json': { ...PLAIN_REFERENCE, 'talk.json': JSON.stringify(whisperOutput, null, 1) },
  'talk.srt': { ...PLAIN_REFERENCE, 'talk.srt': formatCues(',') },
  'talk.vtt': { ...PLAIN_REFERENCE, 'talk.vtt': `WEBVTT\n\n${formatCues('.')}` },
  'out.mlf': {
    ...KEYED_REFERENCE,
    'out.mlf': `#!MLF!#\n${HYPOTHESIS_LINES.map((line, index) => `"*/u${index + 1}.rec"\n${line.replaceAll(' ', '\n')}\n.\n`).join('')}`,
  },
  'manifest.json': {
    'manifest.json': REFERENCE_LINES.map(
      (text, index) =>
        `${JSON.stringify({ audio_filepath: `u${index}.wav`, text, pred_text: HYPOTHESIS_LINES[index] })}\n`,
    ).join(''),
  },
  'results.csv': {
    'results.csv': `id,reference,hyp_a,hyp_b\nu1,${REFERENCE_LINES[0]},${HYPOTHESIS_LINES[0]},${REFERENCE_LINES[0]}\nu2,${REFERENCE_LINES[1]},${REFERENCE_LINES[1]},${HYPOTHESIS_LINES[1]}\n`,
  },
  'crowd.tsv': {
    ...KEYED_REFERENCE,
    'crowd.tsv': `id\ttext\tworker\n${[0, 1]
      .flatMap((index) =>
        [REFERENCE_LINES, HYPOTHESIS_LINES, REFERENCE_LINES].map(
          (lines, transcriberIndex) =>
            `u${index + 1}\t${lines[index]}\tw${index}${transcriberIndex}\n`,
        ),
      )
      .join('')}`,
  },
  'google/call1.nlp': {
    'ref/call1.nlp': formatNlp(REFERENCE_LINES.join(' ')),
    'ref/call2.nlp': formatNlp('good morning and welcome to the call'),
    'google/call1.nlp': formatNlp(HYPOTHESIS_LINES.join(' ')),
    'google/call2.nlp': formatNlp('good warning and welcome to the call'),
  },
};

describe('marks in every format', () => {
  for (const [name, files] of Object.entries(CASES)) {
    it(`are positioned on the words of ${name}`, () => {
      const { query } = createEngineFixture(files, name);
      const text = files[name];
      assert.ok(query('isDecode'));
      assert.deepEqual(
        query('getErrorMarks', [[FULL_RANGE]]).map(
          ({ range, counterpart }) => `${getTextInRange(text, range)}>${counterpart}`,
        ),
        ['hat>cat', 'talked>walked'],
      );
      assert.deepEqual(
        query('getWordFacts', [findPosition(text, 'talked')])?.alignment?.counterpart,
        ['walked'],
      );
      assert.ok(query('getWordEvidence', [findPosition(text, 'talked')]));
      assert.equal(
        getTextInRange(
          text,
          query('findAdjacentError', [findPosition(text, 'hat'), 'next'])!.range,
        ),
        'talked',
      );
      assert.ok(query('getOutline', [1]).utterances.some(({ counts }) => counts!.errors > 0));
      assert.deepEqual(query('getFindings').problems, []);
    });
  }

  it('scores all crowdsourced transcriptions', () => {
    const { counts } = createEngineFixture(CASES['crowd.tsv'], 'crowd.tsv').query('getStatus');
    assert.deepEqual([counts?.errors, counts?.referenceLength], [2, 39]);
  });

  it('finds a gzipped reference and sibling', () => {
    const files = {
      'ref.txt.gz': gzipSync(formatKeyedLines(REFERENCE_LINES)),
      'a.txt': formatKeyedLines(HYPOTHESIS_LINES),
      'b.txt.gz': gzipSync(formatKeyedLines([REFERENCE_LINES[0], HYPOTHESIS_LINES[1]])),
    };
    const scores = createEngineFixture(files, 'a.txt').query('getScores');
    assert.deepEqual(
      scores.map(({ counts }) => counts?.errors),
      [2, 1],
    );
  });

  it('distinguishes decodes from other files by their first bytes', () => {
    const files = {
      'notes.txt': 'Buy milk.\nCall the bank about the loan.\n',
      'data.json': '{ "name": "x", "version": 2 }',
      'sales.csv': 'month,total\nJan,3\nFeb,4\n',
      'talk.json': JSON.stringify(whisperOutput),
      'hyp.txt': formatKeyedLines(HYPOTHESIS_LINES),
    };
    const { resolvePath } = createEngineFixture(files, '');
    const detectedFiles = Object.keys(files).filter((name) =>
      hasTranscriptHead(new DiskFileSystem(), resolvePath(name)),
    );
    assert.deepEqual(detectedFiles, ['talk.json', 'hyp.txt']);
  });
});

describe('a lexicon and conditions in the reference directory', () => {
  const files = { ...KEYED_REFERENCE, 'a.txt': formatKeyedLines(HYPOTHESIS_LINES) };

  it('explain errors and change no count', () => {
    const sidecarFiles = {
      'lexicon.txt': 'the DH AH\nhat HH AE T\n',
      'conditions.tsv': 'utt\tnoise\nu1\tcar\nu2\tnone\nu9\tcar\n',
    };
    const { query } = createEngineFixture({ ...files, ...sidecarFiles }, 'a.txt');
    assert.deepEqual(
      query('getStatus').counts,
      createEngineFixture(files, 'a.txt').query('getStatus').counts,
    );
    assert.match(query('getWordFacts', [{ line: 1, column: 9 }])!.alignment!.kind!, /vocabulary/);
    assert.deepEqual(
      query('getCauseOptions').rules.map(({ name }) => name),
      ['noise car', 'noise none'],
    );
    assert.match(query('getFindings').problems[0].message, /name no utterance.*u9/);
  });

  it('are ignored, with a warning, if they cannot be read', () => {
    const { query } = createEngineFixture(
      { ...files, 'conditions.tsv': 'utt\tnoise\nu1\tcar\nu1\tnone\n' },
      'a.txt',
    );
    const { counts, problems } = query('getStatus');
    assert.deepEqual([counts?.errors, problems.map(({ severity }) => severity)], [2, ['warning']]);
  });
});
