import assert from 'node:assert/strict';
import { annotate } from '../../../src/core/confidence/prediction/annotation.ts';
import { describeContributions } from '../../../src/core/views/editor/confidenceReasons.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';

const ENGLISH = 'He turned sharply and faced the stranger across the table in the old kitchen.';
const SPANISH = 'La biblioteca cierra temprano porque mañana es fiesta en toda la ciudad.';

/** Whisper's JSON, with a segment for each of `texts`. Without `probability` it has no words. */
function createWhisperJson(
  texts: string[],
  { language = 'en', probability = undefined, logProbabilities = [] } = {},
) {
  const segments = texts.map((text, id) => ({
    id,
    start: 5 * id,
    end: 5 * id + 5,
    text: ` ${text}`,
    avg_logprob: logProbabilities[id] ?? -0.2,
    no_speech_prob: 0.01,
    compression_ratio: 1.4,
    words:
      probability &&
      text.split(' ').map((word, index, { length }) => ({
        word: ` ${word}`,
        start: 5 * id + (5 * index) / length,
        end: 5 * id + (5 * (index + 1)) / length,
        probability: probability - 0.05 * (index % 3),
      })),
  }));
  return JSON.stringify({ text: segments.map(({ text }) => text).join(''), segments, language });
}

function annotateDirectory(files: Record<string, string>) {
  const paths = Object.entries(files).map(([name, text]) => [`calls/${name}.json`, text]);
  return annotate(createTestEvaluation(Object.fromEntries(paths), { systems: ['calls'] }));
}

function getConfidences({ entries }, id: string): number[] {
  return [...entries]
    .filter((entry) => entry.id === id)
    .flatMap(({ words }) => words.map(({ confidence }) => confidence));
}

const computeMean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

describe("the confidences of Whisper's recordings", () => {
  const english = createWhisperJson([ENGLISH], { probability: 0.98 });
  const spanish = createWhisperJson([SPANISH], { language: 'es', probability: 0.6 });

  it('do not depend on the other files of the directory', () => {
    const together = annotateDirectory({ a: spanish, b: english, c: spanish, d: spanish });
    assert.deepEqual(
      getConfidences(together, 'b'),
      getConfidences(annotateDirectory({ b: english }), 'b'),
    );
    assert.deepEqual(
      getConfidences(together, 'c'),
      getConfidences(annotateDirectory({ c: spanish }), 'c'),
    );
  });

  it('are called calibrated only under the normalisations that were measured', () => {
    const isCalibrated = (normalize: string) =>
      annotate(createTestEvaluation({ 'a.json': english }, { systems: ['a.json'], normalize }))
        .source.isCalibrated;
    assert.deepEqual(['basic', 'english', 'none'].map(isCalibrated), [true, true, false]);
  });

  it('are low in a loop, although the decoder is sure of it', () => {
    const loop = createWhisperJson(
      Array(6).fill('and then we went to the house '.repeat(2).trim()),
      {
        probability: 0.99,
      },
    );
    const annotation = annotateDirectory({ good: english, loop });
    assert.ok(computeMean(getConfidences(annotation, 'loop')) < 0.4);
    assert.ok(computeMean(getConfidences(annotation, 'good')) > 0.9);
  });

  it('come from the segment scores where there are no words', () => {
    const annotation = annotateDirectory({
      clear: createWhisperJson([ENGLISH], { logProbabilities: [-0.1] }),
      unclear: createWhisperJson([ENGLISH], { logProbabilities: [-0.9] }),
    });
    const [clear, unclear] = ['clear', 'unclear'].map((id) =>
      computeMean(getConfidences(annotation, id)),
    );
    assert.ok(clear > 0.85 && unclear < clear - 0.15, `${clear} ${unclear}`);
  });

  it('are refused for files of different recordings, but not for two decodes of one', () => {
    const other = createWhisperJson([ENGLISH.replace('sharply', 'shortly')], { probability: 0.9 });
    assert.throws(
      () => annotate(createTestEvaluation({ 'a.json': english, 'b.json': spanish })),
      /another recording than a\.json.*give their directory/,
    );
    const { source } = annotate(createTestEvaluation({ 'a.json': english, 'b.json': other }));
    assert.ok(source.evidence.includes('other systems'));
  });
});

describe('the reasons for a confidence', () => {
  const context = {
    words: ['life'],
    recognizer: 'Whisper',
    decoderConfidence: 0.414,
    systems: ['knife', 'life', 'knife'].map((word, index) => ({
      system: `s${index}`,
      words: [word],
    })),
    nbest: [],
  };
  const describeFeatures = (...features) =>
    describeContributions(
      features.map(([feature, value, weight]) => ({ name: feature, feature, value, weight })),
      context,
    ).map(({ text }) => text);

  it('state what was observed', () => {
    assert.deepEqual(
      describeFeatures(
        ['decoder.confidence', 0.414, -1],
        ['systems.share', 0.33, -1],
        ['language.zipf', 2, -1],
      ),
      ['Whisper gave it 41%', 'two of three other systems heard “knife”', 'rare word'],
    );
  });

  it('omit a statement that the value contradicts', () => {
    assert.deepEqual(describeFeatures(['language.zipf', 7, -1], ['language.loop', 0, -1]), []);
  });
});
