import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import esbuild, { type Plugin } from 'esbuild';
import { ROOT } from '../../../scripts/project.ts';

/** Keeps `import.meta` pointing at each source file. */
const sourceLocationPlugin: Plugin = {
  name: 'source-location',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, (file) => ({
      loader: 'ts',
      contents: readFileSync(file.path, 'utf8')
        .replaceAll('import.meta.dirname', JSON.stringify(path.dirname(file.path)))
        .replaceAll('import.meta.url', JSON.stringify(pathToFileURL(file.path).href)),
    }));
  },
};

/**
 * The extension host provides `vscode` only to CommonJS. Returns the path of a CommonJS bundle for
 * each source file.
 */
export async function bundleForHost(sourceFiles: readonly string[]): Promise<string[]> {
  // Inside the checkout, so that the bundles find its packages.
  mkdirSync(path.join(ROOT, 'out'), { recursive: true });
  const outputDirectory = mkdtempSync(path.join(ROOT, 'out', 'host-'));
  process.once('exit', () => rmSync(outputDirectory, { recursive: true, force: true }));
  await esbuild.build({
    entryPoints: sourceFiles.map((file, index) => ({ in: file, out: String(index) })),
    outdir: outputDirectory,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    target: 'node22',
    external: ['vscode', 'mocha'],
    plugins: [sourceLocationPlugin],
  });
  return sourceFiles.map((_, index) => path.join(outputDirectory, `${index}.cjs`));
}
