import path from 'node:path';
import * as vscode from '../vscode.ts';
import type { CauseRule, CauseOptions, ModelKind } from '../../core/index.ts';
import { formatConfidenceEvaluation } from '../../node/text/formatConfidenceEvaluation.ts';
import { formatFusionEvaluation } from '../../node/text/formatFusionEvaluation.ts';
import { formatRescoringEvaluation } from '../../node/text/formatRescoringEvaluation.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import type { QueryOptions } from '../engine/engineClient.ts';
import { escapeLabel } from '../escapeText.ts';
import { showError } from '../showError.ts';
import { runWithProgress, type Services } from './context.ts';
import { getScoredStatus } from './getScoredStatus.ts';
import { offerToUseModel } from './chooseModel.ts';
import { pickWithInputs } from './pickWithInputs.ts';

function createModelKindItems(
  systemName: string,
): (vscode.QuickPickItem & { readonly model: ModelKind })[] {
  return [
    {
      model: 'confidence',
      label: 'Confidence and causes',
      detail: `Predicts which words of ${systemName} are wrong, and why`,
    },
    { model: 'fusion', label: 'Fusion', detail: 'Learns which system to believe where' },
    {
      model: 'rescoring',
      label: 'Rescoring',
      detail: "Reweighs the systems' N-best lists so that they fuse well",
    },
  ];
}

const NO_CAUSES: CauseOptions = { rules: [], lexicon: undefined };

interface CauseItem extends vscode.QuickPickItem {
  readonly rule?: CauseRule;
}

export async function trainModel(services: Services, file: string): Promise<void> {
  const { registry, texts } = services;
  if (!(await getScoredStatus(services, file))) {
    return;
  }
  const picked = await pickWithInputs(services, file, {
    title: 'Train Model',
    placeholder: 'What should it learn?',
    createItems: ({ systemName }) => createModelKindItems(escapeLabel(systemName ?? '')),
  });
  if (!picked) {
    return;
  }
  const {
    status,
    item: { model: kind },
  } = picked;
  const causes = kind === 'confidence' ? await pickCauses(services, file) : NO_CAUSES;
  const output =
    causes &&
    (await vscode.window.showSaveDialog({
      title: 'Save the model',
      defaultUri: vscode.Uri.file(
        path.join(path.dirname(status.plan.system), `${kind}.model.json`),
      ),
      filters: { Models: ['json'] },
    }));
  if (!output) {
    return;
  }
  const evaluation = await runWithProgress(`Training the ${kind} model`, (options) =>
    runTraining(registry, file, { kind, causes, output: output.fsPath }, options),
  );
  await texts.show(`Evaluation of ${path.basename(output.fsPath, '.json')}`, `${evaluation}\n`);
  offerToUseModel(status, kind, output.fsPath).catch(showError);
}

/** Returns the model's evaluation, as the command line prints it. */
async function runTraining(
  registry: DocumentRegistry,
  file: string,
  { kind, causes, output }: { kind: ModelKind; causes: CauseOptions; output: string },
  options: QueryOptions,
): Promise<string> {
  if (kind === 'fusion') {
    return formatFusionEvaluation(
      await registry.runCommand(file, 'trainFusion', { output }, options),
    );
  }
  if (kind === 'rescoring') {
    return formatRescoringEvaluation(
      await registry.runCommand(file, 'trainRescoring', { output }, options),
    );
  }
  // An undefined lexicon resets the one in `misheard.json`.
  const settings = { lexicon: causes.lexicon };
  const request = { output, causes: causes.rules, settings };
  return formatConfidenceEvaluation(
    await registry.runCommand(file, 'trainConfidence', request, options),
  );
}

/** Returns undefined if the user cancels. */
async function pickCauses({ registry }: Services, file: string): Promise<CauseOptions | undefined> {
  const { rules, lexicon } = await runWithProgress('Misheard', (options) =>
    registry.query(file, 'getCauseOptions', [], options),
  );
  const vocabularyItem: CauseItem = {
    label: 'out of vocabulary',
    description: escapeLabel(`by ${path.basename(lexicon ?? '')}`),
    picked: registry.getStatus(file)?.settings?.lexicon !== undefined,
  };
  const items: CauseItem[] = [
    ...(lexicon ? [vocabularyItem] : []),
    ...rules.map((rule) => ({
      label: escapeLabel(`${rule.column} is ${rule.isNegated ? 'not ' : ''}${rule.value}`),
      rule,
    })),
  ];
  if (items.length === 0) {
    return NO_CAUSES;
  }
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Causes of errors to learn, besides the error kinds',
    placeHolder: 'Pick none, or up to four conditions',
    canPickMany: true,
  });
  return (
    picked && {
      rules: picked.flatMap(({ rule }) => rule ?? []),
      lexicon: picked.includes(vocabularyItem) ? lexicon : undefined,
    }
  );
}
