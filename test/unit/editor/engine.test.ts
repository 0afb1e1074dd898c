import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { createEngineFixture } from './engineFixture.ts';

const FILES = {
  'ref.txt': 'u1 the cat sat down\nu2 we walked home slowly\n',
  'a.txt': 'u1 the hat sat down\nu2 we walked home slowly\n',
  'b.txt': 'u1 the cat sat down\nu2 we talked home slowly\nu3 one more thing\n',
  'c.txt': 'u1 the cat sat town\nu2 we walked home slowly\nu3 one more thing\n',
};

const openFixture = (extraFiles: Record<string, string> = {}) =>
  createEngineFixture({ ...FILES, ...extraFiles }, 'a.txt');

describe("the editor's engine", () => {
  it('follows misheard.json, and gives no counts while it is invalid', () => {
    const project = { reference: 'b.txt', systems: ['a.txt', 'ref.txt'], unit: 'char' };
    const { engine, resolvePath, query } = openFixture({
      'misheard.json': JSON.stringify(project),
    });
    const scores = query('getScores').map(({ name, counts }) => `${name} ${counts!.errors}`);
    assert.deepEqual(scores, ['a 14', 'ref 13']);
    engine.setText(resolvePath('misheard.json'), '{ "unit": "letter" }');
    const { counts, problems } = query('getStatus');
    assert.deepEqual([counts, problems[0].file], [undefined, resolvePath('misheard.json')]);
  });

  it('overlays unsaved edits on the disk, and reverts them', () => {
    const { engine, resolvePath, query } = openFixture();
    assert.equal(query('getScores')[0].counts!.errors, 1);
    engine.setText(resolvePath('a.txt'), FILES['a.txt']);
    engine.editText(resolvePath('a.txt'), [{ offset: 7, length: 1, text: 'c' }]);
    assert.equal(query('getScores')[0].counts!.errors, 0);
    engine.setText(resolvePath('a.txt'), undefined);
    assert.equal(query('getScores')[0].counts!.errors, 1);
  });

  it('keeps its results when an unrelated file is edited', () => {
    const { engine, resolvePath, query } = openFixture({ 'notes.md': '# Notes' });
    const { revision } = query('getStatus');
    engine.setText(resolvePath('notes.md'), '# More notes');
    engine.handleFileChanges([resolvePath('notes.md')]);
    assert.equal(query('getStatus').revision, revision);
  });

  it("compares a fusion of N-best lists with the systems' own output", () => {
    const { resolvePath, query } = createEngineFixture(
      {
        'ref.txt': 'u1 the cat sat down\n',
        'a.txt': 'u1 the cat sat down\n',
        'a.nbest.txt': 'u1-1 the hat sat down\nu1-2 the hat sat town\nu1-3 a hat sat down\n',
      },
      'a.txt',
    );
    const request = {
      output: resolvePath('fused.txt'),
      nbest: true,
      voting: { method: 'frequency' },
    };
    const { bestSystem, isWorseThanBest } = query('runCommand', ['fuseSystems', request]);
    assert.deepEqual([bestSystem?.errorRate, isWorseThanBest], [0, true]);
  });

  it('fuses only the named columns of a table', () => {
    const table = 'id,ref,hyp1,hyp2,hyp3,hyp4,hyp5\nu1,go on,go in,go in,go on,go on,go in\n';
    const { resolvePath, query } = createEngineFixture({ 't.csv': table }, 't.csv');
    const request = { output: resolvePath('fused.txt'), voting: { method: 'frequency' } };
    assert.equal(
      query('runCommand', ['fuseSystems', { ...request, systems: ['hyp1', 'hyp3', 'hyp4'] }])
        .hypotheses,
      3,
    );
    assert.equal(readFileSync(resolvePath('fused.txt'), 'utf8'), 'u1 go on\n');
    assert.throws(
      () => query('runCommand', ['fuseSystems', { ...request, systems: ['hyp1', 'hyp6'] }]),
      /"hyp6" is no/,
    );
  });

  it('has a new revision when a sibling that it has not read is edited', () => {
    const { engine, resolvePath, query } = openFixture();
    const { revision } = query('getStatus');
    engine.setText(resolvePath('b.txt'), FILES['c.txt']);
    assert.notEqual(query('getStatus').revision, revision);
  });

  it('finds a system that appears later', () => {
    const { engine, resolvePath, query } = openFixture();
    assert.equal(query('getScores').length, 3);
    writeFileSync(resolvePath('d.txt'), 'u1 the cat sat\nu2 we walked home\n');
    engine.handleFileChanges([resolvePath('d.txt')]);
    assert.equal(query('getScores').length, 4);
  });

  it('excludes siblings that cannot be used, and names them', () => {
    const { resolvePath, query } = openFixture({
      'stranger.txt': 'z1 other speech here\nz2 and more of it\n',
    });
    const choice = { systems: ['gone.txt', 'b.txt', 'stranger.txt'].map(resolvePath) };
    assert.deepEqual(
      query('getScores', [], choice).map(({ name }) => name),
      ['a', 'b'],
    );
    assert.deepEqual(
      query('getEnsembleStatus', [], choice).exclusions.map(({ file }) => file),
      [resolvePath('gone.txt'), resolvePath('stranger.txt')],
    );
  });

  it('still gives confidence when the reference is unreadable', () => {
    const { resolvePath, query } = openFixture({ 'binary.txt': '\0' });
    const choice = { reference: resolvePath('binary.txt'), systems: [resolvePath('b.txt')] };
    const { counts, problems } = query('getStatus', [], choice);
    assert.equal(counts, undefined);
    assert.equal(problems[0].file, resolvePath('binary.txt'));
    const firstLine = { start: { line: 1, column: 1 }, end: { line: 1, column: 20 } };
    const confidences = query('getConfidenceMarks', [[firstLine]], choice).map(
      ({ confidence }) => confidence,
    );
    assert.deepEqual([confidences.length, confidences.indexOf(Math.min(...confidences))], [4, 1]);
  });

  it('limits the problems per file and reports the total', () => {
    const { resolvePath, query } = openFixture({
      'bad.ctm': 'u1 1 0 1 the\n'.repeat(400) + 'u1 1 soon 1 cat\n'.repeat(300),
    });
    const problems = query('getStatus', [], { reference: resolvePath('bad.ctm') }).problems.filter(
      ({ file }) => file === resolvePath('bad.ctm'),
    );
    assert.ok(problems.length <= 201);
    assert.match(problems.map(({ message }) => message).join('\n'), /\b[23]\d\d\b/);
  });

  it('fuses utterances that the reference lacks, and never overwrites an input', () => {
    const { resolvePath, query } = openFixture();
    assert.equal(
      query('runCommand', ['fuseSystems', { output: resolvePath('fused.txt') }]).fused?.errors,
      0,
    );
    assert.equal(
      readFileSync(resolvePath('fused.txt'), 'utf8'),
      `${FILES['ref.txt']}u3 one more thing\n`,
    );
    for (const [name, text] of Object.entries(FILES)) {
      assert.throws(
        () => query('runCommand', ['fuseSystems', { output: resolvePath(name) }]),
        /one of the inputs/,
      );
      assert.equal(readFileSync(resolvePath(name), 'utf8'), text);
    }
  });
});
