import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli } from '../support/cli.ts';
import { getSharedDataPath } from '../support/sharedData.ts';

const FAULTS_DIRECTORY = getSharedDataPath('..', 'faults');
const CASES_PATH = path.join(FAULTS_DIRECTORY, 'cases.json');

/** Runs the commands of `faultCase` until one fails, and returns the result of the last one run. */
function runCommands(faultCase, outputPath: string) {
  let result;
  for (const commandLine of faultCase.command.split('; ')) {
    const args = commandLine.split(' ').map((arg) => (arg === 'OUT.txt' ? outputPath : arg));
    const directory = path.join(FAULTS_DIRECTORY, faultCase.folder);
    result = runCli(directory, args[0] === 'score' ? [...args, '--json'] : args);
    if (result.status !== 0) {
      break;
    }
  }
  return result;
}

function assertCounts(faultCase, systems) {
  for (const key of ['errors', 'referenceLength'].filter((name) => name in faultCase)) {
    assert.equal(systems[0][key], faultCase[key], key);
  }
  for (const { name, errors, referenceLength } of systems) {
    assert.ok(errors / referenceLength <= (faultCase.eachAtMost ?? Infinity), name);
  }
}

function assertOutput({ output, outputHas = [] }, text: string) {
  if (output !== undefined) {
    assert.equal(text.trim(), output);
  }
  for (const word of outputHas) {
    assert.ok(text.split(/\s+/).includes(word), `"${word}" is not in: ${text}`);
  }
}

function assertCase(faultCase) {
  const outputPath = path.join(createTempDirectory(), 'OUT.txt');
  const { status, stdout, stderr } = runCommands(faultCase, outputPath);
  if (faultCase.refusal || (faultCase.orRefusal && status !== 0)) {
    assert.equal(status, 1, stdout);
    assert.match(stderr, /\w+ \w+ \w+/);
    assert.doesNotMatch(stderr, /^\s+at /m, 'a stack trace is not a refusal');
    return;
  }
  assert.equal(status, 0, stderr);
  if ('errors' in faultCase || 'eachAtMost' in faultCase) {
    assertCounts(faultCase, JSON.parse(stdout).systems);
  }
  if ('output' in faultCase || 'outputHas' in faultCase) {
    assertOutput(faultCase, readFileSync(outputPath, 'utf8'));
  }
}

describe('inputs that are easily misread', () => {
  if (!existsSync(CASES_PATH)) {
    it.skip(`skipped: no ${CASES_PATH} (set MISHEARD_DATA)`);
    return;
  }
  for (const faultCase of JSON.parse(readFileSync(CASES_PATH, 'utf8'))) {
    it(`${faultCase.kind}: ${faultCase.folder}`, () => assertCase(faultCase));
  }
});
