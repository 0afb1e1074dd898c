import { toPosition, toRange } from '../documents.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { createCommandLink } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import { formatWordEvidence, formatWordFacts } from './hoverText.ts';

/** The commands that a hover's links may run. */
const LINKED_COMMANDS = ['misheard.play', 'misheard.showUtterance'];

export function createFactsHoverProvider(
  registry: DocumentRegistry,
  file: string,
): vscode.HoverProvider['provideHover'] {
  return async (_, position, token) => {
    const facts = await registry.query(file, 'getWordFacts', [toPosition(position)], { token });
    if (!facts) {
      return undefined;
    }
    const reportLink = createCommandLink('Open in report', 'misheard.showUtterance', [
      file,
      facts.utteranceId,
    ]);
    const playLink = createCommandLink('Play', 'misheard.play', [
      file,
      facts.utteranceId,
      toPosition(position),
    ]);
    const text = new vscode.MarkdownString(
      formatWordFacts(facts, facts.hasAudio ? [playLink, reportLink] : [reportLink]),
    );
    text.isTrusted = { enabledCommands: LINKED_COMMANDS };
    return new vscode.Hover(text, toRange(facts.range));
  };
}

/** A separate provider, so that the editor shows the facts while the evidence is being computed. */
export function createEvidenceHoverProvider(
  registry: DocumentRegistry,
  file: string,
): vscode.HoverProvider['provideHover'] {
  return async (_, position, token) => {
    const evidence = await registry.query(file, 'getWordEvidence', [toPosition(position)], {
      token,
    });
    const text = evidence && formatWordEvidence(evidence);
    return text
      ? new vscode.Hover(new vscode.MarkdownString(text), toRange(evidence.range))
      : undefined;
  };
}
