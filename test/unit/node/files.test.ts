import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DiskFileSystem } from '../../../src/node/diskFileSystem.ts';
import { writeAtomically } from '../../../src/node/writeAtomically.ts';

describe('files on disk', () => {
  const fileSystem = new DiskFileSystem();
  const itOnPosix = process.platform === 'win32' ? it.skip : it;
  let directory: string;
  let file: string;
  beforeEach(() => {
    directory = fs.mkdtempSync(join(tmpdir(), 'misheard-'));
    file = join(directory, 'a.txt');
  });
  afterEach(() => fs.rmSync(directory, { recursive: true }));

  it('are decoded by their byte-order mark', () => {
    const textWithBom = '\ufeffu1 café';
    const encodeUtf16 = () => Buffer.from(textWithBom, 'utf16le');
    for (const bytes of [Buffer.from(textWithBom), encodeUtf16(), encodeUtf16().swap16()]) {
      fs.writeFileSync(file, bytes);
      assert.equal(fileSystem.readText(file), 'u1 café');
      assert.equal(fileSystem.readHead(file, 100), 'u1 café');
    }
  });

  it('name the cause of a failure', () => {
    assert.throws(
      () => fileSystem.readText(file),
      /a.txt: Cannot read this file: there is no such/,
    );
    assert.throws(
      () => writeAtomically(directory, ''),
      /Cannot write this file: it is a directory/,
    );
  });

  itOnPosix('may be pipes, read twice', () => {
    execFileSync('mkfifo', [file]);
    spawn('sh', ['-c', 'printf "u1 go" > "$0"', file]);
    assert.deepEqual([fileSystem.readText(file), fileSystem.readText(file)], ['u1 go', 'u1 go']);
  });

  itOnPosix('are replaced through links, with their mode and no temporary file left', () => {
    fs.writeFileSync(file, 'old', { mode: 0o600 });
    fs.symlinkSync(file, join(directory, 'link'));
    writeAtomically(join(directory, 'link'), 'new');
    assert.equal(fileSystem.readText(file), 'new');
    assert.equal(fs.statSync(file).mode & 0o777, 0o600);
    assert.deepEqual(
      fileSystem.listDirectory(directory)?.map(({ name }) => name),
      ['a.txt', 'link'],
    );
  });
});
