import { open } from 'node:fs/promises';
import path from 'node:path';
import {
  PROJECT_FILE_NAME,
  parseStoredFileHead,
  STORED_HEAD_BYTES,
  type DocumentStatus,
  type ModelKind,
} from '../../core/index.ts';
import { findWorkspaceDirectory } from '../documents.ts';
import { escapeLabel, escapeMessage } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import type { Services } from './context.ts';
import { setProjectPath, setProjectValue } from './editProject.ts';

type ModelKey = 'confidenceModel' | 'fusionModel';

const MAX_EXAMINED_FILES = 500;
const SECTION_LABELS: Readonly<Record<ModelKey, string>> = {
  confidenceModel: 'confidence and causes',
  fusionModel: 'fusion',
};

interface ModelItem extends vscode.QuickPickItem {
  readonly key?: ModelKey;
  /** Undefined for the built-in model. */
  readonly modelPath?: string;
}

const BROWSE_ITEM: ModelItem = { label: '$(folder-opened) Browse…' };

/** Picks a trained or built-in model, and names it in `misheard.json`, which the command reads too. */
export async function chooseModel({ registry }: Services, file: string): Promise<void> {
  const status = await registry.fetchStatus(file);
  const adaptationItems = createAdaptationItems(status);
  const items = [...(await createModelItems(status)), BROWSE_ITEM, ...adaptationItems];
  const picked = await vscode.window.showQuickPick(items, {
    title: escapeLabel(`Model for ${path.basename(file)}`),
    placeHolder: `The choice is saved in ${PROJECT_FILE_NAME}`,
  });
  const projectPath = status.projectPath ?? getRootProjectPath(status);
  if (picked && adaptationItems.includes(picked)) {
    await setProjectValue(projectPath, 'adapt', status.settings?.adapt ? undefined : true);
    return;
  }
  const item = picked === BROWSE_ITEM ? await browseForModel() : picked;
  if (item?.key && (item.modelPath ?? status.projectPath)) {
    await setProjectPath(projectPath, item.key, item.modelPath);
  }
}

/** Toggles the setting `adapt`, which needs a reference. */
function createAdaptationItems({ counts, settings }: DocumentStatus): ModelItem[] {
  if (settings?.adapt) {
    return [{ label: 'Stop adapting to the reference' }];
  }
  const detail = 'Learns from the utterances that the reference covers, for the rest';
  return counts ? [{ label: 'Adapt to the reference', detail }] : [];
}

/** A model is trained for other data, so it is offered to the whole workspace folder. */
export async function offerToUseModel(
  status: DocumentStatus,
  kind: ModelKind,
  modelPath: string,
): Promise<void> {
  const key = getModelKey(kind);
  if (status.settings?.[key] === modelPath) {
    return;
  }
  const question = `Saved ${path.basename(modelPath)}. Use it for the decodes in this workspace, by naming it in ${PROJECT_FILE_NAME}?`;
  if (await vscode.window.showInformationMessage(escapeMessage(question), 'Use This Model')) {
    for (const projectPath of listProjectPaths(status)) {
      await setProjectPath(projectPath, key, modelPath);
    }
  }
}

/** The nearest `misheard.json` hides all others, so one above the workspace folder stays alone. */
function listProjectPaths(status: DocumentStatus): Set<string> {
  const { projectPath = getRootProjectPath(status) } = status;
  const isInWorkspace = findWorkspaceDirectory(projectPath) !== undefined;
  return new Set([projectPath, ...(isInWorkspace ? [getRootProjectPath(status)] : [])]);
}

export function getRootProjectPath({ plan: { system } }: DocumentStatus): string {
  return path.join(findWorkspaceDirectory(system) ?? path.dirname(system), PROJECT_FILE_NAME);
}

function getModelKey(kind: string): ModelKey {
  return kind === 'confidence' ? 'confidenceModel' : 'fusionModel';
}

async function createModelItems({ settings }: DocumentStatus): Promise<ModelItem[]> {
  const uris = await vscode.workspace.findFiles(
    '**/*.json',
    '**/node_modules/**',
    MAX_EXAMINED_FILES,
  );
  const usedPaths = [settings?.confidenceModel, settings?.fusionModel].flatMap(
    (used) => used ?? [],
  );
  const models: ModelItem[] = [];
  for (const modelPath of new Set([...usedPaths, ...uris.map(({ fsPath }) => fsPath).sort()])) {
    const key = await readModelKey(modelPath);
    const label = escapeLabel(vscode.workspace.asRelativePath(modelPath));
    models.push(...(key ? [{ label, key, modelPath }] : []));
  }
  return (['confidenceModel', 'fusionModel'] as const).flatMap((key) => [
    { label: SECTION_LABELS[key], kind: vscode.QuickPickItemKind.Separator },
    ...[{ label: 'Built in', key }, ...models.filter((model) => model.key === key)].map(
      (item: ModelItem) => ({
        ...item,
        description: item.modelPath === settings?.[key] ? 'in use' : undefined,
      }),
    ),
  ]);
}

async function browseForModel(): Promise<ModelItem | undefined> {
  const options = { title: 'Choose a model', filters: { Models: ['json'] } };
  const modelPath = (await vscode.window.showOpenDialog(options))?.[0].fsPath;
  if (modelPath === undefined) {
    return undefined;
  }
  const key = await readModelKey(modelPath);
  if (!key) {
    throw new Error(`${path.basename(modelPath)} is not a model that Misheard trained.`);
  }
  return { label: '', key, modelPath };
}

/** Returns the setting that can name the file. Undefined if it is unreadable or no model. */
async function readModelKey(file: string): Promise<ModelKey | undefined> {
  const handle = await open(file).catch(() => undefined);
  try {
    const head = await handle?.read({ buffer: Buffer.alloc(STORED_HEAD_BYTES) });
    const kind = parseStoredFileHead(head?.buffer.toString() ?? '')?.kind;
    return kind === undefined ? undefined : getModelKey(kind);
  } finally {
    await handle?.close();
  }
}
