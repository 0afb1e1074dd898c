import {
  type Command,
  downloadDesktop,
  findChromium,
  findCodeServer,
} from '../../../scripts/editor/find.ts';

export interface ServedEditor {
  readonly kind: 'server';
  readonly codeServer: Command;
  readonly chromium: string;
}

export type TestEditor = ServedEditor | { readonly kind: 'desktop'; readonly executable: string };

const NO_EDITOR_MESSAGE =
  'Desktop VS Code cannot be downloaded or shown here, and code-server with Chromium was not found.\n' +
  'docs/architecture.md says how to install them.';

let editorPromise: Promise<TestEditor | undefined> | undefined;
const skippedSuites: string[] = [];

async function findEditor(): Promise<TestEditor | undefined> {
  const executable = await downloadDesktop();
  if (executable) {
    return { kind: 'desktop', executable };
  }
  const codeServer = findCodeServer();
  const chromium = findChromium();
  return codeServer && chromium ? { kind: 'server', codeServer, chromium } : undefined;
}

/** If no editor is found, records that `tests` are skipped; under CI, throws instead. */
export async function findEditorForTests(tests: string): Promise<TestEditor | undefined> {
  const editor = await (editorPromise ??= findEditor());
  if (editor === undefined) {
    if (process.env.CI && process.env.CI !== 'false') {
      throw new Error(`CI may not skip ${tests}. ${NO_EDITOR_MESSAGE}`);
    }
    console.warn(`SKIPPED, no editor found: ${tests}`);
    skippedSuites.push(tests);
  }
  return editor;
}

/** A banner for the end of the run; empty when nothing was skipped. */
export function formatNoEditorWarning(): string {
  if (skippedSuites.length === 0) {
    return '';
  }
  const rule = '!'.repeat(80);
  const list = skippedSuites.map((tests) => `  - ${tests}`);
  return [
    rule,
    'THE EXTENSION WAS NOT TESTED. Skipped:',
    ...list,
    NO_EDITOR_MESSAGE,
    rule,
    '',
  ].join('\n');
}

/** `describe` for tests that need an editor, with a timeout long enough to start one. */
export function describeInEditor(title: string, suite: (this: Mocha.Suite) => void): void {
  describe(title, function () {
    this.timeout(180_000);
    before('find an editor', async function () {
      // The first run may download one.
      this.timeout(0);
      if ((await findEditorForTests(`"${title}"`)) === undefined) {
        this.skip();
      }
    });
    suite.call(this);
  });
}
