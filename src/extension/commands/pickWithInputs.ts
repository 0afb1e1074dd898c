import type { DocumentStatus, EnsembleStatus } from '../../core/index.ts';
import { escapeLabel } from '../escapeText.ts';
import { formatCount, getRelativeName } from '../formatting.ts';
import * as vscode from '../vscode.ts';
import { chooseReference } from './chooseReference.ts';
import { chooseSystems } from './chooseSystems.ts';
import { runWithProgress, validateStatus, type FileCommand, type Services } from './context.ts';

interface InputItem extends vscode.QuickPickItem {
  /** Lets the user change these inputs. */
  readonly change?: FileCommand;
}

interface PickRequest<Item> {
  readonly title: string;
  readonly placeholder: string;
  /** The names of the systems to use, if the user has already selected them. */
  readonly systemNames?: readonly string[];
  /** The first item is the default. */
  readonly createItems: (status: DocumentStatus) => readonly Item[];
  /** Throws if the command cannot run on these files. */
  readonly validate?: (status: DocumentStatus, ensemble: EnsembleStatus) => void;
}

interface PickResult<Item> {
  readonly item: Item;
  /** As of the pick, after any change of the inputs. */
  readonly status: DocumentStatus;
}

/**
 * Asks for one of the request's items, below a list of the files that the command will use. Picking
 * one of those rows changes the files and asks again. Undefined if the user cancels.
 */
export async function pickWithInputs<Item extends vscode.QuickPickItem>(
  services: Services,
  file: string,
  request: PickRequest<Item>,
): Promise<PickResult<Item> | undefined> {
  const { registry } = services;
  const status = await registry.fetchStatus(file);
  if (status.systemName === undefined) {
    validateStatus(status);
  }
  const ensemble = await runWithProgress('Misheard', (options) =>
    registry.query(file, 'getEnsembleStatus', [], options),
  );
  request.validate?.(status, ensemble);
  const inputItems = createInputItems(status, ensemble, request.systemNames);
  const items = request.createItems(status);
  const picked = await showPicker(request, inputItems, items);
  const inputItem = inputItems.find((candidate) => candidate === picked);
  if (inputItem) {
    await inputItem.change?.(services, file);
    return pickWithInputs(services, file, request);
  }
  const item = items.find((candidate) => candidate === picked);
  return item && { item, status };
}

function createInputItems(
  { plan }: DocumentStatus,
  { voterPaths, exclusions }: EnsembleStatus,
  systemNames: readonly string[] | undefined,
): InputItem[] {
  const getName = (path: string): string => getRelativeName(plan.system, path);
  const omittedFiles = [
    ...(plan.isSystemDerived ? [{ path: plan.system, reason: 'written by Misheard' }] : []),
    ...plan.excludedFiles,
    ...exclusions.flatMap(({ file }) => (file ? { path: file, reason: 'cannot be used' } : [])),
  ].filter(({ path }) => !voterPaths.includes(path) && !plan.references.includes(path));
  const reasonsByPath = new Map(omittedFiles.map(({ path, reason }) => [path, reason]));
  const omissions = [...reasonsByPath].map(([path, reason]) => `${getName(path)} (${reason})`);
  const names = systemNames ?? voterPaths.map(getName);
  return [
    {
      label: `$(checklist) ${formatCount(names.length, systemNames ? 'system' : 'file')}`,
      description: escapeLabel(names.join(', ')),
      detail: omissions.length > 0 ? escapeLabel(`Left out: ${omissions.join(', ')}`) : undefined,
      change: systemNames ? undefined : chooseSystems,
    },
    {
      label: '$(book) Reference',
      description:
        plan.reference === undefined
          ? 'none'
          : escapeLabel([...new Set([plan.reference, ...plan.references])].map(getName).join(', ')),
      change: chooseReference,
    },
  ];
}

/** Unlike `showQuickPick`, this starts on the first of `items`, so that Enter takes the default. */
function showPicker(
  { title, placeholder }: Pick<PickRequest<unknown>, 'title' | 'placeholder'>,
  inputItems: readonly vscode.QuickPickItem[],
  items: readonly vscode.QuickPickItem[],
): Promise<vscode.QuickPickItem | undefined> {
  const kind = vscode.QuickPickItemKind.Separator;
  const picker = vscode.window.createQuickPick();
  picker.title = title;
  picker.placeholder = placeholder;
  picker.items = [
    { label: 'select to change', kind },
    ...inputItems,
    { label: '', kind },
    ...items,
  ];
  picker.activeItems = items.slice(0, 1);
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}
