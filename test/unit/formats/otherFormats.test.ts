import assert from 'node:assert/strict';
import { readConditions } from '../../../src/core/formats/conditions.ts';
import {
  resolveAudioPaths,
  readSpeakerGenders,
  readUtteranceSpeakers,
} from '../../../src/core/formats/kaldiData.ts';
import { readLexicon } from '../../../src/core/formats/lexicon.ts';
import { discoverInputs } from '../../../src/core/inputs/discovery/discoverInputs.ts';
import { isTranscriptFile } from '../../../src/core/inputs/discovery/isTranscriptFile.ts';
import { loadInputs } from '../../../src/core/inputs/loading/loadInputs.ts';
import { TIMED_SAMPLES, TEXT_SAMPLES } from '../../support/formatSamples.ts';
import { InMemoryFileSystem } from '../../support/inMemoryFileSystem.ts';
import { formatEntries, parseTranscriptText, getEntryWords } from '../../support/transcriptText.ts';

function loadFiles(
  files: Record<string, string>,
  systems: string[],
  reference?: string,
  options = {},
) {
  const paths = { references: reference ? [reference] : [], systems };
  const inputs = loadInputs(new InMemoryFileSystem(files), paths, options);
  return { reference: inputs.references.at(0), systems: inputs.systems };
}

