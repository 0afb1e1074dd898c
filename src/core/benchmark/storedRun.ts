import * as v from 'valibot';
import type { FileSystem } from '../base/fileSystem.ts';
import { InputError } from '../base/problem.ts';
import { parseStoredFileHead, STORED_HEAD_BYTES } from '../base/storedFileHead.ts';
import { getExtension } from '../formats/fileNames.ts';
import type { CellCounts } from './benchmarkCell.ts';

const FORMAT = 'misheard-benchmark';
const VERSION = 1;

const numbers = v.array(v.number());

const envelopeSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({ format: v.literal(FORMAT), version: v.number() }),
);

const runSchema = v.object({
  metric: v.string(),
  counts: v.array(
    v.pipe(
      v.object({
        testSet: v.string(),
        system: v.string(),
        settings: v.record(v.string(), v.unknown()),
        referenceChecksum: v.string(),
        ids: v.array(v.string()),
        errors: numbers,
        referenceLengths: numbers,
        blocks: v.optional(v.object({ numerators: numbers, denominators: numbers })),
      }),
      v.check(
        ({ ids, errors, referenceLengths }) =>
          errors.length === ids.length && referenceLengths.length === ids.length,
      ),
    ),
  ),
});

/** What a later run needs to compare itself with this one. */
export interface StoredRun {
  readonly metric: string;
  readonly counts: readonly CellCounts[];
}

/** `result` is stored too, for people and other programs to read. */
export function serializeRun(result: object, run: StoredRun): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...result, ...run })}\n`;
}

export function isStoredRunOrModel(fileSystem: FileSystem, path: string): boolean {
  return (
    getExtension(path) === '.json' &&
    parseStoredFileHead(fileSystem.readHead(path, STORED_HEAD_BYTES)) !== undefined
  );
}

export function readStoredRun(fileSystem: FileSystem, path: string): StoredRun {
  const envelope = v.safeParse(envelopeSchema, fileSystem.readText(path));
  if (!envelope.success) {
    throw InputError.fromMessage(
      path,
      'is not a stored run. Make one with "misheard benchmark -o results.json".',
    );
  }
  if (envelope.output.version > VERSION) {
    throw InputError.fromMessage(
      path,
      `has format version ${envelope.output.version}. Update Misheard to read it.`,
    );
  }
  const run = v.safeParse(runSchema, envelope.output);
  if (!run.success) {
    throw InputError.fromMessage(
      path,
      `is damaged at "${v.getDotPath(run.issues[0])}". Store the run again.`,
    );
  }
  return run.output;
}
