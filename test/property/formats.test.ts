import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { InputError } from '../../src/core/base/problem.ts';
import { FORMAT_NAMES } from '../../src/core/formats/formatRegistry.ts';
import { unescapeHtkString } from '../../src/core/formats/readers/mlf.ts';
import { decodeCueText } from '../../src/core/formats/scanning/cueText.ts';
import { parseNumberSpan } from '../../src/core/formats/scanning/numbers.ts';
import { writeTranscript } from '../../src/core/formats/writeTranscript.ts';
import { discoverInputs } from '../../src/core/inputs/discovery/discoverInputs.ts';
import { loadInputs } from '../../src/core/inputs/loading/loadInputs.ts';
import {
  FIRST_WORD_ID,
  Markup,
  getWordSpan,
  type Transcript,
} from '../../src/core/transcript/transcript.ts';
import { TIMED_SAMPLES, TEXT_SAMPLES } from '../support/formatSamples.ts';
import { InMemoryFileSystem } from '../support/inMemoryFileSystem.ts';
import { parseTranscriptText, getEntryWords } from '../support/transcriptText.ts';

const RUN_OPTIONS = { seed: 2, numRuns: 1000 };

const SAMPLES = [
  'f 1 0.5 1 a(2) 0.9\nf 1 * * <ALT_BEGIN>\nf 1 2 1 b\nf 1 * * <ALT>\nf 1 2 1 @\nf 1 * * <ALT_END>\ng 1 0 1 c\n',
  'f a s 0 2.5 <o,f0> a { b / @ } c\nf a s 3 4.5 <noise> d\n',
  'a {b/{c/d} e} m^{r} (u1)\n(u2 -30)\n',
  'u1 a b\nu2\nu3 c\n',
  'u1-1 -2.5 a b\nu1-2 -3.5 a c\n',
  '1 open it\n\n3 shut it\n',
  'open it\n\nshut it\n',
  '{"utterance":"u1","words":[{"word":"a","begin":1}]}\n{"utterance":"u2","words":[]}\n',
  ...Object.values(TIMED_SAMPLES),
  ...TEXT_SAMPLES.map(([, text]) => text),
];
const NOISE_STRINGS = [
  ...' \t\n\r{}/@()*<>;\\-.0"é\u00a0',
  '',
  '😀',
  '1e999',
  ...',|:[]&',
  '\\u00e9',
  '-->',
  'f 1 * * <ALT>\n',
];

const corruptedText = fc
  .tuple(
    fc.constantFrom(...SAMPLES),
    fc.array(fc.tuple(fc.nat(1000), fc.nat(4), fc.constantFrom(...NOISE_STRINGS))),
  )
  .map(([sample, edits]) =>
    edits.reduce((text, [randomOffset, deleteCount, insertion]) => {
      const offset = randomOffset % (text.length + 1);
      return text.slice(0, offset) + insertion + text.slice(offset + deleteCount);
    }, sample),
  );

const UNESCAPERS: [RegExp, (written: string) => string][] = [
  [/json|manifest/, (written) => JSON.parse(`"${written}"`)],
  [/srt|vtt/, decodeCueText],
  [/mlf/, unescapeHtkString],
];

function assertSpelling(format: string, written: string, spelling: string) {
  const unescapedText = UNESCAPERS.find(([name]) => name.test(format))?.[1](written) ?? written;
  if (/ json|nlp/.test(format)) {
    // Punctuation and further pieces of a word are separate items, elsewhere in the file.
    assert.ok(
      unescapedText !== '' && spelling.includes(unescapedText),
      `${unescapedText} for ${spelling}`,
    );
  } else if (/table|icefall/.test(format)) {
    assert.equal(unescapedText.replace(/["\\]/g, ''), spelling.replace(/["\\]/g, ''));
  } else {
    assert.equal(unescapedText, spelling);
  }
}

function assertValidTranscript(transcript: Transcript) {
  const { entries, words, spellings, format } = transcript;
  entries.ids.forEach((_, entry) => {
    let depth = 0;
    for (let word = entries.wordOffsets[entry]; word < entries.wordOffsets[entry + 1]; word++) {
      const id = words.ids[word];
      const { source, start, end } = getWordSpan(transcript, word);
      const written = source.text.slice(start, end);
      if (id >= FIRST_WORD_ID) {
        assertSpelling(format, written, spellings[id]);
      } else {
        depth += Number(id === Markup.Open);
        assert.ok(depth > 0);
        depth -= Number(id === Markup.Close);
      }
    }
    assert.equal(depth, 0);
  });
  assert.equal(entries.wordOffsets.at(-1), words.ids.length);
}

