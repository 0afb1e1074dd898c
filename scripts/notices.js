import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';

const PACKAGE_DIRECTORY = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice|third_party_licen)/i;
const FREQUENCIES_NOTICE = path.join(import.meta.dirname, '../media/frequencies/NOTICE.txt');

/** `name` itself, or its files if it is a directory, relative to `directory`. */
function listFiles(directory, name) {
  const entryPath = path.join(directory, name);
  return statSync(entryPath).isDirectory()
    ? readdirSync(entryPath).map((file) => path.join(name, file))
    : [name];
}
/** The decoders' packages do not carry the notices of the C libraries that are compiled into them. */
const AUDIO_DECODER_NOTICE = [
  'dist/audioDecoders.js is a separate file, which you may replace. It contains:',
  'mpg123, copyright the mpg123 project (https://www.mpg123.de). Terms: https://spdx.org/licenses/LGPL-2.1-only.html',
  'codec-parser, copyright Ethan Halsall. Terms: https://spdx.org/licenses/LGPL-3.0-or-later.html',
  'libopus, libvorbis and libogg, copyright the Xiph.Org Foundation and others. Terms: https://spdx.org/licenses/BSD-3-Clause.html',
  'Their source and build scripts are at https://github.com/eshaz/wasm-audio-decoders.',
].join('\n');

function readNotice(directory) {
  const read = (name) => readFileSync(path.join(directory, name), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const licenceFiles = readdirSync(directory)
    .filter((file) => LICENCE_FILE.test(file))
    .flatMap((file) => listFiles(directory, file));
  const holder = author?.name ?? author ?? `the authors of ${name}`;
  const terms =
    licenceFiles.length > 0
      ? licenceFiles.map(read)
      : [`Copyright (c) ${holder}. Terms: https://spdx.org/licenses/${license}.html`];
  return [`${name} ${version} (${license})`, ...terms].join('\n\n');
}

/** The licences of the packages that the bundled files belong to. */
export function createThirdPartyNotices(bundledFiles) {
  const directories = new Set(
    bundledFiles.flatMap((file) => PACKAGE_DIRECTORY.exec(file)?.[0] ?? []),
  );
  // The package that carries CMU's dictionary leaves out CMU's own notice.
  const cmu = readFileSync(path.join(import.meta.dirname, 'cmudict-licence.txt'), 'utf8').trim();
  const frequencies = readFileSync(FREQUENCIES_NOTICE, 'utf8').trim();
  const trigrams = readFileSync(
    path.join(import.meta.dirname, 'pocketsphinx-licence.txt'),
    'utf8',
  ).trim();
  const notices = [
    ...[...directories].sort().map(readNotice),
    cmu,
    trigrams,
    frequencies,
    AUDIO_DECODER_NOTICE,
  ];
  const rule = `\n\n${'-'.repeat(80)}\n\n`;
  return ['Misheard includes the following software.', ...notices].join(rule) + '\n';
}
