import type { Tensor } from 'onnxruntime-web';
import type { VerifierScores } from '../../core/index.ts';
import { alignTokens } from './alignTokens.ts';
import { SAMPLE_RATE } from './logMel.ts';
import type { DecoderOutput, WhisperModel } from './whisperModel.ts';
import type { TokenScores } from './whisperVocabulary.ts';

const FRAMES_PER_SECOND = 50;
/** A word that seems longer than this for each token, plus one, has absorbed a pause. */
const MAX_TOKEN_FRAMES = 25;

export type TextTimes = Pick<VerifierScores, 'beginSeconds' | 'endSeconds'>;

export interface WindowScores {
  readonly scores: readonly Omit<VerifierScores, keyof TextTimes>[];
  /** The times in the window of the first `count` texts, given that it contains no later text. */
  computeTimes(count: number): TextTimes[];
}

/** Scores texts against at most 30 s of audio. */
export class WindowScorer {
  private readonly model: WhisperModel;
  private silentStates: Tensor | undefined;
  /** Several systems, or several runs of text, are often scored against one window. */
  private latestWindow: { samples: Float32Array; states: Tensor } | undefined;

  constructor(model: WhisperModel) {
    this.model = model;
  }

  /** Returns how many of `texts`, from the first, have at most `tokenLimit` tokens. */
  countFittingTexts(texts: readonly string[], tokenLimit: number): number {
    const { indicesByText } = this.model.vocabulary.encodeTexts(texts);
    let count = indicesByText.findLastIndex((indices) => indices.at(-1)! < tokenLimit) + 1;
    // The indices omit trailing punctuation.
    while (
      count > 1 &&
      this.model.vocabulary.encodeTexts(texts.slice(0, count)).tokens.length > tokenLimit
    ) {
      count--;
    }
    return Math.max(1, count);
  }

  async scoreTexts(
    samples: Float32Array,
    language: string | undefined,
    texts: readonly string[],
  ): Promise<WindowScores> {
    const { model } = this;
    const { vocabulary } = model;
    const { tokens, indicesByText } = vocabulary.encodeTexts(texts);
    const scoreTokens = ({ logits }: DecoderOutput): TokenScores[] =>
      logits.map((row, index) => vocabulary.scoreToken(row, tokens[index] ?? vocabulary.endToken));
    const states = await this.encodeAudio(samples);
    const prompt = await model.createPrompt(states, language);
    this.silentStates ??= await model.encodeAudio(new Float32Array());
    const silentScores = scoreTokens(await model.runDecoder(this.silentStates, prompt, tokens));
    const output = await model.runDecoder(states, prompt, tokens);
    const tokenScores = scoreTokens(output);
    const frameCount = Math.max(1, Math.floor((samples.length * FRAMES_PER_SECOND) / SAMPLE_RATE));
    const attention = output.attention.map((rows) =>
      rows.map((row) => row.subarray(0, frameCount)),
    );
    const meanAttention = averageHeads(attention);

    const scores = indicesByText.map((indices) => {
      const own = indices.map((index) => tokenScores[index]);
      return {
        logProbability: sum(own.map(({ logProbability }) => logProbability)),
        lowestLogProbability: Math.min(...own.map(({ logProbability }) => logProbability)),
        silentLogProbability: sum(indices.map((index) => silentScores[index].logProbability)),
        margin: Math.min(...own.map(({ margin }) => margin)),
        entropy: Math.max(...own.map(({ entropy }) => entropy)),
        followingLogProbability: tokenScores[indices.at(-1)! + 1].exactLogProbability,
        tokenCount: indices.length,
        attentionPeak:
          sum(indices.map((index) => Math.max(...meanAttention[index]))) / indices.length,
      };
    });
    const computeTimes = (count: number): TextTimes[] => {
      const rowCount = (indicesByText.at(count)?.at(-1) ?? tokens.length) + 1;
      const firstFrames = alignTokens(attention.map((rows) => rows.slice(0, rowCount)));
      return indicesByText.slice(0, count).map((indices) => {
        const endFrame = firstFrames[indices.at(-1)! + 1] ?? frameCount;
        return trimPause(
          firstFrames[indices[0]],
          endFrame,
          indices.map((index) => meanAttention[index]),
        );
      });
    };
    return { scores, computeTimes };
  }

  private async encodeAudio(samples: Float32Array): Promise<Tensor> {
    const latest = this.latestWindow;
    if (
      latest?.samples.length === samples.length &&
      latest.samples.every((sample, index) => sample === samples[index])
    ) {
      return latest.states;
    }
    this.latestWindow = { samples, states: await this.model.encodeAudio(samples) };
    return this.latestWindow.states;
  }
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function averageHeads(attention: readonly (readonly Float32Array[])[]): Float32Array[] {
  return attention[0].map((weights, row) =>
    weights.map(
      (_, frame) =>
        attention.reduce((total, rows) => total + rows[row][frame], 0) / attention.length,
    ),
  );
}

/** Limits a word's frames to the range that has most of the attention of its tokens' `rows`. */
function trimPause(beginFrame: number, endFrame: number, rows: readonly Float32Array[]): TextTimes {
  const length = Math.min(endFrame - beginFrame, MAX_TOKEN_FRAMES * (rows.length + 1));
  const getWeight = (frame: number): number => sum(rows.map((row) => row[frame]));
  let best = { frame: beginFrame, gain: 0 };
  let gain = 0;
  for (let frame = beginFrame + 1; frame + length <= endFrame; frame++) {
    gain += getWeight(frame + length - 1) - getWeight(frame - 1);
    best = gain > best.gain ? { frame, gain } : best;
  }
  return {
    beginSeconds: best.frame / FRAMES_PER_SECOND,
    endSeconds: (best.frame + length) / FRAMES_PER_SECOND,
  };
}
