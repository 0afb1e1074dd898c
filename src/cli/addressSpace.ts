// Node reserves 10 GB of addresses for each WebAssembly memory, which fails under `ulimit -v` or a
// cluster's `h_vmem`. The flag that prevents it can only be given when Node starts.
import { existsSync, readFileSync } from 'node:fs';

const TRAP_HANDLER_FLAG = '--disable-wasm-trap-handler';
const LIMITS_PATH = '/proc/self/limits';

export function needsRestart(): boolean {
  return (
    !process.execArgv.includes(TRAP_HANDLER_FLAG) &&
    existsSync(LIMITS_PATH) &&
    /^Max address space +\d/m.test(readFileSync(LIMITS_PATH, 'utf8'))
  );
}

/** Runs the same command in a child process, and exits with its exit code or signal. */
export async function restartProcess(): Promise<void> {
  const { spawn } = await import('node:child_process');
  const stdio = [0, 1, 2];
  // Passes on the file descriptors of a shell's process substitution, `<(...)`.
  for (const [, descriptor] of process.argv.join(' ').matchAll(/\/fd\/(\d+)/g)) {
    stdio[Number(descriptor)] = Number(descriptor);
  }
  const child = spawn(
    process.execPath,
    [TRAP_HANDLER_FLAG, ...process.execArgv, ...process.argv.slice(1)],
    {
      stdio: Array.from(stdio, (descriptor) => descriptor ?? 'ignore'),
    },
  );
  process.once('SIGTERM', () => child.kill());
  child.on('exit', (code, signal) =>
    signal ? process.kill(process.pid, signal) : process.exit(code),
  );
}
