import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { createSeededRandom } from '../../src/core/numeric/random.ts';
import { DecodeGenerator } from './confidenceDecodes.ts';
import { createSample, type TrainingSample } from './confidenceExamples.ts';
import { createModernDecodes } from './confidenceModernDecodes.ts';
import { Sampler } from './confidenceSlices.ts';

/** Extracts the features of every training decode, or reads them if `cacheFile` exists. */
export function loadSamples(cacheFile: string | undefined): TrainingSample[] {
  if (cacheFile !== undefined && existsSync(cacheFile)) {
    return deserialize(readFileSync(cacheFile)) as TrainingSample[];
  }
  const random = createSeededRandom(1);
  const sampler = new Sampler(random);
  const decodes = [
    ...createModernDecodes(sampler),
    ...new DecodeGenerator(sampler).createDecodes(),
  ];
  const samples = decodes.map((decode, index) => {
    console.log(`Extracting decode ${index + 1} of ${decodes.length} (${decode.corpora[0]})`);
    return createSample(decode, random);
  });
  if (cacheFile !== undefined) {
    writeFileSync(cacheFile, serialize(samples));
  }
  return samples;
}
