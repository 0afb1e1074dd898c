import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import {
  replaceFlagsWithKeys,
  selectFiles,
  Session,
  type InputError,
} from '../../../src/core/index.ts';
import { toEditorSpelling } from '../../../src/node/engine/editorFileSystem.ts';
import { describeWorkerError, getWorkerLimits } from '../../../src/node/engine/workerLimits.ts';
import { createSessionHost } from '../../../src/node/sessionHost.ts';
import { createWorkspace, readSampleFiles } from './workspace.ts';

const SAMPLE = readSampleFiles();
const SYSTEMS = ['baseline.ctm', 'warped.ctm', 'low-rate.ctm'];
const PAIR = { 'ref.txt': 'u1 go on now\n', 'hyp.txt': 'u1 go in now\n' };

function openProject(projectPath: string): Session {
  const host = createSessionHost();
  return new Session(host, selectFiles(host.fileSystem, { config: projectPath }));
}

describe('the editor and the command', function () {
  this.timeout(60_000);

  it('give each weight to the same system, whichever file is open', () => {
    const project = { reference: 'ref.txt', systems: SYSTEMS, weights: [5, 1, 1] };
    const workspace = createWorkspace({ ...SAMPLE, 'misheard.json': JSON.stringify(project) });
    const options = { output: workspace.resolve('fused.ctm') };
    const rates = [
      openProject(workspace.resolve('misheard.json')).fuseSystems(options),
      ...SYSTEMS.map((name) => workspace.runCommand(name, 'fuseSystems', options)),
    ].map(({ fusedErrorRate }) => fusedErrorRate?.toFixed(4));
    assert.deepEqual(rates, Array(4).fill('0.1233'));
  });

  it('announce the rate that a NIST fusion has when it is opened', () => {
    const reference = SAMPLE['ref.txt'].replace(
      /^(\S+ )(.)(.*)$/gm,
      (_, id, first, rest) => `${id}${first.toUpperCase()}${rest}.`,
    );
    const workspace = createWorkspace({ ...SAMPLE, 'ref.txt': reference });
    const options = {
      output: workspace.resolve('fused.ctm'),
      voting: { nist: true, method: 'meth1' },
    };
    const { fusedErrorRate, bestSystem } = workspace.runCommand(
      'baseline.ctm',
      'fuseSystems',
      options,
    );
    const getRate = (name: string) => workspace.query(name, 'getStatus').counts!.errorRate!;
    assert.deepEqual(
      [fusedErrorRate, bestSystem?.errorRate],
      [getRate('fused.ctm'), Math.min(...SYSTEMS.map(getRate))],
    );
  });

  it("say so where a chosen reference overrides the project's", () => {
    const workspace = createWorkspace({
      ...PAIR,
      'mine.txt': 'u1 go in here\n',
      'misheard.json': '{\n"reference": "ref.txt"}',
    });
    const choice = { reference: workspace.resolve('mine.txt') };
    const { problems, overridesProject } = workspace.query('hyp.txt', 'getStatus', [], { choice });
    assert.deepEqual(
      [overridesProject, problems[0].file, problems[0].line],
      [true, workspace.resolve('misheard.json'), 2],
    );
    assert.match(problems[0].message, /uses .*mine\.txt instead/);
    assert.deepEqual(workspace.query('hyp.txt', 'getStatus').problems, []);
  });

  for (const key of [
    'reference',
    'systems',
    'lexicon',
    'audio',
    'conditions',
    'confidenceModel',
    'fusionModel',
  ]) {
    it(`both refuse a wrong path for "${key}", at that path`, () => {
      const value = key === 'systems' ? ['hyp.txt', 'typo'] : 'typo';
      const text = JSON.stringify({ reference: 'ref.txt', systems: ['hyp.txt'], [key]: value });
      const workspace = createWorkspace({ ...PAIR, 'misheard.json': text });
      const { problems, counts } = workspace.query('hyp.txt', 'getStatus');
      assert.deepEqual(
        [counts, problems.map(({ column }) => column)],
        [undefined, [text.indexOf('"typo"') + 1]],
      );
      assert.throws(
        () => openProject(workspace.resolve('misheard.json')).scoreSystems(),
        (error: InputError) => {
          assert.deepEqual(error.problems, problems);
          return true;
        },
      );
    });
  }

  it('take another spelling of an absolute path for the same file', () => {
    const workspace = createWorkspace(PAIR);
    workspace.writeFiles({
      'misheard.json': JSON.stringify({ reference: `${workspace.resolve('.')}/./ref.txt` }),
    });
    workspace.engine.setText(workspace.resolve('ref.txt'), 'u1 go in now\n');
    assert.equal(workspace.query('hyp.txt', 'getStatus').counts?.errors, 0);
    assert.equal(workspace.getPlan('ref.txt').side, 'reference');
    assert.equal(toEditorSpelling('C:/data/./ref/', path.win32), 'c:\\data\\ref');
  });

  it('overwrite no input', () => {
    const workspace = createWorkspace({
      ...SAMPLE,
      'misheard.json': '{}',
      'mine.txt': SAMPLE['ref.txt'],
    });
    const fields = {
      choice: {
        reference: workspace.resolve('mine.txt'),
        systems: [workspace.resolve('warped.ctm')],
      },
    };
    for (const name of [
      'lexicon.txt',
      'low-rate.nbest.txt',
      'low-rate.ctm',
      'ref.txt',
      'mine.txt',
    ]) {
      const output = workspace.resolve(name);
      const options = { output, voting: { method: 'frequency' } };
      assert.throws(
        () => workspace.runCommand('baseline.ctm', 'fuseSystems', options, fields),
        /is one of the inputs/,
        name,
      );
      assert.throws(
        () => workspace.query('baseline.ctm', 'writeOutput', [output, ''], fields),
        /is one of the inputs/,
        name,
      );
    }
    const output = workspace.resolve('misheard.json');
    assert.throws(
      () => workspace.runCommand('warped.ctm', 'trainConfidence', { output }),
      /is one of the inputs/,
    );
    assert.equal(readFileSync(output, 'utf8'), '{}');
  });

  it("offer the project's lexicon as a cause, and train it only if it is picked", () => {
    const workspace = createWorkspace({ ...SAMPLE, 'misheard.json': '{"lexicon": "lexicon.txt"}' });
    const { lexicon } = workspace.query('baseline.ctm', 'getCauseOptions');
    assert.equal(lexicon, workspace.resolve('lexicon.txt'));
    const output = workspace.resolve('model.json');
    const train = (picked?: string) =>
      workspace.runCommand('warped.ctm', 'trainConfidence', {
        output,
        settings: { lexicon: picked },
      });
    assert.throws(() => train(lexicon), /"oov" has too few examples/);
    assert.equal(train(undefined).output, output);
  });
});

