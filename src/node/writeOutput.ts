import { InputError, isStandardStream, type OutputText } from '../core/index.ts';
import { readFileIdentity } from './fileVersion.ts';
import { writeAtomically } from './writeAtomically.ts';

/** Writes `text` to `path`. Throws if `path` is the same file as one that `listInputs` returns. */
export function writeOutput(
  path: string,
  text: OutputText,
  listInputs: () => readonly string[],
): void {
  if (isStandardStream(path)) {
    for (const chunk of typeof text === 'string' ? [text] : text) {
      process.stdout.write(chunk);
    }
    return;
  }
  const identity = readFileIdentity(path);
  if (
    identity !== undefined &&
    listInputs().some((input) => readFileIdentity(input) === identity)
  ) {
    throw InputError.fromMessage(path, 'is one of the inputs. Choose another name for the output.');
  }
  writeAtomically(path, text);
}
