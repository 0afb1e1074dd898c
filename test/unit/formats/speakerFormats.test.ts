import assert from 'node:assert/strict';
import { loadInputs } from '../../../src/core/inputs/loading/loadInputs.ts';
import { getWordSpan, getWordSpeaker } from '../../../src/core/transcript/transcript.ts';
import { createTempDirectory, runCli, runCliJson } from '../../support/cli.ts';
import { InMemoryFileSystem } from '../../support/inMemoryFileSystem.ts';
import { formatEntries, parseTranscriptText } from '../../support/transcriptText.ts';

type Interval = [begin: number, end: number, text: string];

function listSpokenWords(transcript) {
  return Array.from(
    transcript.words.ids,
    (id: number, word) => `${getWordSpeaker(transcript, word)}:${transcript.spellings[id]}`,
  ).join(' ');
}

function createTextGrid(tiers: Record<string, Interval[]>) {
  const items = Object.entries(tiers).map(([name, intervals], index) => [
    `item [${index + 1}]:\nclass = "IntervalTier"\nname = "${name}"\nxmin = 0\nxmax = 9`,
    `intervals: size = ${intervals.length}`,
    intervals.map(
      ([begin, end, text]) => `intervals [1]:\nxmin = ${begin}\nxmax = ${end}\ntext = "${text}"`,
    ),
  ]);
  const header = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 9';
  return [header, `tiers? <exists>\nsize = ${items.length}\nitem []:`, items].flat(3).join('\n');
}

function createSrt(texts: string[], beginTimes = [...texts.keys()]) {
  const formatTime = (seconds: number) => `00:00:${String(seconds).padStart(2, '0')},000`;
  const formatTiming = (begin: number) => `${formatTime(begin)} --> ${formatTime(begin + 1)}`;
  return texts
    .map((text, index) => `${index + 1}\n${formatTiming(beginTimes[index])}\n${text}\n`)
    .join('\n');
}

describe('TextGrid', () => {
  const longLayout = createTextGrid({
    Ann: [
      [0, 1, 'say ""7""'],
      [1, 4, ''],
      [4, 5, '<UNSURE>bye</UNSURE> <UNIN/>'],
    ],
    Bo: [[2, 3, 'no\n<unk>']],
    phones: [[0, 1, 's']],
  });
  const shortLayout = longLayout.replace(/^(?!File|Object).* = |^\w+ \[\d*\]:\n|tiers\? /gm, '');

  for (const [name, text] of Object.entries({ longLayout, shortLayout })) {
    it(`interleaves the speakers' tiers of the ${name}`, () => {
      const transcript = parseTranscriptText(text, 'a.TextGrid');
      assert.equal(listSpokenWords(transcript), 'Ann:say Ann:"7" Bo:no Bo:<unk> Ann:bye');
      assert.deepEqual(transcript.entries.ids, ['a', 'a', 'a']);
      assert.match(transcript.problems[0].message, /"phones" .* left out/);
    });
  }

  it("reads a forced aligner's words with their times", () => {
    const text = createTextGrid({
      'Ann - words': [
        [0, 1, 'go'],
        [1, 2, 'sp'],
        [2, 3, 'on'],
      ],
    });
    const transcript = parseTranscriptText(text, 'a.TextGrid');
    assert.equal(listSpokenWords(transcript), 'Ann:go Ann:on');
    assert.deepEqual([...transcript.words.beginSeconds!], [0, 2]);
  });

  it('refuses a file that is cut short', () => {
    assert.throws(() => parseTranscriptText(longLayout.slice(0, -11), 'a.TextGrid'), /cut short/);
  });
});

