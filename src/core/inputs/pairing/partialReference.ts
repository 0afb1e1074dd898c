// A reference of only some lines, or of some passages, of a file that has no ids.
import { withIds } from '../../transcript/entryIds.ts';
import type { Transcript } from '../../transcript/transcript.ts';

const LINE_ID_PATTERN = /^line_\d+$/;

/** The id by which a reference names one line of plain text. */
export function formatLineId(lineNumber: string): string {
  return `line_${lineNumber}`;
}

/** Gives plain lines their line ids, if all of the ids of `reference` are such. */
export function withLineIds(system: Transcript, reference: Transcript): Transcript {
  const isNamedByLine =
    system.keyType === 'line' &&
    system.sources.length === 1 &&
    reference.entries.ids.length > 0 &&
    reference.entries.ids.every((id) => LINE_ID_PATTERN.test(id));
  return isNamedByLine
    ? { ...withIds(system, { ids: system.entries.ids.map(formatLineId) }), keyType: 'id' }
    : system;
}

/** Whether `reference` ignores segments, and every system has the times that exclude their words. */
export function hasExcludedTimes([reference, ...systems]: readonly Transcript[]): boolean {
  return (
    reference.entries.ignored?.includes(1) === true &&
    systems.every(({ words }) => words.beginSeconds !== undefined)
  );
}
