import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { haveSameIds } from '../../src/core/transcript/entryIds.ts';
import type { Transcript } from '../../src/core/transcript/transcript.ts';
import { formatEntries, parseTranscriptText } from '../support/transcriptText.ts';

const space = fc.constantFrom(' ', ' ', ' ', '\t', '  ', '\u00a0', '\u3000', '\u200b');
const letter = fc.constantFrom('a', 'b', 'é', '\u0120', '\u010a', '\u8080', '字', '😀', '#', ';');
// Lengths both below and above the maximum that the scanner caches.
const word = fc.string({ unit: letter, minLength: 1, maxLength: 16, size: 'max' });
const withTrailingSpace = (field: fc.Arbitrary<string>) =>
  fc.tuple(field, space).map((parts) => parts.join(''));

/** Asserts that each word's span contains its spelling, and that no spelling has two ids. */
function assertValidTranscript({ words, spellings, sources }: Transcript) {
  words.ids.forEach((id, index) =>
    assert.equal(sources[0].text.slice(words.starts[index], words.ends[index]), spellings[id]),
  );
  assert.equal(new Set(spellings).size, spellings.length);
}

function assertMatchesSplit(text: string) {
  const transcript = parseTranscriptText(text, 'text', { format: 'kaldi' });
  const expected = text
    .split(/\r\n?|\n/)
    .map((line) => line.split(/[\s\u200b]+/).filter(Boolean))
    .filter(([id]) => id && !id.startsWith(';;'))
    .map(([id, ...words]) => [`${id}:`, ...words].join(' '));
  assert.deepEqual(formatEntries(transcript), expected);
  assertValidTranscript(transcript);
}

/** Typed arrays are compared bit by bit, and WebAssembly's NaN has other bits than JavaScript's. */
function toPlainData({ words, ...rest }) {
  return {
    ...rest,
    words: Object.entries(words).map(([name, column]) => [
      name,
      name === 'speakers' ? column : [...column],
    ]),
  };
}

describe('scanning many lines at a time', () => {
  it('finds the words that splitting finds, across windows', async () => {
    const line = fc.tuple(
      fc.constantFrom('', '', '', ' ', ';;', '\n'),
      fc.array(withTrailingSpace(word), { maxLength: 12 }),
      fc.constantFrom('\n', '\n', '\r\n', '\r'),
    );
    const property = fc.property(fc.array(line, { maxLength: 1500, size: 'max' }), (lines) =>
      assertMatchesSplit(
        lines
          .map(([prefix, words, end], index) => `${prefix}u${index} ${words.join('')}${end}`)
          .join(''),
      ),
    );
    await fc.assert(property, { seed: 5, numRuns: 30 });
  });

  it('finds the plain lines that splitting finds, blank ones included', async () => {
    const line = fc.tuple(
      fc.constantFrom('', '', ' ', ';; '),
      fc.array(withTrailingSpace(word), { maxLength: 6 }),
      fc.constantFrom('\n', '\n', '\r\n', '\r'),
    );
    const ending = fc.constantFrom('', 'end', '\n'.repeat(40_000), `${'a '.repeat(20_000)}\n\nb\n`);
    const lines = fc.array(line, { maxLength: 2500, size: 'max' });
    const property = fc.property(lines, ending, (parts, end) => {
      const text = parts.flat(2).join('') + end;
      const transcript = parseTranscriptText(text, 'a.txt', { format: 'lines' });
      const lineWords = text.split(/\r\n?|\n/).map((row) => row.match(/[^\s\u200b]+/g) ?? []);
      const expected = lineWords
        .slice(0, lineWords.findLastIndex((words) => words.length > 0) + 1)
        .map((words, index) => [`${index + 1}:`, ...words].join(' '));
      assert.deepEqual(formatEntries(transcript), expected);
      assertValidTranscript(transcript);
    });
    await fc.assert(property, { seed: 9, numRuns: 20 });
  });

  it('reads lines and words with lengths near the window length', () => {
    for (const length of [32_700, 32_763, 32_764, 32_765, 32_768, 32_769, 70_000]) {
      const words = 'ab c '.repeat(length).slice(0, length);
      assertMatchesSplit(`u1 ${words}\nu2 ${'x'.repeat(length)} c\nu3 ab\nu4 é${words}`);
    }
  });

  it('assigns one id per word when the word cache is full', () => {
    const lines = Array.from({ length: 200_000 }, (_, line) => `u${line} w${line % 90_000} the\n`);
    assertMatchesSplit(lines.join(''));
  });

  it('finds a repeated id among many', () => {
    const lines = Array.from({ length: 5000 }, (_, line) => `speaker-${4999 - line} go\n`);
    assert.throws(
      () => parseTranscriptText(`${lines.join('')}speaker-123 on\n`),
      /Duplicate id "speaker-123", first on line 4877/,
    );
  });

  it('reports equal ids for two files only if they are equal', async () => {
    const id = fc.string({ unit: fc.constantFrom('0', '1'), minLength: 1, maxLength: 9 });
    const ids = fc.uniqueArray(id, { minLength: 1, maxLength: 2 });
    const readEntries = (entryIds: string[]) =>
      parseTranscriptText(entryIds.map((entryId) => `${entryId} go\n`).join(''), 'text', {
        format: 'kaldi',
      }).entries;
    const property = fc.property(ids, ids, (first, second) => {
      assert.ok(haveSameIds(readEntries(first), readEntries(first)));
      assert.equal(
        haveSameIds(readEntries(first), readEntries(second)),
        `${first}` === `${second}`,
      );
    });
    await fc.assert(property, { seed: 8, numRuns: 2000 });
  });

  // A file without line feeds is read line by line.
  it('reads a CTM as the line reader does', async () => {
    const withEdgeCases = (typical: fc.Arbitrary<string>, ...edgeCases: string[]) =>
      fc.oneof({ weight: 9, arbitrary: typical }, fc.constantFrom(...edgeCases));
    const decimal = fc
      .tuple(fc.double({ min: 0, max: 1, noNaN: true }), fc.integer({ min: 0, max: 17 }))
      .map(([value, digits]) => value.toFixed(digits));
    const number = withEdgeCases(
      decimal,
      '*',
      '-1',
      '1e-3',
      '0,5',
      '.5',
      '1.',
      '.',
      '1.2.3',
      '1.005',
      '',
    );
    const line = fc.tuple(
      withTrailingSpace(withEdgeCases(fc.constantFrom('call', 'call-2'), ';;', '#', 'é')),
      withTrailingSpace(withEdgeCases(fc.constant('A'), 'B', 'AB')),
      withTrailingSpace(number),
      withTrailingSpace(number),
      withTrailingSpace(
        withEdgeCases(word, '@', '<ALT_BEGIN>', '<ALT>', '<ALT_END>', '<unk>', 'a(2)', '\\@'),
      ),
      withEdgeCases(number, 'NA', ''),
      withEdgeCases(fc.constantFrom('', ' lex ann', ' lex bob'), ' fp ann 3', ' lex', ' ;; a b'),
    );
    const property = fc.property(fc.array(line, { maxLength: 1200, size: 'max' }), (lines) => {
      const [bulkResult, lineResult] = ['\n', '\r'].map((end) => {
        const text = lines.map((fields) => fields.join('') + end).join('');
        return { ...parseTranscriptText(text, 'a.ctm', { format: 'ctm' }), sources: undefined };
      });
      assert.deepEqual(toPlainData(bulkResult), toPlainData(lineResult));
    });
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });
});
