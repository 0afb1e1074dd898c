import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeTranscript } from '../../src/core/formats/writeTranscript.ts';
import { createFusedTranscript } from '../../src/core/fusion/output/fusedTranscript.ts';
import { createTempDirectory } from '../support/cli.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { fuseToLines } from '../support/fuseToLines.ts';
import { injectErrors, generateRandomTokens, createSeededRandom } from '../support/random.ts';
import { describeWithSctk } from '../support/sctk.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

/** rover's memory grows with the square of a chunk's length. */
const MEMORY_LIMITED_COMMAND = 'ulimit -v 2000000 && exec sctk rover "$@"';

function runRover(files, { method, alpha, nullConfidence }) {
  const cwd = createTempDirectory(files);
  const inputs = Object.keys(files).flatMap((name) => ['-h', name, 'ctm']);
  const flags = `-o out.ctm -f 0 -m ${method} -a ${alpha} -c ${nullConfidence}`.split(' ');
  const { status, stderr } = spawnSync(
    'sh',
    ['-c', MEMORY_LIMITED_COMMAND, 'sh', ...inputs, ...flags],
    {
      cwd,
    },
  );
  assert.equal(status, 0, String(stderr));
  return readFileSync(path.join(cwd, 'out.ctm'), 'utf8');
}

/** Begin times are compared separately, because rover's may decrease and ours never do. */
function assertMatchesRover(expectedText, files, settings) {
  const parseRows = (text) =>
    text
      .split('\n')
      .map((line) => line.split(' '))
      .filter(([, , , , word]) => word && word !== '@');
  const fused = createFusedTranscript(createTestEvaluation(files, { nist: true, ...settings }));
  const actual = parseRows(writeTranscript(fused, '.ctm'));
  const expected = parseRows(expectedText);
  const extractWords = (rows) => rows.map(([id, , , , word]) => `${id.toLowerCase()} ${word}`);
  assert.deepEqual(extractWords(actual), extractWords(expected));
  let maxBeginSeconds = 0;
  expected.forEach(([id, channel, begin, duration, , confidence], index) => {
    const isSameRecording = id === expected[index - 1]?.[0] && channel === expected[index - 1][1];
    maxBeginSeconds = Math.max(isSameRecording ? maxBeginSeconds : 0, Number(begin));
    [maxBeginSeconds, duration, undefined, confidence < 0 ? undefined : confidence].forEach(
      (value, column) => {
        assert.ok(
          value === undefined || Math.abs(actual[index][column + 2] - value) < 0.0011,
          `${actual[index]} is not ${expected[index]}`,
        );
      },
    );
  });
}

/** Every recording ends with a pause and a common word, which avoids rover's defects. */
function createRandomSystems(
  seed,
  { systems, recordings, length, vocabulary, pauses, isPadded = true },
) {
  const random = createSeededRandom(seed);
  const getRandomInteger = (count) => Math.floor(random() * count);
  const texts = Array.from({ length: systems }, () => '');
  for (let recording = 0; recording < recordings; recording++) {
    const referenceTokens = generateRandomTokens(random, 1 + getRandomInteger(length), vocabulary);
    const errorRate = 0.1 + 0.6 * random();
    texts.forEach((_, system) => {
      const formatLine = (begin, duration, word) =>
        `r${1000 + recording} a ${begin.toFixed(2)} ${duration.toFixed(2)} ${word} ${(1 + getRandomInteger(9)) / 10}\n`;
      let time = 0;
      for (const token of [
        ...injectErrors(random, referenceTokens, errorRate, vocabulary),
        referenceTokens[0],
      ]) {
        const duration = pauses ? (1 + getRandomInteger(5)) / 10 : 0.25;
        texts[system] += formatLine(time, duration, `w${token}`);
        time += duration + (random() < pauses ? getRandomInteger(25) / 10 : 0);
      }
      texts[system] += isPadded ? formatLine(time, 9000 - time, 'end') : '';
    });
  }
  return Object.fromEntries(texts.map((text, system) => [`s${system}.ctm`, text]));
}

