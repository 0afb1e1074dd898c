import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { findPackageJSON } from 'node:module';
import manifest from '../package.json' with { type: 'json' };
import { ROOT, createTempDirectory } from './project.ts';

const VSIX_NAME = `${manifest.name}-${manifest.version}.vsix`;

const PACKAGED_ENTRIES = [
  'package.json',
  '.vscodeignore',
  'README.md',
  'CHANGELOG.md',
  'LICENSE',
  'media',
];

let stagedDirectory: string | undefined;

/**
 * Builds the extension once, in a temporary directory isolated from other builds and stale files.
 * Returns that directory.
 */
export function stageExtension(): string {
  if (stagedDirectory === undefined) {
    const directory = createTempDirectory('extension');
    for (const entry of PACKAGED_ENTRIES.filter((entry) => existsSync(path.join(ROOT, entry)))) {
      cpSync(path.join(ROOT, entry), path.join(directory, entry), { recursive: true });
    }
    execFileSync(process.execPath, [path.join(ROOT, 'esbuild.js'), path.join(directory, 'dist')]);
    stagedDirectory = directory;
  }
  return stagedDirectory;
}

/** Writes the .vsix into `outputDirectory` and returns its path. */
export function packageExtension(outputDirectory: string): string {
  const vsix = path.join(outputDirectory, VSIX_NAME);
  const flags = ['--no-dependencies', '--allow-missing-repository', '--no-rewrite-relative-links'];
  const vsce = path.join(path.dirname(findPackageJSON('@vscode/vsce', import.meta.url)!), 'vsce');
  execFileSync(process.execPath, [vsce, 'package', ...flags, '--out', vsix], {
    cwd: stageExtension(),
    stdio: 'pipe',
  });
  return vsix;
}
