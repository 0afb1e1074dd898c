import assert from 'node:assert/strict';
import { linkSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { selectFiles, Session } from '../../../src/core/index.ts';
import { createSessionHost } from '../../../src/node/sessionHost.ts';
import { createWorkspace, readSampleFiles, createWhisperJson, createSrt } from './workspace.ts';

const SAID = 'we think that our margins will be better and the results are in line with that';
const HEARD = SAID.replace('margins', 'martians');
const OTHER_SAID = 'please turn left at the next light and then go straight on to the station';
const KEYED_SAID = 'u1 go on now\nu2 shut the door\n';
const KEYED_HEARD = 'u1 go in now\nu2 shut the door\n';
const SAMPLE = readSampleFiles();
const SAMPLE_SIBLINGS = ['low-rate.ctm', 'warped.ctm'];

describe('the files that take part in the editor', function () {
  this.timeout(60_000);

  it('never include a table of the reference, whether the editor or a browser saved it', () => {
    const workspace = createWorkspace(SAMPLE);
    const rows = SAMPLE['ref.txt'].trim().split('\n').reverse().slice(0, 9);
    const table = `Utterance,Words,baseline,Reference\n${rows.map((row) => row.replace(' ', ',7,0.25,')).join('\n')}\n`;
    writeFileSync(workspace.resolve('downloaded.csv'), table);
    workspace.query('baseline.ctm', 'writeOutput', [workspace.resolve('saved.csv'), table]);
    writeFileSync(workspace.resolve('backup.txt'), SAMPLE['ref.txt']);
    assert.deepEqual(workspace.getPlan('warped.ctm').siblings, ['baseline.ctm', 'low-rate.ctm']);
    assert.equal(workspace.query('saved.csv', 'isDecode'), false);
    assert.equal(workspace.query('downloaded.csv', 'isDecode'), false);
  });

  for (const name of ['corrected.txt', 'v2.txt']) {
    it(`use a chosen ${name} as the directory's reference, and let neither reference vote`, () => {
      const workspace = createWorkspace({
        ...SAMPLE,
        [name]: SAMPLE['ref.txt'].replace(' the ', ' a '),
      });
      const choice = { directoryReference: workspace.resolve(name) };
      const { reference, siblings } = workspace.getPlan('warped.ctm', { choice });
      assert.deepEqual([reference, siblings], [name, ['baseline.ctm', 'low-rate.ctm']]);
      const options = { output: workspace.resolve('fused.ctm'), voting: { method: 'frequency' } };
      const result = workspace.runCommand('warped.ctm', 'fuseSystems', options, { choice });
      const { counts } = workspace.query('fused.ctm', 'getStatus', [], { choice });
      assert.deepEqual([result.hypotheses, counts?.errorRate], [3, result.fusedErrorRate]);
      assert.equal(workspace.getPlan(name, { choice }).side, 'reference');
    });
  }

  it('stay inside the workspace, and leave out a copied directory inside it', () => {
    const files = {
      'ref.txt': KEYED_SAID,
      'a.txt': KEYED_HEARD,
      'b.txt': KEYED_SAID.replace('the', 'a'),
    };
    const workspace = createWorkspace({
      ...files,
      '../outside/c.txt': KEYED_HEARD,
      'copy/ref.txt': KEYED_SAID,
      'copy/a.txt': KEYED_HEARD,
      'copy/b.txt': KEYED_SAID.replace('the', 'my'),
    });
    assert.deepEqual(workspace.getPlan('a.txt').siblings, ['b.txt']);
    const unbounded = workspace.getPlan('a.txt', { workspaceDirectory: undefined });
    assert.deepEqual(unbounded.siblings, ['b.txt', '../outside/c.txt']);
  });

  it("leave out the command's fusions and annotations, even when renamed or opened", () => {
    const workspace = createWorkspace(SAMPLE);
    const host = createSessionHost();
    const systems = ['baseline.ctm', ...SAMPLE_SIBLINGS].map(workspace.resolve);
    const session = new Session(
      host,
      selectFiles(host.fileSystem, { systems, settings: { method: 'frequency' } }),
    );
    for (const name of ['cli.ctm', 'cli.txt', 'transcript.trn']) {
      session.fuseSystems({ output: workspace.resolve(name) });
    }
    session.annotateWords({ output: workspace.resolve('annotated.ctm') });
    renameSync(workspace.resolve('cli.txt'), workspace.resolve('renamed.txt'));
    assert.deepEqual(workspace.getPlan('baseline.ctm').siblings, SAMPLE_SIBLINGS);
    assert.deepEqual(workspace.query('cli.ctm', 'getEnsembleStatus').voterPaths, systems);
    const choice = { systems: [workspace.resolve('cli.ctm')] };
    assert.deepEqual(workspace.getPlan('baseline.ctm', { choice }).siblings, ['cli.ctm']);
  });

  it('never include an ordinary file, even beside a reference', () => {
    const ordinaryFiles = {
      'sales.csv': 'month,target,actual\njan,100,100\nfeb,120,90\nmar,130,130\n',
      'products.csv':
        'id,reference,product,description\n1,AB-12,Oak table,A large table for six\n2,CD-34,Desk lamp,A small lamp with a shade\n',
      'server.txt': 'INFO server has started\nWARN disk is nearly full\nINFO server has stopped\n',
      'commits.txt':
        '3df5c42 remove the last barrels\n40aa080 import the comparison\nda08cf2 remove unused exports\n845d87b state the guarantees\n',
      'notes.txt': 'Call the bank tomorrow (John)\nOrder more paper (Mary)\nBook the room (Ann)\n',
      'chat.txt': '[10:00:01] Ann: are you there\n[10:00:05] Bob: yes I am\n',
      'events.txt': '12:00:01 server has started\n12:00:05 server has stopped\n',
      'dated.txt':
        '2024-01-05 12:00:01 server has started\n2024-01-05 12:00:05 server has stopped\n',
      'tickets.txt': 'WEB-101 Fix the login page\nWEB-102 Update the footer\n',
    };
    for (const [name, text] of Object.entries(ordinaryFiles)) {
      for (const siblings of [{}, { 'ref.txt': KEYED_SAID }]) {
        assert.equal(
          createWorkspace({ [name]: text, ...siblings }).query(name, 'isDecode'),
          false,
          name,
        );
      }
    }
    const table = 'id,reference,whisper\nu1,Go on now,Go in now\nu2,Shut the door,Shut the door\n';
    assert.equal(createWorkspace({ 'a.csv': table }).query('a.csv', 'isDecode'), true);
  });

  it('count once, whatever links lead to them', () => {
    const workspace = createWorkspace({
      'exp/a/hyp.txt': KEYED_HEARD,
      'exp/b/hyp.txt': KEYED_SAID.replace('the', 'a'),
      'exp/a/ref.txt': KEYED_SAID,
    });
    symlinkSync(workspace.resolve('exp/a'), workspace.resolve('exp/latest'), 'junction');
    linkSync(workspace.resolve('exp/b/hyp.txt'), workspace.resolve('exp/b/winner.txt'));
    linkSync(workspace.resolve('exp/a/ref.txt'), workspace.resolve('exp/a/answers.txt'));
    const { reference, siblings } = workspace.getPlan('exp/a/hyp.txt');
    assert.deepEqual([reference, siblings], ['exp/a/ref.txt', ['exp/b/hyp.txt']]);
    assert.equal(workspace.getPlan('exp/a/answers.txt').side, 'reference');
  });

  it('are recognised in misheard.json under another path', () => {
    const workspace = createWorkspace({
      'exp/hyp.txt': KEYED_HEARD,
      'exp/said.txt': KEYED_SAID,
      'misheard.json': '{ "reference": "latest/said.txt", "systems": ["latest/hyp.txt"] }',
    });
    symlinkSync(workspace.resolve('exp'), workspace.resolve('latest'), 'junction');
    for (const name of ['exp/hyp.txt', 'exp/said.txt']) {
      const { plan, counts } = workspace.query(name, 'getStatus');
      assert.deepEqual([counts?.errors, plan.siblings], [1, []], name);
    }
  });

  it('omit a file that is turned off', () => {
    const workspace = createWorkspace(SAMPLE);
    const choice = { ignoredPaths: [workspace.resolve('warped.ctm')] };
    assert.deepEqual(workspace.getPlan('baseline.ctm', { choice }).siblings, ['low-rate.ctm']);
  });
});

describe('the reference that the editor finds', () => {
  const OUTPUTS = { 'meeting.json': createWhisperJson(HEARD), 'meeting.srt': createSrt(HEARD) };

  for (const [output, text] of Object.entries(OUTPUTS)) {
    for (const name of [
      'meeting.txt',
      'meeting_transcript.txt',
      'meeting-corrected.txt',
      'transcript.txt',
    ]) {
      it(`is ${name} beside ${output}, from either side`, () => {
        const workspace = createWorkspace({ [output]: text, [name]: SAID });
        for (const opened of [output, name]) {
          const { reference, system, siblings } = workspace.getPlan(opened);
          assert.deepEqual([reference, system, siblings], [name, output, []]);
          assert.equal(workspace.query(opened, 'getStatus').counts?.errors, 1);
          assert.equal(workspace.query(opened, 'isDecode'), true);
        }
      });
    }

    for (const name of ['my transcript.txt', 'Abschrift.txt']) {
      it(`may be ${name} beside ${output}, which is asked and meanwhile does not vote`, () => {
        const workspace = createWorkspace({ [output]: text, [name]: SAID });
        const { isAmbiguous, referenceCandidates, siblings } = workspace.getPlan(output);
        assert.deepEqual([isAmbiguous, referenceCandidates, siblings], [true, [name], []]);
        assert.equal(workspace.query(output, 'isDecode'), true);
        assert.deepEqual(workspace.getPlan(output, { choice: { reference: null } }).siblings, [
          name,
        ]);
        const choice = { directoryReference: workspace.resolve(name) };
        assert.equal(workspace.query(output, 'getStatus', [], { choice }).counts?.errors, 1);
      });
    }
  }

  it("is never the recogniser's own plain text", () => {
    for (const stem of ['meeting', 'transcript']) {
      const workspace = createWorkspace({
        [`${stem}.json`]: OUTPUTS['meeting.json'],
        [`${stem}.txt`]: HEARD.replace(' and', '\nand'),
      });
      const { reference, isAmbiguous, siblings } = workspace.getPlan(`${stem}.json`);
      assert.deepEqual([reference, isAmbiguous, siblings], [undefined, false, []]);
    }
  });

  for (const suffix of ['_ref.txt', '.txt', ' transcript.txt']) {
    it(`of call2.json is call2${suffix}, though every call begins alike`, () => {
      const greeting = 'good morning and thank you for calling how can I help you today';
      const workspace = createWorkspace({
        'call1.json': createWhisperJson(`${greeting} ${HEARD}`),
        'call2.json': createWhisperJson(
          `${greeting} ${OTHER_SAID.replace('next light', 'neck slight')}`,
        ),
        [`call1${suffix}`]: `${greeting} ${SAID}`,
        [`call2${suffix}`]: `${greeting} ${OTHER_SAID}`,
      });
      const directoryReference = workspace.resolve(`call2${suffix}`);
      for (const choice of [{}, { directoryReference }]) {
        const errors = ['call1.json', 'call2.json'].map(
          (name) => workspace.query(name, 'getStatus', [], { choice }).counts?.errors,
        );
        assert.deepEqual(errors, [1, 2]);
        assert.deepEqual(workspace.getPlan('call2.json', { choice }).siblings, []);
      }
      const { system, siblings } = workspace.getPlan(`call2${suffix}`);
      assert.deepEqual([system, siblings], ['call2.json', []]);
    });
  }

  it("of one recording can be chosen anywhere, without affecting the directory's others", () => {
    const workspace = createWorkspace({
      'out/alice.json': createWhisperJson(HEARD),
      'out/bob.json': createWhisperJson(OTHER_SAID),
      '../elsewhere/typed.txt': SAID,
    });
    const reference = workspace.resolve('../elsewhere/typed.txt');
    assert.equal(
      workspace.query('out/alice.json', 'getStatus', [], { choice: { reference } }).counts?.errors,
      1,
    );
    const choice = { directoryReference: reference, knownReferences: [reference] };
    assert.equal(workspace.getPlan('out/bob.json', { choice }).reference, undefined);
  });

  it("may have speakers' names and times", () => {
    const typed = `[00:00:01] Ann: ${SAID.replace(' and ', '\n[00:00:05] Bob: and ')}\n`;
    const workspace = createWorkspace({ ...OUTPUTS, 'meeting.txt': typed });
    assert.equal(workspace.query('meeting.json', 'getStatus').counts?.errors, 1);
  });

  const RECORDINGS = {
    'a.json': createWhisperJson(HEARD),
    'b.json': createWhisperJson(OTHER_SAID),
  };

  it('may be a directory within that of the recordings', () => {
    const workspace = createWorkspace({
      ...RECORDINGS,
      'ref/a.txt': SAID,
      'ref/b.txt': OTHER_SAID,
    });
    assert.equal(workspace.query('b.json', 'getStatus').counts?.errors, 1);
  });

  it('is absent for a recording when only others have one', () => {
    const workspace = createWorkspace({ ...RECORDINGS, 'a_ref.txt': SAID });
    const { system, reference } = workspace.getPlan('b.json');
    assert.deepEqual([system, reference], ['b.json', undefined]);
  });

  it('has only the systems with its text, whatever the names say', () => {
    const workspace = createWorkspace({
      'hyp1.txt': HEARD,
      'hyp2.txt': OTHER_SAID,
      'ref1.txt': SAID,
      'ref2.txt': OTHER_SAID,
    });
    const { system, siblings } = workspace.getPlan('ref2.txt');
    assert.deepEqual([system, siblings], ['hyp2.txt', []]);
  });

  const RECIPE = {
    'data/test/text': KEYED_SAID,
    'exp/a/decode_test/hyp.txt': KEYED_HEARD,
    'exp/b/decode_test/hyp.txt': KEYED_SAID.replace('the', 'a'),
  };

  it("shows a distant system's errors when it is opened after that system", () => {
    const workspace = createWorkspace({ ...RECIPE, 'exp/a/decode_test/corrected.txt': KEYED_SAID });
    const recentSystems = [workspace.resolve('exp/b/decode_test/hyp.txt')];
    const { side, system, siblings } = workspace.getPlan('data/test/text', { recentSystems });
    assert.deepEqual(
      [side, system, siblings],
      ['reference', 'exp/b/decode_test/hyp.txt', ['exp/a/decode_test/hyp.txt']],
    );
  });

  const createStm = (text: string) => `call 1 ann 0 9 ${text}\n`;

  it('is the named one among STM files, and the others are systems', () => {
    const workspace = createWorkspace({
      'amazon.stm': createStm(HEARD),
      'google.stm': createStm(SAID.replace('line', 'lime')),
      'original.stm': createStm(SAID),
      'ref.stm': createStm(SAID),
    });
    for (const name of ['amazon.stm', 'ref.stm']) {
      const { system, reference, siblings } = workspace.getPlan(name);
      assert.deepEqual([system, reference, siblings], ['amazon.stm', 'ref.stm', ['google.stm']]);
    }
  });

  it('is asked for between two STM files, unless another file is their system', () => {
    const workspace = createWorkspace({ 'a.stm': createStm(HEARD), 'b.stm': createStm(SAID) });
    const { isAmbiguous, referenceCandidates } = workspace.getPlan('a.stm');
    assert.deepEqual([isAmbiguous, referenceCandidates], [true, ['b.stm']]);
    const choice = { directoryReference: workspace.resolve('b.stm') };
    for (const name of ['a.stm', 'b.stm']) {
      const { system, reference } = workspace.getPlan(name, { choice });
      assert.deepEqual([system, reference], ['a.stm', 'b.stm']);
    }
    const files = { 'a.stm': createStm(HEARD), 'b.stm': createStm(SAID), 'x.txt': `call ${HEARD}` };
    const { side, system, siblings } = createWorkspace(files).getPlan('a.stm');
    assert.deepEqual([side, system, siblings], ['reference', 'x.txt', []]);
  });

  it('is the one chosen for another experiment', () => {
    const workspace = createWorkspace({ ...RECIPE, 'data/test_raw/text': `${KEYED_SAID}u3 um\n` });
    assert.equal(workspace.getPlan('exp/b/decode_test/hyp.txt').isAmbiguous, true);
    const choice = { knownReferences: [workspace.resolve('data/test/text')] };
    assert.equal(
      workspace.getPlan('exp/b/decode_test/hyp.txt', { choice }).reference,
      'data/test/text',
    );
  });

  it('is found again when the chosen one is gone', () => {
    const workspace = createWorkspace({
      'hyp.txt': KEYED_HEARD,
      'ref.txt': KEYED_SAID,
      'mine.txt': KEYED_SAID,
    });
    const choice = {
      reference: workspace.resolve('mine.txt'),
      directoryReference: workspace.resolve('mine.txt'),
    };
    assert.equal(workspace.getPlan('hyp.txt', { choice }).reference, 'mine.txt');
    rmSync(choice.reference);
    assert.equal(workspace.getPlan('hyp.txt', { choice }).reference, 'ref.txt');
    const [{ message }] = workspace.query('hyp.txt', 'getStatus', [], { choice }).problems;
    assert.match(message, /mine\.txt, no longer exists/);
  });

  it('gives a message if it has another encoding', () => {
    const text = 'le café était fermé et nous sommes allés à la gare';
    for (const name of ['ref.txt', 'meeting.txt']) {
      const workspace = createWorkspace({
        'meeting.srt': createSrt(text),
        [name]: Buffer.from(`${text} ici`, 'latin1'),
      });
      assert.equal(workspace.query('meeting.srt', 'isDecode'), true);
      const [{ file, message }] = workspace.query('meeting.srt', 'getStatus').problems;
      assert.equal(file, workspace.resolve(name));
      assert.match(message, /not UTF-8/);
    }
  });

  it('has siblings that follow a renamed, deleted or added experiment', () => {
    const workspace = createWorkspace(RECIPE);
    const getSiblingsAfter = (changedPath: string) => {
      workspace.engine.handleFileChanges([workspace.resolve(changedPath)]);
      return workspace
        .getPlan('exp/a/decode_test/hyp.txt')
        .siblings.map((name) => name.split('/')[1]);
    };
    assert.deepEqual(getSiblingsAfter('exp/b'), ['b']);
    const text = readFileSync(workspace.resolve('exp/b/decode_test/hyp.txt'), 'utf8');
    renameSync(workspace.resolve('exp/b'), workspace.resolve('exp/c'));
    assert.deepEqual(getSiblingsAfter('exp/b'), ['c']);
    workspace.writeFiles({ 'exp/d/decode_test/hyp.txt': text });
    assert.deepEqual(getSiblingsAfter('exp/d'), ['c', 'd']);
    rmSync(workspace.resolve('exp/c'), { recursive: true });
    assert.deepEqual(getSiblingsAfter('exp/c'), ['d']);
  });
});
