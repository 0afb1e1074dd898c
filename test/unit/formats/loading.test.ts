import assert from 'node:assert/strict';
import { withRanksFromIds } from '../../../src/core/formats/nbest/nbestDetection.ts';
import { summarizeFile } from '../../../src/core/inputs/fileSummary.ts';
import { loadInputs } from '../../../src/core/inputs/loading/loadInputs.ts';
import { TranscriptCache } from '../../../src/core/inputs/loading/transcriptCache.ts';
import { InMemoryFileSystem } from '../../support/inMemoryFileSystem.ts';
import { formatEntries, parseTranscriptText } from '../../support/transcriptText.ts';

function loadFiles(files: Record<string, string>, ...systems: string[]) {
  const reference = 'ref.txt' in files ? 'ref.txt' : undefined;
  return loadInputs(new InMemoryFileSystem(files), {
    references: reference ? [reference] : [],
    systems,
  });
}

function loadPair(reference: string, hypothesis: string) {
  const inputs = loadFiles({ 'ref.txt': reference, 'hyp.txt': hypothesis }, 'hyp.txt');
  return [inputs.references[0], inputs.systems[0].transcript];
}

describe('loadInputs', () => {
  const PAIRS = [
    ['open it\nshut it', 'open it\nshot it', 'lines lines'],
    ['open it\nshut it', 'open it', 'lines lines'],
    ['the cat\na dog', 'a cat\nthe dog', 'lines lines'],
    ['yes\nno', 'no\nyes', 'lines lines'],
    ['20 came\n3 left', 'twenty came\n3 left', 'lines lines'],
    ['1 apple\n2 pears', 'one apple\ntwo pears', 'lines lines'],
    ['0001 go', '0001 no', 'kaldi kaldi'],
    ['a go on\nb stop', 'a go in\nb stop', 'kaldi kaldi'],
    ['1 go on\n2 stop', '2 stop', 'kaldi kaldi'],
    ['alpha go on\nbeta stop', 'beta stop\nalpha go in', 'kaldi kaldi'],
    ['alpha\tgo on\nbeta\tstop', 'alpha go in\nbeta stop', 'kaldi kaldi'],
    ['alpha go on', 'alpha 1 0.5 0.2 go', 'kaldi ctm'],
    ['go on', '', 'lines lines'],
  ];
  for (const [reference, hypothesis, formats] of PAIRS) {
    it(`reads ${JSON.stringify([reference, hypothesis])} as ${formats}`, () => {
      assert.equal(
        loadPair(reference, hypothesis)
          .map(({ format }) => format)
          .join(' '),
        formats,
      );
    });
  }

  it('reads ids that number the lines of the reference as those lines', () => {
    for (const fused of ['1 go\n3 stop', 'go (1)\nstop (3)', '1 1 0.0 0.0 go\n3 1 0.0 0.0 stop']) {
      const [, hypothesis] = loadPair('go on\n\nstop', fused);
      assert.equal(hypothesis.keyType, 'line');
      assert.deepEqual(formatEntries(hypothesis), ['1: go', '2:', '3: stop']);
    }
  });

  it('warns when first words may be ids', () => {
    const files = { 'ref.txt': 'alpha go on\nbeta stop', 'hyp.txt': 'alpha go in\nbeta stop' };
    assert.match(loadFiles(files, 'hyp.txt').problems[0].message, /If they are ids/);
  });

  it('keeps a final blank line that another file needs', () => {
    assert.deepEqual(formatEntries(loadPair('go\nstop\n', 'go\n\n\n')[1]), ['1: go', '2:']);
    assert.deepEqual(formatEntries(loadPair('go\n\nstop\n', 'go\nstop\n\n')[1]), [
      '1: go',
      '2: stop',
    ]);
  });

  it('reads a directory of texts or CTMs', () => {
    const files = {
      'a/call 1.wav.txt': 'go\non',
      'a/two.txt': '',
      'a/README.txt': 'notes',
      'b/one.ctm': 'one A 0.5 1 go',
      'b/two.ctm': 'two A 0.5 1 stop',
    };
    const [texts, ctms] = loadFiles(files, 'a', 'b').systems;
    assert.deepEqual(formatEntries(texts.transcript), ['call_1: go on', 'two:']);
    assert.deepEqual(formatEntries(ctms.transcript), ['one: go', 'two: stop']);
  });

  it('names systems distinctly', () => {
    const paths = ['exp/a/text', 'exp/b/text', 'm2.ctm', 'm2.txt', 'espnet.nbest.txt'];
    const { systems } = loadFiles(Object.fromEntries(paths.map((path) => [path, ''])), ...paths);
    assert.deepEqual(
      systems.map(({ name }) => name),
      ['a/text', 'b/text', 'm2.ctm', 'm2.txt', 'espnet.nbest'],
    );
  });

  it('reports every invalid file at once', () => {
    assert.throws(
      () => loadFiles({ 'ref.txt': '\0' }, 'gone.ctm'),
      /ref.txt:1:1: .*\ngone.ctm: Cannot read/,
    );
    assert.equal(
      summarizeFile(new InMemoryFileSystem({ a: 'u1 a\nu1 b' }), 'a').problems[0].line,
      2,
    );
  });

  it('gives the identical transcript for unchanged text', () => {
    const fileSystem = new InMemoryFileSystem({ ref: 'u1 go', hyp: 'u1 no' });
    const options = { cache: new TranscriptCache() };
    const before = loadInputs(fileSystem, { references: ['ref'], systems: ['hyp'] }, options);
    fileSystem.files.set('hyp', 'u1 so');
    const after = loadInputs(fileSystem, { references: ['ref'], systems: ['hyp'] }, options);
    assert.equal(after.references[0], before.references[0]);
    assert.deepEqual(formatEntries(after.systems[0].transcript), ['u1: so']);
  });
});

