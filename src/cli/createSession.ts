import { SETTINGS_SCHEMA, selectFiles, Session, type ExplicitSettings } from '../core/index.ts';
import { createSessionHost } from '../node/sessionHost.ts';
import type { CommonFlags } from './options.ts';
import { createTerminalProgress } from './terminalProgress.ts';
import { DiskFileSystem } from '../node/diskFileSystem.ts';

/** Shared by the sessions of a process, because a pipe can be read only once. */
const fileSystem = new DiskFileSystem();

/** Opens the session of a command. `systems` and `flags` override `misheard.json`. */
export function createSession(systems: readonly string[], flags: CommonFlags): Session {
  const host = createSessionHost({ fileSystem, progress: createTerminalProgress() });
  const selection = selectFiles(host.fileSystem, {
    references: flags.ref,
    systems,
    settings: extractSettings(flags),
    config: flags.config,
  });
  return new Session(host, selection);
}

export function extractSettings(flags: CommonFlags): ExplicitSettings {
  const isSetting = ([name, value]: [string, unknown]): boolean =>
    name in SETTINGS_SCHEMA.entries && value !== undefined;
  return Object.fromEntries(Object.entries(flags).filter(isSetting));
}
