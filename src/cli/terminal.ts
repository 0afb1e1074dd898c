export * from '../node/text/layout.ts';

/**
 * Replaces control characters other than newline and tab, so that `text` cannot inject terminal
 * escape sequences.
 */
export function sanitizeForTerminal(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}
