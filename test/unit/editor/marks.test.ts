import assert from 'node:assert/strict';
import type { Side } from '../../../src/core/index.ts';
import { computeErrorMarks } from '../../../src/core/views/editor/errorMarks.ts';
import { FileView, type TextRange } from '../../../src/core/views/editor/fileView.ts';
import { computeConfidenceMarks } from '../../../src/core/views/editor/confidenceMarks.ts';
import { computeWordEvidence } from '../../../src/core/views/editor/wordEvidence.ts';
import { computeWordFacts } from '../../../src/core/views/editor/wordFacts.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';

const createPosition = (line: number, column: number) => ({ line, column });
const FULL_RANGE = { start: createPosition(1, 1), end: createPosition(1000, 1) };

/** Formats each mark as `error placement word: counterpart`. */
function formatMarks(
  files: Record<string, string>,
  file: string,
  side?: Side,
  range: TextRange = FULL_RANGE,
) {
  const lines = files[file].split('\n');
  return computeErrorMarks(new FileView(createTestEvaluation(files), file, side), [range]).map(
    ({ error, placement, range: { start, end }, counterpart }) => {
      const word = lines[start.line - 1].slice(start.column - 1, end.column - 1);
      return `${error} ${placement} ${word}: ${counterpart.join(' ')}`;
    },
  );
}

describe('error marks', () => {
  const files = {
    'ref.txt': 'u1 the Cat sat\nu2 go on home now\nu3 yes\nu4 stop it\n',
    'hyp.txt': 'u1 the hat sat down\nu2 go home\nu3\nu4 stop it\n',
  };

  it('puts each error on its word, or beside the nearest', () => {
    assert.deepEqual(formatMarks(files, 'hyp.txt'), [
      'substitution on hat: Cat',
      'insertion on down: ',
      'deletion before home: on',
      'deletion after home: now',
      'deletion after u3: yes',
    ]);
  });

  it('marks every word of a spoken number, and names the kind of error', () => {
    const numberFiles = {
      'ref.txt': 'u1 room 31\nu2 for it\n',
      'hyp.txt': 'u1 room twenty one\nu2 fore it\n',
    };
    const view = new FileView(
      createTestEvaluation(numberFiles, { normalize: 'whisper' }),
      'hyp.txt',
    );
    const marks = computeErrorMarks(view, [
      { start: createPosition(1, 1), end: createPosition(1, 19) },
    ]);
    assert.deepEqual(
      marks.map(({ range, counterpart }) => [range.start.column, counterpart]),
      [
        [9, []],
        [16, ['31']],
      ],
    );
    assert.equal(computeWordFacts(view, createPosition(1, 17)).word, 'twenty one');
    assert.equal(computeWordFacts(view, createPosition(2, 5)).alignment.kind, 'sound-alike');
  });

  it('mirrors them on the reference', () => {
    assert.deepEqual(formatMarks(files, 'ref.txt', 'reference'), [
      'substitution on Cat: hat',
      'insertion after sat: down',
      'deletion on on: ',
      'deletion on now: ',
      'deletion on yes: ',
    ]);
  });

  it('gives only those in range, also within one long line', () => {
    const longFiles = {
      'ref.txt': `u1 ${'a b '.repeat(5000)}\n`,
      'hyp.txt': `u1 ${'a x '.repeat(5000)}\n`,
    };
    const range = { start: createPosition(1, 4004), end: createPosition(1, 4043) };
    assert.deepEqual(
      formatMarks(longFiles, 'hyp.txt', 'hypothesis', range),
      Array(10).fill('substitution on x: b'),
    );
  });

  it('marks a word of several tokens once', () => {
    const hyphenFiles = {
      'ref.txt': 'u1 a state of the art tool\n',
      'hyp.txt': 'u1 a state-of-art tool\n',
    };
    assert.deepEqual(formatMarks(hyphenFiles, 'hyp.txt'), [
      'substitution on state-of-art: state of the art',
    ]);
  });

  it('marks nothing for the branch of an alternation that was not taken', () => {
    const alternationFiles = {
      'ref.trn': 'a { b / c } { uh / @ } d (u1)\n',
      'hyp.trn': 'a c x (u1)\n',
    };
    assert.deepEqual(formatMarks(alternationFiles, 'hyp.trn'), ['substitution on x: d']);
    const view = new FileView(createTestEvaluation(alternationFiles), 'ref.trn', 'reference');
    assert.equal(computeWordFacts(view, createPosition(1, 5)), undefined);
    assert.equal(computeWordFacts(view, createPosition(1, 9))?.alignment?.operation, 'correct');
  });

  it('finds a word in a CTM whose lines are out of order', () => {
    const ctmFiles = { 'ref.txt': 'u1 a b c\n', 'hyp.ctm': 'u1 1 2 1 c\nu1 1 1 1 b\nu1 1 0 1 x\n' };
    assert.deepEqual(
      formatMarks(ctmFiles, 'hyp.ctm', 'hypothesis', {
        start: createPosition(3, 1),
        end: createPosition(3, 20),
      }),
      ['substitution on x: a'],
    );
  });

  it('puts a fully deleted segment after the word before it', () => {
    const timedFiles = {
      'ref.stm': 'r 1 s 0 2 a b\nr 1 s 2 4 c d\nr 1 s 4 6 e\n',
      'hyp.ctm': 'r 1 0 1 a\nr 1 1 0.5 b\nr 1 5 0.5 e\n',
    };
    assert.deepEqual(formatMarks(timedFiles, 'hyp.ctm'), ['deletion after b: c d']);
  });
});

