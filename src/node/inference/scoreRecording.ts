import type { VerificationRequest, VerifierScores } from '../../core/index.ts';
import { WINDOW_SECONDS } from './logMel.ts';
import type { TextTimes, WindowScorer, WindowScores } from './windowScorer.ts';

/** The decoder has 448 positions, which include the prompt. */
const MAX_TOKENS = 440;
/** More than 30 s of speech in most languages. */
const SEARCH_TOKENS = 180;
/** How many runs of `SEARCH_TOKENS` are tried before a window counts as untranscribed. */
const SEARCH_RUN_COUNT = 3;
/** A word that ends this near to the end of a window may be cut off, and waits for the next. */
const EDGE_SECONDS = 3;

// In nats. A text's gain is the log-ratio of its probabilities with the audio and with silence.
const MAX_TEXT_GAIN = 3;
const GAIN_THRESHOLD = 0.7;
const MIN_TOTAL_GAIN = -6;
const MATCH_TOTAL_GAIN = 3;

export interface RecordingOptions {
  /** Returns samples at Whisper's rate. */
  readonly readSamples: (beginSeconds: number, endSeconds: number) => Float32Array;
  readonly onProgress: (scoredTextCount: number) => void;
}

/**
 * Scores texts whose times are unknown against audio of any length. Each window is given more text
 * than it can hold, keeps the part that its audio supports, and ends where that part does.
 */
export async function scoreRecording(
  scorer: Pick<WindowScorer, 'countFittingTexts' | 'scoreTexts'>,
  request: Pick<VerificationRequest, 'texts' | 'language' | 'beginSeconds' | 'endSeconds'>,
  { readSamples, onProgress }: RecordingOptions,
): Promise<VerifierScores[]> {
  const { texts, language, endSeconds } = request;
  const rows: VerifierScores[] = [];
  let windowBegin = request.beginSeconds;
  const selectTexts = (first: number, tokenLimit: number): string[] => {
    const candidates = texts.slice(first, first + tokenLimit);
    return candidates.slice(0, scorer.countFittingTexts(candidates, tokenLimit));
  };
  const appendRows = (scores: WindowScores['scores'], times: readonly TextTimes[]): void => {
    times.forEach(({ beginSeconds: begin, endSeconds: end }, index) =>
      rows.push({
        ...scores[index],
        beginSeconds: windowBegin + begin,
        endSeconds: windowBegin + end,
      }),
    );
    onProgress(rows.length);
  };
  const appendUnspoken = (scores: WindowScores['scores']): void =>
    appendRows(
      scores,
      scores.map(() => ({ beginSeconds: 0, endSeconds: 0 })),
    );

  while (rows.length < texts.length) {
    const isLastWindow = endSeconds - windowBegin <= WINDOW_SECONDS;
    const samples = readSamples(windowBegin, Math.min(endSeconds, windowBegin + WINDOW_SECONDS));
    const remainingCount = texts.length - rows.length;
    if (isLastWindow && selectTexts(rows.length, MAX_TOKENS).length === remainingCount) {
      const window = await scorer.scoreTexts(samples, language, texts.slice(rows.length));
      appendRows(window.scores, window.computeTimes(remainingCount));
      break;
    }
    const match = await findMatch(rows.length, texts.length, (first) =>
      scorer.scoreTexts(samples, language, selectTexts(first, SEARCH_TOKENS)),
    );
    if (match.window) {
      const times = match.window.computeTimes(match.count);
      const isComplete = ({ endSeconds: end }: TextTimes): boolean =>
        isLastWindow || end <= WINDOW_SECONDS - EDGE_SECONDS;
      const keptTimes = times.slice(0, Math.max(1, times.findLastIndex(isComplete) + 1));
      appendUnspoken(match.skippedScores);
      appendRows(match.window.scores, keptTimes);
      windowBegin += keptTimes.at(-1)!.endSeconds;
    } else if (isLastWindow) {
      appendUnspoken(match.skippedScores);
    } else {
      windowBegin += WINDOW_SECONDS - EDGE_SECONDS;
    }
  }
  return rows;
}

interface Match {
  /** Of the texts before `window`, none of which is in the audio. */
  readonly skippedScores: WindowScores['scores'];
  readonly window?: WindowScores;
  /** The audio contains this many of the texts of `window`. */
  readonly count: number;
}

async function findMatch(
  first: number,
  textCount: number,
  scoreRun: (first: number) => Promise<WindowScores>,
): Promise<Match> {
  const skippedScores: WindowScores['scores'][number][] = [];
  for (let run = 0; run < SEARCH_RUN_COUNT && first + skippedScores.length < textCount; run++) {
    const window = await scoreRun(first + skippedScores.length);
    const count = countSupportedTexts(window.scores);
    if (count > 0) {
      return { skippedScores, window, count };
    }
    skippedScores.push(...window.scores);
  }
  return { skippedScores, count: 0 };
}

/** A CUSUM test for the point after which the audio no longer makes the texts more probable. */
function countSupportedTexts(scores: WindowScores['scores']): number {
  let best = { count: 0, total: MATCH_TOTAL_GAIN };
  let total = 0;
  scores.forEach(({ logProbability, silentLogProbability }, index) => {
    const gain = Math.max(
      -MAX_TEXT_GAIN,
      Math.min(MAX_TEXT_GAIN, logProbability - silentLogProbability),
    );
    total = Math.max(MIN_TOTAL_GAIN, total + gain - GAIN_THRESHOLD);
    best = total > best.total ? { count: index + 1, total } : best;
  });
  return best.count;
}
