import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { getErrorEvents } from '../../src/core/metrics/errors/errorEvents.ts';
import { FileView } from '../../src/core/views/editor/fileView.ts';
import { classifyWordError } from '../../src/core/views/editor/wordErrorKind.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

const readFirstCall = (name: string) =>
  readFileSync(getSharedDataPath('earnings21/train', name), 'utf8').split('\n')[0];

describeWithData('the kinds that hovers give in an earnings call', function () {
  this.timeout(120_000);
  for (const [name, side] of [
    ['google.txt', 'hypothesis'],
    ['rev-kaldi.txt', 'reference'],
  ] as const) {
    it(`are those of the whole call, for each wrong word of the ${side}`, () => {
      const evaluation = createTestEvaluation({
        'ref.txt': readFirstCall('ref.txt'),
        [name]: readFirstCall(name),
      });
      const view = new FileView(evaluation, name, side);
      const kinds = new Map();
      for (const { kind, steps } of getErrorEvents(evaluation, 0, 0).toReversed()) {
        steps.forEach((step) => kinds.set(view.tokenized.words[step[side]], kind));
      }
      kinds.delete(undefined);
      assert.ok(new Set(kinds.values()).size > 5);
      kinds.forEach((kind, word) => assert.equal(classifyWordError(view, 0, word), kind));
    });
  }
});
