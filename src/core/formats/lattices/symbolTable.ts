import { InputError, createProblem } from '../../base/problem.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import { LineScanner } from '../scanning/lineScanner.ts';

const TABLE_NAME = 'words.txt';
const TABLE_DIRECTORY = /^(graph|lang)/;
const MAX_ANCESTOR_LEVELS = 3;

/**
 * The nearest `words.txt`: in an ancestor directory of `latticePath`, or in its `graph` or `lang`
 * subdirectory.
 */
export function findSymbolTable(fileSystem: FileSystem, latticePath: string): string | undefined {
  let directory = latticePath;
  for (let level = 0; level < MAX_ANCESTOR_LEVELS; level++) {
    directory = fileSystem.getParent(directory);
    const subdirectories = (fileSystem.listDirectory(directory) ?? []).filter(
      ({ name, isDirectory }) => isDirectory && TABLE_DIRECTORY.test(name),
    );
    const path = [directory, ...subdirectories.map((entry) => entry.path)]
      .map((searchDirectory) => fileSystem.resolve(searchDirectory, TABLE_NAME))
      .find((candidatePath) => fileSystem.exists(candidatePath));
    if (path) {
      return path;
    }
  }
  return undefined;
}

/** Maps each number, as written, to its symbol. */
export function readSymbolTable(fileSystem: FileSystem, path: string): Map<string, string> {
  const source = { path, text: fileSystem.readText(path) };
  const symbols = new Map<string, string>();
  const line = new LineScanner(source.text);
  while (line.nextRecord()) {
    const symbol = line.getField();
    line.nextField();
    if (!Number.isInteger(line.parseNumber())) {
      const span = { source, start: line.lineStart, end: line.lineEnd };
      throw new InputError([createProblem(span, 'error', 'Expected "word number".')]);
    }
    symbols.set(line.getField(), symbol);
  }
  return symbols;
}
