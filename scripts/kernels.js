import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const SOURCES = 'src/assembly';
const OUTPUT = path.join(root, 'src/core/kernels/compiled.js');

/** Parts of its standard library are compiled into the kernels. */
export const KERNEL_LIBRARY = findPackageJSON('assemblyscript', import.meta.url);

const COMMON_FLAGS = [
  ...['--baseDir', root, '--outFile', 'kernel.wasm', '-O3', '--enable', 'simd'],
  // The kernels compute every index, and WebAssembly confines a wrong one to the kernel's memory.
  ...['--uncheckedBehavior', 'always', '--noAssert', '--use', 'abort=', '--runtime', 'stub'],
];

const KERNELS = {
  scanning: [],
  // Warning 112 is about vectors in exported functions, and these are exported only between files.
  acoustics: ['--disableWarning', '112'],
  learning: [],
  alignment: ['--use', `__alloc=${SOURCES}/alignment/arena/allocate`],
};

function computeFingerprint() {
  const sources = readdirSync(path.join(root, SOURCES), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => path.join(root, SOURCES, file));
  const hash = createHash('sha256').update(readFileSync(KERNEL_LIBRARY));
  [import.meta.filename, ...sources.sort()].forEach((file) => hash.update(readFileSync(file)));
  return `// Generated from ${SOURCES}: ${hash.digest('hex')}\n`;
}

async function compile(name, flags) {
  const { main } = await import('assemblyscript/asc');
  let bytes;
  const { error } = await main([`${SOURCES}/${name}/index.ts`, ...COMMON_FLAGS, ...flags], {
    stderr: process.stderr,
    writeFile: (_, contents) => void (bytes = contents),
  });
  if (error) {
    throw error;
  }
  return `export const ${name}Code = () => new Uint8Array([${bytes.join()}]);\n`;
}

/** Compiles the sources to WebAssembly, unless they are unchanged. */
export async function writeKernels() {
  let text = computeFingerprint();
  if (existsSync(OUTPUT) && readFileSync(OUTPUT, 'utf8').startsWith(text)) {
    return;
  }
  for (const [name, flags] of Object.entries(KERNELS)) {
    text += await compile(name, flags);
  }
  writeFileSync(OUTPUT, text);
}