const VOTING_SETTINGS = [
  { method: 'meth1', alpha: 1, nullConfidence: 0 },
  { method: 'meth1', alpha: 0.2, nullConfidence: 0.8 },
  { method: 'avgconf', alpha: 0.5, nullConfidence: 0.3 },
  { method: 'avgconf', alpha: 0, nullConfidence: 0.5 },
  { method: 'maxconf', alpha: 0.7, nullConfidence: 0.6 },
];

describeWithSctk("fuse --nist against NIST's rover", function () {
  this.timeout(120_000);

  function compareWithRover(seed, shape, votings = VOTING_SETTINGS) {
    const files = createRandomSystems(seed, shape);
    votings.forEach((voting) => assertMatchesRover(runRover(files, voting), files, voting));
  }

  it('agrees on text without times, which is one chunk', () => {
    const files = createRandomSystems(9, {
      systems: 3,
      recordings: 1,
      length: 200,
      vocabulary: 6,
      pauses: 0,
    });
    const extractWords = (ctm) =>
      ctm
        .trim()
        .split('\n')
        .map((line) => line.split(' ')[4])
        .join(' ');
    const texts = Object.entries(files).map(([name, ctm]) => [
      `${name}.txt`,
      `r1000 ${extractWords(ctm)}`,
    ]);
    assert.deepEqual(fuseToLines(Object.fromEntries(texts), { nist: true }), [
      `r1000 ${extractWords(runRover(files, VOTING_SETTINGS[0]))}`,
    ]);
  });

  for (const systems of [2, 3, 5]) {
    it(`agrees on ${systems} systems with many ties`, () => {
      compareWithRover(systems, { systems, recordings: 200, length: 14, vocabulary: 4, pauses: 0 });
    });

    it(`agrees on ${systems} systems of long chunks`, () => {
      compareWithRover(systems, { systems, recordings: 6, length: 350, vocabulary: 6, pauses: 0 }, [
        VOTING_SETTINGS[1],
      ]);
    });

    it(`agrees on ${systems} systems with pauses`, () => {
      for (let seed = 0; seed < 60; seed++) {
        const shape = {
          systems,
          recordings: 1,
          length: 30,
          vocabulary: 5,
          pauses: 0.4,
          isPadded: false,
        };
        compareWithRover(100 * systems + 7919 * seed, shape, [
          VOTING_SETTINGS[seed % VOTING_SETTINGS.length],
        ]);
      }
    });
  }
});

describeWithData("fuse --nist on NIST's demonstration", () => {
  it('gives rover.ctm', () => {
    const readNistFile = (name) => readFileSync(getSharedDataPath('nist', name), 'utf8');
    const files = Object.fromEntries(
      ['sys1.ctm', 'sys2.ctm', 'sys3.ctm'].map((name) => [name, readNistFile(name)]),
    );
    assertMatchesRover(readNistFile('rover.ctm'), files, { method: 'avgconf' });
  });
});

describe("fuse --nist where NIST's rover fails", () => {
  const NIST = { nist: true };

  it('takes no word from the next recording', () => {
    const ctmText = 'a 1 0 1 yes\nb 1 0 1 next\nb 1 1 1 one\n';
    const files = {
      'x.ctm': ctmText.replace('yes', 'yes\na 1 5 1 um'),
      'y.ctm': ctmText,
      'z.ctm': ctmText,
    };
    assert.deepEqual(fuseToLines(files, NIST), ['a yes', 'b next one']);
  });

  it('lets the first system lack a recording, and keeps a last one of one word', () => {
    const ctmText = 'a 1 0 1 yes\nb 1 0 1 no\n';
    const files = { 'x.ctm': 'b 1 0 1 no\n', 'y.ctm': ctmText, 'z.ctm': ctmText };
    assert.deepEqual(fuseToLines(files, NIST).sort(), ['a yes', 'b no']);
  });

  it('accepts 60 systems that all differ', () => {
    const files = Array.from({ length: 60 }, (_, index) => [`s${index}.ctm`, `a 1 0 1 w${index}`]);
    assert.deepEqual(fuseToLines(Object.fromEntries(files), NIST), ['a w0']);
  });
});
