import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../../../scripts/project.ts';
import { createEngine } from '../../../src/node/engine/engine.ts';
import type { InputChoice } from '../../../src/core/index.ts';
import type { Queries } from '../../../src/protocol/engine.ts';

export const FULL_RANGE = { start: { line: 1, column: 1 }, end: { line: 1e6, column: 1 } };

/**
 * Creates the worker's engine on `files` in a temporary directory, with `openedFile` as the open
 * document.
 */
export function createEngineFixture(files: Record<string, string | Buffer>, openedFile: string) {
  // Nested deeply enough that discovery does not reach other tests' directories.
  const directory = path.join(createTempDirectory('engine'), 'a', 'b', 'c', 'd');
  const resolvePath = (name: string) => path.join(directory, name);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(resolvePath(name)), { recursive: true });
    writeFileSync(resolvePath(name), text);
  }
  const engine = createEngine({ reportProgress: () => undefined });
  const query = <Method extends keyof Queries>(
    method: Method,
    args: unknown[] = [],
    choice: InputChoice = {},
  ) => {
    const job = { id: 0, stopFlag: new Int32Array(1) };
    const request = { path: resolvePath(openedFile), choice, settings: {} };
    return engine.query(job, request, method, args) as ReturnType<Queries[Method]>;
  };
  return { engine, resolvePath, query };
}

export function getTextInRange(text: string, { start, end }: typeof FULL_RANGE): string {
  return text.split('\n')[start.line - 1].slice(start.column - 1, end.column - 1);
}

/** Returns the position of the first occurrence of `word`. */
export function findPosition(text: string, word: string) {
  const lines = text.slice(0, text.indexOf(word)).split('\n');
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}
