import assert from 'node:assert/strict';
import type { EvidenceTable } from '../../src/core/evidence/evidenceTable.ts';

/** Returns the value of the feature `name` for every token. */
export function getFeatureColumn(table: EvidenceTable | undefined, name: string): number[] {
  const column = table!.names.indexOf(name);
  assert.ok(column >= 0, `table has no feature ${name}`);
  return [...table!.values.filter((_, index) => index % table!.names.length === column)];
}

/** NaN is near only NaN. */
export function assertNear(actual: ArrayLike<number>, expected: number[], tolerance = 1e-5) {
  const isNear = (value: number, index: number) =>
    Object.is(value, actual[index]) || Math.abs(value - actual[index]) <= tolerance;
  const message = `${Array.from(actual).slice(0, 20)} is not near ${expected.slice(0, 20)}`;
  assert.ok(actual.length === expected.length && expected.every(isNear), message);
}
