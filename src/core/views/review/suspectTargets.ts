import { cachePerOwner } from '../../base/resultCache.ts';
import { positionToOffset } from '../../base/source.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import type { ErrorRun } from '../../metrics/referenceSuspects.ts';
import type { ReviewTarget } from '../../review/reviewTypes.ts';
import { getTokens, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpan } from '../../transcript/transcript.ts';
import { computeCorrection } from '../editor/referenceCorrection.ts';
import { getSuspectRuns } from '../editor/suspectedReferenceErrors.ts';

export interface SuspectTarget extends ReviewTarget {
  /** The words before and after the quick fix, which keeps the reference's case and punctuation. */
  readonly fix?: { readonly oldText: string; readonly text: string };
}

/** The suspect words of the reference. Suspects within the same written words are one target. */
export const getSuspectTargets = cachePerOwner((evaluation: Evaluation): SuspectTarget[] => {
  const { reference, systems } = evaluation;
  const targets = getSuspectRuns(evaluation)
    .filter(({ utterance }) => getTokens(reference!, utterance).length > 0)
    .map((run) => createTarget(reference!, systems[0].tokenized, run));
  const groups = Map.groupBy(targets, ({ firstWord, endWord }) => `${firstWord} ${endWord}`);
  return Array.from(groups.values(), ([target, ...others]) =>
    others.length > 0 ? { ...target, fix: undefined } : target,
  );
});

/** Words that the reference lacks are reviewed with the next word, or else with the last. */
function createTarget(
  reference: TokenizedTranscript,
  hypothesis: TokenizedTranscript,
  run: ErrorRun,
): SuspectTarget {
  const { transcript, offsets, words, lastWords = words } = reference;
  const [firstToken, endToken] = offsets.subarray(run.utterance, run.utterance + 2);
  const nearestToken = Math.min(run.referenceStart, endToken - 1);
  let firstWord = words[run.referencePositions.at(0) ?? nearestToken];
  let lastWord = lastWords[run.referencePositions.at(-1) ?? nearestToken];
  const correction = computeCorrection(reference, hypothesis, run);
  if (!correction) {
    return { firstWord, endWord: lastWord + 1 };
  }
  const { starts, ends } = transcript.words;
  const { source } = getWordSpan(transcript, firstWord);
  const start = positionToOffset(source, correction.range.start);
  const end = positionToOffset(source, correction.range.end);
  // A deletion can move punctuation to the previous word, or a capital to the next.
  firstWord -= Number(firstWord > words[firstToken] && start < starts[firstWord]);
  lastWord += Number(lastWord < words[endToken - 1] && end > starts[lastWord + 1]);
  const textBefore = source.text.slice(starts[firstWord], start);
  const textAfter = source.text.slice(end, ends[lastWord]);
  return {
    firstWord,
    endWord: lastWord + 1,
    fix: {
      oldText: source.text.slice(starts[firstWord], ends[lastWord]),
      text: textBefore + correction.text + textAfter,
    },
  };
}
