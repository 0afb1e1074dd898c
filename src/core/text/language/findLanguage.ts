import type { FileSystem } from '../../base/fileSystem.ts';
import type { ExplicitSettings } from '../../settings/settingsSchema.ts';
import { detectLanguage } from './detectLanguage.ts';

/** Returns the language subtag of the BCP 47 `tag`: `pt` for `pt-BR`. */
export function getPrimaryLanguage(tag: string): string {
  return new Intl.Locale(tag).language;
}

/**
 * Returns the language subtag of the setting `language`, else the language of `writtenWords`, or
 * undefined if it cannot be detected reliably.
 */
export function findLanguage(
  context: { readonly settings: ExplicitSettings; readonly fileSystem: FileSystem },
  writtenWords: readonly string[],
): string | undefined {
  if (context.settings.language) {
    return getPrimaryLanguage(context.settings.language);
  }
  const detected = detectLanguage(context.fileSystem, writtenWords);
  return detected?.isReliable ? detected.language : undefined;
}
