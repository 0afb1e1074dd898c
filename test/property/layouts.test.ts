import assert from 'node:assert/strict';
import { resolvePlan } from '../../src/core/inputs/plan.ts';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { createEvaluation } from '../../src/core/session/createEvaluation.ts';
import { InMemoryFileSystem } from '../support/inMemoryFileSystem.ts';
import { createSeededRandom } from '../support/random.ts';

const SEED_COUNT = 2;
const SYLLABLES = ['ba', 'ko', 'mi', 'tu', 'ré', 'lo', 'ni', 'sa'];

interface Utterance {
  id: string;
  speaker: number;
  begin: number;
  end: number;
  words: { word: string; start: number; end: number }[];
  /** With a capital and a full stop. */
  text: string;
}

function createUtterance(spellings: string[], index: number): Utterance {
  const begin = 20 * index;
  const words = spellings.map((word, n) => ({ word, start: begin + n, end: begin + n + 0.5 }));
  const text = `${spellings.join(' ').replace(/^./, (letter) => letter.toUpperCase())}.`;
  return { id: `utt_${index}a`, speaker: index % 2, begin, end: begin + 19, words, text };
}

/** No word repeats, and each error lies between correct words, so the expected count is exact. */
function generateCorpus(seed: number) {
  const random = createSeededRandom(seed);
  let wordIndex = 64;
  const createWord = () => [...(wordIndex++).toString(8)].map((digit) => SYLLABLES[digit]).join('');
  const expected = { errors: 0, referenceLength: 0 };
  const pairs = Array.from({ length: 3 + Math.floor(8 * random()) }, () => {
    const reference = Array.from({ length: 4 + Math.floor(7 * random()) }, createWord);
    const hypothesis = reference.flatMap((word, index) => {
      const isError = index % 3 === 1 && index < reference.length - 1 && random() < 0.5;
      expected.errors += Number(isError);
      expected.referenceLength++;
      return isError ? [[], [createWord()], [word, createWord()]][Math.floor(3 * random())] : word;
    });
    return [reference, hypothesis];
  });
  const [reference, hypothesis] = [0, 1].map((side) =>
    pairs.map((pair, index) => createUtterance(pair[side], index)),
  );
  return { reference, hypothesis, expected };
}

const formatClock = (seconds: number) => new Date(1000 * seconds).toISOString().slice(11, 23);
const joinTexts = (corpus: Utterance[]) => corpus.map(({ text }) => text).join(' ');
const listWords = (corpus: Utterance[]) => corpus.flatMap(({ words }) => words);
/** Each word as two tokens, the first with a leading space. */
const listPieces = (corpus: Utterance[]) =>
  listWords(corpus).flatMap(({ word, start, end }) => [
    { text: ` ${word.slice(0, 2)}`, start, end: start + 0.25 },
    { text: word.slice(2), start: start + 0.25, end },
  ]);

type Layout = (corpus: Utterance[]) => Record<string, string>;

function defineLines(
  name: string,
  format: (u: Utterance, index: number) => unknown,
  header = '',
): Layout {
  const toLine = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  return (corpus) => ({ [name]: `${header}${corpus.map(format).map(toLine).join('\n')}\n` });
}

function defineJson(createDocument: (corpus: Utterance[]) => unknown): Layout {
  return (corpus) => ({ 'call.json': JSON.stringify(createDocument(corpus), null, 1) });
}

function defineDirectory(
  getPath: (u: Utterance) => string,
  format: (u: Utterance) => string,
): Layout {
  return (corpus) => Object.fromEntries(corpus.map((u) => [`files/${getPath(u)}`, format(u)]));
}

const formatCtmLines = (id: string, { words }: Utterance) =>
  words.map(({ word, start }) => `${id} 1 ${start.toFixed(2)} 0.50 ${word} 0.9`).join('\n');

const KEYED_LAYOUTS: Record<string, Layout> = {
  kaldi: defineLines('text', (u) => `${u.id} ${u.text.toUpperCase()}`),
  trn: defineLines('a.trn', (u) => `${u.text} (${u.id})`),
  ctm: defineLines('a.ctm', (u) => formatCtmLines(u.id, u), ';; a comment\n'),
  mlf: defineLines(
    'a.mlf',
    (u) => `"*/${u.id}.lab"\n${u.words.map(({ word }) => word).join('\n')}\n.`,
    '#!MLF!#\n',
  ),
  spreadsheet: defineLines(
    'a.csv',
    (u) => `${u.id};"${u.text}";1,5\r`,
    'Results;;\r\n;;\r\nID;Text;Duration\r\n',
  ),
  pandas: defineLines(
    'a.csv',
    (u, row) => `${row},clips/${u.id}.wav,['${u.text}']`,
    ',path,prediction\n',
  ),
  commonVoice: defineLines(
    'a.tsv',
    (u) => `c${u.speaker}\t${u.id}.mp3\t${u.text}\ten\t`,
    'client_id\tpath\tsentence\tlocale\tsegment\n',
  ),
  manifest: defineLines('a.json', (u) => ({
    audio_filepath: `/d/${u.id}.wav`,
    task: 'asr',
    text: u.text,
  })),
  ownWords: defineLines('a.jsonl', (u) =>
    u.words.map(({ word }) => JSON.stringify({ utterance: u.id, word })).join('\n'),
  ),
  textTree: defineDirectory(
    (u) => `s${u.speaker}/${u.id}.txt`,
    (u) => u.text,
  ),
  labelledTexts: defineDirectory(
    (u) => `${u.id}.txt`,
    (u) => `Speaker 1: ${u.text}`,
  ),
  jsonFiles: defineDirectory(
    (u) => `${u.id}.wav.json`,
    ({ text }) => JSON.stringify({ text }),
  ),
};

