import { findLastIndexAtMost } from '../../../base/binarySearch.ts';
import { positionToOffset, offsetToPosition, type Position } from '../../../base/source.ts';
import { ABSENT, type TokenizedTranscript } from '../../../transcript/tokenizedTranscript.ts';
import { getWordSpan } from '../../../transcript/transcript.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { createSystemKey } from '../browsing/utteranceStore.ts';
import type { KeyedWordAddress, WordAddress, WordLocation } from '../reportViews.ts';
import { AlignmentRowBuilder } from './alignmentRows.ts';

/** A fused word is located in the first hypothesis that voted for it. */
export function locateWord(evaluation: Evaluation, address: WordAddress): WordLocation | null {
  const { utterance, row: rowIndex, position } = address;
  if (evaluation.utteranceIds[utterance] === undefined) {
    return null;
  }
  const row =
    new AlignmentRowBuilder(evaluation, utterance, 'quick').build().at(rowIndex) ??
    new AlignmentRowBuilder(evaluation, utterance, 'full').build().at(rowIndex);
  if (row?.tokens[position] === undefined) {
    return null;
  }
  const origin = row.getOrigin(position);
  return getTokenLocation(origin.tokenized, origin.position);
}

/** The location of the utterance's first word in each system, then in the reference. */
export function findUtteranceStarts(evaluation: Evaluation, id: string): WordLocation[] {
  const utterance = evaluation.utteranceIds.indexOf(id);
  return getKeyedTranscripts(evaluation)
    .filter(({ tokenized }) => tokenized.offsets[utterance] < tokenized.offsets[utterance + 1])
    .map(({ tokenized }) => getTokenLocation(tokenized, tokenized.offsets[utterance]));
}

/** Finds the word nearest to `target` on the same line. */
export function findNearestWord(
  evaluation: Evaluation,
  path: string,
  target: Position,
): KeyedWordAddress | null {
  for (const { key, tokenized } of getKeyedTranscripts(evaluation)) {
    const token = findNearestToken(tokenized, path, target);
    if (token !== ABSENT) {
      const utterance = findLastIndexAtMost(tokenized.offsets, token);
      return {
        id: evaluation.utteranceIds[utterance],
        key,
        position: token - tokenized.offsets[utterance],
      };
    }
  }
  return null;
}

function getKeyedTranscripts({
  systems,
  reference,
}: Evaluation): { key: string; tokenized: TokenizedTranscript }[] {
  const transcripts = systems.map(({ name, tokenized }) => ({
    key: createSystemKey(name),
    tokenized: tokenized,
  }));
  return reference ? [...transcripts, { key: 'reference', tokenized: reference }] : transcripts;
}

function getTokenLocation(tokenized: TokenizedTranscript, token: number): WordLocation {
  const { source, start, end } = getWordSpan(tokenized.transcript, tokenized.words[token]);
  return { path: source.path, ...offsetToPosition(source, start), length: end - start };
}

function findNearestToken(
  { transcript, words }: TokenizedTranscript,
  path: string,
  target: Position,
): number {
  const source = transcript.sources.find((candidate) => candidate.path === path);
  if (!source) {
    return ABSENT;
  }
  const offset = positionToOffset(source, target);
  const lineStart = positionToOffset(source, { line: target.line, column: 1 });
  const lineBreak = source.text.indexOf('\n', offset);
  const lineEnd = lineBreak < 0 ? Infinity : lineBreak;
  const { starts, ends } = transcript.words;
  let nearest = ABSENT;
  let minDistance = Infinity;
  words.forEach((word, token) => {
    const isOnLine = starts[word] >= lineStart && starts[word] < lineEnd;
    const distance = Math.max(0, starts[word] - offset, offset - ends[word]);
    if (isOnLine && distance < minDistance && getWordSpan(transcript, word).source === source) {
      nearest = token;
      minDistance = distance;
    }
  });
  return nearest;
}
