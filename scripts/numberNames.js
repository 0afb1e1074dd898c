import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** English has rules of its own. */
const LOCALES = readdirSync(path.dirname(fileURLToPath(import.meta.resolve('n2words/de-DE'))))
  .filter((name) => name.endsWith('.js') && !name.startsWith('en-'))
  .map((name) => path.basename(name, '.js'))
  .sort();

/** One bundle for each locale of n2words, so that a run loads only its own. */
export const NUMBER_NAME_ENTRY_POINTS = Object.fromEntries(
  LOCALES.map((locale) => [`numbers/${locale}`, `n2words/${locale}`]),
);

export function writeNumberLocales(directory) {
  writeFileSync(path.join(directory, 'numbers', 'locales.txt'), LOCALES.join('\n'));
}