const RECORDING_LAYOUTS: Record<string, Layout> = {
  lines: defineLines('call.txt', (u) => u.text),
  paragraph: (corpus) => ({ 'call.txt': joinTexts(corpus) }),
  wrapped: (corpus) => ({ 'call.txt': joinTexts(corpus).replace(/(.{25}\S*) /g, '$1\r\n') }),
  names: defineLines('call.txt', (u) => `${['Ann Lee', 'Bob'][u.speaker]}: ${u.text}\n`),
  headings: defineLines(
    'call.txt',
    (u) => `Speaker ${u.speaker}  ${formatClock(u.begin).slice(4, 8)}\n${u.text}\n`,
  ),
  typedTimes: defineLines('call.txt', (u) => `[${formatClock(u.begin).slice(0, 8)}] ${u.text}`),
  printed: defineLines('call.txt', (u) => `[${u.begin}.00s -> ${u.end}.00s]  ${u.text}`),
  srt: defineLines(
    'call.srt',
    (u, n) =>
      `${n + 1}\n${formatClock(u.begin)} --> ${formatClock(u.end)}\n[SPEAKER_0${u.speaker}]: <i>${u.text}</i>\n`,
  ),
  vtt: defineLines(
    'call.vtt',
    (u) => `${formatClock(u.begin)} --> ${formatClock(u.end)} align:start\n<v Ann>${u.text}\n`,
    'WEBVTT\n\n',
  ),
  whisperCsv: defineLines(
    'call.csv',
    (u) => `${1000 * u.begin},${1000 * u.end},${u.speaker}," ${u.text}"`,
    'start,end,speaker,text\n',
  ),
  stm: defineLines(
    'call.stm',
    (u) => `call 1 s${u.speaker} ${u.begin}.0 ${u.end}.0 <o,f0> ${u.text}`,
  ),
  ctm: defineLines('call.ctm', (u) => formatCtmLines('call', u)),
  nlp: defineLines(
    'call.nlp',
    (u) => u.words.map(({ word }) => `${word}|${u.speaker}|||,|LC|[]`).join('\n'),
    'token|speaker|ts|endTs|punctuation|case|tags\n',
  ),
  vosk: defineLines('call.json', (u) => ({ result: u.words, text: u.text })),
  whisper: defineJson((corpus) => ({
    text: joinTexts(corpus),
    segments: corpus.map(({ begin, end, text, words }) => ({
      start: begin,
      end,
      text: ` ${text}`,
      words: words.map((word) => ({ ...word, word: ` ${word.word}`, probability: 0.9 })),
    })),
  })),
  transformers: defineJson((corpus) => ({
    text: joinTexts(corpus),
    chunks: corpus.map(({ begin, text }) => ({
      text: ` ${text}`,
      timestamp: [begin % 40, (begin % 40) + 19],
    })),
  })),
  deepgram: defineJson((corpus) => ({
    results: {
      channels: [{ alternatives: [{ transcript: joinTexts(corpus), words: listWords(corpus) }] }],
    },
  })),
  aws: defineJson((corpus) => ({
    results: {
      transcripts: [{ transcript: joinTexts(corpus) }],
      items: listWords(corpus).map(({ word, start, end }) => ({
        type: 'pronunciation',
        start_time: `${start}`,
        end_time: `${end}`,
        alternatives: [{ content: word, confidence: '0.9' }],
      })),
    },
  })),
  whisperx: defineJson((corpus) => ({
    segments: corpus.map(({ begin, end, text, words, speaker }) => ({
      start: begin,
      end,
      text,
      words: words.map((word) => ({ ...word, score: 0.9, speaker: `SPEAKER_0${speaker}` })),
    })),
  })),
  elevenLabs: defineJson((corpus) => ({
    text: `(music) ${joinTexts(corpus)}`,
    words: [
      { text: '(music)', type: 'audio_event', start: 0, end: 0 },
      ...listWords(corpus).flatMap(({ word, start, end }) => [
        { text: ' ', type: 'spacing', start, end: start },
        { text: word, type: 'word', start, end, logprob: -0.1 },
      ]),
    ],
  })),
  sherpa: defineJson((corpus) => ({
    text: joinTexts(corpus),
    tokens: listPieces(corpus).map(({ text }) => text),
    timestamps: listPieces(corpus).map(({ start }) => start),
  })),
  parakeet: defineJson((corpus) => ({
    sentences: corpus.map((u) => ({
      text: u.text,
      start: u.begin,
      end: u.end,
      tokens: listPieces([u]),
    })),
  })),
  rev: defineJson((corpus) => ({
    monologues: corpus.map(({ speaker, words }) => ({
      speaker,
      elements: words.flatMap(({ word, start, end }) => [
        { type: 'text', value: word, ts: start, end_ts: end, confidence: 0.9 },
        { type: 'punct', value: ',' },
        { type: 'punct', value: ' ' },
      ]),
    })),
  })),
  sonioxStream: defineLines('call.json', (u) => ({
    tokens: [...listPieces([u]), { text: ' interim', start: u.end, end: u.end }].map(
      ({ text, start, end }) => ({
        text,
        start_ms: 1000 * start,
        end_ms: 1000 * end,
        is_final: start < u.end,
      }),
    ),
  })),
  gladiaStream: defineLines('call.json', ({ begin, end, text, words }) => ({
    type: 'transcript',
    data: { is_final: true, utterance: { start: begin, end, channel: 0, text, words } },
  })),
  ibm: defineJson((corpus) => ({
    results: corpus.map(({ begin, text, words }) => ({
      final: true,
      alternatives: [
        {
          transcript: `%HESITATION ${text} `,
          timestamps: [['%HESITATION', begin, begin], ...words.map(Object.values)],
        },
      ],
    })),
  })),
  azure: defineLines('call.json', ({ begin, text }) => ({
    RecognitionStatus: 'Success',
    Offset: 1e7 * begin,
    Duration: 19e7,
    DisplayText: text,
  })),
  seglst: defineJson((corpus) =>
    corpus.map(({ speaker, begin, end, text }) => ({
      session_id: 'call',
      speaker: `s${speaker}`,
      start_time: begin,
      end_time: end,
      words: text,
    })),
  ),
  textGrid: (corpus) => ({
    'call.TextGrid': [
      'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n999\n<exists>\n1',
      `"IntervalTier"\n"Ann"\n0\n999\n${corpus.length}`,
      ...corpus.map(({ begin, end, text }) => `${begin}\n${end}\n"${text}"`),
    ].join('\n'),
  }),
  elan: (corpus) => {
    const slots = corpus.flatMap(({ begin, end }) => [begin, end]);
    const lines = [
      '<ANNOTATION_DOCUMENT><TIME_ORDER>',
      ...slots.map((time) => `<TIME_SLOT TIME_SLOT_ID="t${time}" TIME_VALUE="${1000 * time}"/>`),
      '</TIME_ORDER><TIER TIER_ID="Ann">',
      ...corpus.flatMap(({ id, begin, end, text }) => [
        `<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="${id}"`,
        `TIME_SLOT_REF1="t${begin}" TIME_SLOT_REF2="t${end}">`,
        `<ANNOTATION_VALUE>${text}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>`,
      ]),
      '</TIER></ANNOTATION_DOCUMENT>',
    ];
    return { 'call.eaf': lines.join('\n') };
  },
  google: defineJson((corpus) => ({
    results: corpus.map(({ text }) => ({ alternatives: [{ transcript: text, confidence: 0 }] })),
  })),
};

