import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createProjectJsonSchema, SCHEMA_FILE } from '../../scripts/schema.ts';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';

const FILES = {
  'said/words.txt': 'u1 Go on\n',
  'out/a.txt': 'u1 go on\n',
  'out/b.txt': 'u1 Go in now\n',
};

function createProject(text: string) {
  return createTempDirectory({ ...FILES, 'misheard.json': text });
}

const getErrorCounts = (directory, commandLine) =>
  runCliJson(directory, commandLine).systems.map(({ errors }) => errors);

describe('misheard.json', () => {
  const project = {
    version: 1,
    reference: 'said/words.txt',
    systems: ['out/a.txt', 'out/b.txt'],
    normalize: 'none',
  };

  it('names the files and the settings, also when run from a subdirectory', () => {
    const directory = createProject(JSON.stringify(project));
    assert.deepEqual(getErrorCounts(directory, 'score'), [1, 2]);
    assert.deepEqual(getErrorCounts(`${directory}/out`, 'score a.txt'), [1]);
  });

  it('is overridden by flags, and can be ignored', () => {
    const directory = createProject(JSON.stringify(project));
    assert.deepEqual(getErrorCounts(directory, 'score --normalize basic'), [0, 2]);
    assert.deepEqual(
      getErrorCounts(directory, 'score --no-config --ref said/words.txt out/a.txt'),
      [0],
    );
  });

  it('may have a byte-order mark, comments and trailing commas', () => {
    const directory = createProject('\ufeff{\r\n// as said\r\n"reference": "said/words.txt",\r\n}');
    assert.deepEqual(getErrorCounts(directory, 'score out/b.txt'), [2]);
  });

  it('is rejected with the location and cause of an error', () => {
    const invalidConfigs = {
      '{\n "normalise": "none" }': /misheard.json:2:2: There is no setting "normalise"/,
      '{\n\n "alpha": 2 }': /misheard.json:3:2: "alpha"/,
      '{ "version": 2 }': /"version"/,
      '{ "unit" "char" }': /misheard.json:1:10: Not valid JSON/,
    };
    for (const [text, expectedMessage] of Object.entries(invalidConfigs)) {
      const { status, stderr } = runCli(
        createProject(text),
        'score --ref said/words.txt out/a.txt',
      );
      assert.equal(status, 1);
      assert.match(stderr, expectedMessage);
    }
  });

  it('has a schema that is up to date (npm run schema)', () => {
    assert.deepEqual(JSON.parse(readFileSync(SCHEMA_FILE, 'utf8')), createProjectJsonSchema());
  });
});
