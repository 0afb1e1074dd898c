import type { FileSystem } from '../../base/fileSystem.ts';
import { getExtension, hasTranscriptExtension, getStem } from '../../formats/fileNames.ts';
import { findEspnetDirectory } from '../../formats/readers/espnet.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { isKaldiText, findNbestSystemStem } from './listTranscriptFiles.ts';
import { TranscriptInput, type LoadOptions } from './transcriptInput.ts';

/** A system's N-best list: the alternatives within its file, or else a sibling N-best file. */
export function loadNbestList(
  fileSystem: FileSystem,
  input: TranscriptInput,
  options: LoadOptions,
): Transcript | undefined {
  const hasAlternatives = input.format.hasAlternatives?.(input.readPart());
  const embeddedList = hasAlternatives ? input.readPart('alternatives') : undefined;
  if (embeddedList?.entries.list?.ranks.some((rank) => rank > 0)) {
    return embeddedList;
  }
  const [firstSource] = input.sources;
  const decodeDirectory = isKaldiText(fileSystem.getBaseName(firstSource.path))
    ? findEspnetDirectory(fileSystem, firstSource.path)
    : undefined;
  const listInput = decodeDirectory
    ? new TranscriptInput(fileSystem, decodeDirectory, options, 'espnet')
    : findSiblingNbestList(fileSystem, input.path, options);
  const transcript = input.format.name === 'espnet' ? undefined : listInput?.readAsHypotheses();
  return transcript?.entries.list ? transcript : undefined;
}

function findSiblingNbestList(
  fileSystem: FileSystem,
  path: string,
  options: LoadOptions,
): TranscriptInput | undefined {
  const stem = getStem(fileSystem.getBaseName(path));
  const listFiles = (fileSystem.listDirectory(fileSystem.getParent(path)) ?? []).filter(
    ({ name }) =>
      findNbestSystemStem(name) === stem &&
      (hasTranscriptExtension(name) || getExtension(name).endsWith('best')),
  );
  // A CTM omits empty entries, so any other format is preferred.
  const file = listFiles.find(({ name }) => getExtension(name) !== '.ctm') ?? listFiles.at(0);
  return file && new TranscriptInput(fileSystem, file.path, options);
}
