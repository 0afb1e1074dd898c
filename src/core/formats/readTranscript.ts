import { TranscriptBuilder } from '../transcript/transcriptBuilder.ts';
import type { Source } from '../base/source.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { Format, ReadRequest } from './format.ts';
import { withDetectedNbestList } from './nbest/nbestDetection.ts';
import { detectDirectoryFormat, detectFormat, getFormatByName } from './formatRegistry.ts';
import { createFileSample } from './fileSample.ts';
import { hasNamedField, manifestFormat } from './readers/manifest.ts';
import { findNamedHeader, tableFormat } from './readers/table.ts';
import { listNamedTextColumns } from './tables/gridFormat.ts';
import { validateText } from './fileValidation.ts';

/** For each file of a directory, which may hold many thousands. */
const SAMPLED_LINES_PER_FILE = 20;

const LOST_CHARACTER_WARNING =
  'A character was lost here (U+FFFD), by the recogniser or through a wrong encoding. The word is read as written.';

export interface ReadOptions extends ReadRequest {
  /** One of `FORMAT_NAMES`. By default the format is detected from the content. */
  readonly format?: string;
  /** The directory that holds the sources. Several sources are always read as a directory. */
  readonly directory?: string;
}

/** Reads one file, or the files of one directory. Throws an `InputError` if they are invalid. */
export function readTranscript(sources: readonly Source[], options: ReadOptions = {}): Transcript {
  const path = options.directory ?? sources[0]?.path ?? '';
  const format = resolveSourceFormat(sources, options);
  const builder = new TranscriptBuilder(path, sources);
  for (const source of sources) {
    const start = source.text.indexOf('\ufffd');
    if (start >= 0) {
      builder.problems.add({ source, start, end: start + 1 }, 'warning', LOST_CHARACTER_WARNING);
    }
  }
  return withDetectedNbestList(format.read(builder, options));
}

/** The explicit `format` if there is one, or else the format detected from `sources` alone. */
export function resolveSourceFormat(sources: readonly Source[], options: ReadOptions): Format {
  const { format, directory } = options;
  sources.forEach(validateText);
  if (format !== undefined) {
    return getFormatByName(format);
  }
  const textColumns = listNamedTextColumns(options);
  if (textColumns.length > 0 && hasNamedField(sources[0], textColumns)) {
    return manifestFormat;
  }
  if (textColumns.length > 0 && findNamedHeader(sources[0], textColumns)) {
    return tableFormat;
  }
  if (directory === undefined && sources.length === 1) {
    return detectFormat(createFileSample(sources[0]));
  }
  const samples = sources.map((source) => createFileSample(source, SAMPLED_LINES_PER_FILE));
  return detectDirectoryFormat(directory ?? sources[0]?.path ?? '', samples);
}
