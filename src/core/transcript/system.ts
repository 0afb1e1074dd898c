import type { Transcript } from './transcript.ts';

/** One recogniser's output, with the evidence in its sidecar files. */
export interface System {
  /** Short, and distinct among the systems analysed together. */
  readonly name: string;
  readonly transcript: Transcript;
  /** The N-best list that shares the transcript's stem. It is read on the first call only. */
  loadNbest(): Transcript | undefined;
}
