import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { ROOT } from '../project.ts';

/** Pinned, so that a run is repeatable and needs the network only once. */
const DESKTOP_VERSION = '1.105.1';
const CACHE_DIRECTORY = path.join(ROOT, '.vscode-test');

/** A program and the arguments that always come first. */
export type Command = readonly [string, ...string[]];

function findOnPath(...names: string[]): string | undefined {
  const directories = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return names
    .flatMap((name) => directories.map((directory) => path.join(directory, name)))
    .find(existsSync);
}

function getPathFromEnvironment(variable: string): string | undefined {
  const value = process.env[variable];
  if (value && !existsSync(value)) {
    throw new Error(`${variable} names ${value}, which does not exist.`);
  }
  return value ? path.resolve(value) : undefined;
}

export function findChromium(): string | undefined {
  return (
    getPathFromEnvironment('MISHEARD_CHROMIUM') ??
    findOnPath('chromium', 'chromium-browser', 'google-chrome')
  );
}

/** Bypasses conda's wrapper script, which takes Node from the PATH and splits arguments. */
function findCondaCommand(prefix: string): Command | undefined {
  const entry = path.join(prefix, 'share/code-server/out/node/entry.js');
  return existsSync(entry) ? [path.join(prefix, 'bin/node'), entry] : undefined;
}

export function findCodeServer(): Command | undefined {
  const location = getPathFromEnvironment('MISHEARD_CODE_SERVER') ?? findOnPath('code-server');
  if (location === undefined) {
    return findCondaCommand(path.join(CACHE_DIRECTORY, 'code-server'));
  }
  const programPrefix = path.resolve(realpathSync(location), '../..');
  return findCondaCommand(location) ?? findCondaCommand(programPrefix) ?? [location];
}

function canUseDesktop(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, MISHEARD_CODE_SERVER } = process.env;
  const hasDisplay = process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY);
  return hasDisplay && !MISHEARD_CODE_SERVER;
}

/** The user's own `code` command. */
export function findInstalledDesktop(): string | undefined {
  const name = process.platform === 'win32' ? 'code.cmd' : 'code';
  return canUseDesktop() ? findOnPath(name) : undefined;
}

/** The executable of a private desktop VS Code, where one can be downloaded and shown. */
export async function downloadDesktop(): Promise<string | undefined> {
  if (!canUseDesktop()) {
    return undefined;
  }
  try {
    return await downloadAndUnzipVSCode({ version: DESKTOP_VERSION, cachePath: CACHE_DIRECTORY });
  } catch (error) {
    console.error(`Desktop VS Code could not be downloaded: ${String(error)}`);
    return undefined;
  }
}
