import { UNSPACED_SCRIPT } from '../scanning/looseTokens.ts';
import type { Json } from './jsonDocuments.ts';
import { findAllValues, findValue, toLabel } from './jsonPath.ts';
import { STREAMING_VENDORS } from './streamingVendors.ts';
import { START_END, START_END_TIME, type VendorSchema } from './vendorSchema.ts';

const AZURE_TICKS = { begin: 'offsetInTicks|offset', duration: 'durationInTicks|duration' };
const CONTENT_WORD_FIELDS = {
  speaker: 'speaker_label|alternatives.0.speaker',
  channel: 'channel_label|channel',
  text: 'alternatives.0.content',
  confidence: 'alternatives.0.confidence',
  ...START_END_TIME,
};

/** Also faster-whisper, WhisperX, whisper-timestamped and stable-ts. */
const WHISPER: VendorSchema = {
  name: 'whisper',
  signature: 'segments.*.text|segments.0.words',
  language: 'language|detected_language|info.language',
  segments: 'segments.*',
  segment: { ...START_END, speaker: 'speaker' },
  text: 'text',
  words: 'words.*',
  word: {
    ...START_END,
    text: 'word|text',
    confidence: 'probability|score|confidence',
    speaker: 'speaker',
    skip: /^\[\*\]$/,
  },
  hasPieces: true,
};

const VOSK: VendorSchema = {
  name: 'vosk',
  signature: 'result.0.word|alternatives.0.text|partial',
  segments: '.',
  hypotheses: 'alternatives.*|.',
  text: 'text',
  words: 'result.*',
  word: { ...START_END, text: 'word', confidence: 'conf' },
};

const ELEVENLABS: VendorSchema = {
  name: 'elevenlabs',
  signature: 'words.0.type|transcripts.*.words.0.type',
  matchesDocuments: ([document]) =>
    findAllValues(document, 'words.0.text|transcripts.*.words.0.text').length > 0,
  language: 'language_code|transcripts.0.language_code',
  segments: 'transcripts.*|.',
  segment: { channel: 'channel_index' },
  hasChannelZero: true,
  text: 'text',
  words: 'words.*',
  word: {
    ...START_END,
    text: 'text',
    confidence: 'logprob',
    speaker: 'speaker_id',
    channel: 'channel_index',
    isExcluded: (item) => toLabel(findValue(item, 'type')) === 'audio_event',
  },
  hasLogConfidences: true,
};

const AWS: VendorSchema = {
  name: 'aws',
  signature: 'results.transcripts',
  hasChannelZero: true,
  language: 'results.language_code|results.language_codes.0.language_code',
  segments: 'results',
  speakerTurns: {
    items: 'results.speaker_labels.segments.*',
    begin: 'start_time',
    speaker: 'speaker_label',
  },
  text: 'transcripts.0.transcript',
  words: 'items.*',
  word: CONTENT_WORD_FIELDS,
  hasPunctuationItems: true,
};

const GOOGLE_RESULTS = [
  'results.*',
  'response.results.*',
  'results.*.transcript.results.*',
  'results.*.inlineResult.transcript.results.*',
];

/** A pipeline's chunks are segments, words or characters, depending on `return_timestamps`. */
function haveWordChunks(documents: readonly Json[]): boolean {
  const texts = documents
    .flatMap((document) => findAllValues(document, 'chunks.*.text'))
    .map(toLabel);
  return texts.every((text) => !/\S\s+\S/.test(text) && !UNSPACED_SCRIPT.test(text));
}

