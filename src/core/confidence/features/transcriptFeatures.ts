import { getDecoderConfidence } from '../../corpus/wordConfidence.ts';
import { getTokens, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry, type Transcript } from '../../transcript/transcript.ts';
import { toLogOdds, toSignedLog, type FeatureWriter } from './featureBatch.ts';
import { RECOGNIZER_NAMES } from './featureNames.ts';
import { writeWordFeatures, type WordFeature } from './wordFeatures.ts';
import type { WordStatistics } from './wordStatistics.ts';

// The features that need only the transcript.

/**
 * Caps the distance from either end, so that sentences and long recordings give the same values.
 */
const MAX_EDGE_DISTANCE = 4;
const MAX_PAUSE_SECONDS = 2;
/** About one frame. Added to a duration so that its logarithm is finite. */
const EPSILON_SECONDS = 0.01;
/** Some decoders give most words a probability above 0.9999, and still rank them. */
const FINE_EPSILON = 1e-7;

const WORD_FEATURES = Object.entries<WordFeature>({
  'text.letters': (token, statistics) => Math.log(statistics.getSpelling(token).length),
  'text.digits': (token, statistics) => Number(statistics.hasDigit(token)),
  'text.apostrophe': (token, statistics) => Number(statistics.getSpelling(token).includes("'")),
  'text.inDictionary': (token, statistics) => statistics.getDictionaryIndicator(token),
});

export function createTextFeatureWriter(
  tokenized: TokenizedTranscript,
  statistics: WordStatistics,
): FeatureWriter {
  const total = statistics.tokenCount + 1;
  return (utterance, batch) => {
    const tokens = getTokens(tokenized, utterance);
    writeWordFeatures(WORD_FEATURES, tokens, statistics, batch);
    const getCount = (position: number): number => statistics.getCount(tokens[position]);
    batch.fillColumn('text.count', (position) => Math.log1p(getCount(position)));
    batch.fillColumn('text.frequency', (position) => Math.log((getCount(position) + 1) / total));
    const logBigramCounts = [NaN];
    for (let position = 1; position < tokens.length; position++) {
      logBigramCounts.push(
        Math.log1p(statistics.getBigramCount(tokens[position - 1], tokens[position])),
      );
    }
    logBigramCounts.push(NaN);
    batch.setColumn('text.pairBefore', logBigramCounts);
    batch.setColumn('text.pairAfter', logBigramCounts.slice(1));
    batch.fillColumn('text.repeated', (position) =>
      Number(
        tokens[position] === tokens[position - 1] || tokens[position] === tokens[position + 1],
      ),
    );
    batch.fillColumn('text.fromStart', (position) => Math.min(position, MAX_EDGE_DISTANCE));
    batch.fillColumn('text.fromEnd', (position) =>
      Math.min(tokens.length - 1 - position, MAX_EDGE_DISTANCE),
    );
    batch.fillConstant('text.utteranceLength', Math.log(tokens.length));
  };
}

export function createTimeFeatureWriter(
  tokenized: TokenizedTranscript,
  getStatistics: (utterance: number) => WordStatistics,
): FeatureWriter | undefined {
  const { beginSeconds, durationSeconds } = tokenized.transcript.words;
  if (!beginSeconds || !durationSeconds?.some((duration) => duration > 0)) {
    return undefined;
  }
  const computeLogPause = (first: number, second: number): number => {
    const pause = beginSeconds[second] - beginSeconds[first] - durationSeconds[first];
    return Math.log(EPSILON_SECONDS + Math.min(MAX_PAUSE_SECONDS, Math.max(0, pause)));
  };
  return (utterance, batch) => {
    const tokens = getTokens(tokenized, utterance);
    const words = getWordIndices(tokenized, utterance);
    const statistics = getStatistics(utterance);
    const computeLogDuration = (position: number): number =>
      Math.log(EPSILON_SECONDS + Math.max(0, durationSeconds[words[position]]));
    batch.fillColumn('times.duration', computeLogDuration);
    batch.fillColumn(
      'times.perPhone',
      (position) =>
        computeLogDuration(position) - Math.log(statistics.getPhoneCount(tokens[position])),
    );
    batch.fillColumn('times.pauseBefore', (position) =>
      computeLogPause(words[position - 1], words[position]),
    );
    batch.fillColumn('times.pauseAfter', (position) =>
      computeLogPause(words[position], words[position + 1]),
    );
  };
}

