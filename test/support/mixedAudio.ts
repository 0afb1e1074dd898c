import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { openRecording, readAudioClip } from '../../src/core/audio/readAudio.ts';
import { DiskFileSystem } from '../../src/node/diskFileSystem.ts';
import { encodeWavText } from './signals.ts';

/**
 * Writes the noisy audio of an AN4 part. `partDirectory` contains the clean speech, the noises and
 * the mixing parameters.
 */
export function writeMixedAudio(partDirectory: string, outputDirectory: string) {
  const openPartRecording = (...names: string[]) =>
    openRecording(new DiskFileSystem(), path.join(partDirectory, ...names));
  for (const name of readdirSync(path.join(partDirectory, 'clean'))) {
    copyFileSync(path.join(partDirectory, 'clean', name), path.join(outputDirectory, name));
  }
  const [, ...rows] = readFileSync(path.join(partDirectory, 'mix.tsv'), 'utf8').trim().split('\n');
  for (const [id, cleanId, noiseFile, offset, gain] of rows.map((row) => row.split('\t'))) {
    const speech = readAudioClip(openPartRecording('clean', `${cleanId}.wav`), 0, Infinity).samples;
    const [noise] = openPartRecording('noise', noiseFile).read(
      Number(offset),
      Number(offset) + speech.length,
    );
    const mixed = speech.map((sample, index) => sample + (Number(gain) / 2 ** 16) * noise[index]);
    writeFileSync(path.join(outputDirectory, `${id}.wav`), encodeWavText([mixed]), 'latin1');
  }
}
