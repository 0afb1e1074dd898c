import assert from 'node:assert/strict';
import { discoverInputs } from '../../../src/core/inputs/discovery/discoverInputs.ts';
import { isTranscriptFile } from '../../../src/core/inputs/discovery/isTranscriptFile.ts';
import { InMemoryFileSystem } from '../../support/inMemoryFileSystem.ts';

const REFERENCE_TEXT = 'u1 go on now\nu2 shut the door\n';
const HYPOTHESIS_TEXT = 'u1 go in now\nu2 shut the door\n';
const UNRELATED_TEXT = 'u1 seven red hats\nu2 we can swim\n';

function discoverPaths(files: Record<string, string>, path: string) {
  const { references, systems } = discoverInputs(new InMemoryFileSystem(files), path);
  return [references, systems];
}

describe('discoverInputs', () => {
  it('excludes N-best lists, speaker tables and other data with the same ids', () => {
    const files = {
      '/a/ref.txt': REFERENCE_TEXT,
      '/a/x.txt': HYPOTHESIS_TEXT,
      '/a/y.txt': HYPOTHESIS_TEXT,
      '/a/y.nbest.txt': 'u1-1 go in now\n',
      '/a/speakers.txt': 'u1 ann\nu2 bob\n',
      '/b/ref.txt': UNRELATED_TEXT,
      '/b/x.txt': UNRELATED_TEXT,
    };
    const expected = [['/a/ref.txt'], ['/a/x.txt', '/a/y.txt']];
    assert.deepEqual(discoverPaths(files, '/a/x.txt'), expected);
    assert.deepEqual(discoverPaths(files, '/a/ref.txt'), expected);
  });

  it('includes systems from another directory only if its reference, if any, is the same', () => {
    const files = {
      '/a/ref.txt': REFERENCE_TEXT,
      '/a/x.txt': HYPOTHESIS_TEXT,
      '/b/ref.txt': REFERENCE_TEXT,
      '/b/x.txt': REFERENCE_TEXT.replace('the', 'a'),
      '/c/ref.txt': 'u1 go on now\n',
      '/c/x.txt': 'u1 go in now\n',
    };
    assert.deepEqual(discoverPaths(files, '/a/x.txt'), [['/a/ref.txt'], ['/a/x.txt', '/b/x.txt']]);
  });

  it('returns several references only if their words differ', () => {
    const files = {
      '/hyp.txt': HYPOTHESIS_TEXT,
      '/ref.txt': REFERENCE_TEXT,
      '/ref.trn': 'go on now (u1)\nshut the door (u2)',
    };
    assert.equal(discoverPaths(files, '/hyp.txt')[0].length, 1);
    assert.equal(
      discoverPaths({ ...files, '/ref2.txt': HYPOTHESIS_TEXT }, '/hyp.txt')[0].length,
      2,
    );
  });

  it('supports the directory layout of a Kaldi or ESPnet recipe', () => {
    const hypothesisPaths = ['/r/exp/a/decode/test/text', '/r/exp/b/decode/test/text'];
    const files = {
      '/r/data/dev/text': UNRELATED_TEXT,
      '/r/data/test/text': REFERENCE_TEXT,
      [hypothesisPaths[0]]: HYPOTHESIS_TEXT,
      [hypothesisPaths[1]]: HYPOTHESIS_TEXT,
    };
    assert.deepEqual(discoverPaths(files, hypothesisPaths[0]), [
      ['/r/data/test/text'],
      hypothesisPaths,
    ]);
  });

  it('resolves a per-recording file to its directory', () => {
    const fileSystem = new InMemoryFileSystem({
      '/ref/one.txt': 'go on now',
      '/ref/two.txt': 'shut the door',
      '/whisper/one.txt': 'go in now',
      '/whisper/two.txt': 'shut the door',
    });
    assert.partialDeepStrictEqual(discoverInputs(fileSystem, '/whisper/two.txt'), {
      opened: { path: '/whisper', role: 'system' },
      references: ['/ref'],
      systems: ['/whisper'],
    });
    assert.equal(isTranscriptFile(fileSystem, '/whisper/two.txt'), true);
  });

  it('finds the reference of an empty or invalid hypothesis file', () => {
    assert.deepEqual(discoverPaths({ '/hyp.txt': '', '/ref.txt': REFERENCE_TEXT }, '/hyp.txt')[0], [
      '/ref.txt',
    ]);
    assert.deepEqual(
      discoverPaths(
        { '/hyp.txt': HYPOTHESIS_TEXT + HYPOTHESIS_TEXT, '/ref.txt': REFERENCE_TEXT },
        '/hyp.txt',
      )[0],
      ['/ref.txt'],
    );
  });

  it('reads fewer than 100 files of a directory of 5,000', () => {
    const notes = Array.from({ length: 5000 }, (_, index) => [`/n${index}.txt`, 'a note']);
    const fileSystem = new InMemoryFileSystem({
      ...Object.fromEntries(notes),
      '/x.txt': HYPOTHESIS_TEXT,
      '/ref.txt': REFERENCE_TEXT,
    });
    assert.deepEqual(discoverInputs(fileSystem, '/x.txt').references, ['/ref.txt']);
    assert.ok(fileSystem.reads.length < 100);
  });
});

describe('isTranscriptFile', () => {
  it('returns false for ordinary files, even with a sibling reference', () => {
    const files = {
      '/ref.txt': 'open the door\nshut it',
      '/mine.txt': 'open the door\nshot it',
      '/keyed.txt': UNRELATED_TEXT,
      '/notes.txt': 'buy more milk\ncall home',
      '/log.txt': '2024-01-05 server has started\n2024-01-06 server has stopped',
      '/package.json': '{"name": "a"}',
    };
    const fileSystem = new InMemoryFileSystem(files);
    const transcriptPaths = Object.keys(files).filter((path) => isTranscriptFile(fileSystem, path));
    assert.deepEqual(transcriptPaths, ['/ref.txt', '/mine.txt', '/keyed.txt']);
  });
});
