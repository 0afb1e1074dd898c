import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { Aligner } from '../../src/core/alignment/aligner.ts';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { computeEditDistance } from '../support/editDistance.ts';
import { createSegments, formatStm } from '../support/speakerSegments.ts';

/** Off the grid of word times, so that no interval ends exactly where another begins. */
const COLLAR = 1.03;

function scoreSegments(reference, hypothesis, metric, settings = {}) {
  const files = { 'ref.stm': formatStm(reference), 'hyp.stm': formatStm(hypothesis) };
  const evaluation = createTestEvaluation(files, settings);
  return computeScoreResult(evaluation, { metrics: [metric] }).systems[0].metrics[metric];
}

function sumAll(values) {
  return values.reduce((sum, value) => sum + value, 0);
}

function listTimedWords({ begin, end, words }) {
  const duration = (end - begin) / words.length;
  return words.map((text, index) => ({
    text,
    begin: begin + index * duration,
    end: begin + (index + 1) * duration,
  }));
}

function joinBySpeaker(segments) {
  const groups = Map.groupBy(segments, ({ speaker }) => speaker);
  return Array.from(groups.values(), (group) => group.flatMap(listTimedWords));
}

/** The full table, in which only words that overlap within `collar` may pair. */
function computeTimedDistance(reference, hypothesis, collar) {
  let row = Array.from({ length: hypothesis.length + 1 }, (_, column) => column);
  for (const word of reference) {
    const next = [row[0] + 1];
    hypothesis.forEach((other, column) => {
      const midpoint = (other.begin + other.end) / 2;
      const overlaps = midpoint - collar < word.end && word.begin < midpoint + collar;
      const paired = overlaps ? row[column] + Number(word.text !== other.text) : Infinity;
      next.push(Math.min(paired, row[column + 1] + 1, next[column] + 1));
    });
    row = next;
  }
  return row.at(-1);
}

function listPermutations(items) {
  return items.length === 0
    ? [[]]
    : items.flatMap((item, index) =>
        listPermutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]),
      );
}

function searchPermutations(reference, hypothesis, collar) {
  const [references, streams] = [reference, hypothesis].map(joinBySpeaker);
  const indices = [...Array(Math.max(references.length, streams.length)).keys()];
  const totals = listPermutations(indices).map((order) =>
    sumAll(
      order.map((stream, index) =>
        computeTimedDistance(references[index] ?? [], streams[stream] ?? [], collar),
      ),
    ),
  );
  return Math.min(...totals);
}

function searchAssignments(reference, hypothesis, collar) {
  const streams = joinBySpeaker(hypothesis);
  const totals = Array.from({ length: streams.length ** reference.length }, (_, code) => {
    const getStream = (segment) => Math.floor(code / streams.length ** segment) % streams.length;
    const distances = streams.map((words, stream) => {
      const assigned = reference.filter((_, segment) => getStream(segment) === stream);
      return computeTimedDistance(assigned.flatMap(listTimedWords), words, collar);
    });
    return sumAll(distances);
  });
  return Math.min(...totals);
}

/** Every boundary is a whole second, so each second is scored whole. */
function searchDiarization(reference, hypothesis) {
  const listSpeakers = (segments, second) =>
    new Set(
      segments
        .filter(({ begin, end }) => begin <= second && second < end)
        .map(({ speaker }) => speaker),
    );
  const totals = listPermutations([0, 1, 2]).map((mapping) => {
    const errors = Array.from({ length: 40 }, (_, second) => {
      const [expected, actual] = [reference, hypothesis].map((segments) =>
        listSpeakers(segments, second),
      );
      const correct = [...expected].filter((speaker) => actual.has(mapping[speaker])).length;
      return Math.max(expected.size, actual.size) - correct;
    });
    return sumAll(errors);
  });
  return Math.min(...totals);
}

describe('the speaker metrics, against brute force', () => {
  for (const [metric, search, collar] of [
    ['cpwer', searchPermutations, Infinity],
    ['tcpwer', searchPermutations, COLLAR],
    ['orcwer', searchAssignments, Infinity],
    ['tcorcwer', searchAssignments, COLLAR],
    ['der', searchDiarization, 0],
  ]) {
    it(`${metric} has the fewest errors of any choice`, async () => {
      const property = fc.property(createSegments(), createSegments(), (reference, hypothesis) => {
        const settings = Number.isFinite(collar) ? { collar } : {};
        const { errors } = scoreSegments(reference, hypothesis, metric, settings);
        assert.equal(errors, search(reference, hypothesis, collar));
      });
      await fc.assert(property, { seed: 3, numRuns: 200 });
    });
  }

  it('computes the edit distance across stripes of 64 tokens', async () => {
    const tokens = fc.int32Array({ min: 0, max: 3, maxLength: 140, size: 'max' });
    const property = fc.property(tokens, tokens, (pattern, text) => {
      assert.equal(
        new Aligner().computeDistance(pattern, text),
        computeEditDistance(pattern, text),
      );
    });
    await fc.assert(property, { seed: 4 });
  });

  it('searches thirty streams greedily, says so, and finds a perfect assignment', () => {
    const reference = Array.from({ length: 90 }, (_, index) => ({
      speaker: index % 30,
      begin: index,
      end: index + 1,
      words: [`a${index}`, `b${index}`, 'c'],
    }));
    const hypothesis = reference.map((segment, index) => ({
      ...segment,
      speaker: (index * 7 + Math.floor(index / 30)) % 30,
      words: index === 0 ? ['x', 'b0', 'c'] : segment.words,
    }));
    const { errors, greedyRecordings } = scoreSegments(reference, hypothesis, 'orcwer');
    assert.deepEqual([errors, greedyRecordings], [1, 1]);
  });
});
