import { InputError } from '../base/problem.ts';
import { getRecordingId } from './fileNames.ts';
import type { FileSample } from './fileSample.ts';
import { validateFileType } from './fileValidation.ts';
import type { Format } from './format.ts';
import { startsWithJson } from './json/jsonDocuments.ts';
import { captionFormats } from './readers/captions.ts';
import { ctmFormat } from './readers/ctm.ts';
import { dialogueFormat } from './readers/dialogue.ts';
import { elanFormat } from './readers/elan.ts';
import { espnetFormat } from './readers/espnet.ts';
import { espnetJsonFormat } from './readers/espnetJson.ts';
import { icefallFormat } from './readers/icefall.ts';
import { jsonLinesFormat } from './readers/jsonLines.ts';
import { kaldiTextFormat } from './readers/kaldiText.ts';
import { lhotseFormat } from './readers/lhotse.ts';
import { manifestFormat } from './readers/manifest.ts';
import { mlfFormat } from './readers/mlf.ts';
import { plainLinesFormat, plainRecordingsFormat } from './readers/plainText.ts';
import { revNlpFormat } from './readers/revNlp.ts';
import { rttmFormat } from './readers/rttm.ts';
import { scoredListFormat } from './readers/scoredList.ts';
import { seglstFormat } from './readers/seglst.ts';
import { srilmFormat } from './readers/srilm.ts';
import { stmFormat } from './readers/stm.ts';
import { tableFormat } from './readers/table.ts';
import { textGridFormat } from './readers/textGrid.ts';
import { trnFormat } from './readers/trn.ts';
import { vendorJsonFormat } from './readers/vendorJson.ts';

const JSON_FORMATS = [
  jsonLinesFormat,
  seglstFormat,
  lhotseFormat,
  espnetJsonFormat,
  vendorJsonFormat,
  manifestFormat,
];
/** Formats with a distinctive syntax. A file is read with the first that matches. */
const STRICT_FORMATS = [
  textGridFormat,
  elanFormat,
  ...captionFormats,
  rttmFormat,
  mlfFormat,
  revNlpFormat,
  icefallFormat,
  srilmFormat,
  tableFormat,
  ctmFormat,
  stmFormat,
  trnFormat,
  scoredListFormat,
];
/** Almost any text fits these, so other kinds of file are ruled out first. */
const LOOSE_FORMATS = [dialogueFormat, kaldiTextFormat, plainLinesFormat, plainRecordingsFormat];
const FORMATS = [...JSON_FORMATS, ...STRICT_FORMATS, ...LOOSE_FORMATS, espnetFormat];

export const FORMAT_NAMES: readonly string[] = FORMATS.map((format) => format.name);

export function getFormatByName(name: string): Format {
  const format = FORMATS.find((candidate) => candidate.name === name);
  if (!format) {
    throw InputError.fromMessage(
      undefined,
      `Unknown format "${name}". Use ${FORMAT_NAMES.join(', ')}.`,
    );
  }
  return format;
}

/** Throws an `InputError` for an unsupported file type. */
export function detectFormat(sample: FileSample): Format {
  const candidates = startsWithJson(sample.source.text) ? JSON_FORMATS : STRICT_FORMATS;
  const getExtensionScore = (format: Format): number =>
    Number(sample.extension === `.${format.name}`);
  const strictFormat = candidates
    .toSorted((first, second) => getExtensionScore(second) - getExtensionScore(first))
    .find((format) => format.matchesSample(sample));
  if (strictFormat) {
    return strictFormat;
  }
  if (sample.lines.length === 0) {
    return kaldiTextFormat;
  }
  if (dialogueFormat.matchesSample(sample)) {
    return dialogueFormat;
  }
  validateFileType(sample);
  return kaldiTextFormat.matchesSample(sample) ? kaldiTextFormat : plainLinesFormat;
}

/** Detects the format that all files of `directory` share. */
export function detectDirectoryFormat(directory: string, samples: readonly FileSample[]): Format {
  const nonEmptySamples = samples.filter((sample) => sample.lines.length > 0);
  // Detecting each file's vendor would keep all of them parsed in memory. The reader rejects any
  // unknown JSON.
  const areJson =
    nonEmptySamples.length > 0 &&
    nonEmptySamples.every(({ source }) => startsWithJson(source.text));
  if (areJson && detectFormat(nonEmptySamples[0]) === vendorJsonFormat) {
    return vendorJsonFormat;
  }
  const formats = nonEmptySamples.map(detectFileFormatInDirectory);
  const strictFormat = formats.find((format) => !LOOSE_FORMATS.includes(format));
  if (!strictFormat) {
    const haveIds = formats.length > 0 && formats.every((format) => format === kaldiTextFormat);
    const textFormat = formats.includes(dialogueFormat) ? dialogueFormat : plainRecordingsFormat;
    return haveIds ? kaldiTextFormat : textFormat;
  }
  const mismatchIndex = formats.findIndex((format) => format !== strictFormat);
  if (mismatchIndex >= 0) {
    const matchingPath = nonEmptySamples[formats.indexOf(strictFormat)].source.path;
    const detail = `${matchingPath} is ${strictFormat.name.toUpperCase()} and ${nonEmptySamples[mismatchIndex].source.path} is not`;
    throw InputError.fromMessage(
      directory,
      `A directory's files must have one format, but ${detail}.`,
    );
  }
  return strictFormat;
}

/** A first field that equals the file's recording id is an id, even if it looks like a word. */
function detectFileFormatInDirectory(sample: FileSample): Format {
  const format = detectFormat(sample);
  const [{ fields }] = sample.lines;
  const startsWithRecordingId =
    fields.length > 1 && fields[0] === getRecordingId(sample.source.path);
  return format === plainLinesFormat && startsWithRecordingId ? kaldiTextFormat : format;
}