describe('ELAN', () => {
  const createTier = (attributes: string, tag: string, links: string, value: string) =>
    `<TIER ${attributes}><ANNOTATION><${tag}_ANNOTATION ${links}><ANNOTATION_VALUE>${value}` +
    `</ANNOTATION_VALUE></${tag}_ANNOTATION></ANNOTATION></TIER>`;
  const text = [
    '<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT VERSION="3.0"><TIME_ORDER>',
    ...[0, 1, 2].map((slot) => `<TIME_SLOT TIME_SLOT_ID="t${slot}" TIME_VALUE="${1500 * slot}"/>`),
    '</TIME_ORDER>',
    createTier(
      'TIER_ID="A" PARTICIPANT="Ann"',
      'ALIGNABLE',
      'ANNOTATION_ID="a" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2"',
      '😀 R&amp;D',
    ),
    createTier('TIER_ID="fr" PARENT_REF="A"', 'REF', 'ANNOTATION_ID="b" ANNOTATION_REF="a"', 'non'),
    createTier(
      'TIER_ID="ref@B"',
      'ALIGNABLE',
      'ANNOTATION_ID="c" TIME_SLOT_REF1="t0" TIME_SLOT_REF2="t1"',
      '001',
    ),
    createTier(
      'TIER_ID="tx@B" PARTICIPANT="Bo" PARENT_REF="ref@B"',
      'REF',
      'ANNOTATION_ID="d" ANNOTATION_REF="c"',
      'who',
    ),
    '</ANNOTATION_DOCUMENT>',
  ].join('\n');

  it('reads the tiers that hold speech, with their source offsets', () => {
    const transcript = parseTranscriptText(text, 'a.eaf');
    const { start, end } = getWordSpan(transcript, 0);
    assert.equal(listSpokenWords(transcript), 'Bo:who Ann:😀 Ann:R&D');
    assert.deepEqual([...transcript.entries.endSeconds!], [1.5, 3]);
    assert.deepEqual([text.slice(start, end), transcript.problems.length], ['who', 2]);
  });

  it('refuses invalid XML', () => {
    assert.throws(() => parseTranscriptText(text.slice(0, -30), 'a.eaf'), /not valid XML/);
  });
});

describe('records with speakers', () => {
  it('sorts SegLST by time, and keeps its order without times', () => {
    const segments = [
      { session_id: 's', speaker: 'B', start_time: '0:00:02.5', end_time: 3, words: 'two' },
      { session_id: 's', speaker: 'A', start_time: 1, end_time: 2, words: 'one' },
    ];
    const untimedText = JSON.stringify(segments, ['session_id', 'speaker', 'words']);
    const transcript = parseTranscriptText(JSON.stringify(segments), 'a.json');
    assert.equal(listSpokenWords(transcript), 'A:one B:two');
    assert.equal(listSpokenWords(parseTranscriptText(untimedText, 'a.json')), 'B:two A:one');
  });

  it("joins the supervisions of Lhotse's cuts", () => {
    const supervisions = [
      { start: 2, speaker: 'B', text: 'two' },
      { start: 1, speaker: 'A', text: 'one' },
    ];
    const cuts = [
      { id: 'c', supervisions },
      { id: 'd', tracks: [{ cut: { supervisions: [] } }] },
    ];
    const transcript = parseTranscriptText(
      cuts.map((cut) => JSON.stringify(cut)).join('\n'),
      'a.jsonl',
    );
    assert.deepEqual(
      [transcript.entries.ids, listSpokenWords(transcript)],
      [['c', 'd'], 'A:one B:two'],
    );
  });

  it("reads both texts of ESPnet 1's JSON", () => {
    const output = [{ rec_text: 'go<space>in<eos>', text: 'go on' }];
    const fileSystem = new InMemoryFileSystem({
      'data.json': JSON.stringify({ utts: { u: { output } } }),
    });
    const { references, systems } = loadInputs(fileSystem, { systems: ['data.json'] });
    assert.deepEqual([references[0], systems[0].transcript].map(formatEntries), [
      ['u: go on'],
      ['u: go in'],
    ]);
  });

  it("reads RTTM's turns, and refuses to score or convert them", () => {
    const rttm =
      'SPKR-INFO m 1 <NA> <NA> <NA> unknown A\nSPEAKER m 1 1.5 2 <NA> <NA> A <NA> <NA>\n';
    const { entries } = parseTranscriptText(rttm, 'a.rttm');
    assert.deepEqual(
      [entries.ids, entries.speakers, [...entries.endSeconds!]],
      [['m'], ['A'], [3.5]],
    );
    const directory = createTempDirectory({ 'a.rttm': rttm, 'a.stm': 'm 1 A 1.5 3.5 go\n' });
    for (const command of [
      'score -r a.stm a.rttm',
      'score -r a.rttm a.stm',
      'convert a.rttm -o a.txt',
    ]) {
      const { status, stderr } = runCli(directory, command);
      assert.equal(status, 1, command);
      assert.match(stderr, /a\.rttm: .*speaker turns, but no words/);
    }
  });

  it('pairs the channels of one recording, whatever its file is called and their numbering', () => {
    const words = [
      ['up', 0, '1'],
      ['so', 1000, '2'],
      ['here', 2000, '1'],
    ].map(([text, start, channel]) => ({
      text,
      start,
      end: Number(start) + 500,
      channel,
    }));
    const directory = createTempDirectory({
      'ref.stm': 'm 0 A 0.0 3.0 up here\nm 1 B 1.0 2.0 so\n',
      'out.json': JSON.stringify({ words }),
    });
    assert.equal(runCliJson(directory, 'score -r ref.stm out.json').systems[0].errors, 0);
  });

  it('reads a file for each speaker as one recording', () => {
    const directory = createTempDirectory({
      'ref/v1_nurse.TextGrid': createTextGrid({
        A: [
          [0, 1, 'one'],
          [4, 5, 'three'],
        ],
      }),
      'ref/v1_child.TextGrid': createTextGrid({ A: [[2, 3, 'two']] }),
      'ref/v2_nurse.TextGrid': createTextGrid({ A: [[0, 1, 'four']] }),
      'hyp.txt': 'v1 one two three\nv2 for\n',
    });
    const [{ errors, referenceLength }] = runCliJson(directory, 'score -r ref hyp.txt').systems;
    assert.deepEqual([errors, referenceLength], [1, 4]);
  });
});