function assertValidOrInputError(read: () => Transcript) {
  try {
    assertValidTranscript(read());
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
  }
}

describe('formats, on generated input', function () {
  this.timeout(30_000);

  it('every reader returns correct spans and balanced markup, or throws an InputError', async () => {
    const format = fc.option(fc.constantFrom(...FORMAT_NAMES), { nil: undefined, freq: 2 });
    await fc.assert(
      fc.property(corruptedText, format, (text, name) =>
        assertValidOrInputError(() => parseTranscriptText(text, 'input', { format: name })),
      ),
      { ...RUN_OPTIONS, numRuns: 20_000 },
    );
  });

  it('loading and discovery handle any two corrupted files', async () => {
    await fc.assert(
      fc.property(corruptedText, corruptedText, (ref, hyp) => {
        const fileSystem = new InMemoryFileSystem({ ref, hyp });
        assert.equal(discoverInputs(fileSystem, 'hyp').systems[0], 'hyp');
        assertValidOrInputError(
          () =>
            loadInputs(fileSystem, { references: ['ref'], systems: ['hyp'] }).systems[0].transcript,
        );
      }),
      RUN_OPTIONS,
    );
  });

  it('numbers are exactly those of Number()', async () => {
    await fc.assert(
      fc.property(fc.stringMatching(/^-?\d{1,10}(\.\d{0,10})?(e-?\d)?$/), (field) => {
        assert.equal(parseNumberSpan(` ${field} `, 1, field.length + 1), Number(field));
      }),
      RUN_OPTIONS,
    );
  });

  const spelling = fc.constantFrom(
    ...String.raw`go é 7 @ \@ { } / {a} {a/b} m^{r} f(2) (uh) <ALT> ;; "a" \ <s>`.split(' '),
  );
  const beginSeconds = fc.option(fc.nat(9), { nil: undefined });
  const utterances = fc
    .array(fc.array(fc.record({ spelling, beginSeconds })))
    .map((lists) => lists.map((words, index) => ({ id: `u${index}`, words })));
  for (const extension of ['.txt', '.ctm', '.trn', '.jsonl']) {
    it(`what is written as ${extension} reads back the same`, async () => {
      await fc.assert(
        fc.property(utterances, (written) => {
          const transcript = parseTranscriptText(
            writeTranscript(written, extension),
            `out${extension}`,
          );
          assert.deepEqual(
            transcript.entries.ids.map((id, entry) => [id, getEntryWords(transcript, entry)]),
            written.map(({ id, words }) => [id, words.map((word) => word.spelling)]),
          );
          assert.deepEqual(transcript.problems, []);
        }),
        RUN_OPTIONS,
      );
    });
  }

  const timedWords = fc
    .array(fc.tuple(fc.constantFrom('go', 'É', '7', 'a&b', 'stop.', '"a"'), fc.nat(3)), {
      minLength: 1,
    })
    .map((words) =>
      words.map(([spelling, gap], index) => ({
        spelling,
        beginSeconds: 4 * index + gap,
        durationSeconds: 0.5,
      })),
    );
  for (const extension of ['.srt', '.vtt', '.stm', '.json']) {
    it(`the segments written as ${extension} hold every word in order`, async () => {
      await fc.assert(
        fc.property(timedWords, (words) => {
          const text = writeTranscript([{ id: 'call', words }], extension);
          const transcript = parseTranscriptText(text, `call${extension}`);
          assert.deepEqual(
            transcript.entries.ids.flatMap((_, entry) => getEntryWords(transcript, entry)),
            words.map((word) => word.spelling),
          );
        }),
        RUN_OPTIONS,
      );
    });
  }

  it('channels, times and confidences are preserved if the format supports them', () => {
    const words = [{ spelling: 'go', beginSeconds: 1.25, durationSeconds: 0.5, confidence: 0.75 }];
    const written = ['A', 'B'].map((channel) => ({ id: 'call', channel, words }));
    for (const extension of ['.ctm', '.jsonl']) {
      const transcript = parseTranscriptText(writeTranscript(written, extension));
      const { beginSeconds: begins, durationSeconds, confidences } = transcript.words;
      assert.deepEqual(transcript.entries.channels, ['A', 'B']);
      assert.deepEqual([begins?.[1], durationSeconds?.[1], confidences?.[1]], [1.25, 0.5, 0.75]);
    }
    assert.equal(writeTranscript(written, '.txt'), 'call_A go\ncall_B go\n');
  });
});