describe('messages in the editor', () => {
  const PROJECT_MESSAGES = {
    '{"nist": true "seed": 1}': 'Not valid JSON. A comma is missing before this.',
    '{"reference": "C:\\data"}': 'Not valid JSON. In a path, write / or \\\\ instead of \\.',
    '{"nist": "yes"}': '"nist" must be true or false, not "yes".',
    '{"unit": "words"}': '"unit" must be one of "word", "char", "mixed", not "words".',
    '{"weights": [1, -1]}': 'Each item of "weights" must be at least 0, not -1.',
    '{"systems": "hyp.txt"}': '"systems" must be a list in square brackets, not "hyp.txt".',
  };
  for (const [text, expected] of Object.entries(PROJECT_MESSAGES)) {
    it(`explain ${text}`, () => {
      const { problems } = createWorkspace({ ...PAIR, 'misheard.json': text }).query(
        'hyp.txt',
        'getStatus',
      );
      assert.deepEqual(
        problems.map(({ message }) => message),
        [expected],
      );
    });
  }

  it('name settings instead of flags', () => {
    assert.equal(
      replaceFlagsWithKeys('Try --encoding or --ref-format, not --json.'),
      'Try "encoding" in misheard.json or "refFormat" in misheard.json, not --json.',
    );
  });

  it("name the cause when a worker exceeds its share of the editor's heap", async () => {
    assert.ok(4 * getWorkerLimits(true).maxOldGenerationSizeMb! < 4096);
    assert.deepEqual(getWorkerLimits(false), {});
    const source = 'for (const arrays = []; ; ) arrays.push(Array(1e4).fill(0));';
    const worker = new Worker(source, {
      eval: true,
      resourceLimits: { maxOldGenerationSizeMb: 16 },
    });
    const error = await new Promise<Error>((resolve) => worker.on('error', resolve));
    assert.match(describeWorkerError(error), /more memory than the editor allows/);
  });
});
