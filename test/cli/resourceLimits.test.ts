import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CLI_PATH, createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { injectErrors, generateRandomTokens, createSeededRandom } from '../support/random.ts';

const formatLine = (id: string, tokens: Int32Array) => `${id} w${tokens.join(' w')}\n`;

function runInShell(directory: string, script: string) {
  const command = script.replace('misheard', `"${process.execPath}" "${CLI_PATH}"`);
  return spawnSync('bash', ['-c', command], { cwd: directory, encoding: 'utf8' });
}

describe('past a limit', () => {
  const oversizedInputs = {
    'a word': [`u1 ${'a'.repeat(200_001)}\n`, /hyp.txt:1:4: .*200,000 characters/],
    'an utterance': [`u1${' go'.repeat(1_000_001)}\n`, /hyp.txt:1:1: .*limit is 1,000,000/],
    JSON: [`{"text": "go", "tokens": [${'1,'.repeat(10_000_000)}1]}`, /over 10,000,000 values/],
    'an N-best list': [
      Array.from({ length: 2001 }, (_, rank) => `u1-${rank + 1} go on ${rank}\n`).join(''),
      /2,001 hypotheses, and the limit is 2,000/,
    ],
  };
  for (const [description, [text, expectedMessage]] of Object.entries(oversizedInputs)) {
    it(`${description} is rejected, with the limit`, () => {
      const { status, stderr } = runCli(
        createTempDirectory({ 'ref.txt': 'u1 go on\n', 'hyp.txt': text }),
        'score --ref ref.txt hyp.txt',
      );
      assert.equal(status, 1);
      assert.match(stderr, expectedMessage);
    });
  }
});

describe('under an address space limit', () => {
  const directory = createTempDirectory({ 'ref.txt': 'u1 go on\n', 'hyp.txt': 'u1 go in\n' });
  const runWithLimit = (commandLine: string) =>
    runInShell(directory, `ulimit -v 2000000; misheard ${commandLine}`);

  before(function () {
    if (process.platform !== 'linux') {
      this.skip();
    }
  });

  it('scores files and pipes', () => {
    const { stdout, stderr } = runWithLimit(
      'score --json --ref <(cat ref.txt) /dev/stdin < hyp.txt',
    );
    assert.equal(JSON.parse(stdout).systems[0].substitutions, 1, stderr);
  });

  it('keeps its exit codes', () => {
    assert.equal(runWithLimit('score --ref ref.txt absent.txt').status, 1);
    assert.equal(runWithLimit('score --no-such-flag').status, 2);
  });
});

describe('the worst cases within the limits', () => {
  it('one word repeated 130,000 times', () => {
    const directory = createTempDirectory({
      'ref.txt': `u1${' the'.repeat(130_000)}\n`,
      'hyp.txt': `u1 go${' the'.repeat(90_000)} on\n`,
    });
    assert.equal(runCliJson(directory, 'score --ref ref.txt hyp.txt').systems[0].errors, 40_000);
  });

  it('a 1,000-best list and 50 systems fuse into the reference', () => {
    const random = createSeededRandom(30);
    const referenceTokens = generateRandomTokens(random, 20, 500);
    const createHypothesisLine = (id: string) =>
      formatLine(id, injectErrors(random, referenceTokens, 0.15, 500));
    const list = Array.from({ length: 1000 }, (_, rank) =>
      createHypothesisLine(`u1-${rank + 1}`),
    ).join('');
    const systems = Object.fromEntries(
      Array.from({ length: 50 }, (_, index) => [`s${index}.txt`, createHypothesisLine('u1')]),
    );
    const directory = createTempDirectory({
      'ref.txt': formatLine('u1', referenceTokens),
      'a.nbest.txt': list,
      ...systems,
    });
    for (const inputs of ['a.nbest.txt', Object.keys(systems).join(' ')]) {
      const commandLine = `fuse ${inputs} --ref ref.txt -o out.txt --method frequency`;
      assert.equal(runCliJson(directory, commandLine).fusedErrorRate, 0);
    }
  });
});

describe('when the result cannot be written', function () {
  const text = Array.from({ length: 20_000 }, (_, index) => `u${index} go on now\n`).join('');
  const files = { 'a.txt': text, 'b.txt': text, 'out.txt': 'earlier\n' };

  before(() => existsSync('/dev/full') || this.ctx.skip());

  it('a full disk leaves the existing file unchanged', () => {
    const directory = createTempDirectory(files);
    const { status, stderr } = runInShell(
      directory,
      "trap '' XFSZ; ulimit -f 8; misheard fuse a.txt b.txt -o out.txt",
    );
    assert.equal(status, 1);
    assert.match(stderr, /^out.txt: /m);
    assert.equal(readFileSync(path.join(directory, 'out.txt'), 'utf8'), 'earlier\n');
    assert.deepEqual(readdirSync(directory).sort(), Object.keys(files));
  });

  it('a full standard output is a failure, and a closed pipe is not', () => {
    const directory = createTempDirectory(files);
    const fullResult = runInShell(directory, 'misheard score --ref a.txt b.txt > /dev/full');
    assert.equal(fullResult.status, 1);
    assert.doesNotMatch(fullResult.stderr, /\n +at /);
    const closedResult = runInShell(
      directory,
      'set -o pipefail; misheard score --ref a.txt b.txt --details | head -1',
    );
    assert.equal(closedResult.status, 0);
    assert.doesNotMatch(closedResult.stderr, /EPIPE|\n +at /);
  });
});
