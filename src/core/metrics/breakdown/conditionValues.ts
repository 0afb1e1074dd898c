import type { Problem } from '../../base/problem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { readConditions } from '../../formats/conditions.ts';
import type { UtteranceValues } from './utteranceSpeakers.ts';

const MAX_EXAMPLE_IDS = 3;

export interface ConditionValues {
  readonly columns: Map<string, UtteranceValues>;
  readonly problems: readonly Problem[];
}

/**
 * Reads the columns of the conditions table `file`, indexed by utterance. The row of the utterance
 * takes precedence, then that of its recording, then that of its speaker.
 */
export function readConditionValues(
  evaluation: Evaluation,
  file: string,
  speakers: UtteranceValues | undefined,
): ConditionValues {
  const { columns, rows, problems } = readConditions(
    evaluation.fileSystem,
    file,
    evaluation.settings.encoding,
  );
  const { utteranceIds, recordings } = evaluation.utteranceSet;
  // Ids are case-insensitive, as in transcript pairing.
  const rowsByLowerCaseId = new Map(Array.from(rows, ([id, row]) => [id.toLowerCase(), row]));
  const findRows = (id: string | undefined): string[][] => {
    const row =
      id === undefined ? undefined : (rows.get(id) ?? rowsByLowerCaseId.get(id.toLowerCase()));
    return row ? [row] : [];
  };
  const matches = utteranceIds.map((id, utterance) =>
    [id, recordings[utterance], speakers?.[utterance]].flatMap(findRows),
  );
  const usedRows = new Set(matches.flat());
  const unusedIds = Array.from(rows).flatMap(([id, row]) => (usedRows.has(row) ? [] : [id]));
  const unlistedIds = utteranceIds.filter((_, utterance) => matches[utterance].length === 0);
  const getColumnValues = (column: number): UtteranceValues =>
    matches.map((matchedRows) => matchedRows.find((row) => row[column] !== '')?.[column]);
  return {
    columns: new Map(columns.map((name, column) => [name, getColumnValues(column)])),
    problems: [
      ...problems,
      ...createIdWarnings(file, unusedIds, 'Rows that name no utterance, recording or speaker'),
      ...createIdWarnings(file, unlistedIds, 'Utterances without a row, which are counted apart'),
    ],
  };
}

function createIdWarnings(file: string, ids: readonly string[], description: string): Problem[] {
  const examples =
    ids.slice(0, MAX_EXAMPLE_IDS).join(', ') + (ids.length > MAX_EXAMPLE_IDS ? ', ...' : '');
  const message = `${description}: ${ids.length} (${examples}).`;
  return ids.length === 0 ? [] : [{ severity: 'warning', message, file }];
}
