#!/usr/bin/env node
// Replaces VS Code's executable for `runTests`, with code-server and Chromium.
import { parseArgs } from 'node:util';
import { createProfile } from '../../../scripts/editor/profile.ts';
import { openBrowser } from './browser.ts';

const TIMEOUT_MS = 10 * 60_000;

async function launch() {
  const { values, positionals } = parseArgs({ strict: false });
  const { extensionDevelopmentPath, extensionTestsPath } = values;
  const { editor, selection } = JSON.parse(process.env.MISHEARD_HOST_RUN);
  const window = await openBrowser(editor, createProfile());
  // A benchmark's standard output is its table alone.
  const log = selection.isQuiet ? console.error : console.log;
  const finish = (code) => void window.close().finally(() => process.exit(code));

  setTimeout(() => {
    console.error('The tests in the extension host ran out of time.');
    finish(1);
  }, TIMEOUT_MS);
  window.page.on('crash', () => finish(1));
  await window.page.exposeFunction('codeAutomationLog', (_level, args) => log(...args));
  await window.page.exposeFunction('codeAutomationExit', finish);
  await window.load(positionals[0], { extensionDevelopmentPath, extensionTestsPath });
}

launch().catch((error) => {
  console.error(error);
  process.exit(1);
});
