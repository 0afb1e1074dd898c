import type { ColumnSettings } from '../format.ts';
import { looksLikeId } from '../ids.ts';
import { computeFraction, sampleEvenly } from '../fileSample.ts';
import { isNumber } from '../scanning/numbers.ts';
import { countSharedTokens, tokenizeLoosely } from '../scanning/looseTokens.ts';
import { isTextRole, inferColumnRole, splitColumnName, type ColumnRole } from './columnRoles.ts';
import { getColumnValues, type Row } from './grid.ts';

const SAMPLED_ROWS = 200;
/** Even a poor recogniser gets this fraction of the tokens right. */
const MIN_SHARED_TOKEN_FRACTION = 0.2;

type Roles = readonly (ColumnRole | undefined)[];

/** The column index for each role; -1 if there is none. */
export interface ColumnLayout extends TextColumns {
  readonly id: number;
  /** The columns that could identify a row, the likeliest first. */
  readonly idCandidates: readonly number[];
  readonly audio: number;
  readonly transcriber: number;
  readonly rank: number;
  /** Rows with the same `parent` are one utterance, in the order of `chunk`. */
  readonly parent: number;
  readonly chunk: number;
  readonly speaker: number;
  readonly begin: number;
  readonly end: number;
}

interface TextColumns {
  /** Set only if there are also hypotheses. A single text column is always in `hypotheses`. */
  readonly reference: number;
  readonly hypotheses: readonly number[];
  /** Columns that hold sentences, and are neither the reference nor a hypothesis. */
  readonly unreadText: readonly number[];
}

/** Takes each column's role from `settings`, else from its name, else from its values. */
export function inferColumnLayout(
  names: readonly string[],
  rows: readonly Row[],
  settings: ColumnSettings = {},
): ColumnLayout {
  const sampledRows = sampleEvenly(rows, SAMPLED_ROWS);
  const columns = names.map((_, column) => getColumnValues(sampledRows, column));
  const roles = applyColumnSettings(inferRoles(names, columns), names, settings);
  const idCandidates = listIdCandidates(names, roles, columns).filter(
    (column) => rows.length === 0 || rows.some((row) => row[column]?.value),
  );
  const namedId = names.indexOf(settings.idColumn ?? '\n');
  const hasChunks = namedId < 0 && roles.includes('parent') && roles.includes('chunk');
  const hasNamedSystems = names.some((name) => settings.hypColumns?.includes(name));
  return {
    id: namedId >= 0 ? namedId : selectIdColumn(idCandidates, roles, rows),
    idCandidates,
    audio: roles.indexOf('audio'),
    transcriber: roles.indexOf('author'),
    rank: roles.indexOf('rank'),
    parent: hasChunks ? roles.indexOf('parent') : -1,
    chunk: roles.indexOf('chunk'),
    speaker: roles.indexOf('speaker'),
    begin: roles.indexOf('begin'),
    end: roles.indexOf('end'),
    ...selectTextColumns(roles, columns, idCandidates, hasNamedSystems),
  };
}

function findColumnsWithRole(roles: Roles, ...soughtRoles: Roles): number[] {
  return soughtRoles.flatMap((role) => [...roles.keys()].filter((index) => roles[index] === role));
}

/** A column that `settings` name takes its role, and displaces the columns that had it. */
function applyColumnSettings(
  roles: Roles,
  names: readonly string[],
  { idColumn, refColumn, hypColumns = [] }: ColumnSettings,
): Roles {
  const hasNamedReference = names.some((name) => name === refColumn);
  const hasNamedSystems = names.some((name) => hypColumns.includes(name));
  return roles.map((role, column) => {
    if (names[column] === idColumn) {
      return role === 'audio' ? role : 'id';
    }
    if (names[column] === refColumn) {
      return 'reference';
    }
    if (hypColumns.includes(names[column])) {
      return 'hypothesis';
    }
    const isDisplaced =
      role === 'hypothesis' ? hasNamedSystems : hasNamedReference && role === 'reference';
    return isDisplaced ? 'other' : role;
  });
}

function selectTextColumns(
  roles: Roles,
  columns: string[][],
  idCandidates: readonly number[],
  hasNamedSystems: boolean,
): TextColumns {
  const namedColumns = findColumnsWithRole(roles, 'reference', 'text', 'hypothesis');
  const unnamedColumns = findColumnsWithRole(roles, undefined).filter(
    (column) => !idCandidates.includes(column) && isProse(columns[column]),
  );
  const [firstReference = -1] = findColumnsWithRole(roles, 'reference', 'text');
  if (hasNamedSystems) {
    const hypotheses = findColumnsWithRole(roles, 'hypothesis');
    return { reference: firstReference, hypotheses, unreadText: [] };
  }
  const sentenceColumns = sortSentenceColumns(unnamedColumns, columns);
  const baseline = namedColumns.at(0) ?? sentenceColumns.at(0);
  const hasRowPerHypothesis = roles.includes('author') || roles.includes('rank');
  const similarColumns = unnamedColumns.filter(
    (column) =>
      baseline !== undefined &&
      !(hasRowPerHypothesis && namedColumns.length > 0) &&
      (column === baseline ||
        isHypothesisColumn(columns[column], columns[baseline], roles[baseline])),
  );
  const textColumns = [...namedColumns, ...similarColumns];
  const reference = textColumns.length > 1 ? firstReference : -1;
  return {
    reference,
    hypotheses: textColumns.filter((column) => column !== reference).sort((a, b) => a - b),
    unreadText: sentenceColumns.filter(
      (column) => !textColumns.includes(column) && new Set(columns[column]).size > 1,
    ),
  };
}

