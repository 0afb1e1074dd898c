const toJson = (...documents: unknown[]) =>
  documents.map((document) => JSON.stringify(document, null, 1)).join('\n');
const toJsonLines = (...documents: unknown[]) =>
  documents.map((document) => JSON.stringify(document)).join('\n');

const GO = { word: 'go', start: 1, end: 1.5 };
const ON = { word: 'on', start: 1.5, end: 2 };
const GO_IN_MS = { text: 'go', start: 1000, end: 1500, confidence: 0.5 };
const createContentItem = (
  word: string,
  start_time: unknown,
  end_time: unknown,
  confidence: unknown,
) => ({
  start_time,
  end_time,
  alternatives: [{ content: word, confidence }],
});
const createGoogleWords = (extraFields: object) => [
  { word: 'go', start_time: '1s', end_time: '1.500s', confidence: 0.5, ...extraFields },
  {
    word: 'on',
    start_time: { seconds: '1', nanos: 5e8 },
    end_time: { seconds: 2 },
    ...extraFields,
  },
];

/** Each holds the word "go" from 1 to 1.5 seconds with confidence 0.5, and then "on". */
export const TIMED_SAMPLES: Record<string, string> = {
  'whisper.json': toJson({
    text: ' go on',
    segments: [
      {
        start: 1,
        end: 2,
        text: ' go on',
        avg_logprob: -0.25,
        no_speech_prob: 0.1,
        compression_ratio: 1.5,
        words: [
          { ...GO, word: ' go', probability: 0.5 },
          { ...ON, word: ' on' },
        ],
      },
    ],
  }),
  'whisperx.json':
    '{"segments": [{"text": "go on", "words": [{"word": "go", "start": 1, "end": 1.5, "score": 0.5}, {"word": "on", "score": NaN}]}]}',
  'segments.json': toJson([
    { id: 1, start: 1, end: 2, text: 'go on', words: [{ ...GO, probability: 0.5 }, ON] },
  ]),
  'cpp.json': toJson({
    transcription: [
      {
        offsets: { from: 1000, to: 2000 },
        text: ' go on',
        tokens: [
          { text: '[_BEG_]', p: 1 },
          { text: ' g', offsets: { from: 1000, to: 1200 }, p: 0.25 },
          { text: 'o', offsets: { from: 1200, to: 1500 }, p: 0.75 },
          { text: ' on', offsets: { from: 1500, to: 2000 }, p: 1 },
          { text: '[_TT_100]', p: 1 },
        ],
      },
    ],
  }),
  'vosk.json': toJson(
    { partial: 'no' },
    { result: [{ ...GO, conf: 0.5 }], text: 'go' },
    { text: '' },
    { text: 'on' },
  ),
  'sphinx.json': toJsonLines({
    b: 0,
    d: 2,
    t: 'go on',
    w: [
      { b: 0, d: 1, t: '<s>' },
      { b: 1, d: 0.5, p: 0.5, t: 'go(2)' },
      { b: 1.5, d: 0.5, t: 'on' },
    ],
  }),
  'aws.json': toJson({
    results: {
      transcripts: [{ transcript: 'go on' }],
      items: [
        createContentItem('go', '1.0', '1.5', '0.5'),
        createContentItem('on', '1.5', '2', '1'),
      ],
    },
  }),
  'speechmatics.json': toJson({
    format: '2.9',
    results: [createContentItem('go', 1, 1.5, 0.5), createContentItem('on', 1.5, 2, 1)],
  }),
  'google.json': toJson({
    results: [
      {
        alternatives: [
          { transcript: 'go on', words: createGoogleWords({}) },
          { transcript: 'go in' },
        ],
      },
    ],
  }),
  'diarized.json': toJson({
    results: [
      { alternatives: [{ transcript: 'go on', words: createGoogleWords({}) }] },
      { alternatives: [{ words: createGoogleWords({ speakerTag: 1 }) }] },
    ],
  }),
  'azure.json': toJson({
    RecognitionStatus: 'Success',
    Offset: 1e7,
    Duration: 1e7,
    NBest: [
      {
        Lexical: 'go on',
        Words: [{ Word: 'go', Offset: 1e7, Duration: 5e6, Confidence: 0.5 }, { Word: 'on' }],
      },
    ],
  }),
  'deepgram.json': toJson({
    results: {
      channels: [
        { alternatives: [{ transcript: 'go on', words: [{ ...GO, confidence: 0.5 }, ON] }] },
      ],
    },
  }),
  'assembly.json': toJson({
    id: 'x',
    text: 'go on',
    words: [{ text: 'go', start: 1000, end: 1500, confidence: 0.5 }, { text: 'on' }],
  }),
  'assembly-turns.json': toJsonLines(
    { type: 'Begin', id: 'x' },
    ...[[{ text: 'no' }], [GO_IN_MS, { text: 'in' }], [GO_IN_MS, { text: 'on' }]].map(
      (words, index) => ({
        turn_order: 0,
        end_of_turn: index > 0,
        turn_is_formatted: index > 1,
        words,
      }),
    ),
  ),
  'assembly-live.json': toJsonLines(
    { message_type: 'PartialTranscript', audio_start: 0, text: 'no', words: [{ text: 'no' }] },
    { message_type: 'FinalTranscript', audio_start: 0, words: [GO_IN_MS, { text: 'on' }] },
  ),
  'flux.json': toJsonLines(
    { type: 'TurnInfo', event: 'Update', turn_index: 0, words: [{ word: 'no' }] },
    { type: 'TurnInfo', event: 'EndOfTurn', turn_index: 0, words: [{ ...GO, confidence: 0.5 }] },
    { type: 'TurnInfo', event: 'EndOfTurn', turn_index: 1, words: [ON] },
  ),
  'aws-live.json': toJsonLines(
    ...['in', 'on'].map((Content) => {
      const Items = [{ Content: 'go', StartTime: 1, EndTime: 1.5, Confidence: 0.5 }, { Content }];
      const result = { ResultId: 'a', IsPartial: Content === 'in', Alternatives: [{ Items }] };
      return { Transcript: { Results: [result] } };
    }),
  ),
  'google-live.json': toJsonLines(
    { results: [{ alternatives: [{ transcript: 'no' }], stability: 0.01 }] },
    {
      results: [
        { alternatives: [{ transcript: 'go on', words: createGoogleWords({}) }], isFinal: true },
      ],
    },
  ),
  'ibm.json': toJson({
    results: [
      { final: false, alternatives: [{ transcript: 'no' }] },
      {
        final: true,
        alternatives: [
          {
            transcript: 'go on ',
            timestamps: [
              ['go', 1, 1.5],
              ['on', 1.5, 2],
            ],
            word_confidence: [
              ['go', 0.5],
              ['on', 1],
            ],
          },
        ],
      },
    ],
  }),
  'rev.nlp':
    'token|speaker|ts|endTs|punctuation|case|tags|confidence\ngo|1|1|1.5|,|LC|[]|0.5\non|1|||.|LC|[]|\n',
};

