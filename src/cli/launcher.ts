#!/usr/bin/env node
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { needsRestart, restartProcess } from './addressSpace.ts';
import { loadWithCodeCache } from './codeCache.ts';
import type * as command from './main.ts';

/** V8's default limit suits servers. In a job of seconds, less inlining optimises code sooner. */
const INLINING_FLAG = '--max-inlined-bytecode-size=100';

function runCommand(): void {
  const bundlePath = path.join(import.meta.dirname, 'command.js');
  const commandName = /^[a-z]+$/.test(process.argv[2] ?? '') ? process.argv[2] : 'help';
  const { exports, isCached } = loadWithCodeCache<typeof command>(bundlePath, commandName);
  // V8 rejects a cache that is read or written after a flag has changed.
  if (isCached) {
    setFlagsFromString(INLINING_FLAG);
  }
  exports.main();
}

if (needsRestart()) {
  void restartProcess();
} else {
  runCommand();
}
