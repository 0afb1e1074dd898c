import assert from 'node:assert/strict';
import { analyzeRecording } from '../../../src/core/audio/conditions/analyzeRecording.ts';
import {
  CONDITION_MODEL_FILE,
  ConditionNetwork,
} from '../../../src/core/audio/conditions/conditionNetwork.ts';
import { DenseLayer } from '../../../src/core/audio/conditions/denseLayer.ts';
import {
  BAND_COUNT,
  computeSpectralFeatures,
  FEATURE_COUNT,
} from '../../../src/core/audio/conditions/spectralFeatures.ts';
import { attributeError } from '../../../src/core/evidence/acoustics/attribution.ts';
import { readAsset } from '../../../src/node/assets.ts';
import { createSeededRandom } from '../../support/random.ts';
import { synthesizeNoise } from '../../support/signals.ts';

describe('the condition network', () => {
  it('multiplies matrices of any size as a plain loop does', () => {
    const random = createSeededRandom(1);
    const createValues = (length) => Float32Array.from({ length }, () => random() - 0.5);
    for (const [rowCount, inputWidth, outputWidth] of [
      [1, 1, 1],
      [7, 5, 10],
      [4, 33, 64],
    ]) {
      const [inputs, weights, biases] = [
        rowCount * inputWidth,
        inputWidth * outputWidth,
        outputWidth,
      ].map(createValues);
      const outputs = new DenseLayer(weights, biases).apply(inputs);
      assert.equal(outputs.length, rowCount * outputWidth);
      outputs.forEach((actual, index) => {
        const [row, column] = [Math.floor(index / outputWidth), index % outputWidth];
        let expected = biases[column];
        for (let input = 0; input < inputWidth; input++) {
          expected += inputs[row * inputWidth + input] * weights[input * outputWidth + column];
        }
        assert.ok(Math.abs(actual - expected) < 1e-5);
      });
    }
  });

  it('has the mel levels of a direct Fourier transform', () => {
    const samples = synthesizeNoise({ seconds: 0.8 });
    const { values, referenceBels } = computeSpectralFeatures(samples);
    const toMel = (hertz) => Math.log(1 + hertz / 700);
    for (const frame of [1, 17, 38]) {
      const powers = new Array(BAND_COUNT).fill(0);
      for (let bin = 1; bin < 512; bin++) {
        let [real, imaginary] = [0, 0];
        for (let index = 0; index < 640; index++) {
          const weight = (1 - Math.cos((2 * Math.PI * (index + 0.5)) / 640)) / 640;
          real +=
            weight * samples[320 * frame - 160 + index] * Math.cos((Math.PI * bin * index) / 512);
          imaginary +=
            weight * samples[320 * frame - 160 + index] * Math.sin((Math.PI * bin * index) / 512);
        }
        const position =
          ((BAND_COUNT + 1) * (toMel(15.625 * bin) - toMel(50))) / (toMel(7800) - toMel(50));
        powers.forEach(
          (_, band) =>
            (powers[band] +=
              Math.max(0, 1 - Math.abs(position - band - 1)) * (real ** 2 + imaginary ** 2)),
        );
      }
      powers.forEach((power, band) =>
        assert.ok(
          Math.abs(values[frame * FEATURE_COUNT + band] + referenceBels - Math.log10(power)) < 1e-3,
        ),
      );
    }
  });

  it('gives the same tracks for a recording in parts as for the whole', () => {
    const samples = synthesizeNoise({ seconds: 170, rate: 8000 });
    const recording = {
      path: 'a',
      sampleRate: 8000,
      channelCount: 1,
      sampleCount: samples.length,
      read: (first, end) => [samples.slice(first, end)],
    };
    const network = new ConditionNetwork(readAsset(CONDITION_MODEL_FILE));
    const parts = [0, 1].flatMap((index) => [
      ...analyzeRecording(recording, undefined, network, { index, count: 2 }),
    ]);
    assert.deepEqual(Int8Array.from(parts), analyzeRecording(recording, undefined, network));
  });

  it('attributes no error to an absent condition, and at most the whole to all', () => {
    assert.deepEqual([...attributeError(new Array(9).fill(0))], new Array(9).fill(0));
    const total = attributeError(new Array(9).fill(1)).reduce((sum, fraction) => sum + fraction);
    assert.ok(total > 0.95 && total < 1);
  });
});
