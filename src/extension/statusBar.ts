import * as vscode from './vscode.ts';
import { getRateName, replaceFlagsWithKeys, type DocumentStatus } from '../core/index.ts';
import type { CurrentFile } from './currentFile.ts';
import type { DocumentRegistry } from './documentRegistry.ts';
import type { WorkerPool } from './engine/workerPool.ts';
import { escapeLabel } from './escapeText.ts';
import { describeCounts, getRelativeName, formatPercent } from './formatting.ts';

type ItemContent = Pick<vscode.StatusBarItem, 'text' | 'tooltip' | 'command'>;

/**
 * Registers three items: the WER, which opens the report; the reference, which opens the reference
 * picker; and progress.
 */
export function registerStatusBar(
  registry: DocumentRegistry,
  currentFile: CurrentFile,
  workers: WorkerPool,
): vscode.Disposable {
  const rateItem = createItem('rate', 'Misheard: WER', 3);
  const referenceItem = createItem('reference', 'Misheard: Reference', 2);
  const activityItem = createItem('activity', 'Misheard: Progress', 1);
  const updateItems = (): void => {
    const status = registry.getStatus(currentFile.path);
    setContent(rateItem, status && createRateContent(status));
    setContent(
      referenceItem,
      status?.systemName === undefined ? undefined : createReferenceContent(status),
    );
  };
  const showActivity = (task: string | undefined): void =>
    setContent(
      activityItem,
      task === undefined
        ? undefined
        : { text: `$(sync~spin) ${task}`, tooltip: 'Misheard', command: undefined },
    );
  return vscode.Disposable.from(
    rateItem,
    referenceItem,
    activityItem,
    registry.onDidChange(updateItems),
    vscode.window.onDidChangeActiveTextEditor(updateItems),
    vscode.window.tabGroups.onDidChangeTabs(updateItems),
    vscode.window.tabGroups.onDidChangeTabGroups(updateItems),
    workers.onDidChangeActivity(showActivity),
  );
}

function createItem(id: string, name: string, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority);
  item.name = name;
  return item;
}

function setContent(item: vscode.StatusBarItem, content: ItemContent | undefined): void {
  if (content) {
    Object.assign(item, content).show();
  } else {
    item.hide();
  }
}

function createRateContent(status: DocumentStatus): ItemContent {
  const { counts, systemName, plan, problems, settings, systemCount, inputLines } = status;
  const error = problems.find(({ severity }) => severity === 'error');
  if (error) {
    return {
      text: '$(warning) Misheard: not scored',
      tooltip: escapeLabel(replaceFlagsWithKeys(error.message)),
      command: 'workbench.actions.view.problems',
    };
  }
  const command = 'misheard.showReport';
  if (!counts) {
    return { text: '$(pulse) Misheard', tooltip: 'Show the report', command };
  }
  const systemPrefix =
    plan.side === 'reference' || systemCount > 1 ? `${escapeLabel(systemName ?? '')}: ` : '';
  return {
    text: `$(pulse) ${systemPrefix}${getRateName(settings)} ${formatPercent(counts.errorRate)}`,
    tooltip: [
      `${describeCounts(counts)}. Click for the report.`,
      ...inputLines.map(escapeLabel),
    ].join('\n'),
    command,
  };
}

function createReferenceContent({ plan, overridesProject }: DocumentStatus): ItemContent {
  const command = 'misheard.chooseReference';
  if (plan.side === 'reference') {
    return {
      text: 'against this file',
      tooltip: 'Score this file against another instead',
      command,
    };
  }
  if (plan.reference === plan.system) {
    return { text: 'against its own reference', tooltip: 'Choose another reference', command };
  }
  if (plan.reference !== undefined) {
    const name = escapeLabel(getRelativeName(plan.system, plan.reference));
    const note = overridesProject ? ' (overrides misheard.json)' : '';
    const others = plan.references.length > 1 ? ` and ${plan.references.length - 1} more` : '';
    return {
      text: `against ${name}${others}${note}`,
      tooltip: 'Choose another reference',
      command,
    };
  }
  return plan.isAmbiguous
    ? {
        text: '$(question) Choose a reference',
        tooltip: 'The files do not show which is the reference',
        command,
      }
    : { text: 'no reference', tooltip: 'Choose a reference', command };
}