function countErrors(referenceFiles: Record<string, string>, systemFiles: Record<string, string>) {
  const files = {};
  const [references, systems] = [referenceFiles, systemFiles].map((sideFiles, side) => {
    Object.entries(sideFiles).forEach(([path, text]) => (files[`side${side}/${path}`] = text));
    return [`side${side}/${Object.keys(sideFiles)[0].split('/')[0]}`];
  });
  const plan = resolvePlan(new InMemoryFileSystem(files), { references, systems });
  const [{ errors, referenceLength }] = computeScoreResult(createEvaluation(plan)).systems;
  return { errors, referenceLength };
}

for (const [title, layouts] of Object.entries({
  utterances: KEYED_LAYOUTS,
  recording: RECORDING_LAYOUTS,
})) {
  describe(`one corpus in every layout: ${title}`, () => {
    Object.entries(layouts).forEach(([name, writeReference], layoutIndex) => {
      it(`gives the expected counts against a reference in the layout ${name}`, () => {
        Object.entries(layouts).forEach(([systemLayout, writeSystem]) => {
          for (let run = 0; run < SEED_COUNT; run++) {
            const seed = 7919 * (SEED_COUNT * layoutIndex + run + 1);
            const { reference, hypothesis, expected } = generateCorpus(seed);
            const counts = countErrors(writeReference(reference), writeSystem(hypothesis));
            assert.deepEqual(counts, expected, `${systemLayout}, seed ${seed}`);
          }
        });
      });
    });
  });
}
