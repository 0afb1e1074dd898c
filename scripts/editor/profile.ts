import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../project.ts';

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'chat.disableAIFeatures': true,
  'extensions.ignoreRecommendations': true,
  // code-server saves automatically by default, which would hide unsaved edits and overwrite the
  // open files.
  'files.autoSave': 'off',
  'git.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
};

/** Temporary settings and extensions, isolated from the user's profile. */
export interface Profile {
  readonly directory: string;
  readonly args: readonly string[];
}

export function createProfile(settings: Record<string, unknown> = {}): Profile {
  const directory = createTempDirectory('p');
  const userDirectory = path.join(directory, 'User');
  mkdirSync(userDirectory);
  const json = JSON.stringify({ ...QUIET_SETTINGS, ...settings });
  writeFileSync(path.join(userDirectory, 'settings.json'), json);
  const extensionsDirectory = path.join(directory, 'extensions');
  return {
    directory,
    args: [`--user-data-dir=${directory}`, `--extensions-dir=${extensionsDirectory}`],
  };
}
