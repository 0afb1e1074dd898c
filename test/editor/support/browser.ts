import { chromium, type Page } from 'playwright-core';
import {
  startCodeServer,
  createWorkbenchUrl,
  type ServerOptions,
} from '../../../scripts/editor/codeServer.ts';
import type { Profile } from '../../../scripts/editor/profile.ts';
import type { ServedEditor } from './testEditor.ts';

const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export interface EditorWindow {
  readonly page: Page;
  close(): Promise<void>;
}

export interface BrowserWindow extends EditorWindow {
  load(directory: string, paths: Record<string, string>): Promise<void>;
}

/** Starts code-server and a blank Chromium page to show it in. */
export async function openBrowser(
  editor: ServedEditor,
  profile: Profile,
  options: Omit<ServerOptions, 'password'> = {},
): Promise<BrowserWindow> {
  const server = await startCodeServer(editor.codeServer, profile, { ...options, password: null });
  try {
    const browser = await chromium.launch({
      executablePath: editor.chromium,
      args: CHROMIUM_FLAGS,
    });
    const page = await browser.newPage();
    return {
      page,
      async load(directory, paths) {
        const kind = directory.endsWith('.code-workspace') ? 'workspace' : 'folder';
        await page.goto(
          createWorkbenchUrl(server.host, directory, paths).replace('?folder=', `?${kind}=`),
        );
      },
      close: () => browser.close().finally(() => server.stop()),
    };
  } catch (error) {
    await server.stop();
    throw error;
  }
}
