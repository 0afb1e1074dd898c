import { homedir } from 'node:os';
import { join } from 'node:path';

/** The directory for one kind of data that can be recomputed. It may not exist yet. */
export function getCacheDirectory(name: string): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'misheard', name);
}
