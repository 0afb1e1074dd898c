import { computeFraction } from '../fileSample.ts';
import { looksLikeId } from '../ids.ts';
import { inferColumnRole, isTextRole } from '../tables/columnRoles.ts';
import { JsonObject, JsonString, type Json } from './jsonDocuments.ts';

const MIN_ID_FRACTION = 0.9;

/**
 * Returns the records of a file that is one object, keyed by utterance id or by column name. Any
 * other `documents` are returned unchanged.
 */
export function toRecords(documents: readonly Json[]): readonly Json[] {
  const [object] = documents;
  if (documents.length !== 1 || !(object instanceof JsonObject)) {
    return documents;
  }
  return convertColumns(object) ?? convertIdKeys(object) ?? documents;
}

/** `{"u1": "words"}` or `{"u1": {"text": "words"}}`. */
function convertIdKeys({ keys, values, start }: JsonObject): JsonObject[] | undefined {
  if (keys.length < 2 || computeFraction(keys, looksLikeId) < MIN_ID_FRACTION) {
    return undefined;
  }
  return values.map((value, index) => {
    // A key has no offset of its own.
    const offset = value instanceof JsonObject || value instanceof JsonString ? value.start : start;
    const id = new JsonString(keys[index], offset, offset);
    return value instanceof JsonObject
      ? new JsonObject([...value.keys, 'id'], [...value.values, id], offset)
      : new JsonObject(['id', 'text'], [id, value], offset);
  });
}

/** `{"references": [...], "predictions": [...]}`, or pandas' `{"text": {"0": "words"}}`. */
function convertColumns({ keys, values, start }: JsonObject): JsonObject[] | undefined {
  const columns = values.map((value) => (value instanceof JsonObject ? value.values : value));
  // The name of a list is plural.
  const names = keys.map((key) => (inferColumnRole(key) ? key : key.replace(/s$/, '')));
  const isTextColumn = (column: (typeof columns)[number], index: number): boolean =>
    isTextRole(inferColumnRole(names[index])) &&
    Array.isArray(column) &&
    column[0] instanceof JsonString;
  const textColumns = columns.filter(isTextColumn) as (readonly Json[])[];
  if (textColumns.length === 0 || names.includes('words')) {
    return undefined;
  }
  const [{ length: rowCount }] = textColumns;
  if (textColumns.some(({ length }) => length !== rowCount)) {
    return undefined;
  }
  const indices = [...columns.keys()].filter((index) => {
    const column = columns[index];
    return Array.isArray(column) && column.length === rowCount;
  });
  const recordKeys = indices.map((index) => names[index]);
  return Array.from({ length: rowCount }, (_, row) => {
    const cells = indices.map((index) => (columns[index] as readonly Json[])[row]);
    return new JsonObject(recordKeys, cells, start);
  });
}
