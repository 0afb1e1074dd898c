import { PROJECT_FILE_NAME } from './project.ts';
import { SETTINGS_SCHEMA } from './settingsSchema.ts';

/**
 * Rewrites the flags in `message` as keys of `misheard.json`, for a user who has no command line.
 * A message that already mentions that file is unchanged.
 */
export function replaceFlagsWithKeys(message: string): string {
  if (message.includes(PROJECT_FILE_NAME)) {
    return message;
  }
  return message.replace(/(?<![\w"-])--([a-z][a-z-]*)/g, (flag, name: string) => {
    const key = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    return key in SETTINGS_SCHEMA.entries ? `"${key}" in ${PROJECT_FILE_NAME}` : flag;
  });
}
