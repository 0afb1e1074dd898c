/** The words of a transcript from `firstWord` up to `endWord`, or else dropped speech. */
export interface ReviewTarget {
  readonly firstWord: number;
  readonly endWord: number;
  /** Set for dropped speech, which has no words. Times are on the transcript's time axis. */
  readonly gap?: {
    readonly id: string;
    readonly channel: string | null;
    readonly beginSeconds: number;
    readonly endSeconds: number;
  };
}

/** What the user heard. A review is the list of its decisions, so undo removes the last one. */
export interface ReviewDecision extends ReviewTarget {
  /** The errors predicted in what no earlier decision covers. */
  readonly expectedErrors: number;
  /** Empty to delete the words. */
  readonly text: string;
  /** Also replaces the changed words wherever they recur outside the reviewed spans. */
  readonly isRecurring: boolean;
}

/**
 * What is reviewed: the first system's worst spans, all its passages in order, or all of them with
 * the recordings in random order; or else the suspect words of the reference.
 */
export type ReviewMode = 'worst' | 'sequential' | 'sample' | 'reference';

export interface ReviewRequest {
  readonly mode: ReviewMode;
  /** Starts at the first target from this word on, and wraps around. */
  readonly startWord?: number;
  /** Returns the target at `startWord` even if it has been reviewed. */
  readonly reopensStart?: boolean;
}

export interface ReviewAlternative {
  readonly text: string;
  readonly sources: readonly string[];
}

export interface ReviewItem {
  readonly target: Omit<ReviewDecision, 'text' | 'isRecurring'>;
  /** The recording or line, for display. */
  readonly location: string;
  readonly isRightToLeft: boolean;
  /** `before`, `text` and `after` include the earlier decisions. */
  readonly before: string;
  readonly text: string;
  readonly after: string;
  /** What other systems and N-best entries have instead, the most frequent first. */
  readonly alternatives: readonly ReviewAlternative[];
  /** Undefined without audio. Times are in the audio file; null if the words have none. */
  readonly audio?: {
    /** The argument of `getAudioClipInfo` and `readSamples`. */
    readonly clip: number;
    readonly beginSeconds: number | null;
    readonly endSeconds: number | null;
  };
}

export interface ReviewState {
  /** The requested mode, or `sequential` for `worst` if the words cannot be ranked. */
  readonly mode: ReviewMode;
  readonly availableModes: readonly ReviewMode[];
  /** Why the words cannot be ranked, if they cannot. */
  readonly unrankedReason?: string;
  /** Null when every span has been reviewed. */
  readonly item: ReviewItem | null;
  readonly decisionCount: number;
  readonly reviewedCount: number;
  readonly pendingCount: number;
  readonly correctedErrors: number;
  /** Null if nothing supports an estimate. */
  readonly remainingErrors: number | null;
  /** The number of other occurrences that the last decision replaced. */
  readonly recurrenceCount: number;
}

/** Either the whole corrected transcript, or only its parts that are reviewed in full. */
export type ReviewOutput = 'transcript' | 'reviewedParts';

/** The transcript that a review's decisions refer to. */
export interface ReviewedFile {
  readonly path: string;
  readonly fingerprint: string;
  /** The extensions in which each output can be written, the default first. */
  readonly extensions: Readonly<Record<ReviewOutput, readonly string[]>>;
}