describe('N-best lists', () => {
  const NBEST_TEXT = 'u1-1 go on\nu1-2 go in\n';
  const loadList = (files: Record<string, string>) =>
    loadFiles(files, 'a.txt').systems[0].transcript.entries.list;
  const computeTopPosterior = (files: Record<string, string>) => {
    const [first, second] = loadList(files)!.logScores!;
    return (1 / (1 + Math.exp(second - first))).toFixed(3);
  };

  it('detects the polarity and scale of scores, in a sibling file or in the list', () => {
    assert.equal(
      computeTopPosterior({ 'a.txt': NBEST_TEXT, 'a.score': 'u1-1 2.0\nu1-2 3.0' }),
      '0.731',
    );
    assert.equal(
      computeTopPosterior({ 'a.txt': NBEST_TEXT, 'a.score': 'u1-2 tensor(-3.0)\nu1-1 -2' }),
      '0.731',
    );
    assert.equal(computeTopPosterior({ 'a.txt': 'u1-1 2.0 go on\nu1-2 3.0 go in' }), '0.731');
    assert.equal(computeTopPosterior({ 'a.txt': 'u1 go on -2.0\nu1 go in -3.0' }), '0.731');
    assert.equal(computeTopPosterior({ 'a.txt': 'u1-1 0.6 go on\nu1-2 0.2 go in' }), '0.750');
    assert.equal(
      computeTopPosterior({ 'a.txt': NBEST_TEXT, 'a.score': 'u1-1 -30000\nu1-2 -30195' }),
      '0.731',
    );
  });

  it('ignores the scores if the ranks do not determine the acoustic scale', () => {
    const files = {
      'a.txt': NBEST_TEXT,
      'a.ac_cost': 'u1-1 90\nu1-2 99',
      'a.lm_cost': 'u1-1 5\nu1-2 6',
    };
    const { entries, problems } = loadFiles(files, 'a.txt').systems[0].transcript;
    assert.equal(entries.list?.logScores, undefined);
    assert.match(problems[0].message, /acoustic scale/);
  });

  it("parses a speaker's numbered utterances as ranks only on request", () => {
    const transcript = parseTranscriptText('spk-2 stop it\nspk-1 go on\n');
    assert.equal(transcript.entries.list, undefined);
    assert.deepEqual([...withRanksFromIds(transcript)!.entries.list!.ranks], [1, 0]);
    assert.equal(withRanksFromIds(parseTranscriptText('1089-134686-0001 go')), undefined);
  });

  it("reads a system's sibling N-best file only on request", () => {
    const fileSystem = new InMemoryFileSystem({
      'm2.ctm': 'u1 1 0.5 1 go',
      'm2.nbest.txt': NBEST_TEXT,
    });
    const [system] = loadInputs(fileSystem, { systems: ['m2.ctm'] }).systems;
    assert.deepEqual(fileSystem.reads, ['m2.ctm']);
    assert.deepEqual(system.loadNbest()?.entries.list?.utteranceIds, ['u1', 'u1']);
  });
});
