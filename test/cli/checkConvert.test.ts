import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { TIMED_SAMPLES } from '../support/formatSamples.ts';

describe('misheard check and convert', function () {
  this.timeout(30_000);

  it('check reports on every file, and fails if one is unusable', () => {
    const compressed = gzipSync('u1 go on\nu2 stop\n');
    const directory = createTempDirectory({
      'a.txt.gz': compressed,
      'cut.txt.gz': compressed.subarray(0, 20),
    });
    const { status, stdout, stderr } = runCli(directory, 'check a.txt.gz cut.txt.gz');
    assert.equal(status, 1);
    assert.match(stdout, /a.txt.gz +kaldi +words +2 +3 +0\ncut.txt.gz +unusable/);
    assert.match(stderr, /cut.txt.gz: .*gzip data is cut short/);
  });

  it('check reads lattices, in a file of any name or in a directory', () => {
    const slf = 'VERSION=1.0\nN=2 L=1\nI=0 t=0\nI=1 t=1\nJ=0 S=0 E=1 W=go a=-1\n';
    const directory = createTempDirectory({
      'lat.1.gz': gzipSync('u1\n0 1 7 1,2,3_4\n0 1 8 2,2,3_4\n1\n\n'),
      symbols: 'go 7\nno 8\n',
      'htk/u1.slf': slf,
      'htk/u2.slf': slf.replace('E=1', 'E=0'),
    });
    const { status, stdout, stderr } = runCli(directory, 'check lat.1.gz htk --words symbols');
    assert.equal(status, 0);
    assert.match(stdout, /lat.1.gz +kaldi-lattice +3 arcs +1 +0\nhtk +slf +1 arcs +1 +1/);
    assert.match(stderr, /The lattice "u2" is not used/);
    assert.match(runCli(directory, 'check lat.1.gz').stderr, /numbers for words.*--words/);
  });

  it('check reads a named encoding', () => {
    const directory = createTempDirectory({ 'a.txt': Buffer.from('u1 caf\xe9', 'latin1') });
    assert.match(runCli(directory, 'check a.txt').stderr, /a.txt:1:7: .*--encoding/);
    assert.equal(
      runCliJson(directory, 'check a.txt --encoding windows-1252').files[0].transcripts[0].words,
      1,
    );
  });

  it('convert keeps ids, times and confidences, and never replaces its input', () => {
    const directory = createTempDirectory({ 'call.json': TIMED_SAMPLES['aws.json'] });
    const ctm = 'call 1 1.000 0.500 go 0.500000\ncall 1 1.500 0.500 on 1.000000\n';
    assert.equal(runCli(directory, 'convert call.json -o out.ctm').status, 0);
    assert.equal(runCli(directory, 'convert out.ctm -o ./out.ctm').status, 1);
    assert.equal(readFileSync(join(directory, 'out.ctm'), 'utf8'), ctm);
  });

  it('convert asks which of several systems to take', () => {
    const directory = createTempDirectory({ 't.csv': 'id,ref,hyp1,hyp2\nu1,go on,go in,no\n' });
    assert.match(runCli(directory, 'convert t.csv -o out.txt').stderr, /--part: ref, hyp1, hyp2/);
    runCli(directory, 'convert t.csv -o out.txt --part ref');
    assert.equal(readFileSync(join(directory, 'out.txt'), 'utf8'), 'u1 go on\n');
  });
});
