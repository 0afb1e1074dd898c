import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createEngineFixture, FULL_RANGE } from './engineFixture.ts';

const REFERENCE = 'u1 the cat sat down\nu2 we walked home\n';
const FILES = { 'ref.txt': REFERENCE, 'hyp.txt': REFERENCE, 'other.txt': REFERENCE };

async function collectGarbage(): Promise<void> {
  setFlagsFromString('--expose-gc');
  await nextTurn();
  runInNewContext('gc')();
}

async function isFreed(reference: WeakRef<object>): Promise<boolean> {
  await collectGarbage();
  return reference.deref() === undefined;
}

describe('the engine over edits', () => {
  it('frees the evaluation that an edit outdates, and the last when the file is closed', async () => {
    const { engine, resolvePath, query } = createEngineFixture(FILES, 'hyp.txt');
    // Each evaluation has its own settings object, so a weak reference to it shows whether the
    // evaluation is retained. The tokenizer retains the first.
    const editWord = (word: string) => {
      engine.setText(resolvePath('hyp.txt'), REFERENCE.replace('cat', word));
      query('getConfidenceMarks', [[FULL_RANGE]]);
      query('getWordFacts', [{ line: 1, column: 9 }]);
      query('getWordEvidence', [{ line: 1, column: 9 }]);
      query('getFindings');
      return new WeakRef(query('getStatus').settings!);
    };
    const [, second, , last] = ['hat', 'bat', 'mat', 'rat'].map(editWord);
    assert.deepEqual([await isFreed(second), await isFreed(last)], [true, false]);
    engine.release(resolvePath('hyp.txt'));
    assert.ok(await isFreed(last));
  });

  it('retains no previous text, through its vocabulary or its ensembles', async () => {
    const padding = `u3 ${' '.repeat(500_000)}\n`;
    const { engine, resolvePath, query } = createEngineFixture(FILES, 'hyp.txt');
    const measureHeapAfterEdits = async (letter: string, count: number) => {
      for (let length = 20; length < 20 + count; length++) {
        engine.setText(
          resolvePath('hyp.txt'),
          REFERENCE.replace('cat', letter.repeat(length)) + padding,
        );
        assert.equal(query('getStatus').counts?.substitutions, 1);
        query('getConfidenceMarks', [[FULL_RANGE]]);
        assert.equal(query('getWordEvidence', [{ line: 1, column: 9 }])?.systems.length, 1);
      }
      await collectGarbage();
      return process.memoryUsage().heapUsed;
    };
    const initialHeap = await measureHeapAfterEdits('x', 5);
    assert.ok((await measureHeapAfterEdits('y', 50)) - initialHeap < 10 * padding.length);
  });

  it('counts and marks an edited crowdsourced table like a newly opened one', () => {
    const rows = [
      'u1\tann\tthe cat sat down',
      'u1\tbob\tthe hat sat',
      'u1\tcy\tcat sat down now',
      'u2\tdee\twe talked home',
      'u2\ted\twe walked home',
    ];
    const createTable = (tableRows: string[]) => `id\tworker\ttext\n${tableRows.join('\n')}\n`;
    const openTable = (text: string) =>
      createEngineFixture({ 'ref.txt': REFERENCE, 'crowd.tsv': text }, 'crowd.tsv');
    const getResults = ({ query }) => [
      query('getStatus').counts,
      query('getErrorMarks', [[FULL_RANGE]]),
    ];
    const edited = openTable(createTable(rows));
    assert.equal(edited.query('getStatus').counts?.errors, 5);
    assert.equal(edited.query('getStatus').counts?.referenceLength, 18);
    for (const text of [rows.with(1, 'u1\tbob\ta cat'), rows.slice(1), rows].map(createTable)) {
      edited.engine.setText(edited.resolvePath('crowd.tsv'), text);
      assert.deepEqual(getResults(edited), getResults(openTable(text)));
    }
  });
});
