import path from 'node:path';
import * as v from 'valibot';
import { isReferenceName } from '../../core/index.ts';
import type { ChoiceStore } from '../choiceStore.ts';
import { getFilePath } from '../documents.ts';
import * as vscode from '../vscode.ts';

const REQUEST_SCHEMA = v.object({ file: v.string(), systems: v.optional(v.array(v.string())) });

export type CommandTarget = v.InferOutput<typeof REQUEST_SCHEMA>;

/** Resolves a command's arguments: files selected in the Explorer, or a request from the report. */
export function resolveCommandTarget(
  choiceStore: ChoiceStore,
  firstArgument: unknown,
  secondArgument: unknown,
): CommandTarget | undefined {
  if (v.is(REQUEST_SCHEMA, firstArgument)) {
    return firstArgument;
  }
  const clickedPath = firstArgument instanceof vscode.Uri ? getFilePath(firstArgument) : undefined;
  if (clickedPath === undefined || !Array.isArray(secondArgument)) {
    return clickedPath === undefined ? undefined : { file: clickedPath };
  }
  const otherPaths = secondArgument.flatMap(
    (uri) => (uri instanceof vscode.Uri && getFilePath(uri)) || [],
  );
  const selectedPaths = [...new Set([clickedPath, ...otherPaths])];
  const reference = selectedPaths.length > 1 ? selectedPaths.find(isReference) : undefined;
  const [file, ...systems] = selectedPaths.filter((selectedPath) => selectedPath !== reference);
  // A single selected file uses the discovered reference and systems.
  choiceStore.setSelection(file, {
    ...(reference && { reference }),
    ...(selectedPaths.length > 1 && { systems }),
  });
  return { file };
}

function isReference(file: string): boolean {
  return (
    /\.stm$/i.test(file) || (isReferenceName(path.basename(file)) && path.basename(file) !== 'text')
  );
}
