import { CONDITION_LABELS, type Condition } from '../audio/conditions/acousticTracks.ts';
import { FLAG_LABELS } from '../confidence/hallucinations.ts';
import { OOV } from '../confidence/model/confidenceModel.ts';
import { getCauseLabel } from '../confidence/prediction/wordPrediction.ts';

/** Deletions in dropped speech that no acoustic condition explains. It is also a flag. */
export const DROPPED_SPEECH = 'droppedSpeech';

const CONDITION_ADVICE: Readonly<Record<Condition, string>> = {
  noise: 'Move the microphone closer, or use a model trained on noisy speech.',
  music: 'Record without the music, or separate the voice from it before decoding.',
  overlappingSpeech: 'Give each speaker a channel, or separate the speakers before decoding.',
  reverberation: 'Use a headset or a closer microphone, or dereverberate before decoding.',
  lowBandwidth: 'Keep 16 kHz audio from the source on, or use a model for telephone speech.',
  clipping: 'Lower the input gain, so that peaks stay below full scale.',
  packetLoss: 'Record before the network, or turn on the error correction of the codec.',
  fastSpeech: 'Check that the audio plays at its true rate, or use a larger model.',
  noSpeech: 'Remove audio without speech before decoding, with a voice activity detector.',
};

const VOCABULARY_ADVICE = 'Add your names and terms to the vocabulary or the prompt.';

const ADVICE = new Map([
  ...Object.entries(CONDITION_ADVICE),
  [DROPPED_SPEECH, 'Decode shorter segments, and lower the threshold for speech.'],
  ['repetitionLoop', 'Decode without conditioning on previous text, or with temperature fallback.'],
  [OOV, VOCABULARY_ADVICE],
  ['outOfVocabulary', VOCABULARY_ADVICE],
]);

const LABELS = new Map([
  ...Object.entries({ ...CONDITION_LABELS, ...FLAG_LABELS }),
  [DROPPED_SPEECH, 'dropped speech'],
  ['silentAudio', 'silent audio'],
  ['mismatchedAudio', 'audio of another recording'],
  ['unreadableAudio', 'unreadable audio'],
  ['noWords', 'no words'],
]);

/** Returns the display name of a cause or a flag. */
export function getEstimateLabel(name: string): string {
  return LABELS.get(name) ?? getCauseLabel(name);
}

/** Returns null for a user's own cause and for most kinds of error. */
export function getCauseAdvice(name: string): string | null {
  return ADVICE.get(name) ?? null;
}