describe('recognisers’ native formats', () => {
  for (const [name, text] of Object.entries(TIMED_SAMPLES)) {
    it(`${name} gives words, times and confidences`, () => {
      const transcript = parseTranscriptText(text, name);
      const { beginSeconds, durationSeconds, confidences } = transcript.words;
      assert.deepEqual(
        transcript.entries.ids.flatMap((_, entry) => getEntryWords(transcript, entry)),
        ['go', 'on'],
      );
      assert.deepEqual([beginSeconds?.[0], durationSeconds?.[0], confidences?.[0]], [1, 0.5, 0.5]);
      assert.equal(transcript.isNamedByFile, true);
    });
  }

  for (const [name, text, lines] of TEXT_SAMPLES) {
    it(`${name} gives ${lines.join(' / ')}`, () => {
      const transcript = parseTranscriptText(text, name);
      assert.deepEqual([formatEntries(transcript), transcript.problems], [lines, []]);
    });
  }

  it("keep Whisper's segment features", () => {
    const features = parseTranscriptText(TIMED_SAMPLES['whisper.json']).entries.segmentFeatures!;
    assert.deepEqual(
      Object.values(features).map(([value]) => value),
      [-0.25, 0.1, 1.5],
    );
  });

  it("read ElevenLabs' times as seconds, and skip its audio events", () => {
    const words = [
      { text: '(door slams)', start: 0, end: 1, type: 'audio_event' },
      { text: ' ', start: 1, end: 1, type: 'spacing' },
      { text: 'go', start: 1, end: 1.5, type: 'word' },
    ];
    const transcript = parseTranscriptText(
      JSON.stringify({ text: '(door slams) go', words }),
      'a.json',
    );
    assert.deepEqual(
      [formatEntries(transcript), transcript.words.beginSeconds![0]],
      [['a: go'], 1],
    );
  });

  it('give their alternatives as an N-best list', () => {
    const results = [['go on', 'go in'], ['now']].map((texts) => ({
      alternatives: texts.map((transcript) => ({ transcript })),
    }));
    const [system] = loadFiles({ 'a.json': JSON.stringify({ results }) }, ['a.json']).systems;
    assert.deepEqual(formatEntries(system.loadNbest()!), ['a: go on now', 'a: go in now']);
    assert.equal(system.transcript.keyType, 'id');
  });

  it('are preferred in a directory to plain text, unlike unknown JSON', () => {
    const files = {
      'a/x.json': TIMED_SAMPLES['aws.json'],
      'a/x.txt': 'no',
      'b/x.json': '{"n": 1}',
      'b/x.txt': 'no',
    };
    assert.deepEqual(
      loadFiles(files, ['a', 'b']).systems.map(({ transcript }) => formatEntries(transcript)),
      [['x: go on'], ['x: no']],
    );
  });

  it('are found in a directory when the first exceeds the head length, or starts with events', () => {
    const segment = { start: 0, end: 1, text: 'go', padding: 'x'.repeat(100_000) };
    const delta = '{"type": "transcript.text.delta", "delta": " go"}\n';
    const files = {
      'a/x.json': JSON.stringify({ segments: Array(170).fill(segment) }),
      'b/x.json': `${delta.repeat(1000)}{"type": "transcript.text.done", "text": "go"}`,
    };
    const { systems } = loadFiles(files, ['a', 'b']);
    assert.deepEqual(
      systems.map(({ transcript }) => transcript.words.ids.length),
      [170, 1],
    );
    const filesWithUnknownJson = { 'a/x.json': TIMED_SAMPLES['aws.json'], 'a/y.json': '{"n": 1}' };
    assert.throws(
      () => loadFiles(filesWithUnknownJson, ['a']),
      /y.json: This JSON is from no recogniser/,
    );
  });

  const INVALID_CASES: [string, string, RegExp][] = [
    ['a.json', '{"segments": [{"text": "go', /a.json:1:24: This is not valid JSON/],
    ['a.json', '{"segments": [{"text": "go"}', /cut short/],
    ['a.json', '{"text": "caf\uffff"}', /a.json:1:11: These bytes/],
    ['a.json', '{"name": "x", "text": "go on"}', /JSON of no kind/],
    ['a.json', `{"a": ${'['.repeat(1e5)}`, /nesting/],
    ['a.csv', 'id,ref,hyp\nu1,go, on,go on\n', /a.csv:2:1: This row has 4 cells/],
    ['a.json', '# mine\n{\n"text": "go on"\n}', /JSON with other text/],
    ['a.txt', `"u1:"\t"ref=['go']"\n"u1:"\t"hyp=['go']"\n`, /icefall's results in another/],
    ['a.txt', 'data: {"type": "a", "text": "go on"}\n\ndata: [DONE]\n', /with "data:" before/],
    ['a.csv', 'id,text\nu1,go\nu1,on\n', /a.csv:3:1: Duplicate id/],
    ['a.tsv', 'utt\tgender\tsnr\nu1\tf\t3\nu2\tm\t4\n', /No column of this table holds words/],
  ];
  for (const [name, text, message] of INVALID_CASES) {
    it(`are rejected with ${message}`, () =>
      assert.throws(() => parseTranscriptText(text, name), message));
  }
});

describe('files that hold several transcripts', () => {
  it('give a system for each column, and their own reference', () => {
    const files = {
      't.csv':
        'id,noise,ref,big,small\nu1,pink,go on now,go on,go in now\nu2,none,stop it,stop it,top it\n',
    };
    for (const path of ['t.csv', undefined]) {
      const { reference, systems } = loadFiles(files, ['t.csv'], path);
      assert.deepEqual(formatEntries(reference!), ['u1: go on now', 'u2: stop it']);
      assert.deepEqual(
        systems.map(({ name, transcript }) => [name, formatEntries(transcript)[1]]),
        [
          ['big', 'u2: stop it'],
          ['small', 'u2: top it'],
        ],
      );
    }
    const fileSystem = new InMemoryFileSystem(files);
    assert.partialDeepStrictEqual(discoverInputs(fileSystem, 't.csv'), {
      opened: { path: 't.csv', role: 'system' },
      references: ['t.csv'],
      systems: ['t.csv'],
    });
    assert.equal(isTranscriptFile(fileSystem, 't.csv'), true);
  });

  it('give a system per transcriber if each covers most utterances, and a hypothesis list otherwise', () => {
    const createTable = (transcribers: string) => ({
      t: `utterance\tsystem\ttext\n${[...transcribers].map((transcriber, row) => `u${row >> 1}\t${transcriber}\tgo on\n`).join('')}`,
    });
    assert.deepEqual(
      loadFiles(createTable('abba'), ['t']).systems.map(({ name }) => name),
      ['a', 'b'],
    );
    const { entries } = loadFiles(createTable('abcd'), ['t']).systems[0].transcript;
    assert.deepEqual(entries.list?.transcribers, [...'abcd']);
    assert.deepEqual(entries.list?.utteranceIds, ['u0', 'u0', 'u1', 'u1']);
    assert.throws(() => loadFiles(createTable('abcd'), ['t'], 't'), /no column named "reference"/);
  });

  it("skip a spreadsheet's summary rows, with a warning", () => {
    const tables = [
      'id,ref,hyp,errors\nu1,go on,go,1\nu2,total,,1\nTotal,,,2\nAverage:,,,"1,0"\n',
      'ref,hyp,errors\ngo on,go,1\ntotal,,1\nTotal,,2\n',
    ];
    for (const text of tables) {
      const { reference } = loadFiles({ 't.csv': text }, ['t.csv']);
      const words = formatEntries(reference!).map((line) => line.split(': ')[1]);
      assert.deepEqual(words, ['go on', 'total']);
      assert.deepEqual(reference!.problems[0].line, 4);
    }
  });

  it('do not read a column of word counts as text', () => {
    const text = 'id,ref words,text,hyp,words\nu1,2,go on,go,1\nu2,1,12,12,1\n';
    const { reference, systems } = loadFiles({ 't.csv': text }, ['t.csv']);
    assert.deepEqual(
      [reference?.part, ...systems.map((system) => system.transcript.part)],
      ['text', 'hyp'],
    );
    const digits = loadFiles({ 't.csv': 'id,ref_words,hyp\nu1,12,13\nu2,7,7\n' }, ['t.csv']);
    assert.equal(digits.reference?.part, 'ref_words');
  });

  it('pair audio paths with their stems', () => {
    const { reference } = loadFiles(
      { 'ref.csv': 'path,text\nclips/u1.wav,go on\n', hyp: 'u1 go' },
      ['hyp'],
      'ref.csv',
    );
    assert.deepEqual(reference?.entries.ids, ['u1']);
  });

  it('are not detected in ordinary files', () => {
    const files = {
      'posts.csv': 'id,name,text\n1,Ann,hello there\n2,Bob,good day\n',
      'labels.csv': 'id,text,label\n1,hello there,good\n2,good day,bad\n',
      'posts.jsonl': '{"id": "a1", "text": "hello there"}\n',
      'button.json': '{"text": "OK"}',
      'broken.json': '{"text": ',
      'film.srt': '1\n00:00:01,000 --> 00:00:02,000\nhello\n',
    };
    const fileSystem = new InMemoryFileSystem(files);
    assert.deepEqual(
      Object.keys(files).filter((path) => isTranscriptFile(fileSystem, path)),
      [],
    );
  });

  it('find the sibling reference of a long Whisper result', () => {
    const text = 'we go on and on '.repeat(3000);
    const fileSystem = new InMemoryFileSystem({
      'ref.txt': text,
      'talk.json': JSON.stringify({ text, segments: [{ start: 0, end: 9, text }] }),
    });
    assert.equal(isTranscriptFile(fileSystem, 'talk.json'), true);
    assert.deepEqual(discoverInputs(fileSystem, 'talk.json').references, ['ref.txt']);
    assert.deepEqual(discoverInputs(fileSystem, 'ref.txt').systems, ['talk.json']);
  });
});

describe('a Kaldi data directory', () => {
  const FILES = {
    'data/test/text': 'u1 stop\nu2 go on\n',
    'data/test/segments': 'u1 call 5 -1\nu2 call 0 2.5\n',
    'data/test/utt2spk': 'u1 ann\nu2 bob\n',
    'data/test/spk2gender': 'ann f\n',
    'data/test/wav.scp': 'call audio/my call.wav\nother sox a.sph -t wav - |\n',
    'audio/my call.wav': '',
    'byId.txt': 'u1 top\nu2 go\n',
    'byTime.ctm': 'call 1 0.5 1 go\n',
  };

  it('is converted to segments only for a system keyed by recording', () => {
    assert.equal(loadFiles(FILES, ['byId.txt'], 'data/test').reference?.keyType, 'id');
    const { reference, systems } = loadFiles(FILES, ['byId.txt', 'byTime.ctm'], 'data/test');
    assert.deepEqual(formatEntries(reference!), ['call: go on', 'call: stop']);
    assert.deepEqual(reference?.entries.segmentIds, ['u2', 'u1']);
    assert.deepEqual([...systems[0].transcript.entries.endSeconds!], [2.5, Infinity]);
  });

  it('gives speakers, genders and plain audio paths', () => {
    const fileSystem = new InMemoryFileSystem(FILES);
    assert.equal(readUtteranceSpeakers(fileSystem, 'data/test/text')?.get('u2'), 'bob');
    assert.equal(readSpeakerGenders(fileSystem, 'data/test')?.get('ann'), 'f');
    assert.equal(readUtteranceSpeakers(fileSystem, 'byId.txt'), undefined);
    const { transcript } = loadFiles(FILES, ['data/test']).systems[0];
    assert.deepEqual(
      [...resolveAudioPaths(fileSystem, transcript)],
      [['call', 'audio/my call.wav']],
    );
  });
});

describe("ESPnet's lists", () => {
  it('are read from their directories, as a system or as evidence', () => {
    const files = {
      'd/text': 'u1 go on',
      'd/logdir/output.1/1best_recog/text': 'u1 go on',
      'd/logdir/output.1/1best_recog/score': 'u1 tensor(-1.5)',
      'd/logdir/output.1/10best_recog/text': 'u1 go in',
      'd/logdir/output.1/10best_recog/score': 'u1 tensor(-2.5)',
    };
    const [decode, lists] = loadFiles(files, ['d', 'd/logdir']).systems;
    for (const { entries } of [decode.loadNbest()!, lists.transcript]) {
      assert.deepEqual(
        [[...entries.list!.ranks], [...entries.list!.logScores!]],
        [
          [1, 0],
          [-2.5, -1.5],
        ],
      );
    }
  });

  it('warn when the best entry is missing', () => {
    const files = { 'd/1best_recog/text': 'u1 go', 'd/2best_recog/text': 'u1 no\nu2 top' };
    assert.match(
      loadFiles(files, ['d']).systems[0].transcript.problems[0].message,
      /no line for "u2"/,
    );
  });
});

describe('settings for reading', () => {
  it('override format detection', () => {
    const options = { format: 'kaldi', refFormat: 'lines' };
    const { reference, systems } = loadFiles(
      { ref: 'u1 go', hyp: 'so go' },
      ['hyp'],
      'ref',
      options,
    );
    assert.deepEqual(
      [formatEntries(reference!), formatEntries(systems[0].transcript)],
      [['1: u1 go'], ['so: go']],
    );
  });

  it("keep a CTM's small step back in time for sclite, but sort a shuffled one", () => {
    const nearlySortedCtm = 'f 1 1.0 1 a\nf 1 0.98 1 b\nf 1 2.0 1 c\n';
    assert.deepEqual(formatEntries(parseTranscriptText(nearlySortedCtm, 'a.ctm', { nist: true })), [
      'f: a b c',
    ]);
    assert.deepEqual(formatEntries(parseTranscriptText(nearlySortedCtm, 'a.ctm')), ['f: b a c']);
    assert.deepEqual(
      formatEntries(
        parseTranscriptText('f 1 3.0 1 c\nf 1 1.0 1 a\nf 1 2.0 1 b\n', 'a.ctm', { nist: true }),
      ),
      ['f: a b c'],
    );
  });
});

describe('conditions and lexicons', () => {
  const parseConditions = (text: string, path = 'c') =>
    readConditions(new InMemoryFileSystem({ [path]: text }), path);

  it('a table of conditions parses identically with any separator', () => {
    for (const text of [
      'utt\tgender\tsnr\nu1\tf\t5\nu2\tm\n',
      'My set;;\r\nutt;gender;snr\r\n"u1";f;5\r\n;;\r\nu2;m;',
      'utt gender snr\nu1 f 5\nu2 m',
    ]) {
      const { columns, rows } = parseConditions(text);
      assert.deepEqual(
        [columns, [...rows]],
        [
          ['gender', 'snr'],
          [
            ['u1', ['f', '5']],
            ['u2', ['m', '']],
          ],
        ],
      );
    }
    assert.deepEqual(parseConditions('ann f\nbob m', 'spk2gender').columns, ['gender']);
    assert.throws(() => parseConditions('utt,noise\nu1,a\nu1,b'), /c:3:1: Duplicate id/);
  });

  it('a lexicon parses identically when saved from a spreadsheet', () => {
    const parseLexicon = (text: string) => [
      ...readLexicon(new InMemoryFileSystem({ text }), 'text'),
    ];
    const plain = 'go\tg ow\non\taa n\n';
    for (const text of ['go,g ow\non,aa n\n', 'go;g ow\r\non;aa n', '"go"\t"g ow"\n"on"\t"aa n"']) {
      assert.deepEqual(parseLexicon(text), parseLexicon(plain));
    }
    assert.throws(() => parseLexicon('g ow\tgo\naa n\ton\n'), /a word first/);
  });

  it('a lexicon gives each word its pronunciations', () => {
    const text = ';;; CMUdict\nA  AH0\nA(2)  EY1 # letter\ngo 0.5 g ow\nbare\n<eps> 0\nlisted 7\n';
    assert.deepEqual(
      [...readLexicon(new InMemoryFileSystem({ text }), 'text')],
      [
        ['A', [['AH0'], ['EY1']]],
        ['go', [['g', 'ow']]],
        ['bare', []],
        ['listed', []],
      ],
    );
  });
});
