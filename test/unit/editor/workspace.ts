import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, SAMPLE_DIRECTORY } from '../../../scripts/project.ts';
import type { Commands, DocumentRequest } from '../../../src/core/index.ts';
import { createEngine } from '../../../src/node/engine/engine.ts';
import type { Queries } from '../../../src/protocol/engine.ts';

type Files = Record<string, string | Buffer>;
type RequestFields = Partial<DocumentRequest>;

/** Creates the worker's engine on a workspace folder with `files`. Any of them can be queried. */
export function createWorkspace(files: Files) {
  const directory = path.join(createTempDirectory('workspace'), 'a', 'b', 'c', 'project');
  const resolve = (name: string) => path.join(directory, name);
  const toName = (file: string) => path.relative(directory, file).replaceAll(path.sep, '/');
  const writeFiles = (newFiles: Files) => {
    for (const [name, text] of Object.entries(newFiles)) {
      mkdirSync(path.dirname(resolve(name)), { recursive: true });
      writeFileSync(resolve(name), text);
    }
  };
  writeFiles(files);
  const engine = createEngine({ reportProgress: () => undefined });
  const query = <Method extends keyof Queries>(
    name: string,
    method: Method,
    args: unknown[] = [],
    fields: RequestFields = {},
  ) => {
    const job = { id: 0, stopFlag: new Int32Array(1) };
    const request = {
      path: resolve(name),
      workspaceDirectory: directory,
      choice: {},
      settings: {},
      ...fields,
    };
    return engine.query(job, request, method, args) as ReturnType<Queries[Method]>;
  };
  const runCommand = <Name extends keyof Commands>(
    name: string,
    command: Name,
    options: object,
    fields?: RequestFields,
  ) => query(name, 'runCommand', [command, options], fields) as ReturnType<Commands[Name]>;
  /** The plan, with paths relative to the workspace folder. */
  const getPlan = (name: string, fields?: RequestFields) => {
    const { plan } = query(name, 'getStatus', [], fields);
    return {
      ...plan,
      system: toName(plan.system),
      reference: plan.reference && toName(plan.reference),
      siblings: plan.siblings.map(toName),
      referenceCandidates: plan.referenceCandidates.map(toName),
    };
  };
  return { engine, resolve, writeFiles, query, runCommand, getPlan };
}

/** The sample's text files, by name. */
export function readSampleFiles(): Record<string, string> {
  const names = readdirSync(SAMPLE_DIRECTORY).filter((name) => name !== 'audio');
  return Object.fromEntries(
    names.map((name) => [name, readFileSync(path.join(SAMPLE_DIRECTORY, name), 'utf8')]),
  );
}

export function createWhisperJson(text: string): string {
  return JSON.stringify({ text, segments: [{ start: 0, end: 9, text, avg_logprob: -0.2 }] });
}

export function createSrt(text: string): string {
  return `1\n00:00:00,000 --> 00:00:09,000\n${text}\n`;
}
