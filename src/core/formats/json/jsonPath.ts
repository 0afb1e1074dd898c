import { parseNumber } from '../scanning/numbers.ts';
import { parseSeconds } from '../scanning/times.ts';
import { JsonObject, JsonString, type Json } from './jsonDocuments.ts';

/**
 * Steps joined by dots: a key, an index, or `*` for every item. `.` is the value itself, and `a|b`
 * selects the first alternative that matches. Key matching ignores case and underscores, because a
 * vendor's libraries differ in those.
 */
export type JsonPath = string;

const MAX_CACHED_KEYS = 1000;
const alternativesByPath = new Map<JsonPath, string[][]>();
const normalizedKeys = new Map<string, string>();

function normalizeKey(key: string): string {
  let result = normalizedKeys.get(key);
  if (result === undefined) {
    result = key.toLowerCase().replaceAll('_', '');
    if (normalizedKeys.size < MAX_CACHED_KEYS) {
      normalizedKeys.set(key, result);
    }
  }
  return result;
}

function parsePath(path: JsonPath): string[][] {
  let alternatives = alternativesByPath.get(path);
  if (!alternatives) {
    alternatives = path.split('|').map((alternative) => alternative.split('.').filter(Boolean));
    alternativesByPath.set(path, alternatives);
  }
  return alternatives;
}

function getChild(value: Json, step: string): Json | undefined {
  if (!(value instanceof JsonObject)) {
    return Array.isArray(value) ? value[Number(step)] : undefined;
  }
  const index = findKeyIndex(value.keys, step);
  return index < 0 ? undefined : value.values[index];
}

function findKeyIndex(keys: readonly string[], step: string): number {
  const exactIndex = keys.lastIndexOf(step);
  if (exactIndex >= 0) {
    return exactIndex;
  }
  const normalizedStep = normalizeKey(step);
  return keys.findIndex((key) => normalizeKey(key) === normalizedStep);
}

function collectMatches(
  value: Json | undefined,
  steps: readonly string[],
  depth: number,
  matches: Json[],
): void {
  if (value === undefined || value === null) {
    return;
  }
  if (depth === steps.length) {
    matches.push(value);
  } else if (steps[depth] !== '*') {
    collectMatches(getChild(value, steps[depth]), steps, depth + 1, matches);
  } else {
    const items = value instanceof JsonObject ? value.values : Array.isArray(value) ? value : [];
    for (const item of items) {
      collectMatches(item, steps, depth + 1, matches);
    }
  }
}

/** Nulls count as absent. */
export function findAllValues(value: Json, path: JsonPath | undefined): Json[] {
  const matches: Json[] = [];
  for (const steps of path === undefined ? [] : parsePath(path)) {
    collectMatches(value, steps, 0, matches);
    if (matches.length > 0) {
      break;
    }
  }
  return matches;
}

export function findValue(value: Json, path: JsonPath | undefined): Json | undefined {
  for (const steps of path === undefined ? [] : parsePath(path)) {
    const match = findFirstMatch(value, steps);
    if (match !== undefined) {
      return match;
    }
  }
  return undefined;
}

/** Allocates an array only for a `*` step, because this runs several times per word. */
function findFirstMatch(root: Json, steps: readonly string[]): Json | undefined {
  let value: Json | undefined = root;
  for (let depth = 0; depth < steps.length && value !== undefined; depth++) {
    if (steps[depth] === '*') {
      const matches: Json[] = [];
      collectMatches(value, steps, depth, matches);
      return matches[0];
    }
    value = getChild(value, steps[depth]);
  }
  return value ?? undefined;
}

export function findString(value: Json, path: JsonPath | undefined): JsonString | undefined {
  const match = findValue(value, path);
  return match instanceof JsonString ? match : undefined;
}

/** A string or a number, as text; otherwise empty. */
export function toLabel(value: Json | undefined): string {
  if (value instanceof JsonString) {
    return value.value;
  }
  return typeof value === 'number' ? String(value) : '';
}

export function findNumber(value: Json, path: JsonPath | undefined): number {
  const match = findValue(value, path);
  return typeof match === 'number' ? match : parseNumber(toLabel(match));
}

export function findSeconds(value: Json, path: JsonPath | undefined, ticksPerSecond = 1): number {
  const match = findValue(value, path);
  if (match instanceof JsonObject) {
    // Protocol Buffers omit a field whose value is 0.
    return (findNumber(match, 'seconds') || 0) + (findNumber(match, 'nanos') || 0) / 1e9;
  }
  return typeof match === 'number'
    ? match / ticksPerSecond
    : parseSeconds(toLabel(match), ticksPerSecond);
}
