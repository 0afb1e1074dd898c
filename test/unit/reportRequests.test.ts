import assert from 'node:assert/strict';
import { Report } from '../../src/core/views/report/report.ts';
import { createReply } from '../../src/extension/report/requests.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

const VIEW = { search: '', filter: null, sort: null };

function createConnection() {
  const report = new Report(createTestEvaluation({ 'ref.txt': 'u1 a b\n', 'a.txt': 'u1 a c\n' }));
  const calls: unknown[] = [];
  const host = {
    query: async (method, args) => {
      calls.push(method);
      return report[method](...args);
    },
    reveal: (location) => calls.push(location),
  };
  return { calls, send: (method, ...args) => createReply({ id: 7, method, args }, host), host };
}

describe('requests from the webview', () => {
  it('replies to a query with its id', async () => {
    const reply = await createConnection().send('findRowIndex', VIEW, 'u1');
    assert.deepEqual(reply, { type: 'result', id: 7, result: 0 });
  });

  it('reveals a word named by indices', async () => {
    const { send, calls } = createConnection();
    await send('reveal', { utterance: 0, row: 1, position: 1 });
    assert.deepEqual(calls, ['locateWord', { path: 'a.txt', line: 1, column: 6, length: 1 }]);
  });

  it('rejects requests that fail the schema, without querying the worker', async () => {
    const { send, calls, host } = createConnection();
    const replies = await Promise.all([
      send('constructor'),
      send('reveal', { path: 'a.txt', line: 1, column: 1, length: 1 }),
      send('getSlots', 'u1', -1, { search: '', filter: null }, 'full'),
      send('findUtteranceStarts', 'u1'),
      send('save', '../x.csv', ''),
      send('run', 'trainModel'),
      send('getUtterancePage', VIEW, 0, 1e6, 'full'),
    ]);
    assert.deepEqual(
      replies.map((reply) => reply!.type),
      Array(7).fill('failure'),
    );
    assert.equal(await createReply(null, host), undefined);
    assert.deepEqual(calls, []);
  });

  it('returns the error message of a failed request', async () => {
    const reply = await createConnection().send('reveal', { utterance: 0, row: 1, position: 5 });
    assert.deepEqual(reply, {
      type: 'failure',
      id: 7,
      message: 'That word is no longer in the file.',
    });
  });
});
