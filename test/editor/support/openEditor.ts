import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron as electron } from 'playwright-core';
import { createProfile, type Profile } from '../../../scripts/editor/profile.ts';
import { createSpawnArguments } from '../../../scripts/editor/spawnArguments.ts';
import { packageExtension } from '../../../scripts/extensionPackage.ts';
import { createTempDirectory } from '../../../scripts/project.ts';
import { type EditorWindow, openBrowser } from './browser.ts';
import { Editor } from './editor.ts';
import { TIMEOUT_MS } from './waitUntil.ts';
import { findEditorForTests } from './testEditor.ts';

export interface OpenOptions {
  /** A directory or a `.code-workspace` file. */
  readonly directory: string;
  readonly isUntrusted?: boolean;
  /** Absolute, or relative to `directory`. */
  readonly file?: string;
  readonly settings?: Record<string, unknown>;
  readonly viewport?: { width: number; height: number };
}

const TEST_SETTINGS = {
  // Playwright cannot control native dialogs.
  'files.simpleDialog.enable': true,
  'window.dialogStyle': 'custom',
  'security.workspace.trust.startupPrompt': 'never',
};

let vsix: string | undefined;

async function openDesktop(
  executablePath: string,
  profile: Profile,
  extension: string,
  args: string[],
): Promise<EditorWindow> {
  const cli = resolveCliPathFromVSCodeExecutablePath(executablePath);
  const install = createSpawnArguments(cli, [...profile.args, '--install-extension', extension]);
  execFileSync(install.program, install.args, { shell: install.shell });
  const flags = ['--no-sandbox', '--skip-welcome', '--skip-release-notes'];
  const application = await electron.launch({
    executablePath,
    args: [...profile.args, ...flags, ...args],
  });
  return { page: await application.firstWindow(), close: () => application.close() };
}

/** A new editor with the packaged extension installed. Call it inside `describeInEditor`. */
export async function openEditor(options: OpenOptions): Promise<Editor> {
  const testEditor = await findEditorForTests(options.directory);
  assert.ok(testEditor, 'no editor was found');
  vsix ??= packageExtension(createTempDirectory('vsix'));
  const profile = createProfile({ ...TEST_SETTINGS, ...options.settings });
  const directory = path.resolve(options.directory);
  const files = options.file ? [path.resolve(directory, options.file)] : [];
  const { isUntrusted } = options;
  const trustFlags = isUntrusted ? [] : ['--disable-workspace-trust'];

  const window =
    testEditor.kind === 'desktop'
      ? await openDesktop(testEditor.executable, profile, vsix, [
          ...trustFlags,
          directory,
          ...files,
        ])
      : await openBrowser(testEditor, profile, { vsix, isUntrusted });
  try {
    const { page } = window;
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.setViewportSize(options.viewport ?? { width: 1400, height: 900 });
    if ('load' in window) {
      await window.load(directory, options.file ? { openFile: files[0] } : {});
    }
    const readySelector = options.file ? '.editor-instance .view-line' : '.explorer-folders-view';
    await page
      .locator(readySelector)
      .first()
      .waitFor({ timeout: 3 * TIMEOUT_MS });
    return new Editor(window);
  } catch (error) {
    await window.close();
    throw error;
  }
}
