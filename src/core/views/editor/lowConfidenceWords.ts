import { getWordEntry } from '../../transcript/transcript.ts';
import { FLAG_LABELS } from '../../confidence/hallucinations.ts';
import type { FileView, TextRange } from './fileView.ts';
import {
  getScoredWords,
  selectViewConfidence,
  findLikeliestCause,
  type ScoredWord,
} from './confidenceMarks.ts';
import { MAX_RANKED_WORDS } from './editorThresholds.ts';

const MAX_LOW_CONFIDENCE_WORDS = 200;
const MAX_FLAGGED_RUNS = 50;
/** Words with at least this confidence are never listed, even if few words score lower. */
const REVIEW_THRESHOLD = 0.9;

export interface LowConfidenceWord {
  readonly range: TextRange;
  readonly word: string;
  readonly confidence: number;
  /** The name of the score, if `confidence` is a raw score rather than a prediction. */
  readonly rawScoreName: string | undefined;
  readonly cause: string | undefined;
}

export interface LowConfidenceWords {
  /** Sorted by ascending confidence. */
  readonly words: readonly LowConfidenceWord[];
  /** Only the start of the file was ranked. */
  readonly isPartial: boolean;
  /** Why no prediction is available. */
  readonly reason: string | undefined;
}

/** A run of words that looks like a hallucination. */
export interface FlaggedRun {
  readonly range: TextRange;
  readonly label: string;
  readonly wordCount: number;
}

/**
 * Returns the non-empty utterances in the view's file. In a directory of recordings, most are in
 * other files.
 */
function getFileUtterances({ tokenized, sourceIndex }: FileView): number[] {
  const { transcript, offsets, words } = tokenized;
  return [...tokenized.entries.keys()].filter(
    (utterance) =>
      offsets[utterance] < offsets[utterance + 1] &&
      transcript.entries.sources[getWordEntry(transcript, words[offsets[utterance]])] ===
        sourceIndex,
  );
}

/** Finds the file's words that are most likely wrong, without using the reference. */
export function findLowConfidenceWords(views: readonly FileView[]): LowConfidenceWords {
  const utterances = views
    .filter((view) => selectViewConfidence(view).confidence)
    .flatMap((view) => getFileUtterances(view).map((utterance) => ({ view, utterance })));
  const candidates: { view: FileView; utterance: number; scored: ScoredWord }[] = [];
  let wordCount = 0;
  let processedCount = 0;
  for (; processedCount < utterances.length && wordCount < MAX_RANKED_WORDS; processedCount++) {
    const { view, utterance } = utterances[processedCount];
    view.evaluation.progress.report('Ranking words', processedCount / utterances.length);
    for (const scored of getScoredWords(view, utterance)) {
      wordCount++;
      if (scored.confidence < REVIEW_THRESHOLD) {
        candidates.push({ view, utterance, scored });
      }
    }
  }
  const words = candidates
    .sort((a, b) => a.scored.confidence - b.scored.confidence)
    .slice(0, MAX_LOW_CONFIDENCE_WORDS)
    .map(({ view, utterance, scored }) => ({
      range: view.getWordRange(scored.word),
      word: view.spellWord(scored.word),
      confidence: scored.confidence,
      rawScoreName: findRawScoreName(view),
      cause: findLikeliestCause(view, utterance, scored),
    }));
  return {
    words,
    isPartial: processedCount < utterances.length,
    reason: views[0] && selectViewConfidence(views[0]).reason,
  };
}

function findRawScoreName(view: FileView): string | undefined {
  const { confidence } = selectViewConfidence(view);
  return confidence?.isPredicted ? undefined : confidence?.name;
}

/** Repetition loops and likely text on silence, the longest first. */
export function findFlaggedRuns(views: readonly FileView[]): FlaggedRun[] {
  return views
    .flatMap(findRunsInView)
    .sort((a, b) => b.wordCount - a.wordCount)
    .slice(0, MAX_FLAGGED_RUNS);
}

function findRunsInView(view: FileView): FlaggedRun[] {
  const { prediction } = selectViewConfidence(view);
  if (!prediction) {
    return [];
  }
  const { offsets, words, transcript } = view.tokenized;
  const runs: { label: string; first: number; last: number }[] = [];
  for (const utterance of getFileUtterances(view)) {
    view.evaluation.progress.report('Looking for hallucinations', utterance / offsets.length);
    for (let token = offsets[utterance]; token < offsets[utterance + 1]; token++) {
      const flag = prediction.getFlags(utterance, token - offsets[utterance]).at(0);
      const run = runs.at(-1);
      if (flag && run?.last === token - 1 && run.label === FLAG_LABELS[flag]) {
        run.last = token;
      } else if (flag) {
        runs.push({ label: FLAG_LABELS[flag], first: token, last: token });
      }
    }
  }
  const { starts, ends } = transcript.words;
  return runs.map(({ label, first, last }) => {
    const fullRange = view.getRange(starts[words[first]], ends[words[last]]);
    // A multi-line range in a CTM or JSON file would cover much text other than words.
    const isOneLine = fullRange.start.line === fullRange.end.line;
    const range = isOneLine ? fullRange : view.getWordRange(words[first]);
    return { range, label, wordCount: last - first + 1 };
  });
}
