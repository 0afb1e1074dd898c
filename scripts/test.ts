// Usage: npm test -- [KIND | DIRECTORY | FILE]... [--grep PATTERN]
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runInExtensionHost } from '../test/editor/support/host.ts';
import { formatNoEditorWarning } from '../test/editor/support/testEditor.ts';
import { ROOT } from './project.ts';
import { runMocha, type TestSelection, type TestTotals } from './runMocha.ts';

const TEST_DIRECTORY = path.join(ROOT, 'test');
const EDITOR_TESTS = path.join(TEST_DIRECTORY, 'editor');
const HOST_TESTS = path.join(EDITOR_TESTS, 'host') + path.sep;

function findTestFiles(name: string): string[] {
  const location = [path.resolve(TEST_DIRECTORY, name), path.resolve(name)].find(existsSync);
  if (location === undefined) {
    throw new Error(`No tests called "${name}". Name a directory of test/ or a file.`);
  }
  if (statSync(location).isFile()) {
    return [location];
  }
  return readdirSync(location, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.test.ts'))
    .map((file) => path.join(location, file))
    .sort();
}

/** If `run` throws, that counts as one failure, and the other groups still run. */
async function runTestGroup(run: typeof runMocha, selection: TestSelection): Promise<TestTotals> {
  if (selection.files.length === 0) {
    return { passed: 0, failed: 0, skipped: 0 };
  }
  try {
    return await run(selection);
  } catch (error) {
    console.error(error);
    return { passed: 0, failed: 1, skipped: 0 };
  }
}

async function main(): Promise<boolean> {
  const { values, positionals } = parseArgs({
    options: { grep: { type: 'string', short: 'g' } },
    allowPositionals: true,
  });
  const files = [...new Set((positionals.length > 0 ? positionals : ['.']).flatMap(findTestFiles))];
  const hostFiles = files.filter((file) => file.startsWith(HOST_TESTS));
  const editorFiles = files.filter((file) => path.dirname(file) === EDITOR_TESTS);
  const otherFiles = files.filter((file) => ![...hostFiles, ...editorFiles].includes(file));

  const { grep } = values;
  const totals = [await runTestGroup(runMocha, { files: otherFiles, grep })];
  for (const file of editorFiles) {
    totals.push(await runTestGroup(runMocha, { files: [file], grep }));
  }
  totals.push(await runTestGroup(runInExtensionHost, { files: hostFiles, grep }));

  const [passed, failed, skipped] = (['passed', 'failed', 'skipped'] as const).map((status) =>
    totals.reduce((sum, groupTotals) => sum + groupTotals[status], 0),
  );
  console.log(`${formatNoEditorWarning()}${passed} passed, ${failed} failed, ${skipped} skipped`);
  return failed === 0 && passed + skipped > 0;
}

// An explicit exit, because a failed test may leave a worker or a browser running.
main().then(
  (succeeded) => process.stdout.write('', () => process.exit(succeeded ? 0 : 1)),
  (error: Error) => {
    console.error(error.message);
    process.exit(2);
  },
);
