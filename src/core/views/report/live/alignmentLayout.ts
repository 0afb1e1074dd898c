import { getPrediction } from '../../../confidence/prediction/prediction.ts';
import { selectConfidence } from '../../../confidence/selectedConfidence.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { ABSENT, type TokenizedTranscript } from '../../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../../transcript/transcript.ts';
import { foldCase } from '../browsing/searchPredicates.ts';
import {
  createSystemKey,
  type AlignmentLayout,
  type StoredAlignmentRow,
} from '../browsing/utteranceStore.ts';
import type { DetailLevel } from '../reportViews.ts';
import { AlignmentRowBuilder, type AlignmentRow } from './alignmentRows.ts';

/**
 * Confidences are rounded down, so that none crosses the 0.5 threshold or changes its histogram
 * bin.
 */
const CONFIDENCE_STEPS = 1000;

/**
 * In a script without spaces a written word may be an entire text. Only its first token stores a
 * longer spelling.
 */
const MAX_REPEATED_SPELLING_LENGTH = 30;

export function createAlignmentLayout(
  evaluation: Evaluation,
  utterance: number,
  detailLevel: DetailLevel,
): AlignmentLayout {
  const rows = new AlignmentRowBuilder(evaluation, utterance, detailLevel).build();
  const visibleNames = new Set(rows.map(({ name }) => name));
  const voters = evaluation.ensemble?.getVoters(utterance) ?? [];
  const openedKey = createSystemKey(evaluation.systems[0].name);
  return {
    rows: rows.map((row) => ({
      ...toStoredRow(evaluation, row),
      ...(detailLevel === 'full' && row.key === openedKey
        ? getConfidenceFields(evaluation, utterance)
        : {}),
    })),
    hiddenVoterCount: voters.filter(({ name }) => !visibleNames.has(name)).length,
  };
}

/** The source text of the tokens from `start` up to `end`. */
export function getWrittenText(tokenized: TokenizedTranscript, start: number, end: number): string {
  const { words, lastWords = words, transcript } = tokenized;
  const wordIndices = new Set<number>();
  for (let token = start; token < end; token++) {
    for (let word = words[token]; word <= lastWords[token]; word++) {
      wordIndices.add(word);
    }
  }
  return Array.from(wordIndices, (word) => getWordSpelling(transcript, word)).join(' ');
}

function toStoredRow({ vocabulary }: Evaluation, row: AlignmentRow): StoredAlignmentRow {
  const { key, name, role, confidenceName, positions, operations, confidences } = row;
  const tokens = Array.from(row.tokens, (token) => vocabulary.words[token]);
  const writtenFormPositions: number[] = [];
  const spellings = tokens.map((token, index) => {
    const { tokenized, position } = row.getOrigin(index);
    const word = tokenized.words[position];
    const isWholeWord =
      tokenized.words[position - 1] !== word && tokenized.words[position + 1] !== word;
    const isPhrase = tokenized.lastWords !== undefined && tokenized.lastWords[position] > word;
    const spelling = isPhrase
      ? getWrittenText(tokenized, position, position + 1)
      : getWordSpelling(tokenized.transcript, word);
    const isRepeat =
      tokenized.words[position - 1] === word && spelling.length > MAX_REPEATED_SPELLING_LENGTH;
    if (spelling === token || isRepeat) {
      return '';
    }
    if (isWholeWord && !foldCase(spelling).includes(foldCase(token))) {
      writtenFormPositions.push(index);
    }
    return spelling;
  });
  return {
    key,
    name,
    role,
    confidenceName,
    tokens,
    spellings,
    writtenFormPositions,
    occupancy: encodePositions(positions),
    operations: operations && [...operations],
    confidences: confidences && quantizeConfidences(confidences),
  };
}

function encodePositions(positions: readonly number[]): number[] {
  let previous = -1;
  return positions.map((position) => {
    const step = position === ABSENT ? 0 : position - previous;
    previous += step;
    return step;
  });
}

function getConfidenceFields(
  evaluation: Evaluation,
  utterance: number,
): Partial<StoredAlignmentRow> {
  const selectedConfidence = selectConfidence(evaluation).confidence;
  if (!selectedConfidence) {
    return {};
  }
  const confidences = quantizeConfidences(selectedConfidence.getValues(utterance));
  const causes = confidences.map(
    (_, position) => getPrediction(evaluation, 0).getLikeliestCause(utterance, position) ?? null,
  );
  return { confidenceName: selectedConfidence.name, confidences, causes };
}

function quantizeConfidences(values: ArrayLike<number>): (number | null)[] {
  return Array.from(values, (value) =>
    Number.isNaN(value) ? null : Math.floor(value * CONFIDENCE_STEPS) / CONFIDENCE_STEPS,
  );
}
