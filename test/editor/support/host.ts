import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { createProfile } from '../../../scripts/editor/profile.ts';
import { stageExtension } from '../../../scripts/extensionPackage.ts';
import { createTempDirectory, ROOT } from '../../../scripts/project.ts';
import type { TestSelection, TestTotals } from '../../../scripts/runMocha.ts';
import { bundleForHost } from './bundleForHost.ts';
import { copySample } from './sample.ts';
import { findEditorForTests } from './testEditor.ts';

/** Runs mocha files inside the extension host of a real VS Code. */
export async function runInExtensionHost(
  selection: TestSelection & { isQuiet?: boolean },
): Promise<TestTotals> {
  const editor = await findEditorForTests('the tests in the extension host');
  if (editor === undefined) {
    // Their tests cannot be counted, because they load only in an editor.
    return { passed: 0, failed: 0, skipped: selection.files.length };
  }
  const resultFile = path.join(createTempDirectory('host'), 'totals.json');
  const [runner, ...files] = await bundleForHost([
    path.join(ROOT, 'scripts/runMocha.ts'),
    ...selection.files,
  ]);
  const isDesktop = editor.kind === 'desktop';
  await runTests({
    vscodeExecutablePath: isDesktop
      ? editor.executable
      : path.join(import.meta.dirname, 'launcher.js'),
    extensionDevelopmentPath: stageExtension(),
    extensionTestsPath: path.join(import.meta.dirname, 'hostSuite.cjs'),
    launchArgs: [copySample(), ...(isDesktop ? createProfile().args : [])],
    extensionTestsEnv: {
      MISHEARD_HOST_RUN: JSON.stringify({
        editor,
        runner,
        selection: { ...selection, files },
        resultFile,
      }),
    },
  });

  // A killed extension host reports success, so only the suite's own record counts.
  if (!existsSync(resultFile)) {
    throw new Error('The extension host ended before its tests did.');
  }
  const totals: TestTotals = JSON.parse(readFileSync(resultFile, 'utf8'));
  if (totals.passed + totals.failed === 0 && selection.grep === undefined) {
    throw new Error('No test ran in the extension host.');
  }
  return totals;
}
