import assert from 'node:assert/strict';
import { annotate } from '../../../src/core/confidence/prediction/annotation.ts';
import { writeAnnotation } from '../../../src/core/confidence/prediction/annotationText.ts';
import { getPrediction } from '../../../src/core/confidence/prediction/prediction.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { createSyntheticDecodes } from './syntheticDecodes.ts';

const SYSTEMS = { systems: ['a.ctm', 'b.txt', 'c.txt'] };

describe('scoring batches of utterances', () => {
  it('equals scoring each utterance alone, also after cached features are evicted', () => {
    const files = createSyntheticDecodes(1, 12_000);
    const [batched, individual] = [0, 1].map(() =>
      getPrediction(createTestEvaluation(files, SYSTEMS), 0),
    );
    batched.tokenized.entries.forEach((_, utterance) => batched.getConfidences(utterance));
    for (const utterance of [11_999, 6000, 301, 300, 7]) {
      for (const position of [0, 3, 5]) {
        assert.deepEqual(
          batched.getWordPrediction(utterance, position),
          individual.getWordPrediction(utterance, position),
        );
        assert.deepEqual(
          batched.getTopFeatures(utterance, position),
          individual.getTopFeatures(utterance, position),
        );
      }
    }
  });
});

describe('annotations as JSON lines', () => {
  it('hold any spelling, and each number to six decimal places', () => {
    const spellingWithEscapes = 'say"\\this';
    const files = {
      'a.ctm': `u"1 1 12.3456789 0 ${spellingWithEscapes} 0.5\nu"1 1 13 1 that 0.9\n`,
    };
    const annotation = annotate(createTestEvaluation(files, { normalize: 'none' }), {
      explain: true,
    });
    const lines = [...writeAnnotation(annotation, '.jsonl')].map((line) => JSON.parse(line));
    const [{ words }] = annotation.entries;
    const roundValue = (value: number) => Number(value.toFixed(6));
    assert.equal(words[0].spelling, spellingWithEscapes);
    assert.deepEqual(
      lines,
      words.map(({ spelling, beginSeconds, durationSeconds, prediction, topFeatures }) => ({
        utterance: 'u"1',
        channel: '1',
        word: spelling,
        begin: roundValue(beginSeconds),
        duration: durationSeconds,
        confidence: roundValue(prediction.confidence),
        causes: Object.fromEntries(
          prediction.causes.map(({ name, probability }) => [name, roundValue(probability)]),
        ),
        likeliestCause: prediction.likeliestCause,
        noKnownCause: roundValue(prediction.noKnownCause),
        cues: topFeatures.map(({ name, weight }) => ({ name, weight: roundValue(weight) })),
      })),
    );
  });
});
