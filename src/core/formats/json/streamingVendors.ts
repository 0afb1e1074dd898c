import { START_END, START_END_TIME, type VendorSchema } from './vendorSchema.ts';

/** Streaming services whose messages differ from their batch results. */
export const STREAMING_VENDORS: readonly VendorSchema[] = [
  {
    name: 'openai stream',
    signature: 'text',
    eventType: /^transcript\.text\.segment$/,
    segments: '.',
    segment: { ...START_END, speaker: 'speaker' },
    text: 'text',
  },
  {
    name: 'openai stream',
    signature: 'text|transcript',
    eventType: /^transcript\.text\.done$|\.input_audio_transcription\.completed$/,
    segments: '.',
    text: 'text|transcript',
  },
  {
    name: 'assemblyai stream',
    signature: 'turn_is_formatted|audio_start',
    segments: '.',
    segment: { turn: 'turn_order', isFinal: 'message_type', speaker: 'speaker_label' },
    language: 'language_code',
    text: 'transcript|text',
    words: 'words.*',
    word: { ...START_END, text: 'text', confidence: 'confidence', speaker: 'speaker' },
    ticksPerSecond: 1000,
  },
  {
    name: 'deepgram flux',
    signature: 'turn_index',
    eventType: /^TurnInfo$/,
    segments: '.',
    segment: { turn: 'turn_index', begin: 'audio_window_start', end: 'audio_window_end' },
    text: 'transcript',
    words: 'words.*',
    word: { ...START_END, text: 'word', confidence: 'confidence' },
  },
  {
    name: 'aws stream',
    signature: 'Transcript.Results|TranscriptEvent.Transcript.Results',
    segments: 'Transcript.Results.*|TranscriptEvent.Transcript.Results.*',
    segment: { ...START_END_TIME, turn: 'ResultId', channel: 'ChannelId' },
    hypotheses: 'Alternatives.*',
    hasChannelZero: true,
    text: 'Transcript',
    words: 'Items.*',
    word: { ...START_END_TIME, text: 'Content', confidence: 'Confidence', speaker: 'Speaker' },
    hasPunctuationItems: true,
  },
];