export function createDecoderFeatureWriter(
  tokenized: TokenizedTranscript,
): FeatureWriter | undefined {
  const confidence = getDecoderConfidence(tokenized);
  if (!confidence) {
    return undefined;
  }
  return (utterance, batch) => {
    const values = confidence.getConfidences(utterance);
    batch.setColumn('decoder.confidence', values);
    batch.fillColumn('decoder.logOdds', (position) => toLogOdds(values[position]));
    batch.fillColumn('decoder.fineLogOdds', (position) =>
      toLogOdds(values[position], FINE_EPSILON),
    );
  };
}

export function createSegmentFeatureWriter(
  tokenized: TokenizedTranscript,
): FeatureWriter | undefined {
  const { transcript } = tokenized;
  const segmentScores = transcript.entries.segmentFeatures;
  if (!segmentScores) {
    return undefined;
  }
  return (utterance, batch) => {
    const words = getWordIndices(tokenized, utterance);
    const entries = words.map((word) => getWordEntry(transcript, word));
    batch.fillColumn('segments.logProbability', (position) =>
      toSignedLog(segmentScores.averageLogProbability[entries[position]]),
    );
    batch.fillColumn('segments.noSpeech', (position) =>
      toLogOdds(segmentScores.noSpeechProbability[entries[position]]),
    );
    batch.fillColumn('segments.compression', (position) =>
      Math.log(segmentScores.compressionRatio[entries[position]]),
    );
    const { wordOffsets, beginSeconds, endSeconds } = transcript.entries;
    batch.fillColumn('segments.fromStart', (position) =>
      Math.min(MAX_EDGE_DISTANCE, words[position] - wordOffsets[entries[position]]),
    );
    batch.fillColumn('segments.fromEnd', (position) =>
      Math.min(MAX_EDGE_DISTANCE, wordOffsets[entries[position] + 1] - 1 - words[position]),
    );
    const tokenCounts = new Map<number, number>();
    entries.forEach((entry) => tokenCounts.set(entry, (tokenCounts.get(entry) ?? 0) + 1));
    batch.fillColumn('segments.rate', (position) => {
      const entry = entries[position];
      const seconds = (endSeconds?.[entry] ?? NaN) - (beginSeconds?.[entry] ?? NaN);
      return Math.log(tokenCounts.get(entry)! / (EPSILON_SECONDS + Math.max(0, seconds)));
    });
  };
}

/** Returns the key in {@link RECOGNIZER_NAMES} that the format identifies, if any. */
export function findRecognizerFamily({ recognizer = '', entries }: Transcript): string | undefined {
  // Of OpenAI's models, only Whisper has segment scores.
  const family = recognizer === 'openai' && entries.segmentFeatures ? 'whisper' : recognizer;
  return Object.hasOwn(RECOGNIZER_NAMES, family) ? family : undefined;
}

export function createRecognizerFeatureWriter({
  transcript,
}: TokenizedTranscript): FeatureWriter | undefined {
  const recognizer = findRecognizerFamily(transcript);
  if (recognizer === undefined) {
    return undefined;
  }
  return (_, batch) => {
    for (const name of Object.keys(RECOGNIZER_NAMES)) {
      batch.fillConstant(`recognizer.${name}`, Number(name === recognizer));
    }
  };
}

function getWordIndices(tokenized: TokenizedTranscript, utterance: number): Int32Array {
  return tokenized.words.subarray(tokenized.offsets[utterance], tokenized.offsets[utterance + 1]);
}