/**
 * If another column holds text, a numeric column named `words`, `label` or `num_ref` holds counts
 * or classes.
 */
function inferRoles(names: readonly string[], columns: string[][]): Roles {
  const roles = names.map((name, column) => inferRole(name, columns[column]));
  const areNumbers = columns.map(
    (values) => computeFraction(values.filter(Boolean), isNumber) > 0.5,
  );
  const hasWords = roles.some((role, column) => isTextRole(role) && !areNumbers[column]);
  const isCountName = (name: string): boolean =>
    /words$|^label$|. (ref|reference|hyp|hypothesis|pred|prediction)$/.test(
      splitColumnName(name).join(' '),
    );
  return roles.map((role, column) =>
    hasWords && areNumbers[column] && isCountName(names[column]) ? 'other' : role,
  );
}

/** A column named `utterance` or `system` may hold the words themselves. */
function inferRole(name: string, values: readonly string[]): ColumnRole | undefined {
  const role = inferColumnRole(name);
  const areSentences =
    computeFraction(values, (value) => value.includes(' ')) > 0.5 &&
    computeFraction(values, (value) => /\d/.test(value)) < 0.5 &&
    new Set(values).size > 0.8 * values.length;
  return areSentences && /^utterance$/i.test(name) ? 'text' : role;
}

/** Columns named as ids, then `name`, the audio, names such as `eval_id`, and a first column of ids. */
function listIdCandidates(names: readonly string[], roles: Roles, columns: string[][]): number[] {
  const isName = (column: number): number => Number(/^name$/i.test(names[column]));
  const unnamedColumns = findColumnsWithRole(roles, undefined);
  const candidates = [
    ...findColumnsWithRole(roles, 'id').sort((first, second) => isName(first) - isName(second)),
    ...findColumnsWithRole(roles, 'audio'),
    ...unnamedColumns.filter(
      (column) =>
        splitColumnName(names[column]).at(-1) === 'id' &&
        new Set(columns[column]).size > columns[column].length / 5,
    ),
    ...unnamedColumns.filter((column) => column === 0 && areIds(columns[column])),
  ];
  return [...new Set(candidates)];
}

/** The first of the `candidates` that distinguish the most rows. */
function selectIdColumn(candidates: readonly number[], roles: Roles, rows: readonly Row[]): number {
  if (candidates.length < 2) {
    return candidates.at(0) ?? -1;
  }
  // Rows that share an id may differ in these.
  const qualifiers = findColumnsWithRole(roles, 'author', 'rank');
  const keyCounts = candidates.map((candidate) => {
    const keyColumns = [candidate, ...qualifiers];
    const keys = rows
      .filter((row) => row[candidate]?.value)
      .map((row) => keyColumns.map((column) => row[column]?.value).join('\n'));
    return new Set(keys).size;
  });
  return candidates[keyCounts.indexOf(Math.max(...keyCounts))];
}

function areIds(values: readonly string[]): boolean {
  return computeFraction(values, (value) => looksLikeId(value) || /^\d+$/.test(value)) > 0.8;
}

function isProse(values: readonly string[]): boolean {
  const nonEmptyValues = values.filter(Boolean);
  const isWords = (value: string): boolean =>
    /\p{L}/u.test(value) && !isNumber(value) && (value.includes(' ') || !looksLikeId(value));
  return computeFraction(nonEmptyValues, isWords) >= 0.5;
}

function countTokens(values: readonly string[]): number {
  return tokenizeLoosely(values.join(' ')).length;
}

/** Sorts by descending token count, and omits labels such as `clean` or `female`. */
function sortSentenceColumns(candidates: readonly number[], columns: string[][]): number[] {
  return candidates
    .filter((column) => countTokens(columns[column]) >= 1.5 * columns[column].length)
    .sort((first, second) => countTokens(columns[second]) - countTokens(columns[first]));
}

/** Against a column named as the reference, a hypothesis may have no words in common. */
function isHypothesisColumn(
  values: string[],
  baselineValues: string[],
  baselineRole: ColumnRole | undefined,
): boolean {
  let sharedTokenCount = 0;
  values.forEach((value, row) => {
    sharedTokenCount += countSharedTokens(
      tokenizeLoosely(value),
      tokenizeLoosely(baselineValues[row]),
    );
  });
  const tokenCount = countTokens(values);
  const hasVariedValues =
    values.length < 5 || new Set(values).size > new Set(baselineValues).size / 2;
  const hasSimilarLength = 2 * tokenCount >= countTokens(baselineValues);
  return (
    hasVariedValues &&
    (sharedTokenCount >= MIN_SHARED_TOKEN_FRACTION * tokenCount ||
      (baselineRole === 'reference' && hasSimilarLength))
  );
}