describe('captions', () => {
  const readSrt = (texts: string[], beginTimes?: number[]) =>
    listSpokenWords(parseTranscriptText(createSrt(texts, beginTimes), 'a.srt'));

  it('counts a highlighted line once for each time it is spoken', () => {
    const line = ['<font color="#0f0">go</font> on', 'go on', 'go <font color="#0f0">on</font>'];
    assert.equal(readSrt([...line, ...line]), ':go :on :go :on');
    assert.equal(readSrt(['<b>no</b>', '<b>no</b>', 'so', 'so']), ':no :no :so :so');
  });

  it('gives each word the speaker of its voice or label', () => {
    assert.equal(readSrt(['<v Ann>hi</v> <v Bo>yes\nsir', 'so']), 'Ann:hi Bo:yes Bo:sir :so');
    assert.equal(readSrt(['ANN: hi', 'there', '- BO: yes']), 'ANN:hi ANN:there BO:yes');
    assert.equal(readSrt(['Look: a cat', '[00:00:01] at 10:30']), ':Look: :a :cat :at :10:30');
  });

  it('keeps the order of chunks whose times restart, and sorts a cue that is out of order', () => {
    assert.equal(readSrt(['a', 'b', 'c', 'd'], [0, 9, 0, 5]), ':a :b :c :d');
    assert.equal(readSrt(['a', 'c', 'b'], [0, 9, 3]), ':a :b :c');
  });

  it('tells a spoken number from a cue id, and reads printed segments', () => {
    const vtt = 'WEBVTT\n\n00:00.000 --> 00:01.000\nroom\n12\n\n7\n00:01.000 --> 00:02.000\nnow\n';
    assert.deepEqual(formatEntries(parseTranscriptText(vtt, 'a.vtt')), ['a: room 12', 'a: now']);
    const printed = parseTranscriptText('[0.00s -> 1.50s] go\n[1.50s -> 2.00s] on\n', 'a.txt');
    assert.deepEqual(
      [listSpokenWords(printed), [...printed.entries.endSeconds!]],
      [':go :on', [1.5, 2]],
    );
  });
});
