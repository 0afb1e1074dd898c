// Rebuilds every built-in model from the corpora in MISHEARD_DATA.
// Usage: npm run models -- AUDIO_DIRECTORY
// AUDIO_DIRECTORY has `train/ID.wav` for each row of `causes/train/conditions.tsv`.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from '../project.ts';
import { DATA_DIRECTORY, TEMPORARY_DIRECTORY } from './confidenceSlices.ts';

const audioDirectory = path.resolve(process.argv[2] ?? '');
for (const directory of [DATA_DIRECTORY, path.join(audioDirectory, 'train')]) {
  if (!existsSync(directory)) {
    console.error(`No ${directory}. Usage: MISHEARD_DATA=DATA npm run models -- AUDIO_DIRECTORY`);
    process.exit(1);
  }
}

const cacheFlags = ['--cache', path.join(TEMPORARY_DIRECTORY, 'samples.bin')];
/** Each model's features may depend on those before it. */
const COMMANDS = [
  ['model:language'],
  ['model:conditions', DATA_DIRECTORY],
  ['model:confidence', ...cacheFlags],
  ['model:verifier', audioDirectory, ...cacheFlags],
  ['model:fusion'],
];

for (const [script, ...args] of COMMANDS) {
  execFileSync('npm', ['run', script, '--', ...args], { cwd: ROOT, stdio: 'inherit' });
}
