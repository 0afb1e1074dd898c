import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { CLI_PATH } from '../support/cli.ts';

/** An entry of `cases.json`. The README beside it describes the keys. */
interface TestCase {
  name: string;
  command: string;
  outputFile?: string;
  modelFile?: string;
  builtInModelKeys?: string[];
  usesBuiltInModel?: boolean;
}

const FIXTURE_DIRECTORY = path.resolve(import.meta.dirname, '../fixtures/version1');
const RELATIVE_TOLERANCE = 1e-9;
/** For results that are 0 apart from floating-point error. */
const ABSOLUTE_TOLERANCE = 1e-12;
/** Matches the key paths of prose strings. They must be present, but their wording may change. */
const PROSE_KEY_PATH =
  /\.(message|verdict|caveat|reason|confidence|evidence\[\d+]|cues\[\d+]\.name)$/;

/** The error kinds that take their errors from those of version 1. */
const ADDED_KINDS = ['number', 'negation', 'term', 'name', 'loop', 'functionWord'];

const execFileAsync = promisify(execFile);

/** Copies the fixtures to a temporary directory and decompresses each `.gz` file. */
function extractFixtures(): string {
  const directory = fs.mkdtempSync(path.join(tmpdir(), 'misheard-version1-'));
  fs.cpSync(FIXTURE_DIRECTORY, directory, { recursive: true });
  for (const name of fs.globSync('**/*.gz', { cwd: directory })) {
    const file = path.join(directory, name);
    fs.writeFileSync(file.slice(0, -'.gz'.length), gunzipSync(fs.readFileSync(file)));
    fs.rmSync(file);
  }
  fs.mkdirSync(path.join(directory, 'actual'));
  return directory;
}

/** Asserts that `actual` has every key of `expected` with the same value. Allows extra keys. */
function assertContains(actual: unknown, expected: unknown, keyPath: string): void {
  const message = `${keyPath} is ${JSON.stringify(actual)}; expected ${JSON.stringify(expected)}`;
  if (Array.isArray(expected) && /(systems|pairs)\[\d+]\.kinds$/.test(keyPath)) {
    assertContainsKinds(actual, expected, keyPath);
  } else if (keyPath.endsWith('.kind') && ADDED_KINDS.includes(actual)) {
    assert.equal(typeof expected, 'string', message);
  } else if (Array.isArray(expected)) {
    assert.ok(Array.isArray(actual), `${keyPath} is not an array`);
    assert.equal(actual.length, expected.length, `${keyPath}.length differs`);
    expected.forEach((item, index) => {
      assertContains(actual[index], item, `${keyPath}[${index}]`);
    });
  } else if (typeof expected === 'object' && expected !== null) {
    assert.ok(typeof actual === 'object' && actual !== null, `${keyPath} is not an object`);
    for (const [childKey, value] of Object.entries(expected)) {
      assert.ok(childKey in actual, `${keyPath}.${childKey} is missing`);
      assertContains(Reflect.get(actual, childKey), value, `${keyPath}.${childKey}`);
    }
  } else if (typeof expected === 'number' && typeof actual === 'number') {
    const tolerance = Math.max(ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE * Math.abs(expected));
    assert.ok(Math.abs(actual - expected) <= tolerance, message);
  } else if (typeof expected === 'string' && PROSE_KEY_PATH.test(keyPath)) {
    assert.equal(typeof actual, 'string', message);
  } else {
    assert.equal(actual, expected, message);
  }
}

/** Asserts that the kinds of version 1 keep their names, and that all kinds have the same totals. */
function assertContainsKinds(actual, expected, keyPath: string): void {
  const getNames = (kinds) =>
    kinds.map(({ kind }) => kind).filter((kind) => !ADDED_KINDS.includes(kind));
  assert.deepEqual(getNames(actual).sort(), getNames(expected).sort(), keyPath);
  for (const key of Object.keys(expected[0] ?? {}).filter((name) => name !== 'kind')) {
    const sumValues = (kinds) => kinds.reduce((sum, total) => sum + total[key], 0);
    assertContains(sumValues(actual), sumValues(expected), `${keyPath}.${key}`);
  }
}

function parseJsonLines(text: string): unknown[] {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Omits a fusion model's `passes` and `calibration`, which depend on the built-in model. */
function getFeatureNames(modelText: string): unknown[] {
  const { kind, model } = JSON.parse(modelText);
  switch (kind) {
    case 'confidence':
      return (model.causeModel ?? model).cues;
    case 'fusion':
      return model.trained.passes.map(({ cues }: { cues: string[] }) => cues);
    case 'rescoring':
      return model.systems.map(({ features, words }: Record<string, [string, number][]>) =>
        [...features, ...words].map(([name]) => name),
      );
    default:
      return assert.fail(`Unknown model kind: ${kind}`);
  }
}

async function verifyCase(directory: string, testCase: TestCase): Promise<void> {
  const { name, command, outputFile, modelFile, builtInModelKeys = [] } = testCase;
  const readText = (...segments: string[]) =>
    fs.readFileSync(path.join(directory, ...segments), 'utf8');
  const args = command.split(' ');
  const { stdout } = await execFileAsync(process.execPath, [CLI_PATH, ...args], { cwd: directory });

  if (args.includes('--json')) {
    const actual = JSON.parse(stdout);
    const expected = JSON.parse(readText('expected', `${name}.json`));
    for (const key of builtInModelKeys) {
      for (const childKey of Object.keys(expected[key])) {
        assert.ok(childKey in actual[key], `stdout.${key}.${childKey} is missing`);
      }
      delete expected[key];
    }
    assertContains(actual, expected, 'stdout');
  }
  if (outputFile) {
    const actual = readText('actual', outputFile);
    const expected = readText('expected', outputFile);
    if (outputFile.endsWith('.jsonl')) {
      assertContains(parseJsonLines(actual), parseJsonLines(expected), outputFile);
    } else {
      assert.equal(actual, expected);
    }
  }
  if (modelFile) {
    const [actualNames, storedNames] = ['actual', 'models'].map(
      (parent) => new Set([getFeatureNames(readText(parent, modelFile))].flat(2)),
    );
    assert.deepEqual([...storedNames.difference(actualNames)], []);
  }
}

describe('version 1 of the stored formats', () => {
  const manifest = fs.readFileSync(path.join(FIXTURE_DIRECTORY, 'cases.json'), 'utf8');
  const testCases: TestCase[] = JSON.parse(manifest);
  const groups = Object.groupBy(testCases, ({ modelFile, usesBuiltInModel }) => {
    if (usesBuiltInModel) {
      return 'built-in models';
    }
    return modelFile ? 'training' : 'stored models, settings and JSON keys';
  });
  let directory: string;

  before(() => {
    directory = extractFixtures();
  });
  after(() => fs.rmSync(directory, { recursive: true, force: true }));

  for (const [title, groupCases = []] of Object.entries(groups)) {
    describe(title, () => {
      for (const testCase of groupCases) {
        it(testCase.name, () => verifyCase(directory, testCase));
      }
    });
  }
});
