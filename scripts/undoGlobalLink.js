// To prepare `npm install --global git+URL`, npm runs a second install in a temporary clone, and
// that one inherits `--global`. It replaces the package's directory with a link to the clone, which
// npm then deletes, leaving no command. Putting the empty directory back lets the install finish.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import manifest from '../package.json' with { type: 'json' };

const { _PACOTE_NO_PREPARE_: preparingClone, npm_config_global_prefix: prefix } = process.env;

if (preparingClone && prefix) {
  const libraryDirectory = process.platform === 'win32' ? '' : 'lib';
  const directory = path.join(prefix, libraryDirectory, 'node_modules', manifest.name);
  if (
    existsSync(directory) &&
    realpathSync(directory) === path.dirname(realpathSync(import.meta.dirname))
  ) {
    unlinkSync(directory);
    mkdirSync(directory);
  }
}
