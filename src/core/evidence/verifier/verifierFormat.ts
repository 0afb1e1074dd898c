import type { FileSystem } from '../../base/fileSystem.ts';

/** Increase it when the columns or their computation change. */
export const VERIFIER_FORMAT_VERSION = 1;

/** The columns of the stored scores. Probabilities disregard case and punctuation. */
export const VERIFIER_COLUMNS = [
  /** The sum over the text's subword tokens. */
  'logProbability',
  'lowestLogProbability',
  /** The sum if the audio is replaced by silence, which leaves only Whisper's language model. */
  'silentLogProbability',
  /** The lowest log-ratio of a token's probability to that of the best other token. */
  'margin',
  /** The highest among the tokens. */
  'entropy',
  /** Of the next token as written, which may be punctuation or the end of the text. */
  'followingLogProbability',
  'tokenCount',
  /** The mean over the tokens of their highest cross-attention weight. */
  'attentionPeak',
  /** In the audio file. */
  'beginSeconds',
  'endSeconds',
] as const;

export type VerifierScores = Record<(typeof VERIFIER_COLUMNS)[number], number>;

/** Consecutive texts, and the range of audio in which they were spoken. */
export interface VerificationRequest {
  readonly path: string;
  readonly channel: string | undefined;
  readonly beginSeconds: number;
  /** Infinity for the end of the file. */
  readonly endSeconds: number;
  /** A BCP 47 subtag. If undefined, the verifier detects it in the audio. */
  readonly language: string | undefined;
  /** Words with their leading space, or characters of a script without spaces. */
  readonly texts: readonly string[];
}

/** A file system whose host runs the verifier before the core, and stores its scores. */
export interface VerifierFileSystem extends FileSystem {
  /** Returns a row of `VERIFIER_COLUMNS` for each text, or undefined if none is stored. */
  readVerifierScores(verifier: string, request: VerificationRequest): Float32Array | undefined;
}
