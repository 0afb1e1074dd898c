import assert from 'node:assert/strict';
import { createEngineFixture, FULL_RANGE } from './engineFixture.ts';

/** Returns each marked word of the one-line `files[name]`, followed by its label. */
function readMarks(files, name, type) {
  return createEngineFixture(files, name)
    .query('getMetricMarks', [[FULL_RANGE], [type]])
    .map(
      ({ range, label }) => files[name].slice(range.start.column - 1, range.end.column - 1) + label,
    );
}

describe('the marks of other metrics', () => {
  const FILES = {
    'ref.txt': 'u1 Well, is Anna here now? Yes.\n',
    'hyp.txt': 'u1 Well is anna here, now. Yes.\n',
  };

  it('show missing, inserted and substituted punctuation', () => {
    assert.deepEqual(readMarks(FILES, 'hyp.txt', 'punctuation'), [
      'Well[−,]',
      'here,[+,]',
      'now.→?',
    ]);
  });

  it('show wrong capitals', () => {
    assert.deepEqual(readMarks(FILES, 'hyp.txt', 'case'), ['anna→Anna']);
  });

  it('name the true speaker once for each run', () => {
    const files = {
      'ref.stm': 'm 1 ann 0 2 good morning all\nm 1 bob 2 4 hello there\n',
      'hyp.stm': 'm 1 s1 0 4 good morning all hello there\n',
    };
    assert.deepEqual(readMarks(files, 'hyp.stm', 'speakers'), ['hello', 'there⟨bob⟩']);
  });

  it('are absent where the reference cannot support them', () => {
    const files = { ...FILES, 'ref.txt': 'u1 well is anna here now yes\n' };
    for (const type of ['speakers', 'punctuation', 'case']) {
      assert.deepEqual(readMarks(files, 'hyp.txt', type), []);
    }
  });
});
