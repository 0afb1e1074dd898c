// Usage: node esbuild.js [OUTPUT_DIRECTORY] [--debug]
import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import esbuild from 'esbuild';
import { KERNEL_LIBRARY, writeKernels } from './scripts/kernels.js';
import { createThirdPartyNotices } from './scripts/notices.js';
import { NUMBER_NAME_ENTRY_POINTS, writeNumberLocales } from './scripts/numberNames.js';
import { PRONUNCIATION_SOURCES, writePronunciations } from './scripts/pronunciations.js';

const ROOT = import.meta.dirname;

const { values, positionals } = parseArgs({
  options: { debug: { type: 'boolean', default: false } },
  allowPositionals: true,
});
const outputDirectory = path.resolve(positionals[0] ?? path.join(ROOT, 'dist'));

const commonOptions = {
  bundle: true,
  minify: !values.debug,
  sourcemap: values.debug,
  metafile: true,
  outdir: outputDirectory,
  absWorkingDir: ROOT,
};

/** CommonJS, which Node starts sooner than an ES module. */
const nodeOptions = {
  ...commonOptions,
  platform: 'node',
  // Unlike their UMD builds, packages' ES modules can be bundled whole and pruned.
  mainFields: ['module', 'main'],
  define: { 'import.meta.dirname': '__dirname' },
  // The version in the oldest supported VS Code.
  target: 'node22',
  external: ['vscode'],
  // Its ES module needs `import.meta.url`, which CommonJS output lacks.
  alias: { 'onnxruntime-web': './node_modules/onnxruntime-web/dist/ort.node.min.js' },
};

const webviewOptions = { ...commonOptions, platform: 'browser', target: 'es2024' };

const BUILDS = [
  {
    ...nodeOptions,
    entryPoints: {
      cli: 'src/cli/launcher.ts',
      command: 'src/cli/main.ts',
      library: 'src/library/index.ts',
      worker: 'src/node/worker.ts',
      audioWorker: 'src/node/audio/audioWorker.ts',
      audioDecoders: 'src/node/audio/decoders.ts',
      verifier: 'src/node/inference/verifier.ts',
      verifierWorker: 'src/node/inference/verifierWorker.ts',
      encodings: 'src/node/encodings.ts',
      languageModel: 'src/core/text/language/languageModel.ts',
      chineseScripts: 'src/core/text/spoken/chineseScripts.ts',
      ...NUMBER_NAME_ENTRY_POINTS,
      screening: 'src/extension/screening.ts',
    },
  },
  {
    ...nodeOptions,
    entryPoints: { extension: 'src/extension/extension.ts' },
    // VS Code reads the module type from the root package.json, unless the extension is `.cjs`.
    outExtension: { '.js': '.cjs' },
  },
  { ...webviewOptions, entryPoints: { webview: 'webview/main.tsx' } },
  {
    // Answers the page's queries in an exported report, where there is no worker.
    ...webviewOptions,
    entryPoints: { storedReport: 'src/core/views/report/browsing/storedReport.ts' },
    globalName: 'storedReport',
  },
];

async function writeAssets(buildResults) {
  writeFileSync(path.join(outputDirectory, 'package.json'), '{ "type": "commonjs" }\n');
  writeNumberLocales(outputDirectory);
  for (const name of ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm']) {
    copyFileSync(
      path.join(ROOT, 'node_modules/onnxruntime-web/dist', name),
      path.join(outputDirectory, name),
    );
  }
  await writePronunciations(outputDirectory);
  const inputs = buildResults.flatMap((result) => Object.keys(result.metafile.inputs));
  const shippedFiles = [...inputs, ...PRONUNCIATION_SOURCES, KERNEL_LIBRARY].map((input) =>
    path.resolve(ROOT, input),
  );
  const notices = createThirdPartyNotices(shippedFiles);
  writeFileSync(path.join(outputDirectory, 'ThirdPartyNotices.txt'), notices);
}

await writeKernels()
  .then(() => Promise.all(BUILDS.map((options) => esbuild.build(options))))
  .then(writeAssets, () => {
    // The compiler has already printed the cause.
    process.exitCode = 1;
  });
