// Usage: npm run bench -- [PART]...
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { getSharedDataPath } from '../support/sharedData.ts';
import { benchEditor } from './editor.ts';
import { benchFeatures } from './features.ts';
import { benchExtremes, benchGrowth, benchScale, benchStart } from './growth.ts';
import { benchFusion, benchScoring } from './peers.ts';
import { benchReaders } from './readers.ts';
import { benchSpeakers, benchTerms } from './speakers.ts';
import { benchTranscript } from './transcript.ts';

const BENCHMARKS = {
  start: benchStart,
  score: benchScoring,
  fuse: benchFusion,
  speakers: benchSpeakers,
  terms: benchTerms,
  scale: benchScale,
  extremes: benchExtremes,
  features: benchFeatures,
  growth: benchGrowth,
  readers: benchReaders,
  editor: benchEditor,
  transcript: benchTranscript,
};

async function main(names: string[]) {
  const unknownName = names.find((name) => !(name in BENCHMARKS));
  if (unknownName) {
    throw new Error(`No part "${unknownName}". There are: ${Object.keys(BENCHMARKS).join(', ')}.`);
  }
  if (!existsSync(getSharedDataPath())) {
    throw new Error(`No corpora in ${getSharedDataPath()}. Set MISHEARD_DATA.`);
  }
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
  for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
    await BENCHMARKS[name]();
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
