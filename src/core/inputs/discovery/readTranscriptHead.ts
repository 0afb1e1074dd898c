import { ignoreInputError } from '../../base/catchInputError.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import { getRecordingId } from '../../formats/fileNames.ts';
import { createFileSample } from '../../formats/fileSample.ts';
import { readTranscript } from '../../formats/readTranscript.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { listTranscriptFiles } from '../loading/listTranscriptFiles.ts';
import { parseFileHead, readParsableHead } from './fileHead.ts';

const DIRECTORY_FILE_HEAD_LENGTH = 2048;
const MAX_SAMPLED_FILES = 8;

/**
 * Parses the head of a file, or of up to `MAX_SAMPLED_FILES` files of a directory whose ids pass
 * `isRequestedId`.
 */
export function readTranscriptHead(
  fileSystem: FileSystem,
  path: string,
  isRequestedId: (id: string) => boolean = () => true,
): Transcript | undefined {
  return ignoreInputError(() => {
    if (!fileSystem.listDirectory(path)) {
      return parseFileHead(fileSystem, path);
    }
    const sources = listTranscriptFiles(fileSystem, path)
      .filter(({ name }) => isRequestedId(getRecordingId(name).toLowerCase()))
      .slice(0, MAX_SAMPLED_FILES)
      .map((file) => ({
        path: file.path,
        text: readParsableHead(fileSystem, file.path, DIRECTORY_FILE_HEAD_LENGTH),
      }));
    return sources.length > 0 ? readTranscript(sources, { directory: path }) : undefined;
  });
}

export function readTranscriptFirstLine(
  fileSystem: FileSystem,
  path: string,
): Transcript | undefined {
  return ignoreInputError(() => {
    const [firstLine] = createFileSample(
      { path, text: readParsableHead(fileSystem, path) },
      1,
    ).lines;
    return firstLine && readTranscript([{ path, text: firstLine.text }]);
  });
}
