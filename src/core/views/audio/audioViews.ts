/** In seconds from the start of the audio file. */
export interface TimeSpan {
  readonly beginSeconds: number;
  readonly endSeconds: number;
}

/** An utterance's audio, without the samples. */
export interface AudioClipInfo {
  /** For display and to distinguish files. No query accepts it as an argument. */
  readonly path: string;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  readonly sampleRate: number;
  /** Block 0 starts at `beginSeconds`. */
  readonly secondsPerBlock: number;
  /** For each slot, when its word or else its segment begins and ends; NaN where unknown. */
  readonly slotBegins: Float64Array;
  readonly slotEnds: Float64Array;
}

/** The reason that no audio can be played. */
export interface AudioUnavailable {
  readonly hint: string;
}
