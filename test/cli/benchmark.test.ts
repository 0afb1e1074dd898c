import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { openSession, runBenchmark } from 'misheard';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

const UTTERANCES = [...Array(60).keys()];

/** Five words for each utterance, of which the first is wrong where `isWrong` says so. */
function createText(isWrong = (_: number) => false, order = UTTERANCES) {
  return order
    .map((index) => `u${index} ${isWrong(index) ? 'no' : 'go'} to room w${index} now\n`)
    .join('');
}

function createManifest(pairs: string[][], fields = {}) {
  const records = pairs.map(([text, pred_text], index) => ({
    audio_filepath: `sample_${index}`,
    text,
    pred_text,
    ...fields,
  }));
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

function createSets() {
  return createTempDirectory({
    'sets/calls/ref.txt': createText(),
    'sets/calls/a.txt': createText((index) => index % 10 === 0),
    'sets/calls/b.txt': createText((index) => index % 5 === 0),
    'sets/calls/c.txt': createText((index) => index === 0),
    'sets/news/ref.txt': createText(),
    'sets/news/a.txt': createText((index) => index % 2 === 0),
    'sets/news/b.txt': createText((index) => index % 4 === 0),
  });
}

describe('misheard benchmark', () => {
  it('ranks by the mean over the sets, and shows what a system lacks', () => {
    const directory = createSets();
    const { systems } = runCliJson(directory, 'benchmark sets');
    assert.deepEqual(
      systems.map(({ name, rank, average }) => [name, rank, average?.toFixed(3)]),
      [
        ['b', 1, '0.045'],
        ['a', 2, '0.060'],
        ['c', null, undefined],
      ],
    );
    assert.ok(systems[0].interval.low < 0.045 && systems[0].interval.high > 0.045);
    assert.match(runCli(directory, 'benchmark sets').stdout, /^c +- +- +0\.33 .* missing$/m);
  });

  it("gives compare's interval, and one result through the library", () => {
    const directory = createSets();
    const result = runCliJson(directory, ['benchmark', path.join(directory, 'sets')]);
    const [{ interval }] = runCliJson(
      path.join(directory, 'sets/news'),
      'compare -r ref.txt b.txt a.txt',
    ).systems;
    assert.deepEqual(result.systems[0].results.news.interval, interval);
    assert.deepEqual(
      JSON.parse(JSON.stringify(runBenchmark({ paths: [path.join(directory, 'sets')] }))),
      result,
    );
  });

  it('takes the test sets of misheard.json', () => {
    const directory = createSets();
    const testSets = {
      spoken: {
        reference: 'sets/calls/ref.txt',
        systems: { new: 'sets/calls/b.txt' },
        unit: 'char',
      },
    };
    writeFileSync(path.join(directory, 'misheard.json'), JSON.stringify({ testSets }));
    const [{ name, results }] = runCliJson(directory, 'benchmark').systems;
    assert.deepEqual(
      [name, results.spoken.errors, results.spoken.referenceLength > 300],
      ['new', 12, true],
    );
  });

  it('fails on a real loss, and passes on a reshuffle', () => {
    const directory = createSets();
    assert.equal(runCli(directory, 'benchmark sets -o run.json').status, 0);
    const runGate = (text: string) => {
      writeFileSync(path.join(directory, 'sets/calls/a.txt'), text);
      return runCli(directory, 'benchmark sets --baseline run.json --fail-on-regression');
    };
    writeFileSync(
      path.join(directory, 'sets/calls/ref.txt'),
      createText(undefined, UTTERANCES.toReversed()),
    );
    assert.equal(runGate(createText((index) => index % 9 === 1)).status, 0);
    const { status, stderr } = runGate(createText((index) => index % 2 === 0));
    assert.deepEqual(
      [status, /failed: calls: the baseline is better than a/.test(stderr)],
      [3, true],
    );
    const compareGate = (systems) =>
      runCli(
        path.join(directory, 'sets/calls'),
        `compare -r ref.txt ${systems} --fail-on-regression`,
      ).status;
    assert.deepEqual([compareGate('c.txt a.txt'), compareGate('a.txt c.txt')], [3, 0]);
  });

  it('fails above a limit or on a missing result, and then keeps its baseline', () => {
    const directory = createSets();
    assert.equal(runCli(directory, 'benchmark sets --max-error-rate 10% -o run.json').status, 0);
    assert.equal(runCli(directory, 'benchmark sets --max-error-rate 0.09').status, 3);
    assert.equal(runCli(directory, 'benchmark sets --max-error-rate 12').status, 2);
    const stored = readFileSync(path.join(directory, 'run.json'), 'utf8');
    const { status, stderr } = runCli(
      directory,
      'benchmark sets/calls --baseline run.json --fail-on-regression -o run.json',
    );
    assert.deepEqual([status, /news: a is in the baseline/.test(stderr)], [3, true]);
    assert.equal(readFileSync(path.join(directory, 'run.json'), 'utf8'), stored);
  });

  it('refuses a baseline of other settings or references', () => {
    const directory = createSets();
    runCli(directory, 'benchmark sets -o run.json');
    assert.match(
      runCli(directory, 'benchmark sets --baseline run.json --normalize none').stderr,
      /normalize is "basic" there and "none" here/,
    );
    writeFileSync(
      path.join(directory, 'sets/news/ref.txt'),
      createText((index) => index === 3),
    );
    const { status, stderr } = runCli(directory, 'benchmark sets --baseline run.json');
    assert.deepEqual([status, /another reference for news/.test(stderr)], [1, true]);
  });

  it('follows the leaderboard on its manifests', () => {
    const pairs = [
      ['ice cream is cold', 'Icecream is old.'],
      ['um', 'hello'],
    ];
    const directory = createTempDirectory({
      'results/MODEL_org-tiny_DATASET_esb_ami_test.jsonl': createManifest(pairs, {
        duration: 6,
        time: 0.5,
      }),
    });
    const [{ name, results, rtfx }] = runCliJson(
      directory,
      'benchmark results --normalize whisper',
    ).systems;
    const { errors, referenceLength } = results.esb_ami_test;
    assert.deepEqual([name, errors, referenceLength, rtfx], ['org-tiny', 1, 4, 12]);
  });

  it('groups other manifests by their references, whichever part of the path names the set', () => {
    const [calls, news] = [[['call me now', 'call me']], [['rain at ten', 'rain at two']]].map(
      (pairs) => createManifest(pairs),
    );
    for (const [first, second, third] of [
      ['x/calls', 'y/calls', 'x/news'],
      ['calls/x', 'calls/y', 'news/x'],
      ['x_calls', 'y_calls', 'x_news'],
    ]) {
      const directory = createTempDirectory({
        [`${first}.jsonl`]: calls,
        [`${second}.jsonl`]: calls,
        [`${third}.jsonl`]: news,
      });
      const { systems, testSets } = runCliJson(directory, 'benchmark .');
      assert.deepEqual(
        [systems.map(({ name }) => name), testSets.map(({ name }) => name).sort()],
        [
          ['x', 'y'],
          ['calls', 'news'],
        ],
        first,
      );
    }
  });
});

describeWithData('misheard benchmark on public corpora', () => {
  for (const [corpus, cellCount] of [
    ['fleurs', 64],
    ['primock57', 20],
  ] as const) {
    it(`equals score in every cell of ${corpus}`, async () => {
      const directory = getSharedDataPath(corpus);
      const paths =
        corpus === 'fleurs'
          ? readdirSync(directory, { withFileTypes: true })
              .filter((entry) => entry.isDirectory())
              .map(({ name }) => path.join(directory, name, 'test'))
          : [path.join(directory, 'test')];
      const { testSets, systems } = runBenchmark({ paths });
      assert.equal(testSets.length * systems.length, cellCount);
      for (const { name, reference } of testSets) {
        for (const cell of systems.map(({ results }) => results[name])) {
          const [expected] = (await openSession({ reference, systems: [cell.path] })).scoreSystems()
            .systems;
          assert.deepEqual(
            [cell.errors, cell.referenceLength],
            [expected.errors, expected.referenceLength],
            cell.path,
          );
        }
      }
    });
  }
});
