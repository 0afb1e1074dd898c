// Writes dist/library.d.ts: the library's declarations in one file, which imports no package.
import { globSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const ROOT = path.resolve(import.meta.dirname, '..');
const OUTPUT = path.join(ROOT, 'dist/library.d.ts');

const getChangeTime = (file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;

const sources = globSync('src/{core,library}/**/*.ts', { cwd: ROOT });
const outputTime = getChangeTime(OUTPUT);
if (sources.some((file) => getChangeTime(path.join(ROOT, file)) >= outputTime)) {
  const { generateDtsBundle } = await import('dts-bundle-generator');
  const entry = {
    filePath: path.join(ROOT, 'src/library/index.ts'),
    libraries: { inlinedLibraries: ['valibot'] },
    output: { exportReferencedTypes: false, noBanner: true },
  };
  mkdirSync(path.dirname(OUTPUT), { recursive: true });
  writeFileSync(OUTPUT, generateDtsBundle([entry])[0]);
}
