/** All audio is resampled to this rate for evaluation. */
export const ANALYSIS_RATE = 16_000;
/** Frame `f` is centred on the middle of the `f`th hundredth of a second. */
export const FRAMES_PER_SECOND = 100;
const FRAME_STEP = ANALYSIS_RATE / FRAMES_PER_SECOND;
export const WINDOW_LENGTH = 400;

export function createHammingWindow(): Float64Array {
  return Float64Array.from(
    { length: WINDOW_LENGTH },
    (_, index) => 0.54 - 0.46 * Math.cos((2 * Math.PI * index) / (WINDOW_LENGTH - 1)),
  );
}

export function getFrameCount(samples: Float32Array): number {
  return samples.length < WINDOW_LENGTH ? 0 : Math.floor(samples.length / FRAME_STEP);
}

/** Windows at the edges are shifted inwards, so that no frame is zero-padded. */
export function getWindowStart(samples: Float32Array, frame: number): number {
  const centredStart = frame * FRAME_STEP + (FRAME_STEP - WINDOW_LENGTH) / 2;
  return Math.max(0, Math.min(samples.length - WINDOW_LENGTH, centredStart));
}
