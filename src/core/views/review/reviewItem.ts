import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { Evaluation } from '../../corpus/evaluation.ts';
import { findTokenTimes } from '../../quality/tokenText.ts';
import { findAlignedRange, findAlternatives, type TokenRange } from '../../review/alternatives.ts';
import type { CorrectedTranscript } from '../../review/correctedTranscript.ts';
import { computeExpectedErrors } from '../../review/reviewProgress.ts';
import { findWordAfter } from '../../review/reviewTargets.ts';
import type { ReviewItem, ReviewTarget } from '../../review/reviewTypes.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../../transcript/transcript.ts';
import { getClipIndex } from '../audio/playbackService.ts';
import { findTokenAudioFile } from '../audio/utteranceAudioFile.ts';
import { isRightToLeft } from '../editor/textDirection.ts';
import type { SuspectTarget } from './suspectTargets.ts';

const CONTEXT_WORD_COUNT = 12;

/** A span of the first system. It is found without the reference, which may cover only a part. */
export function createDecodeItem(
  evaluation: Evaluation,
  corrected: CorrectedTranscript,
  target: ReviewTarget,
): ReviewItem {
  const unlabelled = evaluation.corpus instanceof Evaluation ? evaluation.corpus : evaluation;
  const range = target.gap ? undefined : findTokenRange(unlabelled.systems[0].tokenized, target);
  const findAudio = (owner: Evaluation): ReviewItem['audio'] => {
    const ownRange = target.gap
      ? findGapRange(owner, target.gap)
      : findTokenRange(owner.systems[0].tokenized, target);
    return ownRange && findRangeAudio(evaluation, owner, ownRange, target.gap);
  };
  return {
    target: { ...target, expectedErrors: computeExpectedErrors(evaluation, corrected, target) },
    ...getItemText(corrected, target),
    alternatives: range ? findAlternatives(unlabelled, range) : [],
    // Some audio is found only through the reference's directory.
    audio: findAudio(unlabelled) ?? findAudio(evaluation),
  };
}

/** A span of the reference. It is played at the times of the first system's words. */
export function createReferenceItem(
  evaluation: Evaluation,
  corrected: CorrectedTranscript,
  { fix, ...target }: SuspectTarget,
): ReviewItem {
  const range = findTokenRange(evaluation.reference!, target)!;
  const itemText = getItemText(corrected, target);
  const sources = evaluation.systems.map(({ name }) => name);
  // The adjacent words give times to words that the system lacks.
  const widened = { ...range, firstToken: range.firstToken - 1, endToken: range.endToken + 1 };
  const hypothesisRange = findAlignedRange(evaluation, widened, evaluation.systems[0].tokenized);
  return {
    target: { ...target, expectedErrors: 0 },
    ...itemText,
    alternatives:
      fix?.oldText === itemText.text
        ? [{ text: fix.text, sources }]
        : findAlternatives(evaluation, range),
    audio: findRangeAudio(evaluation, evaluation, hypothesisRange),
  };
}

function getItemText(
  corrected: CorrectedTranscript,
  target: ReviewTarget,
): Pick<ReviewItem, 'location' | 'isRightToLeft' | 'before' | 'text' | 'after'> {
  const { transcript } = corrected;
  const { ids, wordOffsets } = transcript.entries;
  const { gap } = target;
  const firstWord = gap ? findWordAfter(transcript, gap) : target.firstWord;
  const endWord = gap ? firstWord : target.endWord;
  const id = gap?.id ?? ids[getWordEntry(transcript, firstWord)];
  const recordingStart = wordOffsets[ids.indexOf(id)] ?? firstWord;
  const recordingEnd = wordOffsets[ids.lastIndexOf(id) + 1];
  const texts = {
    before: corrected.getText(Math.max(recordingStart, firstWord - CONTEXT_WORD_COUNT), firstWord),
    text: corrected.getText(firstWord, endWord),
    after: corrected.getText(endWord, Math.min(recordingEnd, endWord + CONTEXT_WORD_COUNT)),
  };
  const location = `${transcript.keyType === 'line' ? 'Line' : 'Recording'} ${id}`;
  return { location, isRightToLeft: isRightToLeft(Object.values(texts)), ...texts };
}

/**
 * Finds the tokens of `target` within the utterance of its first one. If normalisation removes all
 * its words, the range is empty. Undefined if its entry is in no utterance.
 */
function findTokenRange(
  tokenized: TokenizedTranscript,
  { firstWord, endWord }: ReviewTarget,
): TokenRange | undefined {
  const { transcript, words, offsets, entries } = tokenized;
  const isInTarget = (word: number): boolean => firstWord <= word && word < endWord;
  const firstToken = words.findIndex(isInTarget);
  if (firstToken < 0) {
    const utterance = entries.indexOf(getWordEntry(transcript, firstWord));
    const [start, end] = offsets.subarray(utterance, utterance + 2);
    const token = start + words.subarray(start, end).findLastIndex((word) => word < firstWord) + 1;
    return utterance < 0 ? undefined : { tokenized, utterance, firstToken: token, endToken: token };
  }
  const utterance = findLastIndexAtMost(offsets, firstToken);
  const endToken = words.subarray(0, offsets[utterance + 1]).findLastIndex(isInTarget) + 1;
  return { tokenized, utterance, firstToken, endToken };
}

function findGapRange(
  { systems: [{ tokenized }], utteranceSet: { recordings, channels } }: Evaluation,
  { id, channel }: NonNullable<ReviewTarget['gap']>,
): TokenRange | undefined {
  const utterance = recordings.findIndex(
    (recording, index) => recording === id && (channels?.[index] ?? channel) === channel,
  );
  const token = tokenized.offsets[utterance];
  return utterance < 0 ? undefined : { tokenized, utterance, firstToken: token, endToken: token };
}

/** `range` is of the first system of `owner`, which is `evaluation` or its corpus. */
function findRangeAudio(
  evaluation: Evaluation,
  owner: Evaluation,
  range: TokenRange,
  gap?: ReviewTarget['gap'],
): ReviewItem['audio'] {
  const { tokenized, utterance, firstToken, endToken } = range;
  const file = findTokenAudioFile(owner, range);
  if (!file) {
    return undefined;
  }
  // An empty range is played from the token before it to the token after it.
  const isEmpty = firstToken === endToken;
  const findSeconds = (token: number, edge: 'beginSeconds' | 'endSeconds'): number | null => {
    const isInUtterance =
      tokenized.offsets[utterance] <= token && token < tokenized.offsets[utterance + 1];
    const times = gap ?? (isInUtterance ? findTokenTimes(owner, tokenized, token) : undefined);
    return times ? times[edge] + file.offsetSeconds : null;
  };
  return {
    clip: getClipIndex(evaluation, owner, utterance),
    beginSeconds: findSeconds(isEmpty ? firstToken - 1 : firstToken, 'beginSeconds'),
    endSeconds: findSeconds(isEmpty ? endToken : endToken - 1, 'endSeconds'),
  };
}
