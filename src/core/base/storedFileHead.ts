/** Misheard's own JSON files state their format, and a model its kind, within this many bytes. */
export const STORED_HEAD_BYTES = 200;

const HEAD_PATTERN = /"format":\s*"misheard-(?<format>\w+)"(?:,\s*"kind":\s*"(?<kind>\w+)")?/;

/** Returns undefined unless `head` begins a file that Misheard stored. `format` has no prefix. */
export function parseStoredFileHead(head: string): { format: string; kind?: string } | undefined {
  return HEAD_PATTERN.exec(head)?.groups as ReturnType<typeof parseStoredFileHead>;
}
