import type { Source } from '../../base/source.ts';
import {
  parseDocuments,
  JsonObject,
  JsonString,
  startsWithJson,
  takeDocuments,
  type Json,
} from '../json/jsonDocuments.ts';
import { addJsonWords } from '../json/jsonWords.ts';
import { toRecords } from '../json/keyedRecords.ts';
import type { Cell } from '../tables/cells.ts';
import { isTextRole, inferColumnRole } from '../tables/columnRoles.ts';
import type { Grid, GridProblem, Row } from '../tables/grid.ts';
import { createGridFormat } from '../tables/gridFormat.ts';

const NUMERIC_KEY = /^(id|.*_id|chunk_\w+|offset|start|end|rank|speaker)$/;

/** JSON records, as in NeMo's manifests: `{"audio_filepath", "text", "pred_text"}`. */
export const manifestFormat = createGridFormat({
  name: 'manifest',
  matchesSample: ({ source }) =>
    startsWithJson(source.text) && isRecord(toRecords(parseDocuments(source))[0]),
  parseGrid,
  addWords: addJsonWords,
  usesStemsAsIds: true,
});

export function hasNamedField(source: Source, keys: readonly string[]): boolean {
  const record = startsWithJson(source.text) ? parseDocuments(source)[0] : undefined;
  return record instanceof JsonObject && record.keys.some((key) => keys.includes(key));
}

function isRecord(document: Json): boolean {
  const { keys = [], values = [] } = document instanceof JsonObject ? document : {};
  const roles = keys.flatMap((key, index) =>
    toCell(values[index], key, 0) ? [inferColumnRole(key)] : [],
  );
  const hasId = keys.some(
    (key) => key !== 'name' && /^(id|audio)$/.test(inferColumnRole(key) ?? ''),
  );
  const textRoles = roles.filter(isTextRole);
  return textRoles.length > 0 && (hasId || textRoles.some((role) => role !== 'text'));
}

function parseGrid(source: Source): Grid {
  const columns = new Map<string, number>();
  const rows: Row[] = [];
  const problems: GridProblem[] = [];
  const unreadStartByKey = new Map<string, number>();
  for (const document of toRecords(takeDocuments(source))) {
    if (!(document instanceof JsonObject)) {
      const { start, end } = document instanceof JsonString ? document : { start: 0, end: 0 };
      problems.push({
        start,
        end,
        severity: 'error',
        message: 'Expected an object for each utterance.',
      });
      continue;
    }
    const row: (Cell | undefined)[] = [];
    document.keys.forEach((key, index) => {
      const cell = toCell(document.values[index], key, document.start);
      if (cell) {
        const column = columns.get(key) ?? columns.size;
        columns.set(key, column);
        row[column] = cell;
      } else if (typeof document.values[index] === 'object' && !unreadStartByKey.has(key)) {
        unreadStartByKey.set(key, document.start);
      }
    });
    rows.push(row);
  }
  for (const [key, start] of unreadStartByKey) {
    if (isHypothesisKey(key)) {
      // Otherwise `text`, which is the reference, would be read as the system.
      const hasOtherSystem = [...columns.keys()].some(
        (name) => name !== key && isHypothesisKey(name),
      );
      const message = `"${key}" is not read, because it is not a single text.`;
      problems.push({
        start,
        end: start + 1,
        severity: hasOtherSystem ? 'warning' : 'error',
        message,
      });
    }
  }
  return { columnNames: [...columns.keys()], rows, problems };
}

function isHypothesisKey(key: string): boolean {
  return inferColumnRole(key) === 'hypothesis';
}

/** A JSON number has no source offsets, so it cannot be used as transcript text. */
function toCell(value: Json, key: string, start: number): Cell | undefined {
  if (value instanceof JsonString) {
    return value;
  }
  if (typeof value === 'number' && !Number.isNaN(value)) {
    return NUMERIC_KEY.test(key) ? { value: String(value), start, end: start } : undefined;
  }
  return isHypothesisKey(key) ? unwrapHypothesis(value, start) : undefined;
}

/** Unwraps `["words"]` and `{"text": "words"}`. A failed decode is null, NaN or `[]`. */
function unwrapHypothesis(value: Json | undefined, start: number): Cell | undefined {
  if (Array.isArray(value)) {
    return value.length > 1 ? undefined : unwrapHypothesis(value.at(0) ?? null, start);
  }
  if (value instanceof JsonObject) {
    return unwrapHypothesis(value.get('text'), start);
  }
  if (value === null || Number.isNaN(value)) {
    return { value: '', start, end: start };
  }
  return value instanceof JsonString ? value : undefined;
}
