// TypeScript 7 checks the code. TypeScript 6 stays installed for typescript-eslint, and checks the
// kernels, because AssemblyScript's declarations need its compiler options.
import { spawnSync } from 'node:child_process';

const PROJECTS = [
  ['typescript7', '.'],
  ['typescript7', 'src/core'],
  ['typescript7', 'webview'],
  ['typescript7', 'scripts'],
  ['typescript', 'src/assembly'],
];

for (const [compiler, project] of PROJECTS) {
  const args = [`node_modules/${compiler}/bin/tsc`, '--project', project];
  process.exitCode ||= spawnSync(process.execPath, args, { stdio: 'inherit' }).status;
}
