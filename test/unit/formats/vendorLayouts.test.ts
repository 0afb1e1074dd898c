import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { getWordSpeaker } from '../../../src/core/transcript/transcript.ts';
import { formatEntries, parseTranscriptText } from '../../support/transcriptText.ts';

const readJson = (value: unknown) => parseTranscriptText(JSON.stringify(value), 'a.json');
const listWords = ({ words, spellings }) => Array.from(words.ids, (id: number) => spellings[id]);
const listSpeakers = (transcript) =>
  listWords(transcript).map((_, word) => getWordSpeaker(transcript, word));
const roundAll = (values) => Array.from(values, (value: number) => Number(value.toFixed(3)));
const createWords = (key: string, texts: string[], fields = {}, beginSeconds = 0) =>
  texts.map((text, index) => ({
    [key]: text,
    start: beginSeconds + index,
    end: beginSeconds + index + 1,
    ...fields,
  }));

describe('a word list beside a text', () => {
  it('gives the words of the text, however the list divides it', async () => {
    const vocabulary = [
      'Oh,',
      '$1,250.75',
      'e-mail',
      "won't",
      'ΟΔΟΣ',
      'été',
      '40%',
      '-',
      'ดี',
      '"no"',
    ];
    const arbitraryWords = fc.array(fc.constantFrom(...vocabulary), { minLength: 1 });
    const splitters = fc.constantFrom(
      (text: string) => [...text.replaceAll(' ', '')],
      (text: string) => text.match(/[\p{L}\p{M}\p{N}']+/gu) ?? [],
      (text: string) => ` ${text}`.match(/ ?\S{1,2}/g)!,
    );
    const property = fc.property(arbitraryWords, splitters, (words, split) => {
      const text = words.join(' ');
      const transcript = readJson({ text, words: createWords('word', split(text)) });
      assert.deepEqual(listWords(transcript), words);
    });
    await fc.assert(property, { seed: 7 });
  });

  it('keeps a confidence for each piece of a script without spaces, but not for a mark', () => {
    const words = ['ก', 'ิ', 'น', 'O', 'K', '好'].map((word, index) => ({
      word,
      probability: (index + 1) / 10,
    }));
    const transcript = readJson({ segments: [{ text: 'กินOK好', words }] });
    assert.deepEqual(listWords(transcript), ['กิ', 'น', 'OK', '好']);
    assert.deepEqual(roundAll(transcript.words.confidences), [0.15, 0.3, 0.45, 0.6]);
  });

  it('restores a word that was not aligned, and respects a correction in the list', () => {
    const readWords = (text: string, texts: string[]) =>
      listWords(readJson({ segments: [{ text, words: createWords('word', texts) }] }));
    assert.deepEqual(readWords('in 1999 too', ['in', 'too']), ['in', '1999', 'too']);
    assert.deepEqual(readWords('its cats', ["it's", 'cats']), ["it's", 'cats']);
    assert.deepEqual(readWords('two cats', ['two', 'cat']), ['two', 'cat']);
    assert.deepEqual(readWords('two cats', ['', 'cats']), ['cats']);
  });

  it("keeps the segments' scores beside OpenAI's words", () => {
    const transcript = readJson({
      language: 'german',
      words: createWords('word', ['ja', 'so', 'ist', 'es']),
      segments: [
        { start: 0, end: 1.2, text: 'Ja, so', avg_logprob: -0.5 },
        { start: 1.2, end: 4, text: 'ist es.', avg_logprob: -0.25 },
      ],
    });
    assert.deepEqual(formatEntries(transcript), ['a: Ja, so', 'a: ist es.']);
    assert.deepEqual([...transcript.entries.segmentFeatures!.averageLogProbability], [-0.5, -0.25]);
    assert.deepEqual([...transcript.words.beginSeconds!], [0, 1, 2, 3]);
    assert.deepEqual([transcript.recognizer, transcript.languages], ['whisper', ['de']]);
  });

  it("reads ElevenLabs' log probabilities, and tells its sounds by their type", () => {
    const transcript = readJson({
      language_code: 'jpn',
      text: 'あ[笑い]い (sic)',
      words: [
        { text: 'あ', type: 'word', logprob: Math.log(0.5), speaker_id: 'x' },
        { text: '[笑い]', type: 'audio_event', logprob: 0 },
        { text: 'い', type: 'word', logprob: 0, speaker_id: 'y' },
        { text: ' ', type: 'spacing', logprob: 0 },
        { text: '(sic)', type: 'word', logprob: Math.log(0.25), speaker_id: 'y' },
      ],
    });
    assert.deepEqual(listWords(transcript), ['あ', 'い', '(sic)']);
    assert.deepEqual(roundAll(transcript.words.confidences), [0.5, 1, 0.25]);
    assert.deepEqual(listSpeakers(transcript), ['x', 'y', 'y']);
    assert.deepEqual([transcript.recognizer, transcript.languages], ['elevenlabs', ['ja']]);
  });
});

describe("vendors' channels and speakers", () => {
  const callerWords = (key: string, fields = {}) => createWords(key, ['b'], fields, 2);
  const agentWords = (key: string, fields = {}) => [
    ...createWords(key, ['a'], fields),
    ...createWords(key, ['c'], fields, 4),
  ];
  const toAwsItems = (words) =>
    words.map(({ content, start, end }) => ({
      start_time: String(start),
      end_time: String(end),
      alternatives: [{ content }],
    }));
  const stereoResults = {
    deepgram: {
      results: {
        channels: [agentWords('word'), callerWords('word')].map((words) => ({
          alternatives: [{ words }],
        })),
      },
    },
    elevenlabs: {
      transcripts: [agentWords, callerWords].map((create, index) => ({
        channel_index: index,
        words: create('text', { type: 'word' }),
      })),
    },
    assemblyai: {
      words: [...agentWords('text', { channel: '1' }), ...callerWords('text', { channel: '2' })],
    },
    aws: {
      results: {
        transcripts: [],
        channel_labels: {
          channels: [agentWords, callerWords].map((create, index) => ({
            channel_label: `ch_${index}`,
            items: toAwsItems(create('content')),
          })),
        },
      },
    },
  };
  for (const [recognizer, result] of Object.entries(stereoResults)) {
    it(`${recognizer} alternates turns, on channels 1 and 2`, () => {
      const transcript = readJson(result);
      assert.deepEqual(
        [transcript.recognizer, listWords(transcript), transcript.entries.channels],
        [recognizer, ['a', 'b', 'c'], ['1', '2', '1']],
      );
    });
  }

  it('are read where they are listed apart from the words', () => {
    const transcript = readJson({
      results: [
        {
          final: true,
          alternatives: [
            {
              timestamps: [
                ['a', 0, 1],
                ['b', 1, 2],
              ],
            },
          ],
        },
      ],
      speaker_labels: [
        { from: 0, speaker: 0 },
        { from: 1, speaker: 2 },
      ],
    });
    assert.deepEqual(listSpeakers(transcript), ['0', '2']);
  });

  it("count Google's summary once, and treat its zeros as unset", () => {
    const createResult = (texts: string[], speakerTag: number) => ({
      alternatives: [
        {
          transcript: texts.at(-1),
          words: texts.map((word) => ({ word, speakerTag, confidence: 0 })),
        },
      ],
    });
    const results = [createResult(['a'], 0), createResult(['b'], 0)];
    const summarized = readJson({ results: [...results, createResult(['a', 'b'], 3)] });
    assert.deepEqual(listWords(readJson({ results })), ['a', 'b']);
    assert.deepEqual(listSpeakers(summarized), ['3', '3']);
    assert.equal(summarized.words.confidences, undefined);
  });
});

describe("vendors' layouts", () => {
  const tokens = [' ca', 'ke', ' tin'];
  const layouts = {
    'sherpa-onnx': { text: 'cake tin', tokens, timestamps: [0, 1, 2], ys_log_probs: [0, 0, 0] },
    'parakeet-mlx': { sentences: [{ text: 'cake tin', tokens: createWords('text', tokens) }] },
    "OpenAI's tokens": {
      text: 'cake tin',
      logprobs: tokens.map((token) => ({ token, logprob: 0 })),
    },
    Soniox: { tokens: tokens.map((text) => ({ text, start_ms: 0, end_ms: 1, confidence: 1 })) },
    Gladia: {
      result: { transcription: { utterances: [{ words: createWords('word', ['cake', ' tin']) }] } },
    },
    'Rev AI': { monologues: [{ elements: ['cake', ' ', 'tin'].map((value) => ({ value })) }] },
    'a segment per token': {
      transcription: tokens.map((text, from) => ({ text, offsets: { from, to: from + 1 } })),
    },
    'two envelopes': { ok: 1, data: { output: { segments: [{ text: 'cake tin' }] } } },
  };
  for (const [name, result] of Object.entries(layouts)) {
    it(`reads ${name}`, () => assert.deepEqual(listWords(readJson(result)), ['cake', 'tin']));
  }

  it('offsets times that restart, and keeps the order where they step back slightly', () => {
    const spans = [
      [0, 20],
      [20, 30],
      [0, 10],
      [10, 12],
      [9, 14],
    ];
    const segments = spans.map(([start, end]) => ({ start, end, text: 'so on' }));
    assert.deepEqual([...readJson({ segments }).entries.beginSeconds!], [0, 20, 30, 40, 40]);
  });
});
