import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CLI_PATH, createTempDirectory, runCli, runCliJson } from '../support/cli.ts';

const FILES = {
  'ref.txt': 'u1 the cat sat down\nu2 on the red mat\nu3\nu4 all is well\n',
  '=a.txt': 'u1 the hat sat down\nu2 in a mat\nu3 who is there now\nu4 all is well\n',
  'b|c.txt': 'u1 the hat sat down\nu2 on the red mat\nu3 who is there\nu4 all is well\n',
};
const SCORE = 'score -r ref.txt =a.txt b|c.txt';

function runAndRead(directory: string, commandLine: string, output: string): string {
  const { status, stderr } = runCli(directory, `${commandLine} -o ${output}`);
  assert.equal(status, 0, stderr);
  return readFileSync(path.join(directory, output), 'utf8');
}

describe('the commands in a pipeline', () => {
  it("write a table in the format of the output's extension, with names as text", () => {
    const directory = createTempDirectory(FILES);
    const [heading, row] = runAndRead(directory, SCORE, 'x.csv')
      .split('\n')
      .map((line) => line.split(','));
    assert.deepEqual([row[0], Number(row[heading.indexOf('errorRate')])], ["'=a", 8 / 11]);
    assert.match(runAndRead(directory, SCORE, 'x.md'), /^\| b\\\|c \|.* 36\.36% /m);
    assert.equal(JSON.parse(runAndRead(directory, SCORE, 'x.json')).systems[1].errors, 4);
    assert.equal(runAndRead(directory, `${SCORE} --details`, 'y.csv').trim().split('\n').length, 9);
    assert.match(
      runAndRead(directory, 'compare -r ref.txt =a.txt b|c.txt', 'z.tsv'),
      /^first\tsecond\t/,
    );
  });

  it('read standard input and write standard output for -', () => {
    const options = { cwd: createTempDirectory(FILES), encoding: 'utf8', stdio: 'pipe' } as const;
    const runPiped = (commandLine: string, input: string) =>
      execFileSync(process.execPath, [CLI_PATH, ...commandLine.split(' ')], { ...options, input });
    assert.equal(
      JSON.parse(runPiped('score -r ref.txt - --json -o -', FILES['=a.txt'])).systems[0].errors,
      8,
    );
    assert.equal(runPiped('convert - -o -', 'u1 1 0 1 go\nu2 1 0 1 on\n'), 'u1 go\nu2 on\n');
    assert.equal(runPiped('convert - -o -.trn', 'u1 go\nu2 on\n'), 'go (u1)\non (u2)\n');
  });

  it('list the worst utterances and the suspect references', () => {
    const { systems, suspects } = runCliJson(
      createTempDirectory(FILES),
      `${SCORE} --worst 2 --suspects`,
    );
    assert.deepEqual(
      systems[0].worst.map(({ id, errors }) => [id, errors]),
      [
        ['u3', 4],
        ['u2', 3],
      ],
    );
    assert.deepEqual(suspects, [
      { utterance: 'u3', reference: '', hypothesis: 'who is there now' },
      { utterance: 'u1', reference: 'cat', hypothesis: 'hat' },
    ]);
  });

  it('leave out utterances by id or by a file of ids, and warn of an unknown id', () => {
    const directory = createTempDirectory({ ...FILES, 'skip.list': 'u2 noisy\r\nu9\r\n' });
    const { systems, problems } = runCliJson(directory, `${SCORE} --exclude u3,skip.list`);
    const [{ errors, referenceLength, extraUtterances }] = systems;
    assert.deepEqual([errors, referenceLength, extraUtterances], [1, 7, 0]);
    assert.ok(problems.some(({ message }) => message.includes('"u9"')));
  });

  it("break down by a manifest's own fields", () => {
    const records = [
      ['us', 'go on'],
      ['uk', 'no on'],
    ].map(([accent, pred_text], index) =>
      JSON.stringify({ audio_filepath: `${index}.wav`, text: 'go on', pred_text, accent }),
    );
    const directory = createTempDirectory({ 'm.jsonl': records.join('\n') });
    const { breakdowns } = runCliJson(directory, 'score m.jsonl --breakdown').systems[0];
    const { groups } = breakdowns.find(({ name }) => name === 'accent');
    assert.deepEqual(groups.map(({ value, errors }) => [value, errors]).sort(), [
      ['uk', 1],
      ['us', 0],
    ]);
  });

  const CALL = 'call 1 ann 0.5 2.5 Hello, Bob. Is R&D in?\ncall 1 bob 3661 3662 Not yet.\n';

  for (const extension of ['srt', 'vtt', 'stm', 'json']) {
    it(`keep speakers, punctuation and times through .${extension}`, () => {
      const directory = createTempDirectory({ 'call.stm': CALL });
      runAndRead(directory, 'convert call.stm', `out.${extension}`);
      const lines = runAndRead(directory, `convert out.${extension}`, 'back.stm')
        .trim()
        .split('\n');
      assert.deepEqual(
        lines.map((line) => line.split(' ').slice(2).join(' ')),
        [
          'ann 0.500 1.300 Hello, Bob.',
          'ann 1.300 2.500 Is R&D in?',
          'bob 3661.000 3662.000 Not yet.',
        ],
      );
    });
  }

  it('keep the speakers in a fusion', () => {
    const createCtm = (word: string, speakers: string[]) =>
      ['Hi.', word]
        .map((text, index) => `call 1 ${index} 0.5 ${text} 0.9 ${speakers[index] ?? ''}\n`)
        .join('');
    const directory = createTempDirectory({
      'a.ctm': createCtm('Buy.', ['lex ann', 'lex bob']),
      'b.ctm': createCtm('Bye.', []),
      'c.ctm': createCtm('Bye.', []),
    });
    assert.equal(
      runAndRead(directory, 'fuse a.ctm b.ctm c.ctm --method frequency', 'out.stm'),
      'call 1 ann 0.000 0.500 Hi.\ncall 1 bob 1.000 1.500 Bye.\n',
    );
  });

  it('refuse subtitles without times', () => {
    const { status, stderr } = runCli(
      createTempDirectory({ 'a.txt': 'u1 go\n' }),
      'convert a.txt -o a.srt',
    );
    assert.deepEqual([status, /has no times/.test(stderr)], [1, true]);
  });
});
