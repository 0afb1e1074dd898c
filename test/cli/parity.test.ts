import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { openSession } from 'misheard';
import { SAMPLE_DIRECTORY } from '../../scripts/project.ts';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';
import { startWorker } from '../support/workerEngine.ts';

/** `output` is a file name. The other options are the flags of `command`. */
const CASES = [
  {
    method: 'scoreSystems',
    command: 'score --details --kinds --breakdown --oracle',
    options: { details: true, kinds: true, breakdown: true, oracle: true },
  },
  { method: 'compareSystems', command: 'compare' },
  { method: 'fuseSystems', command: 'fuse', output: 'fused.ctm' },
  { method: 'fuseSystems', command: 'fuse --tune', options: { tune: true }, output: 'fused.txt' },
  {
    method: 'fuseSystems',
    command: 'fuse --adapt',
    options: { settings: { adapt: true } },
    output: 'fused.ctm',
  },
  {
    method: 'analyzeDiversity',
    command: 'diversity --details --subsets',
    options: { details: true, subsets: true },
  },
  {
    method: 'annotateWords',
    command: 'annotate --explain',
    options: { explain: true },
    output: 'words.jsonl',
  },
  {
    method: 'estimateErrors',
    command: 'estimate --review 10%',
    options: { review: 0.1 },
  },
  { method: 'trainConfidence', command: 'train confidence', output: 'model.json' },
  { method: 'trainFusion', command: 'train fusion', output: 'model.json' },
  { method: 'trainRescoring', command: 'train rescoring', output: 'model.json' },
  { method: 'exportReport', command: 'report', output: 'report.html' },
  { method: 'checkFiles', command: 'check' },
  { method: 'convertTranscript', command: 'convert', output: 'converted.trn' },
  // Last, to show that a result does not depend on the commands before it.
  { method: 'scoreSystems', command: 'score' },
];

/** Of a report, only the data, because each page has a random nonce. */
function takeOutput(outputPath: string): string {
  const text = readFileSync(outputPath, 'utf8');
  rmSync(outputPath);
  const snapshot = /type="application\/gzip">([^<]+)</.exec(text)?.[1];
  return snapshot ? gunzipSync(Buffer.from(snapshot, 'base64')).toString() : text;
}

function runCommand(directory: string, args: string[]) {
  const { status, stdout, stderr } = runCli(directory, [...args, '--json']);
  if (status !== 0) {
    throw new Error(stderr.trim());
  }
  return JSON.parse(stdout);
}

function describeParity(
  createDirectory: () => string,
  systemNames: string[],
  mayRefuseTraining = false,
) {
  let directory, reference, systems, session, worker;

  before(async () => {
    directory = createDirectory();
    reference = path.join(directory, 'ref.txt');
    systems = systemNames.map((name) => path.join(directory, name));
    session = await openSession({ reference, systems });
    worker = startWorker();
  });
  after(() => worker?.stop());

  for (const { method, command, options, output } of CASES) {
    it(`gives one result for "${command}"`, async () => {
      const outputPath = output && path.join(createTempDirectory(), output);
      const files = { check: systems, convert: [systems[0]] }[command];
      const args = [...command.split(' '), ...(files ?? ['--ref', reference, ...systems])];
      const request = {
        path: systems[0],
        choice: { reference, systems: systems.slice(1) },
        settings: {},
      };
      const frontEnds = {
        command: () => runCommand(directory, outputPath ? [...args, '-o', outputPath] : args),
        library: () => session[method]({ ...options, output: outputPath }),
        worker: () =>
          worker.query(request, 'runCommand', method, { ...options, output: outputPath }),
      };
      const results = {};
      for (const [name, runFrontEnd] of Object.entries(frontEnds)) {
        results[name] = await Promise.try(runFrontEnd).then(
          (result) => ({
            result: JSON.parse(JSON.stringify(result)),
            text: outputPath && takeOutput(outputPath),
          }),
          (error) => ({ refusal: error.message }),
        );
      }
      // The sample is too small to train some models on, and each front end must say so alike.
      assert.ok(
        'result' in results.command || (mayRefuseTraining && method.startsWith('train')),
        results.command.refusal,
      );
      assert.deepEqual(results.library, results.command);
      assert.deepEqual(results.worker, results.command);
    });
  }

  it('shows the counts and kinds of the command in the editor', async () => {
    const request = { path: systems[0], choice: {}, settings: {} };
    const [expected] = runCliJson(directory, [
      'score',
      '--kinds',
      '-r',
      reference,
      systems[0],
    ]).systems;
    const { counts } = await worker.query(request, 'getStatus');
    const { kinds } = await worker.query(request, 'queryReport', 'getErrorSummary', [0]);
    const countOutOfVocabulary = (totals) =>
      totals.find(({ kind }) => kind === 'outOfVocabulary').errors;
    assert.equal(counts.errors, expected.errors);
    assert.ok(countOutOfVocabulary(kinds) > 0);
    assert.equal(countOutOfVocabulary(kinds), countOutOfVocabulary(expected.kinds));
  });
}

describe('the command, the library and the worker, on the sample', () => {
  describeParity(
    () => {
      const directory = createTempDirectory();
      cpSync(SAMPLE_DIRECTORY, directory, { recursive: true });
      return directory;
    },
    ['baseline.ctm', 'warped.ctm', 'low-rate.ctm'],
    true,
  );
});

describeWithData('the command, the library and the worker, on AN4', () => {
  /** The first speakers of the training part, so that training takes seconds. */
  function copySpeakers(): string {
    const directory = createTempDirectory();
    const systemFiles = ['m1', 'm2', 'm3'].flatMap((system) =>
      ['ctm', 'nbest.txt', 'nbest.ac_cost', 'nbest.lm_cost'].map((suffix) => `${system}.${suffix}`),
    );
    for (const name of ['ref.txt', 'utt2spk', ...systemFiles]) {
      const lines = readFileSync(getSharedDataPath('an4/train', name), 'utf8').split('\n');
      writeFileSync(
        path.join(directory, name),
        lines.filter((line) => /^f[a-e]/.test(line)).join('\n'),
      );
    }
    cpSync(getSharedDataPath('an4/train/lexicon.txt'), path.join(directory, 'lexicon.txt'));
    return directory;
  }
  describeParity(copySpeakers, ['m2.ctm', 'm1.ctm', 'm3.ctm']);
});
