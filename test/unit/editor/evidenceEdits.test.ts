import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { computeAudioFeatures } from '../../../src/core/evidence/audioFeatures.ts';
import { computeLatticeFeatures } from '../../../src/core/evidence/latticeFeatures.ts';
import { resolvePlan } from '../../../src/core/inputs/plan.ts';
import { createEvaluation } from '../../../src/core/session/createEvaluation.ts';
import { DiskFileSystem } from '../../../src/node/diskFileSystem.ts';
import { EditorFileSystem } from '../../../src/node/engine/editorFileSystem.ts';
import { createKaldiLattice } from '../../support/lattices.ts';
import { synthesizeNoise, synthesizeVoice, encodeWavText } from '../../support/signals.ts';
import { createEngineFixture, FULL_RANGE } from './engineFixture.ts';

const createCtm = (id: string, word: string, end = 0.3) =>
  `${id} 1 0.1 0.1 a 0.9\n${id} 1 0.2 ${end} ${word} 0.4\n`;
const createWav = (samples: Float32Array) => Buffer.from(encodeWavText([samples]), 'latin1');
const FILES = {
  'a.ctm': createCtm('u1', 'cat') + createCtm('u2', 'cat'),
  'a.lat.txt': createKaldiLattice('u1') + createKaldiLattice('u2'),
  'audio/u1.wav': createWav(synthesizeVoice(120)),
  'audio/u2.wav': createWav(synthesizeVoice(220)),
};

/**
 * Computes features with one caching file system, and after each edit compares them with uncached
 * features.
 */
function createEditFixture() {
  const { resolvePath } = createEngineFixture(FILES, 'a.ctm');
  const readFiles: string[] = [];
  const cachingFileSystem = new (class extends EditorFileSystem {
    override readBytes(path, start, length) {
      readFiles.push(this.getBaseName(path));
      return super.readBytes(path, start, length);
    }

    override readText(path, encoding) {
      readFiles.push(this.getBaseName(path));
      return super.readText(path, encoding);
    }
  })(new Map());
  const settings = { audio: resolvePath('audio'), acousticScale: 0.1, frameShift: 0.01 };
  const computeFeatures = (fileSystem) => {
    const plan = resolvePlan(fileSystem, { systems: [resolvePath('a.ctm')], settings });
    const evaluation = createEvaluation(plan);
    readFiles.length = 0;
    const hypotheses = [evaluation.systems[0].tokenized];
    return [computeLatticeFeatures, computeAudioFeatures].map(
      (extractFeatures) => extractFeatures(evaluation, hypotheses)[0].values,
    );
  };
  let latestFeatures = computeFeatures(cachingFileSystem);
  /** Writes `content` to `name`, and returns the files that were read again. */
  return (name: string, content: string | Buffer) => {
    writeFileSync(resolvePath(name), content);
    assert.ok(cachingFileSystem.evictChanged());
    const expected = computeFeatures(new DiskFileSystem());
    assert.notDeepEqual(expected, latestFeatures);
    latestFeatures = computeFeatures(cachingFileSystem);
    assert.deepEqual(latestFeatures, expected);
    return [...new Set(readFiles)];
  };
}

describe('lattices and audio in the editor', () => {
  it('are not reread after a word edit, and only the affected audio is reread after a time edit', () => {
    const changeFile = createEditFixture();
    assert.deepEqual(changeFile('a.ctm', createCtm('u1', 'hat') + createCtm('u2', 'cat')), []);
    assert.deepEqual(changeFile('a.ctm', createCtm('u1', 'hat') + createCtm('u2', 'cat', 0.22)), [
      'u2.wav',
    ]);
  });

  it('are read again when they change', () => {
    const changeFile = createEditFixture();
    assert.deepEqual(changeFile('audio/u1.wav', createWav(synthesizeNoise())), ['u1.wav']);
    const swapped =
      createKaldiLattice('u1', ['<eps>', 'A', 'HAT', 'CAT']) + createKaldiLattice('u2');
    assert.deepEqual(changeFile('a.lat.txt', swapped), ['a.lat.txt']);
  });

  it('give new predictions when a file in the audio directory changes', () => {
    const project = { 'misheard.json': '{"audio": "audio"}' };
    const { query, resolvePath, engine } = createEngineFixture({ ...FILES, ...project }, 'a.ctm');
    const getEvidence = () => query('getWordEvidence', [{ line: 2, column: 15 }]);
    const [before, { revision }] = [getEvidence(), query('getStatus')];
    assert.ok(query('getConfidenceMarks', [[FULL_RANGE]]).length > 0);
    writeFileSync(resolvePath('audio/u1.wav'), createWav(synthesizeNoise()));
    engine.handleFileChanges([resolvePath('audio/u1.wav')]);
    assert.notDeepEqual(getEvidence(), before);
    assert.ok(query('getStatus').revision > revision);
  });
});