/** A file's name and text, and its first system as `id: words`. */
export const TEXT_SAMPLES: [string, string, string[]][] = [
  ['a.csv', 'id,text\nu1,"say ""go"",\non"\nu2,\n', ['u1: say "go", on', 'u2:']],
  [
    'a.csv',
    'Results;;\r\n\r\nID;Reference;Hypothesis\r\nu1;go on;go, in\r\n;;\r\nu2;stop;top',
    ['u1: go, in', 'u2: top'],
  ],
  ['a.csv', 'fname,caption\nu1,go on\n', ['u1: go on']],
  ['a.csv', '1,go on\n2,text\n3,stop\n', ['1: go on', '2: text', '3: stop']],
  ['a.txt', 'True, I said\nno, thanks\n', ['1: True, I said', '2: no, thanks']],
  ['a.csv', 'u1,go on\nu2,stop\n', ['u1: go on', 'u2: stop']],
  ['a.csv', 'reference,hypothesis\ngo on,go in\nstop,top\n', ['1: go in', '2: top']],
  [
    'a.tsv',
    'path\tsentence\tage\nx.mp3\t"go on\tteens\ny.mp3\tstop"\tforties\n',
    ['x.mp3: "go on', 'y.mp3: stop"'],
  ],
  ['a.tsv', 'start\tend\ttext\n1000\t2000\tgo on\n0\t1000\tnow\n', ['a: now', 'a: go on']],
  [
    'a.jsonl',
    '{"audio_filepath": "/x/u1.wav", "text": "go", "pred_text": "caf\\u00e9\\n\\"on\\" it"}\n{"audio_filepath": "/x/u2.wav", "text": "a", "pred_text": ""}\n',
    ['u1: café "on" it', 'u2:'],
  ],
  [
    'a.json',
    toJsonLines(...[0, 2.5].map((offset) => ({ audio_filepath: 'call.wav', offset, text: 'go' }))),
    ['call@0: go', 'call@2.5: go'],
  ],
  [
    'recogs-a.txt',
    `u1:\tref=['GO']\nu1:\thyp=["IT'S", 'ON']\nu1:\ttimestamp_hyp=[0.1, 0.2]\nu2:\tref=['A']\nu2:\thyp=[]\n`,
    ["u1: IT'S ON", 'u2:'],
  ],
  ['recogs-swapped.txt', `hyp=['GO', 'ON']\tu1:\nref=['GO']\tu1:\n`, ['u1: GO ON']],
  ['a.json', '{"text": "go on"}', ['a: go on']],
  ...[[...'go on'], ['go', 'on'], [' g', 'o', ' on'], [...'goon']].map(
    (texts): [string, string, string[]] => {
      const text = texts.length === 2 ? 'go on' : texts.join('');
      const chunks = texts.map((chunk, index) => ({ text: chunk, timestamp: [index, index + 1] }));
      return ['chunks.json', toJson({ text, chunks }), [`chunks: ${text.trim()}`]];
    },
  ),
  [
    'a.json',
    toJsonLines(...Array(60).fill({ type: 'transcript.text.delta', delta: ' go' }), {
      type: 'transcript.text.done',
      text: 'go on',
    }),
    ['a: go on'],
  ],
  [
    'a.json',
    toJsonLines(
      { type: 'transcript.text.segment', id: 'seg_1', start: 0, end: 1, text: 'go', speaker: 'A' },
      { type: 'transcript.text.segment', id: 'seg_2', start: 1, end: 2, text: 'on', speaker: 'B' },
      { type: 'transcript.text.done', text: 'go on' },
    ),
    ['a: go', 'a: on'],
  ],
  [
    'a.vtt',
    'WEBVTT\n\n00:01.000 --> 00:02.000\n\nNOTE none\n\n00:02.000 --> 00:03.000\n<ruby>漢<rt>かん</rt>字<rt>じ</ruby> a\n',
    ['a:', 'a: 漢 字 a'],
  ],
  [
    'a.vtt',
    `WEBVTT\n${['Ann Lee: go', 'Bob: on', 'Ann Lee: note: now'].map((cue, index) => `\n00:0${index}.000 --> 00:09.000\n${cue}\n`).join('')}`,
    ['a: go', 'a: on', 'a: note: now'],
  ],
  ['a.json', '{"text": "", "segments": [], "language": "en"}', ['a:']],
  [
    'a.json',
    toJson({ text: 'go on', words: [GO, ON], segments: [{ text: 'go on' }] }),
    ['a: go on'],
  ],
  [
    'a.json',
    toJson({ text: 'go on', chunks: [{ timestamp: [0, null], text: ' go on' }] }),
    ['a: go on'],
  ],
  [
    'a.json',
    toJson({
      segments: [
        { text: ' 10,000 men', words: [{ word: ' 10' }, { word: ',000' }, { word: ' men' }] },
      ],
    }),
    ['a: 10,000 men'],
  ],
  [
    'a.json',
    toJson({
      transcription: [
        { offsets: {}, text: ' né', tokens: [{ text: ' n\uffff' }, { text: '\uffff' }] },
      ],
    }),
    ['a: né'],
  ],
  [
    'a.srt',
    '2\n00:00:02,000 --> 00:00:03,000\n42\n\n1\n00:00:01,000 --> 00:00:02,000\n- <i>go</i> o<b>n</b>\n{\\an8}<font color="red">now</font>\n',
    ['a: go on now', 'a: 42'],
  ],
  [
    'a.vtt',
    'WEBVTT\nKind: captions\n\nNOTE a\nremark\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann Lee>R&amp;D&nbsp;is<00:01.500><c> on</c>\n\nNOTE more\n',
    ['a: R&D is on'],
  ],
  [
    'a.vtt',
    'WEBVTT\n\n00:01.000 --> 00:02.000\n \ngo<c> on</c>\n\n00:02.000 --> 00:02.010\ngo on\n \n\n00:02.010 --> 00:03.000\ngo on\nnow\n',
    ['a: go on', 'a:', 'a: now'],
  ],
  [
    'a.txt',
    '[00:00.000 --> 00:02.000]  go on\n[00:02.000 --> 00:03.000]  now\n',
    ['a: go on', 'a: now'],
  ],
  [
    'a.mlf',
    '#!MLF!#\n"*/u1.lab"\n\\\'EM\n20\ncaf\\303\\251\n.\n"*/u2.rec"\n0 10 g -1.5 GO\n10 20 ow -2\n.\n',
    ["u1: 'EM 20 café", 'u2: GO'],
  ],
  ['a.mlf', '#!MLF!#\n"u1.rec"\n0 10 GO -1\n///\n0 10 NO -2\n.\n', ['u1: GO', 'u1: NO']],
  ['a.nlp', 'token|speaker|ts|endTs|punctuation|case|tags\n5|1|||%.||\nup|1|||,||\n', ['a: 5% up']],
  ['u1.nbest', 'NBestList1.0\n(-200) go on\n(-210) go in\n', ['u1: go on', 'u1: go in']],
  [
    'u1',
    'NBestList2.0\n(-200) go ( st: 0.1 et: 0.3 g: -1 a: -9 ) g ( st: 0.1 et: 0.2 g: 0 a: -4 ) on ( st: 0.3 et: 0.5 g: -1 a: -9 )\n',
    ['u1: go on'],
  ],
  ['u1.score', '-120.5 -4.25 2 <s> go on </s>\n-121.5 -5 1 go\n', ['u1: <s> go on </s>', 'u1: go']],
];
