// Escapes user text (words, ids and file names), so that it is never rendered as a link or an icon.

const ZERO_WIDTH_SPACE = '\u200b';

/** Markdown in which nothing is interpreted, not even a bare URL. */
export function toCodeSpan(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return `${fence} ${text.replace(/\s+/g, ' ')} ${fence}`;
}

/** Escapes `text` so that Markdown renders it literally. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/(?<=www|\\:|\\@)(?=\S)/gi, ZERO_WIDTH_SPACE);
}

/** Creates a Markdown link that runs `command`. No character in `args` can terminate the link. */
export function createCommandLink(
  title: string,
  command: string,
  args: readonly unknown[],
): string {
  // VS Code decodes a link twice, so a percent sign is encoded as a JSON escape.
  const json = JSON.stringify(args).replace(
    /[%()]/g,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );
  return `[${title}](command:${command}?${encodeURIComponent(json)} "${title}")`;
}

/** For notifications, which turn `[a](command:b)` into a link and have no escape for it. */
export function escapeMessage(text: string): string {
  return text.replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);
}

/** For the status bar and quick picks, which turn `$(a)` into an icon. */
export function escapeLabel(text: string): string {
  return text.replaceAll('$(', `$${ZERO_WIDTH_SPACE}(`);
}
