// Usage: node runFeatureJob.ts library|editor NAME, in the workload's directory. Prints the seconds
// from opening the files to the result.
import { createRequire } from 'node:module';
import path from 'node:path';
import { createEngine } from '../../src/node/engine/engine.ts';
import { FEATURE_JOBS, WORKLOAD_FILES } from './featureJobs.ts';
import { LIBRARY_PATH } from './measure.ts';

const [frontEnd, name] = process.argv.slice(2);
const { workload, settings = {}, library, editor } = FEATURE_JOBS[name];
const files = WORKLOAD_FILES[workload];
const misheard = createRequire(import.meta.url)(LIBRARY_PATH);

async function callLibrary([method, options]: [string, object]) {
  const target =
    method in misheard ? misheard : await misheard.openSession({ ...files, ...settings });
  target[method](options);
}

function queryEngine([method, ...args]: [string, ...unknown[]]) {
  const request = {
    path: path.resolve(files.systems[0]),
    workspaceDirectory: process.cwd(),
    choice: {},
    settings,
  };
  const job = { id: 1, stopFlag: new Int32Array(1) };
  createEngine({ reportProgress() {} }).query(job, request, method, args);
}

const start = performance.now();
await (frontEnd === 'library' ? callLibrary(library) : queryEngine(editor));
console.log((performance.now() - start) / 1000);
