// A separate bundle, since it includes every reader and most files are classified by name alone.
import { hasTranscriptHead as showsSpeech } from '../core/index.ts';
import { DiskFileSystem } from '../node/diskFileSystem.ts';

export function hasTranscriptHead(file: string): boolean {
  return showsSpeech(new DiskFileSystem(), file);
}
