import type { Settings } from '../settings/settings.ts';
import type { Source } from '../base/source.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { Tokenizer } from './tokenizer.ts';

export { detectDefaultUnit } from './units.ts';

/** Returns `previous`, which must have the same settings, if its rule files have not changed. */
export function createTokenizer(
  settings: Settings,
  fileSystem: FileSystem,
  previous?: Tokenizer,
): Tokenizer {
  const readRuleFile = (path: string | undefined): Source | undefined =>
    path === undefined ? undefined : { path, text: fileSystem.readText(path, settings.encoding) };
  const glm = readRuleFile(settings.glm);
  const replacements = readRuleFile(settings.replacements);
  const isCurrent =
    previous?.ruleFiles.glm?.text === glm?.text &&
    previous?.ruleFiles.replacements?.text === replacements?.text;
  return previous && isCurrent
    ? previous
    : new Tokenizer(settings, fileSystem, { glm, replacements });
}
