// Opens the sample in the best available editor, with the extension loaded.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { startCodeServer, createWorkbenchUrl } from './editor/codeServer.ts';
import {
  type Command,
  downloadDesktop,
  findCodeServer,
  findInstalledDesktop,
} from './editor/find.ts';
import { createProfile } from './editor/profile.ts';
import { createSpawnArguments } from './editor/spawnArguments.ts';
import { packageExtension } from './extensionPackage.ts';
import { ROOT, SHIPPED_SAMPLE_DIRECTORY, createTempDirectory } from './project.ts';

const FIRST_FILE = 'moonshine.txt';
const SYSTEMS = ['whisper-base', 'moonshine.txt', 'pocketsphinx.ctm'];

/** Returns whether the editor started. */
function openInDesktop(program: string, profileArgs: readonly string[]): boolean {
  const firstFile = path.join(SHIPPED_SAMPLE_DIRECTORY, FIRST_FILE);
  const args = [
    ...profileArgs,
    `--extensionDevelopmentPath=${ROOT}`,
    SHIPPED_SAMPLE_DIRECTORY,
    firstFile,
  ];
  console.log('Opening the sample in VS Code.');
  const command = createSpawnArguments(program, args);
  const { shell } = command;
  return spawnSync(command.program, command.args, { shell, stdio: 'inherit' }).status === 0;
}

async function serveSample(codeServer: Command): Promise<void> {
  const password = randomBytes(12).toString('hex');
  const vsix = packageExtension(createTempDirectory('vsix'));
  const { host } = await startCodeServer(codeServer, createProfile(), { vsix, password });
  const url = createWorkbenchUrl(host, SHIPPED_SAMPLE_DIRECTORY, {
    openFile: path.join(SHIPPED_SAMPLE_DIRECTORY, FIRST_FILE),
  });
  console.log(`The sample is ready in code-server. Open this address in a browser:\n\n  ${url}\n`);
  console.log(`Password: ${password}\nPress Ctrl+C to stop.`);
}

function printScores(): void {
  console.log('There is no VS Code to open here. These are the scores of the sample:\n');
  const args = [path.join(ROOT, 'dist', 'cli.js'), 'score', '--ref', 'ref.txt', ...SYSTEMS];
  execFileSync(process.execPath, args, { cwd: SHIPPED_SAMPLE_DIRECTORY, stdio: 'inherit' });
  console.log(`
To see the errors in the editor, install the extension where you have VS Code:

  code --install-extension ${path.relative(ROOT, packageExtension(ROOT))}

Then run "Misheard: Open Sample" from the Command Palette.`);
}

async function main(): Promise<void> {
  const installedProgram = findInstalledDesktop();
  if (installedProgram && openInDesktop(installedProgram, [])) {
    return;
  }
  const downloadedProgram = await downloadDesktop();
  if (downloadedProgram && openInDesktop(downloadedProgram, createProfile().args)) {
    return;
  }
  const codeServer = findCodeServer();
  if (codeServer) {
    await serveSample(codeServer);
  } else {
    printScores();
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
