import { getTokens, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../transcript/transcript.ts';
import type { Vocabulary } from '../transcript/vocabulary.ts';
import { isSubtitleCredit } from './subtitleCredits.ts';

/** Rules, not probabilities. A token has a bit for each that applies. */
export const FLAGS = ['repetitionLoop', 'textOnSilence'] as const;
export type HallucinationFlag = (typeof FLAGS)[number];
export const FLAG_LABELS: Readonly<Record<HallucinationFlag, string>> = {
  repetitionLoop: 'repetition loop',
  textOnSilence: 'likely text on silence',
};
const LOOP_BIT = 1;
const SILENCE_BIT = 2;

const MAX_PHRASE_TOKENS = 30;
/** Speakers also repeat phrases, but seldom this many times and over this many tokens. */
const MIN_REPEATS = 3;
const MIN_LOOP_TOKENS = 10;
/** Whisper's own thresholds for decoding a window again, and for silence. */
const MAX_COMPRESSION_RATIO = 2.4;
const MAX_NO_SPEECH_PROBABILITY = 0.6;
/** Whisper drops a silent window below −1, so what is left in its output lies above that. */
const MIN_LOG_PROBABILITY = -0.5;

/** Returns a bit mask of {@link FLAGS} for each token. Loops may cross a recording's segments. */
export function detectHallucinations(
  tokenized: TokenizedTranscript,
  recordings: readonly string[],
  vocabulary: Vocabulary,
): Uint8Array {
  const flags = new Uint8Array(tokenized.tokens.length);
  let first = 0;
  recordings.forEach((recording, utterance) => {
    const end = tokenized.offsets[utterance + 1];
    if (recording !== recordings[utterance + 1]) {
      flagLoops(tokenized.tokens.subarray(first, end), flags.subarray(first, end));
      first = end;
    }
  });
  recordings.forEach((_, utterance) => {
    const start = tokenized.offsets[utterance];
    const tokens = getTokens(tokenized, utterance);
    const entries = Array.from(tokens, (_, position) =>
      getWordEntry(tokenized.transcript, tokenized.words[start + position]),
    );
    for (let position = 0, end = 0; position < tokens.length; position = end) {
      while (entries[end] === entries[position]) {
        end++;
      }
      const bits = computeEntryFlags(
        tokenized,
        entries[position],
        tokens.subarray(position, end),
        vocabulary,
      );
      for (let token = start + position; bits > 0 && token < start + end; token++) {
        flags[token] |= bits;
      }
    }
  });
  return flags;
}

/** The first occurrence of a phrase may be real, so only its repeats are flagged. */
export function flagLoops(tokens: Int32Array, flags: Uint8Array): void {
  for (let period = 1; period <= MAX_PHRASE_TOKENS; period++) {
    const minRunLength = Math.max(MIN_REPEATS * period, MIN_LOOP_TOKENS) - period;
    let runLength = 0;
    for (let position = period; position <= tokens.length; position++) {
      if (position < tokens.length && tokens[position] === tokens[position - period]) {
        runLength++;
      } else {
        if (runLength >= minRunLength) {
          flags.fill(LOOP_BIT, position - runLength, position);
        }
        runLength = 0;
      }
    }
  }
}

function computeEntryFlags(
  { transcript }: TokenizedTranscript,
  entry: number,
  tokens: Int32Array,
  { words }: Vocabulary,
): number {
  const segmentScores = transcript.entries.segmentFeatures;
  const isCredit = isSubtitleCredit(tokens, words);
  const isSilent =
    segmentScores &&
    segmentScores.noSpeechProbability[entry] > MAX_NO_SPEECH_PROBABILITY &&
    segmentScores.averageLogProbability[entry] < MIN_LOG_PROBABILITY;
  const isLoop = segmentScores && segmentScores.compressionRatio[entry] > MAX_COMPRESSION_RATIO;
  return (isLoop ? LOOP_BIT : 0) | (isCredit || isSilent ? SILENCE_BIT : 0);
}
