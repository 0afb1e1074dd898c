import path from 'node:path';
import { escapeLabel } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import { getRelativeName } from '../formatting.ts';
import type { Services } from './context.ts';

interface SystemItem extends vscode.QuickPickItem {
  readonly system?: string;
}

const BROWSE_ITEM: SystemItem = { label: '$(folder-opened) Add other files…', alwaysShow: true };

export async function chooseSystems(
  { registry, choiceStore }: Services,
  file: string,
): Promise<void> {
  const { plan } = await registry.fetchStatus(file);
  const currentSystems =
    plan.side === 'reference' ? [plan.system, ...plan.siblings] : plan.siblings;
  const discoveredSystems = plan.siblingCandidates.filter((system) => system !== plan.reference);
  const reasonsByPath = new Map(plan.excludedFiles.map((file) => [file.path, file.reason]));
  const candidates = [
    ...new Set([...discoveredSystems, ...currentSystems, ...reasonsByPath.keys()]),
  ];
  const items = candidates.map((system) => ({
    label: escapeLabel(getRelativeName(plan.system, system)),
    description: reasonsByPath.get(system),
    picked: currentSystems.includes(system),
    system,
  }));
  const picked = await vscode.window.showQuickPick<SystemItem>([...items, BROWSE_ITEM], {
    title: escapeLabel(`Systems to analyse with ${path.basename(file)}`),
    canPickMany: true,
  });
  const addedSystems = picked?.includes(BROWSE_ITEM) ? await browseForSystems(plan.system) : [];
  if (!picked || !addedSystems) {
    return;
  }
  const systems = new Set([...picked.flatMap(({ system }) => system ?? []), ...addedSystems]);
  // If all default systems are selected, no list is stored, so that systems created later are
  // included too.
  const defaultSystems = discoveredSystems.filter(
    (system) => !(plan.isAmbiguous && plan.referenceCandidates.includes(system)),
  );
  const isDefaultSelection =
    systems.size === defaultSystems.length && defaultSystems.every((system) => systems.has(system));
  await choiceStore.setSystems(file, isDefaultSelection ? undefined : [...systems]);
  registry.refresh();
}

async function browseForSystems(system: string): Promise<string[] | undefined> {
  const picked = await vscode.window.showOpenDialog({
    defaultUri: vscode.Uri.file(path.dirname(system)),
    title: 'Add systems',
    canSelectMany: true,
  });
  return picked?.map(({ fsPath }) => fsPath);
}
