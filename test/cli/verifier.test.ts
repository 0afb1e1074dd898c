import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { VERIFIER_COLUMNS } from '../../src/core/evidence/verifier/verifierFormat.ts';
import { sum } from '../../src/core/numeric/vectors.ts';
import { CLI_PATH, createTempDirectory } from '../support/cli.ts';
import {
  itWithPaths,
  MISHEARD_TEXT,
  PYTHON_PATH,
  SPEECH_PATH,
  WHISPER_DIRECTORY,
} from '../support/verifier.ts';

const REFERENCE_SCRIPT = path.resolve(import.meta.dirname, '../peers/whisper_reference.py');
/** A 300th of the step between 16-bit samples. It changes little but the rounding. */
const NOISE_LEVELS = ['1e-7', '1e-7', '1e-7'];

describe('--verifier', () => {
  let directory: string;
  let requestedUrls: string[];
  let respond: RequestListener;
  const server = createServer((request, response) => {
    requestedUrls.push(request.url!);
    respond(request, response);
  });
  before(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  after(() => server.close().closeAllConnections());

  function createWorkspace(files: Record<string, string> = {}) {
    requestedUrls = [];
    directory = createTempDirectory({
      'keys.txt': MISHEARD_TEXT,
      'keys.wav': readFileSync(SPEECH_PATH),
      ...files,
    });
  }

  function startAnnotate(...flags: string[]) {
    const HF_ENDPOINT = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const env = { ...process.env, HF_ENDPOINT, XDG_CACHE_HOME: path.join(directory, '.cache') };
    const { promise: result, resolve } = Promise.withResolvers<string>();
    const args = [CLI_PATH, 'annotate', 'keys.txt', '-o', 'words.jsonl', ...flags];
    const child = execFile(process.execPath, args, { cwd: directory, env }, (_, __, stderr) =>
      resolve(stderr),
    );
    return { child, result };
  }

  const getCachePath = (...names: string[]) => path.join(directory, '.cache/misheard', ...names);

  const FAILURES: Record<string, [RequestListener, RegExp]> = {
    'an error status': [(_, response) => response.writeHead(503).end(), /HTTP status 503/],
    'other contents': [(_, response) => response.end('{}'), /expected SHA-256/],
    'a dropped connection': [
      (_, response) =>
        response.writeHead(200, { 'content-length': 99 }).write('{', () => response.destroy()),
      /Cannot download/,
    ],
  };
  for (const [name, [listener, expectedMessage]] of Object.entries(FAILURES)) {
    it(`states the size first, and leaves nothing after ${name}`, async () => {
      createWorkspace();
      respond = listener;
      const { child, result } = startAnnotate('--verifier', 'tiny');
      assert.match(await result, /^Downloading Whisper tiny \(43 MB\)/);
      assert.match(await result, expectedMessage);
      assert.equal(child.exitCode, 1);
      assert.deepEqual(readdirSync(getCachePath('models')), []);
    });
  }

  it('leaves nothing after an interrupt', async () => {
    createWorkspace();
    const { child, result } = startAnnotate('--verifier', 'tiny');
    respond = (_, response) => response.write('{', () => child.kill('SIGINT'));
    await result;
    assert.equal(child.signalCode, 'SIGINT');
    assert.deepEqual(readdirSync(getCachePath('models')), []);
  });

  it('downloads nothing for a misheard.json alone', async () => {
    createWorkspace({ 'misheard.json': '{ "verifier": "tiny" }' });
    const { child, result } = startAnnotate();
    assert.match(await result, /Not downloading Whisper tiny.*Give --verifier tiny/s);
    assert.equal(child.exitCode, 0);
    assert.deepEqual(requestedUrls, []);
  });

  it('names the file that a model directory lacks', async () => {
    createWorkspace();
    assert.match(
      await startAnnotate('--verifier', 'large').result,
      /tiny, base, small or the directory.*config\.json/,
    );
  });

  itWithPaths(
    [WHISPER_DIRECTORY, PYTHON_PATH],
    'agrees with native ONNX Runtime, and finds the wrong word',
    async () => {
      createWorkspace();
      assert.equal(await startAnnotate('--verifier', WHISPER_DIRECTORY).result, '');
      const lines = readFileSync(path.join(directory, 'words.jsonl'), 'utf8').trim().split('\n');
      const words = lines.map(
        (line) => JSON.parse(line) as { word: string; confidence: number; begin: number },
      );
      assert.equal(words.toSorted((a, b) => a.confidence - b.confidence)[0].word, 'bicycle');

      const [entry] = readdirSync(getCachePath('verifier-scores-v1'));
      const values = new Float32Array(
        new Uint8Array(readFileSync(getCachePath('verifier-scores-v1', entry))).buffer,
      );
      const args = [REFERENCE_SCRIPT, WHISPER_DIRECTORY, SPEECH_PATH, 'en', MISHEARD_TEXT];
      const [expectedRows, ...perturbedRuns] = execFileSync(PYTHON_PATH, [...args, ...NOISE_LEVELS])
        .toString()
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line) as Record<string, number>[]);
      assert.equal(values.length, expectedRows.length * VERIFIER_COLUMNS.length);
      let totalDifference = 0;
      expectedRows.forEach((expected, row) => {
        const actual = Object.fromEntries(
          VERIFIER_COLUMNS.map((name, column) => [
            name,
            values[row * VERIFIER_COLUMNS.length + column],
          ]),
        );
        const message = JSON.stringify({ actual, expected });
        assert.equal(actual.tokenCount, expected.tokenCount);
        // Dynamic quantisation amplifies the runtimes' differences in rounding.
        for (const name of VERIFIER_COLUMNS) {
          assert.ok(
            Math.abs(actual[name] - expected[name]) < (name === 'margin' ? 1.5 : 1),
            message,
          );
        }
        totalDifference += Math.abs(
          Math.exp(actual.logProbability) - Math.exp(expected.logProbability),
        );
        assert.ok(Math.abs(words[row].begin - expected.beginSeconds) < 0.11, message);
      });
      assert.ok(
        totalDifference / expectedRows.length < 0.06,
        `total difference: ${totalDifference}`,
      );
      // The runtimes differ about as much as the native one does from itself.
      const ownDifferences = perturbedRuns.map((rows) =>
        sum(
          rows.map(({ logProbability }, row) =>
            Math.abs(Math.exp(logProbability) - Math.exp(expectedRows[row].logProbability)),
          ),
        ),
      );
      assert.ok(
        totalDifference < 3 * Math.max(...ownDifferences),
        `${totalDifference} against ${ownDifferences.join(', ')}`,
      );
    },
  );
});
