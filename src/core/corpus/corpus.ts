import type { Scorer } from '../alignment/scorer.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import type { CacheOwner } from '../base/resultCache.ts';
import type { Coverage } from '../inputs/pairing/utteranceCoverage.ts';
import type { UtteranceSet } from '../inputs/pairing/utteranceSet.ts';
import type { Settings } from '../settings/settings.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { Vocabulary } from '../transcript/vocabulary.ts';
import type { Ensemble } from './ensemble.ts';
import type { WordConfidence } from './wordConfidence.ts';

/**
 * The hypotheses of some systems, paired by utterance. It exposes no reference and no alignment
 * with one, so code that takes a `Corpus` cannot leak the reference into a prediction or a vote.
 */
export interface Corpus extends CacheOwner {
  readonly settings: Settings;
  /** Reads the files named in `settings`, evidence files and built-in data. */
  readonly fileSystem: FileSystem;
  readonly progress: ProgressReporter;
  readonly utteranceSet: UtteranceSet;
  readonly utteranceIds: readonly string[];
  /** Shared by all tokenized transcripts. */
  readonly vocabulary: Vocabulary;
  /** Aligns any two token sequences under `settings`. */
  readonly scorer: Scorer;
  readonly systems: readonly CorpusSystem[];
  /** Undefined when there is only one hypothesis. */
  readonly ensemble: Ensemble | undefined;
}

export interface CorpusSystem {
  readonly name: string;
  readonly transcript: Transcript;
  /** The 1-best hypothesis of each utterance. Of an alternation, only one branch. */
  readonly tokenized: TokenizedTranscript;
  readonly coverage: Coverage;
  /** One for each N-best rank, from the system's file or its sidecar list. May be empty. */
  readonly nbest: readonly TokenizedTranscript[];
  /** From the decoder, else from the N-best list, else from agreement with the other systems. */
  readonly confidence: WordConfidence | undefined;
}
