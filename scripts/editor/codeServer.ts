import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Command } from './find.ts';
import type { Profile } from './profile.ts';

const FLAGS = [
  '--bind-addr=127.0.0.1:0',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-proxy',
  '--ignore-last-opened',
];

export interface CodeServer {
  /** Address and port. */
  readonly host: string;
  stop(): Promise<void>;
}

export interface ServerOptions {
  readonly vsix?: string;
  /** Folders open in Restricted Mode. */
  readonly isUntrusted?: boolean;
  /** `null` disables authentication for all local users. For tests only. */
  readonly password: string | null;
}

function createEnvironment(profile: Profile, password: string | null): NodeJS.ProcessEnv {
  return {
    ...process.env,
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: profile.directory,
    XDG_DATA_HOME: profile.directory,
    PASSWORD: password ?? undefined,
    // Inherited, these would override the password and the address, or reuse a running editor.
    HASHED_PASSWORD: undefined,
    PORT: undefined,
    CODE_SERVER_HOST: undefined,
    CODE_SERVER_CONFIG: undefined,
    CODE_SERVER_PARENT_PID: undefined,
    VSCODE_IPC_HOOK_CLI: undefined,
  };
}

/** Termination by a signal would skip the `exit` handlers that stop servers and remove profiles. */
function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    if (process.listenerCount(signal) === 0) {
      process.once(signal, () => process.exit(128 + constants.signals[signal]));
    }
  }
}

export async function startCodeServer(
  [program, ...leadingArgs]: Command,
  profile: Profile,
  { vsix, isUntrusted, password }: ServerOptions,
): Promise<CodeServer> {
  const args = [...leadingArgs, ...profile.args];
  const env = createEnvironment(profile, password);
  if (vsix !== undefined) {
    execFileSync(program, [...args, '--install-extension', vsix], { env, stdio: 'pipe' });
  }

  // In a process group of its own, so that its extension hosts can be ended with it.
  const authFlag = `--auth=${password === null ? 'none' : 'password'}`;
  const trustFlags = isUntrusted ? [] : ['--disable-workspace-trust'];
  const server = spawn(program, [...args, ...FLAGS, ...trustFlags, authFlag], {
    env,
    detached: true,
  });
  await once(server, 'spawn');
  const exited = once(server, 'exit');
  const killServer = (): void => {
    process.off('exit', killServer);
    if (server.pid !== undefined && server.exitCode === null && server.signalCode === null) {
      process.kill(-server.pid, 'SIGKILL');
    }
  };
  process.prependListener('exit', killServer);
  exitOnSignals();

  const host = await new Promise<string>((resolve, reject) => {
    let log = '';
    const onOutput = (chunk: Buffer): void => {
      log += chunk.toString();
      const listeningMatch = /listening on http:\/\/([\d.:]+)\//.exec(log);
      if (listeningMatch) {
        resolve(listeningMatch[1]);
      }
    };
    server.stdout.on('data', onOutput);
    server.stderr.on('data', onOutput);
    server.once('close', () => reject(new Error(`code-server did not start:\n${log}`)));
  });

  return {
    host,
    async stop() {
      killServer();
      await exited;
    },
  };
}

/** The workbench's address. `paths` are its start-up options that name files, like `openFile`. */
export function createWorkbenchUrl(
  host: string,
  directory: string,
  paths: Record<string, string>,
): string {
  const toRemoteUri = (file: string): string =>
    `vscode-remote://${host}${file.split('/').map(encodeURIComponent).join('/')}`;
  const options = Object.entries(paths).map(([option, file]) => [option, toRemoteUri(file)]);
  const payload = JSON.stringify([['skipWelcome', 'true'], ...options]);
  return `http://${host}/?${new URLSearchParams({ folder: directory, payload }).toString()}`;
}
