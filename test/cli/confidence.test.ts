import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { createSyntheticDecodes } from '../unit/confidence/syntheticDecodes.ts';

const readLines = (directory: string, name: string) =>
  readFileSync(path.join(directory, name), 'utf8').trimEnd().split('\n');

describe('misheard train confidence and annotate', function () {
  this.timeout(120_000);
  const files = createSyntheticDecodes(1);
  let directory: string;
  let trainingResult: { status: number | null; stdout: string; stderr: string };
  before(() => {
    directory = createTempDirectory(files);
    const causes = '--lexicon lexicon.txt --conditions conditions.tsv --cause far:place=far';
    trainingResult = runCli(
      directory,
      `train confidence --ref ref.txt a.ctm b.txt ${causes} --normalize none -o model.json`,
    );
  });

  it('compares the confidence with the built-in and decoder confidences, and the modes of each cause', () => {
    assert.equal(trainingResult.status, 0, trainingResult.stderr);
    assert.match(trainingResult.stdout, /this model .*\n +built-in model .*\n +decoder confidence/);
    assert.match(trainingResult.stdout, /far .* jnt .*\n +jnt-best .*\n +sep /);
  });

  it('writes a line for each word, normalised as in training', () => {
    assert.equal(
      runCliJson(directory, 'annotate a.ctm b.txt --model model.json -o out.jsonl').model,
      'model.json',
    );
    const records = readLines(directory, 'out.jsonl').map((line) => JSON.parse(line));
    const ctmRows = readLines(directory, 'a.ctm').map((line) => line.split(' '));
    assert.deepEqual(
      records.map(({ utterance, word }) => [utterance, word]),
      ctmRows.map((fields) => [fields[0], fields[4]]),
    );
    assert.ok(
      records.every(
        ({ confidence, causes }) =>
          confidence > 0 && causes.oov <= 1.001 - confidence && causes.far >= 0,
      ),
    );
  });

  it('writes a CTM with the same words and times', () => {
    runCliJson(directory, 'annotate a.ctm b.txt c.txt -o out.ctm');
    const [first] = readLines(directory, 'out.ctm');
    assert.match(
      first,
      new RegExp(`^u0 1 0.000 0.400 ${files['a.ctm'].split(' ')[4]} 0\\.\\d{6}$`),
    );
  });

  it('writes nothing when the model lacks its evidence', () => {
    const { status, stderr } = runCli(directory, 'annotate a.ctm --model model.json -o none.jsonl');
    assert.equal(status, 1);
    assert.match(stderr, /relies on .*other systems \(b\)/);
    assert.ok(!existsSync(path.join(directory, 'none.jsonl')));
  });

  it('gives no confidence to words without evidence, and reports why', () => {
    const { stderr } = runCli(directory, 'annotate b.txt -o bare.jsonl');
    assert.match(stderr, /Not enough evidence/);
    assert.equal(JSON.parse(readLines(directory, 'bare.jsonl')[0]).confidence, null);
  });

  it('adapts to a partial reference, says so, and annotates every utterance', () => {
    const partialReference = files['ref.txt'].split('\n').slice(0, 60).join('\n');
    writeFileSync(path.join(directory, 'partial.txt'), partialReference);
    const command = 'annotate a.ctm b.txt c.txt --adapt -o adapted.ctm';
    const { stdout, stderr } = runCli(directory, `${command} --ref partial.txt`);
    assert.match(stdout, /Adapted to the reference of 60 utterances/);
    assert.equal(stderr, '');
    assert.equal(readLines(directory, 'adapted.ctm').length, readLines(directory, 'a.ctm').length);
    assert.match(runCli(directory, command).stderr, /--adapt needs a reference/);
  });

  it('rejects a malformed cause as a usage error, and never overwrites its input', () => {
    assert.equal(
      runCli(directory, 'train confidence --ref ref.txt a.ctm --cause far -o m.json').status,
      2,
    );
    assert.equal(runCli(directory, 'annotate a.ctm -o a.ctm').status, 1);
    assert.equal(readFileSync(path.join(directory, 'a.ctm'), 'utf8'), files['a.ctm']);
  });
});
