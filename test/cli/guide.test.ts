import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, globSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CLI_PATH, createTempDirectory } from '../support/cli.ts';

const PROJECT_ROOT = path.resolve(import.meta.dirname, '../..');

/** Matches an `sh` block, and the `text` block of its expected output if one directly follows. */
const EXAMPLE_PATTERN = /^```sh\n(?<script>[^]*?)^```\n(?:\n```text\n(?<output>[^]*?)^```)?/gm;
const CODE_BLOCK_PATTERN = /^```[^]*?^```/gm;

const findPages = (...patterns) => globSync(patterns, { cwd: PROJECT_ROOT }).sort();
const readPage = (page) => readFileSync(path.resolve(PROJECT_ROOT, page), 'utf8');
const readProse = (page) => readPage(page).replace(CODE_BLOCK_PATTERN, '');
const splitLines = (text) => text.split('\n').filter(Boolean);

function readExamples(page) {
  return Array.from(readPage(page).matchAll(EXAMPLE_PATTERN), ({ groups }) => ({
    script: groups!.script,
    expectedLines: splitLines(groups!.output ?? ''),
  }));
}

function createSampleCopy() {
  const directory = createTempDirectory();
  cpSync(path.join(PROJECT_ROOT, 'media/sample'), directory, { recursive: true });
  return directory;
}

/** Runs `script` with `misheard` defined as the built command, and returns its standard output. */
function runScript(directory, script) {
  const definition = 'misheard() { "$NODE_EXECUTABLE" "$CLI_PATH" "$@"; }';
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', `${definition}\n${script}`], {
    cwd: directory,
    encoding: 'utf8',
    env: { ...process.env, NODE_EXECUTABLE: process.execPath, CLI_PATH },
  });
  assert.equal(status, 0, `${script}\n${stderr}`);
  return stdout;
}

/** Asserts that `expectedLines` occur in `output` in order. Other lines may come between them. */
function assertContainsLines(output, expectedLines) {
  const actualLines = splitLines(output);
  let nextIndex = 0;
  for (const line of expectedLines) {
    nextIndex = actualLines.indexOf(line, nextIndex) + 1;
    assert.ok(nextIndex > 0, `Expected the line "${line}" in:\n${output}`);
  }
}

/** Returns the anchors that GitHub generates for the headings of `page`. */
function readAnchors(page) {
  return Array.from(readProse(page).matchAll(/^#+ (.+)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function readRelativeLinks(page) {
  const prose = readProse(page).replace(/`[^`\n]*`/g, '');
  return Array.from(prose.matchAll(/\]\(([^)\s]+)\)/g), ([, link]) => link)
    .filter((link) => !URL.canParse(link))
    .map((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? path.join(path.dirname(page), file) : page;
      return { page, link, target, anchor };
    });
}

function isResolvable({ target, anchor }) {
  if (!existsSync(path.join(PROJECT_ROOT, target))) return false;
  return !anchor || readAnchors(target).includes(anchor);
}

describe('the manual', function () {
  this.timeout(60_000);

  for (const page of findPages('docs/guide/**/*.md')) {
    it(`shows commands and output that are current in ${page}`, () => {
      const examples = readExamples(page);
      assert.ok(examples.length > 0, `${page} has no sh block.`);
      const directory = createSampleCopy();
      for (const { script, expectedLines } of examples) {
        assertContainsLines(runScript(directory, script), expectedLines);
      }
    });
  }

  it('shows misheard commands that succeed in README.md', () => {
    const commands = readExamples('README.md')
      .flatMap(({ script }) => splitLines(script.replaceAll('\\\n', '')))
      .filter((line) => line.startsWith('misheard '));
    assert.ok(commands.length > 0, 'README.md has no misheard command.');
    runScript(createSampleCopy(), commands.join('\n'));
  });

  it('has only relative links and anchors that resolve', () => {
    const links = findPages('*.md', 'docs/**/*.md', 'media/**/*.md').flatMap(readRelativeLinks);
    assert.ok(links.length > 0, 'No relative link was found.');
    const brokenLinks = links.filter((link) => !isResolvable(link));
    assert.deepEqual(
      brokenLinks.map(({ page, link }) => `${page}: ${link}`),
      [],
    );
  });

  it('links to every page from another page', () => {
    const targets = findPages('README.md', 'docs/**/*.md')
      .flatMap(readRelativeLinks)
      .filter(({ page, target }) => page !== target)
      .map(({ target }) => target);
    const unlinkedPages = findPages('docs/**/*.md').filter((page) => !targets.includes(page));
    assert.deepEqual(unlinkedPages, []);
  });
});