/** A file is read with the first schema whose `signature` matches. */
export const VENDORS: readonly VendorSchema[] = [
  ...STREAMING_VENDORS,
  {
    name: 'whisper.cpp',
    signature: 'transcription.0.offsets',
    language: 'result.language',
    splitsWordsBetweenSegments: true,
    segments: 'transcription.*',
    segment: { begin: 'offsets.from', end: 'offsets.to', speaker: 'speaker' },
    text: 'text',
    words: 'tokens.*',
    word: {
      text: 'text',
      begin: 'offsets.from',
      end: 'offsets.to',
      confidence: 'p',
      skip: /^\[_.*\]$|^<\|.*\|>$/,
    },
    hasPieces: true,
    ticksPerSecond: 1000,
  },
  ELEVENLABS,
  {
    name: 'assemblyai',
    signature: 'acoustic_model|language_model|punctuate|words.0.text',
    segments: '.',
    text: 'text',
    words: 'words.*',
    word: {
      ...START_END,
      text: 'text',
      confidence: 'confidence',
      speaker: 'speaker',
      channel: 'channel',
    },
    language: 'language_code',
    ticksPerSecond: 1000,
  },
  // OpenAI's service lists the words separately from the segments.
  { ...WHISPER, signature: 'words.0.word', segments: 'segments.*|.', sharedWords: 'words.*' },
  // Its scores come from forced alignment, and are on another scale than Whisper's.
  { ...WHISPER, name: 'whisperx', signature: 'word_segments|segments.0.words.*.score' },
  WHISPER,
  {
    name: 'openai',
    signature: 'logprobs.0.token',
    segments: '.',
    text: 'text',
    words: 'logprobs.*',
    word: { text: 'token', confidence: 'logprob' },
    hasPieces: true,
    hasLogConfidences: true,
  },
  {
    name: 'parakeet',
    signature: 'sentences.0.tokens',
    segments: 'sentences.*',
    segment: START_END,
    text: 'text',
    words: 'tokens.*',
    word: { ...START_END, text: 'text', confidence: 'confidence' },
    hasPieces: true,
  },
  {
    name: 'sherpa',
    signature: 'tokens',
    matchesDocuments: ([document]) =>
      findAllValues(document, 'text').length > 0 &&
      findAllValues(document, 'timestamps').length > 0,
    language: 'lang',
    segments: '.',
    text: 'text',
    words: 'tokens.*',
    word: { text: '.', skip: /^<.*>$/ },
    beginTimes: 'timestamps.*',
    confidences: 'ys_log_probs.*|ys_probs.*',
    hasPieces: true,
    hasLogConfidences: true,
  },
  {
    name: 'soniox',
    signature: 'tokens.*.start_ms',
    language: '*.tokens.*.language',
    joinsDocuments: true,
    segments: '.',
    words: '*.tokens.*',
    word: {
      text: 'text',
      begin: 'start_ms',
      end: 'end_ms',
      confidence: 'confidence',
      speaker: 'speaker',
      skip: /^<(end|fin)>$/,
      isExcluded: (token) =>
        findValue(token, 'is_final') === false ||
        findValue(token, 'is_audio_event') === true ||
        toLabel(findValue(token, 'translation_status')) === 'translation',
    },
    hasPieces: true,
    ticksPerSecond: 1000,
  },
  {
    name: 'gladia',
    signature: 'transcription.utterances|utterances.0.words.0.word',
    language: 'transcription.languages.0|languages.0',
    segments: 'transcription.utterances.*|utterances.*',
    segment: { ...START_END, speaker: 'speaker', channel: 'channel' },
    hasChannelZero: true,
    text: 'text',
    words: 'words.*',
    word: { ...START_END, text: 'word', confidence: 'confidence' },
  },
  {
    name: 'rev',
    signature: 'monologues',
    segments: 'monologues.*',
    segment: { speaker: 'speaker_info.display_name|speaker' },
    words: 'elements.*',
    word: { text: 'value', begin: 'ts', end: 'end_ts', confidence: 'confidence' },
    hasPunctuationItems: true,
  },
  {
    name: 'transformers',
    signature: 'chunks.1.timestamp',
    matchesDocuments: haveWordChunks,
    segments: '.',
    text: 'text',
    words: 'chunks.*',
    word: { text: 'text', begin: 'timestamp.0', end: 'timestamp.1' },
    hasPieces: true,
  },
  {
    name: 'transformers',
    signature: 'chunks.0.timestamp',
    segments: 'chunks.*',
    segment: { begin: 'timestamp.0', end: 'timestamp.1' },
    text: 'text',
  },
  VOSK,
  {
    name: 'pocketsphinx',
    signature: 'w.0.t',
    segments: '.',
    segment: { begin: 'b', duration: 'd' },
    text: 't',
    words: 'w.*',
    word: {
      text: 't',
      begin: 'b',
      duration: 'd',
      confidence: 'p',
      skip: /^(<.*>|\[.*\]|\(NULL\))$/,
      suffix: /\(\d+\)$/,
    },
  },
  {
    ...AWS,
    signature: 'results.segments.0.alternatives',
    segments: 'results.segments.*',
    segment: { ...START_END_TIME, channel: 'channel_label' },
    hypotheses: 'alternatives.*',
    text: 'transcript',
    words: 'items.*',
    word: { ...START_END_TIME, text: 'content', confidence: 'confidence' },
  },
  {
    ...AWS,
    signature: 'results.channel_labels.channels',
    segments: 'results.channel_labels.channels.*',
    segment: { channel: 'channel_label' },
  },
  AWS,
  {
    name: 'deepgram',
    signature: 'results.channels.0.alternatives|channel.alternatives',
    segments: 'results.channels.*|.',
    segment: {
      begin: 'start',
      duration: 'duration',
      isFinal: 'is_final',
      channel: 'channel_index.0',
    },
    segmentsAreChannels: true,
    hasChannelZero: true,
    hypotheses: 'alternatives.*|channel.alternatives.*',
    text: 'transcript',
    words: 'words.*',
    word: {
      ...START_END,
      text: 'punctuated_word|word',
      confidence: 'confidence',
      speaker: 'speaker',
    },
    language: 'results.channels.0.detected_language|results.channels.0.alternatives.0.languages.0',
  },
  {
    name: 'speechmatics',
    signature: 'results.0.alternatives.0.content',
    segments: '.',
    language: 'results.0.alternatives.0.language|metadata.transcription_config.language',
    segment: { isFinal: 'message' },
    words: 'results.*',
    word: CONTENT_WORD_FIELDS,
    hasPunctuationItems: true,
  },
  {
    name: 'speechmatics',
    signature: 'words.0.name',
    segments: '.',
    words: 'words.*',
    word: { text: 'name', begin: 'time', duration: 'duration', confidence: 'confidence' },
    hasPunctuationItems: true,
  },
  {
    name: 'ibm',
    signature: 'results.0.results.0.final|results.0.final',
    segments: 'results.*.results.*|results.*',
    segment: { isFinal: 'final' },
    speakerTurns: {
      items: 'speaker_labels.*|results.*.speaker_labels.*',
      begin: 'from',
      speaker: 'speaker',
    },
    hypotheses: 'alternatives.*',
    text: 'transcript',
    words: 'timestamps.*',
    word: { text: '0', begin: '1', end: '2', skip: /^%HESITATION$/ },
    confidences: 'word_confidence.*.1',
  },
  {
    name: 'google',
    signature: GOOGLE_RESULTS.map((results) => `${results}.alternatives.0.transcript`).join('|'),
    segments: GOOGLE_RESULTS.toReversed().join('|'),
    segment: {
      channel: 'channelTag',
      // Protocol Buffers omit a field whose value is false.
      isFinal: 'isFinal|stability',
    },
    language: GOOGLE_RESULTS.map((results) => `${results}.languageCode`).join('|'),
    hasSpeakerSummary: true,
    isZeroUnset: true,
    hypotheses: 'alternatives.*',
    text: 'transcript',
    words: 'words.*',
    word: {
      text: 'word',
      begin: 'startTime|startOffset',
      end: 'endTime|endOffset',
      speaker: 'speakerTag|speakerLabel',
      // Japanese words are followed by their readings.
      suffix: /(?<=.)\|/,
      confidence: 'confidence',
    },
  },
  {
    name: 'azure',
    signature: 'recognizedPhrases|AudioFileResults|RecognitionStatus|NBest.0.Lexical',
    segments:
      'recognizedPhrases.*|combinedRecognizedPhrases.*|AudioFileResults.*.SegmentResults.*|.',
    segment: { ...AZURE_TICKS, speaker: 'speaker|SpeakerId', channel: 'channel|ChannelNumber' },
    language: 'recognizedPhrases.0.locale|PrimaryLanguage.Language',
    hypotheses: 'nBest.*|.',
    hasChannelZero: true,
    text: 'lexical|display|DisplayText',
    words: 'words.*',
    word: { ...AZURE_TICKS, text: 'word', confidence: 'confidence' },
    ticksPerSecond: 1e7,
  },
  {
    name: 'azure',
    signature: 'combinedPhrases',
    hasChannelZero: true,
    language: 'phrases.0.locale',
    segments: 'phrases.*|combinedPhrases.*',
    segment: {
      begin: 'offsetMilliseconds|offset',
      duration: 'durationMilliseconds|duration',
      speaker: 'speaker',
      channel: 'channel',
    },
    text: 'text',
    words: 'words.*',
    word: {
      text: 'text',
      begin: 'offsetMilliseconds|offset',
      duration: 'durationMilliseconds|duration',
    },
    ticksPerSecond: 1000,
  },
];

/** Top-level segments, as faster-whisper's are saved, or only `{"text": "..."}`. */
export const MINIMAL_SEGMENTS: VendorSchema = { ...WHISPER, signature: 'text', segments: '.' };
