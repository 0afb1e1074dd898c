import path from 'node:path';
import * as vscode from '../vscode.ts';
import type { DocumentPlan } from '../../core/index.ts';
import { escapeLabel } from '../escapeText.ts';
import { getRelativeName } from '../formatting.ts';
import type { Services } from './context.ts';

interface ReferenceItem extends vscode.QuickPickItem {
  readonly reference?: string | null;
}

const BROWSE_ITEM: ReferenceItem = { label: '$(folder-opened) Browse…' };
const NO_REFERENCE_ITEM: ReferenceItem = {
  label: '$(circle-slash) No reference',
  description: 'show confidence only',
  reference: null,
};
const AUTOMATIC_ITEM: ReferenceItem = {
  label: '$(search) Find automatically',
  description: 'forget my choice',
};

const TURN_OFF_ITEM: ReferenceItem = {
  label: '$(eye-closed) Not a transcript',
  description: 'turn Misheard off for this file',
};

export async function chooseReference(
  { registry, choiceStore }: Services,
  file: string,
): Promise<void> {
  const { plan } = await registry.fetchStatus(file);
  const { reference: chosenReference, directoryReference } = choiceStore.getChoice(file);
  const hasChosen = chosenReference !== undefined || directoryReference !== undefined;
  const separator = { label: '', kind: vscode.QuickPickItemKind.Separator };
  const items = [
    ...createCandidateItems(plan),
    separator,
    BROWSE_ITEM,
    NO_REFERENCE_ITEM,
    ...(hasChosen ? [AUTOMATIC_ITEM] : []),
    TURN_OFF_ITEM,
  ];
  const item = await vscode.window.showQuickPick<ReferenceItem>(items, {
    title: escapeLabel(`Reference for ${path.basename(file)}`),
    placeHolder: 'Which file holds what was really said?',
    ignoreFocusOut: true,
  });
  if (item === TURN_OFF_ITEM) {
    return vscode.commands.executeCommand('misheard.turnOff', vscode.Uri.file(file));
  }
  const reference = item === BROWSE_ITEM ? await browseForReference(plan.system) : item?.reference;
  if (reference === file) {
    throw new Error('A file cannot be its own reference.');
  }
  if (reference !== undefined || item === AUTOMATIC_ITEM) {
    await choiceStore.setReference(
      file,
      reference,
      plan.side === 'hypothesis' ? plan.siblings : [],
    );
    registry.refresh();
  }
}

/** Another system can serve as the reference, so systems are listed last. */
function createCandidateItems(plan: DocumentPlan): ReferenceItem[] {
  const isInOpenedFile = plan.side === 'reference' || plan.reference === plan.system;
  const currentReferences = plan.reference === undefined || isInOpenedFile ? [] : [plan.reference];
  const likelyReferences = [...currentReferences, ...plan.referenceCandidates];
  const reasonsByPath = new Map(plan.excludedFiles.map((file) => [file.path, file.reason]));
  const paths = new Set([...likelyReferences, ...reasonsByPath.keys(), ...plan.siblingCandidates]);
  return [...paths].map((reference) => {
    const role = likelyReferences.includes(reference)
      ? undefined
      : (reasonsByPath.get(reference) ?? 'looks like a system');
    return {
      label: escapeLabel(getRelativeName(plan.system, reference)),
      description: reference === plan.reference ? 'in use' : role,
      reference,
    };
  });
}

async function browseForReference(system: string): Promise<string | undefined> {
  const defaultUri = vscode.Uri.file(path.dirname(system));
  const picked = await vscode.window.showOpenDialog({ defaultUri, title: 'Choose the reference' });
  return picked?.[0].fsPath;
}
