import { InputError } from '../core/index.ts';
import { MAX_TEXT_MEGABYTES } from './decoding.ts';

const CAUSES_BY_CODE = new Map([
  ['ENOENT', 'there is no such file or directory'],
  ['ENOTDIR', 'part of its path is not a directory'],
  ['EISDIR', 'it is a directory'],
  ['EACCES', 'permission is denied'],
  ['EPERM', 'permission is denied'],
  ['EROFS', 'the disk is read-only'],
  ['ENOSPC', 'the disk is full'],
  ['ELOOP', 'its links form a loop'],
  ['ERR_FS_FILE_TOO_LARGE', `it is over the limit of ${MAX_TEXT_MEGABYTES} MB`],
  ['ERR_BUFFER_TOO_LARGE', `unpacked, it is over the limit of ${MAX_TEXT_MEGABYTES} MB`],
  ['Z_BUF_ERROR', 'its gzip data is cut short'],
  ['Z_DATA_ERROR', 'its gzip data is damaged'],
]);

/** Converts a file system error to an `InputError` with a user-facing message. */
export function createFileError(
  path: string,
  action: 'read' | 'write',
  error: unknown,
): InputError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return InputError.fromMessage(
    path,
    `Cannot ${action} this file: ${CAUSES_BY_CODE.get(code) ?? message}.`,
  );
}
