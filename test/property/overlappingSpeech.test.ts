import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { countTotalErrors } from '../../src/core/alignment/errorCounts.ts';
import { createTestEvaluation, getErrorFraction } from '../support/createTestEvaluation.ts';
import { computeEditDistance } from '../support/editDistance.ts';
import { createSegments, formatStm } from '../support/speakerSegments.ts';

/** The words of each segment divide its time equally. */
function formatCtm(segments) {
  return segments
    .flatMap(({ begin, end, words }) => {
      const duration = (end - begin) / words.length;
      return words.map((word, index) => ({ word, duration, begin: begin + index * duration }));
    })
    .sort((a, b) => a.begin - b.begin)
    .map(({ word, begin, duration }) => `call 1 ${begin} ${duration} ${word}\n`)
    .join('');
}

describe('segments without word times against overlapping speech', () => {
  const TURNS = [
    { speaker: 0, begin: 0, end: 6, words: 'we should ship it on Friday'.split(' ') },
    { speaker: 1, begin: 2, end: 4, words: ['yes', 'agreed'] },
  ];
  const INTERRUPTED = [
    { speaker: 0, begin: 0, end: 2, words: ['we', 'should'] },
    { speaker: 1, begin: 2, end: 3, words: ['yes', 'agreed'] },
    { speaker: 0, begin: 3, end: 6, words: ['ship', 'it', 'on', 'Friday'] },
  ];
  const score = (reference, hypothesis, settings = {}) =>
    getErrorFraction(
      { 'ref.stm': formatStm(reference), 'hyp.stm': formatStm(hypothesis) },
      settings,
    );

  it('have no errors if they are correct, whichever side overlaps', () => {
    assert.equal(score(TURNS, INTERRUPTED), '0/8');
    assert.equal(score(INTERRUPTED, TURNS), '0/8');
    const text = 'call we should yes agreed ship it on Friday';
    assert.equal(getErrorFraction({ 'ref.stm': formatStm(TURNS), 'hyp.txt': text }), '0/8');
  });

  it('keep their errors, and their order with the settings nist and longForm', () => {
    const wrong = INTERRUPTED.with(1, { ...INTERRUPTED[1], words: ['yes', 'greed'] });
    assert.equal(score(TURNS, wrong), '1/8');
    assert.equal(score(TURNS, INTERRUPTED, { nist: true }), '4/8');
    assert.equal(score(TURNS, INTERRUPTED, { longForm: true }), '4/8');
  });

  it("have no errors as one correct segment for each speaker's words", async () => {
    const property = fc.property(createSegments(), (overlapping) => {
      const turns = overlapping.map((segment, index) => ({
        ...segment,
        begin: index,
        end: index + 1,
      }));
      const streams = Array.from(Map.groupBy(turns, ({ speaker }) => speaker).values(), (own) => ({
        ...own[0],
        end: 9,
        words: own.flatMap(({ words }) => words),
      }));
      assert.match(score(turns, streams), /^0\//);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('never have more errors than in their written order, and keep every word', async () => {
    const property = fc.property(createSegments(), createSegments(), (reference, hypothesis) => {
      const files = { 'ref.stm': formatStm(reference), 'hyp.stm': formatStm(hypothesis) };
      const evaluation = createTestEvaluation(files);
      fc.pre(evaluation.utteranceSet.pairingUnit !== 'segment');
      const { alignment, tokenized } = evaluation.systems[0];
      const [said, heard] = [reference, hypothesis].map((side) =>
        side.flatMap(({ words }) => words),
      );
      const reordered = Array.from(tokenized.words, (word) => heard[word]);
      const { errors } = countTotalErrors(alignment!);
      assert.deepEqual([...tokenized.words.toSorted()], [...heard.keys()]);
      assert.ok(errors <= computeEditDistance(said, heard));
      assert.ok(errors >= computeEditDistance(said, reordered));
    });
    await fc.assert(property, { seed: 2, numRuns: 300 });
  });
});

describe('timed words against overlapping segments', () => {
  const SEGMENTS = [
    { speaker: 0, begin: 0, end: 6, words: 'we should ship it on Friday'.split(' ') },
    { speaker: 1, begin: 2.2, end: 4.2, words: ['Yes,', 'agreed.'] },
  ];
  const FILES = { 'ref.stm': formatStm(SEGMENTS), 'hyp.ctm': formatCtm(SEGMENTS).toLowerCase() };

  it('have no errors if they are all correct', async () => {
    await fc.assert(
      fc.property(createSegments(), (segments) => {
        const files = { 'ref.stm': formatStm(segments), 'hyp.ctm': formatCtm(segments) };
        assert.match(getErrorFraction(files), /^0\//);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('have one error for a wrong word in the overlap', () => {
    const hypothesis = FILES['hyp.ctm'].replace('agreed', 'greed');
    assert.equal(getErrorFraction({ ...FILES, 'hyp.ctm': hypothesis }), '1/8');
  });

  it("follow sclite's rule with the setting nist", () => {
    assert.equal(getErrorFraction(FILES, { nist: true }), '4/8');
  });
});
