// Runs before anything is installed, so it uses only Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const readJson = (...parts) => JSON.parse(readFileSync(path.join(root, ...parts), 'utf8'));
const lockedPackages = readJson('package-lock.json').packages;

function isInstalled(name) {
  const directory = `node_modules/${name}`;
  return (
    existsSync(path.join(root, directory, 'package.json')) &&
    readJson(directory, 'package.json').version === lockedPackages[directory]?.version
  );
}

if (!Object.keys(readJson('package.json').devDependencies).every(isInstalled)) {
  console.error('Installing dependencies...');
  // The flags override those inherited from `npm install --global` or `npm pack --dry-run`.
  // No dependency needs its install script, and our own `prepare` would run this again.
  const command =
    'npm ci --include=dev --global=false --dry-run=false --ignore-scripts --no-audit --no-fund';
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  process.exitCode = status ?? 1;
}
