import * as v from 'valibot';
import type { FileSystem } from '../../base/fileSystem.ts';
import { InputError } from '../../base/problem.ts';
import { getStem } from '../../formats/fileNames.ts';
import type { Transcript } from '../../transcript/transcript.ts';

/** A kind of JSON file that describes the tags of one NLP file, by tag id. */
interface AnnotationType<Value> {
  /** In a directory, `call.nlp` has the annotations `call` + `suffix`. */
  readonly suffix: string;
  readonly schema: v.GenericSchema<unknown, Record<string, Value>>;
  readonly example: string;
}

export const ENTITY_CLASSES: AnnotationType<{ entity_type: string }> = {
  suffix: '.wer_tag.json',
  schema: v.record(v.string(), v.object({ entity_type: v.string() })),
  example: '{"0": {"entity_type": "YEAR"}}',
};

export const READINGS: AnnotationType<{ candidates: { verbalization: string[] }[] }> = {
  suffix: '.norm.json',
  schema: v.record(
    v.string(),
    v.object({ candidates: v.array(v.object({ verbalization: v.array(v.string()) })) }),
  ),
  example: '{"0": {"candidates": [{"verbalization": ["twenty", "twenty"]}]}}',
};

/** Returns the annotations of each source of `reference`. `path` is a file or a directory. */
export function readNlpAnnotations<Value>(
  fileSystem: FileSystem,
  reference: Transcript,
  path: string,
  { suffix, schema, example }: AnnotationType<Value>,
): Record<string, Value | undefined>[] {
  if (reference.format !== 'nlp') {
    throw InputError.fromMessage(path, `Its tags need a reference in Rev's NLP format.`);
  }
  const isDirectory = fileSystem.listDirectory(path) !== undefined;
  if (!isDirectory && reference.sources.length > 1) {
    const message = `The reference has several files. Expected a directory with a NAME${suffix} for each.`;
    throw InputError.fromMessage(path, message);
  }
  return reference.sources.map((source) => {
    const filePath = isDirectory ? fileSystem.resolve(path, getStem(source.path) + suffix) : path;
    const parser = v.pipe(v.string(), v.parseJson(), schema);
    const result = v.safeParse(parser, fileSystem.readText(filePath));
    if (!result.success) {
      throw InputError.fromMessage(filePath, `Expected JSON such as ${example}.`);
    }
    return result.output;
  });
}
