import assert from 'node:assert/strict';
import { getWordSpeaker } from '../../../src/core/transcript/transcript.ts';
import { parseTranscriptText } from '../../support/transcriptText.ts';

const readMessages = (...messages: unknown[]) =>
  parseTranscriptText(messages.map((message) => JSON.stringify(message)).join('\n'), 'a.json');

/** Each word as `spelling speaker channel begin`. */
function describeWords(...messages: unknown[]) {
  const transcript = readMessages(...messages);
  const { words, entries, spellings } = transcript;
  return Array.from(words.ids, (id, word) => {
    const channel = entries.channels?.[entries.wordOffsets.findLastIndex((first) => first <= word)];
    return [spellings[id], getWordSpeaker(transcript, word), channel, words.beginSeconds?.[word]]
      .filter((field) => field !== undefined && field !== '')
      .join(' ');
  });
}

describe("the types of vendors' SDKs", () => {
  it('Azure 1.53: IDetailedSpeechPhrase and ISimpleSpeechPhrase', () => {
    const createPhrase = (word: string, Channel: number, Offset: number) => ({
      RecognitionStatus: 'Success',
      Offset,
      Duration: 1e7,
      Channel,
      SpeakerId: `Guest-${Channel + 1}`,
      DisplayText: `${word}.`,
    });
    const withDetails = (phrase, Word = phrase.DisplayText.slice(0, -1)) => ({
      ...phrase,
      NBest: [{ Lexical: Word, ITN: Word, Words: [{ Word, Offset: phrase.Offset, Duration: 1 }] }],
    });
    const phrases = [createPhrase('cake', 0, 1e7), createPhrase('tin', 1, 3e7)];
    const interim = { Text: 'ca', Offset: 1e7, Duration: 1 };
    const silence = { RecognitionStatus: 'InitialSilenceTimeout', Offset: 0, Duration: 1e7 };
    assert.deepEqual(describeWords(silence, interim, ...phrases.map((p) => withDetails(p))), [
      'cake Guest-1 1 1',
      'tin Guest-2 2 3',
    ]);
    assert.deepEqual(describeWords(...phrases), ['cake. Guest-1 1', 'tin. Guest-2 2']);
  });

  it('IBM 12.2: RecognitionJob and SpeechRecognitionResults, without hesitation markers', () => {
    const transcript = 'cake %HESITATION tin ';
    const timestamps = transcript
      .trim()
      .split(' ')
      .map((word, index) => [word, index, index + 1]);
    const word_confidence = timestamps.map(([word], index) => [word, index / 4]);
    const createResults = (fields: object) => ({
      result_index: 0,
      results: [{ final: true, alternatives: [{ transcript, confidence: 0.9, ...fields }] }],
      speaker_labels: [0, 1, 2].map((from) => ({ from, to: from + 1, speaker: from, final: true })),
    });
    const job = {
      id: 'j',
      status: 'completed',
      results: [createResults({ timestamps, word_confidence })],
    };
    assert.deepEqual(describeWords(job), ['cake 0 0', 'tin 2 2']);
    assert.deepEqual([...readMessages(job).words.confidences!], [0, 0.5]);
    assert.deepEqual(describeWords({ results: createResults({}).results }), ['cake', 'tin']);
  });

  it('Soniox 2.3: TranscriptResponse and RealtimeResult, without translations or sounds', () => {
    const createToken = (text: string, seconds: number, fields = {}) => ({
      text,
      start_ms: 1000 * seconds,
      end_ms: 1000 * seconds + 500,
      confidence: 1,
      speaker: '1',
      ...fields,
    });
    const tokens = [
      createToken('ca', 1),
      createToken('ke', 2),
      { text: 'Kuchen', confidence: 1, translation_status: 'translation' },
      createToken(' [music]', 3, { is_audio_event: true }),
      createToken(' tin', 4, { speaker: '2' }),
    ];
    const expected = ['cake 1 1', 'tin 2 4'];
    const text = tokens.map((token) => token.text).join('');
    assert.deepEqual(describeWords({ id: 't', text, tokens }), expected);
    const interim = createToken(' thin', 9, { is_final: false });
    const results = tokens.map((token) => ({ tokens: [{ ...token, is_final: true }, interim] }));
    assert.deepEqual(describeWords(...results, { tokens: [], finished: true }), expected);
  });

  it('Gladia 2.1: PreRecordedV2Transcription and LiveV2TranscriptMessage', () => {
    const utterances = ['cake', 'tin'].map((text, channel) => {
      const span = { start: channel + 1, end: channel + 2, confidence: 1 };
      return { ...span, text, channel, speaker: channel, words: [{ word: ` ${text}`, ...span }] };
    });
    const transcription = { full_transcript: 'cake tin', languages: ['en'], utterances };
    const expected = ['cake 0 1 1', 'tin 1 2 2'];
    assert.deepEqual(describeWords({ id: 'j', result: { transcription } }), expected);
    assert.deepEqual(describeWords(transcription), expected);
    const messages = utterances.flatMap((utterance) =>
      [false, true].map((is_final) => ({
        type: 'transcript',
        data: { id: 'u', is_final, utterance },
      })),
    );
    const summary = { type: 'post_final_transcript', data: { transcription } };
    assert.deepEqual(describeWords({ type: 'start_session' }, ...messages, summary), expected);
  });

  it('WhisperX, whose scores are not those of Whisper', () => {
    const readRecognizer = (key: string) =>
      readMessages({ segments: [{ text: 'tin', words: [{ word: 'tin', [key]: 0.5 }] }] })
        .recognizer;
    assert.deepEqual(['score', 'probability'].map(readRecognizer), ['whisperx', 'whisper']);
  });
});

describe('terminal colour codes in JSON strings', () => {
  const text = '\x1b[32mcake\x1b[0m tin';
  const documents = {
    'a result': [{ text }],
    segments: [{ segments: [{ start: 0, end: 1, text }] }],
    'a manifest': ['a.wav', 'b.wav'].map((audio_filepath) => ({ audio_filepath, text })),
    SegLST: [[{ session_id: 's', speaker: 'a', start_time: 0, end_time: 1, words: text }]],
  };
  for (const [name, messages] of Object.entries(documents)) {
    it(`are refused in ${name}`, () =>
      assert.throws(() => readMessages(...messages), /colour code/));
  }
});