describe('confidence and facts of a word', () => {
  const files = {
    'ref.txt': 'u1 the cat sat\n',
    'a.ctm': 'u1 1 0 0.5 the 0.9\nu1 1 0.5 0.25 hat 0.3\n',
    'a.nbest.txt': 'u1-1 the hat\nu1-2 the cat\nu1-3 a hat\n',
    'b.txt': 'u1 the cat sat\n',
    'c.txt': 'u1 the bat sat\n',
  };
  const createView = (...systems: string[]) =>
    new FileView(createTestEvaluation(files, { systems, language: 'en' } as never), systems[0]);

  it('predicts confidence from agreement where the decoder gives none', () => {
    const marks = computeConfidenceMarks(createView('b.txt', 'a.ctm', 'c.txt'), [FULL_RANGE]);
    const [byAll, byOne, byTwo] = marks.map(({ confidence }) => confidence);
    assert.ok(byOne < byTwo && byTwo < byAll && byAll < 1);
  });

  it('marks and explains Chinese text character by character', () => {
    const texts = {
      'a.txt': 'u1 今天天汽很好\n',
      'b.txt': 'u1 今天天气很好\n',
      'c.txt': 'u1 今天天气很好\n',
    };
    const view = new FileView(createTestEvaluation(texts, { language: 'zh' } as never), 'a.txt');
    const lowMarks = computeConfidenceMarks(view, [FULL_RANGE]).filter(
      ({ confidence }) => confidence < 0.5,
    );
    assert.deepEqual(
      lowMarks.map(({ range }) => range),
      [{ start: createPosition(1, 7), end: createPosition(1, 8) }],
    );
    const getHoverConfidence = (column: number) =>
      computeWordEvidence(view, createPosition(1, column))!.predicted!.confidence;
    assert.equal(getHoverConfidence(7), lowMarks[0].confidence);
    assert.ok(getHoverConfidence(4) > 0.5);
  });

  it('gives as its first reason what the other systems heard', () => {
    const texts = {
      'a.txt': 'u1 pass the life\n',
      'b.txt': 'u1 pass the knife\n',
      'c.txt': 'u1 pass the knife\n',
    };
    const view = new FileView(createTestEvaluation(texts), 'a.txt');
    const [reason] = computeWordEvidence(view, createPosition(1, 14))!.predicted!.reasons;
    assert.deepEqual(reason, { text: 'both other systems heard “knife”', isAgainst: true });
  });

  it('collects the evidence on a word from every source', () => {
    const view = createView('a.ctm', 'b.txt', 'c.txt');
    const facts = {
      ...computeWordFacts(view, createPosition(2, 16))!,
      ...computeWordEvidence(view, createPosition(2, 16))!,
    };
    assert.equal(facts.word, 'hat');
    assert.equal(facts.alignment?.operation, 'substitution');
    assert.deepEqual(facts.confidence, { value: 0.3, name: 'decoder confidence', files: [] });
    assert.deepEqual(facts.times, { beginSeconds: 0.5, endSeconds: 0.75 });
    assert.deepEqual(facts.systems, [
      { system: 'b', words: ['cat'] },
      { system: 'c', words: ['bat'] },
    ]);
    assert.deepEqual(
      facts.nbest.map(({ words, entryCount }) => `${words} ${entryCount}`),
      ['hat 2', 'cat 1'],
    );
  });

  it('has none for an id', () => {
    assert.equal(computeWordFacts(createView('a.ctm'), createPosition(1, 1)), undefined);
  });
});
