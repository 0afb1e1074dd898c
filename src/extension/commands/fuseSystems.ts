import path from 'node:path';
import * as vscode from '../vscode.ts';
import { OUTPUT_EXTENSIONS, getRateName, type FusionResult } from '../../core/index.ts';
import { escapeMessage } from '../escapeText.ts';
import { formatPercent } from '../formatting.ts';
import { showError } from '../showError.ts';
import { runWithProgress, type Services } from './context.ts';
import { pickWithInputs } from './pickWithInputs.ts';
import { createVotingMethodItems } from './votingMethods.ts';
import { warnOfExclusions } from './warnOfExclusions.ts';

/** If `systems` is undefined, the file's system and its siblings vote. */
export async function fuseSystems(
  services: Services,
  file: string,
  systems?: readonly string[],
): Promise<void> {
  const { registry, choiceStore } = services;
  const picked = await pickWithInputs(services, file, {
    title: 'Fuse Systems',
    placeholder: 'How should the systems vote?',
    systemNames: systems,
    createItems: createVotingMethodItems,
    validate: ({ plan }, ensemble) => {
      warnOfExclusions(plan.system, systems ? [] : ensemble.exclusions);
      if (ensemble.hypothesisCount < 2) {
        throw new Error(
          'Fusion needs two or more systems, or an N-best list. Add some with "Misheard: Choose Systems".',
        );
      }
    },
  });
  if (!picked) {
    return;
  }
  const {
    status,
    item: { method },
  } = picked;
  const { plan } = status;
  const extension =
    OUTPUT_EXTENSIONS.find((supported) => supported === path.extname(file)) ?? '.txt';
  const output = await vscode.window.showSaveDialog({
    title: 'Save the fused transcript',
    defaultUri: vscode.Uri.file(path.join(path.dirname(plan.system), `fused${extension}`)),
    filters: { Transcripts: OUTPUT_EXTENSIONS.map((supported) => supported.slice(1)) },
  });
  if (!output) {
    return;
  }
  const request = { ...method, output: output.fsPath, systems };
  const result = await runWithProgress('Misheard', (options) =>
    registry.runCommand(file, 'fuseSystems', request, options),
  );
  // Elsewhere, discovery may find another reference than the one behind the announced rate.
  if (plan.reference !== undefined && path.dirname(output.fsPath) !== path.dirname(plan.system)) {
    await choiceStore.setFileReference(output.fsPath, plan.reference);
  }
  registry.refresh();
  // The Problems view already lists the problems of lines, and those of the opened file.
  const listedMessages = new Set(status.problems.map(({ message }) => message));
  const problems = result.problems.filter(
    ({ line, message }) => line === undefined && !listedMessages.has(message),
  );
  showFusionResult({ ...result, problems }).catch(showError);
}

async function showFusionResult(result: FusionResult): Promise<void> {
  const { showWarningMessage, showInformationMessage } = vscode.window;
  const isWarning = result.isWorseThanBest || result.problems.length > 0;
  if (
    await (isWarning ? showWarningMessage : showInformationMessage)(
      escapeMessage(describeFusion(result)),
      'Open',
    )
  ) {
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(result.output));
  }
}

function describeFusion(result: FusionResult): string {
  const { hypotheses, output, bestSystem, fusedErrorRate, settings, tuning, problems } = result;
  const summary = `Fused ${hypotheses} hypotheses into ${path.basename(output)}`;
  const sentences = bestSystem
    ? [
        ...(result.isWorseThanBest ? ['Fusing made things worse.'] : []),
        `${summary}: ${getRateName(settings)} ${formatPercent(fusedErrorRate)}.`,
        `The best system, ${bestSystem.name}, has ${formatPercent(bestSystem.errorRate)}.`,
      ]
    : [`${summary}.`];
  if (tuning) {
    sentences.push(
      `Tuned to alpha ${tuning.alpha} and null confidence ${tuning.nullConfidence}:`,
      `expect ${formatPercent(tuning.heldOutErrorRate)} on new data${settings.nist ? ', as sclite scores' : ''}.`,
    );
  }
  if (result.adaptation) {
    const { utteranceCount, heldOut } = result.adaptation;
    const expectation = heldOut ? `: expect ${formatPercent(heldOut.errorRate)} on the rest` : '';
    sentences.push(`Adapted to the ${utteranceCount} utterances with a reference${expectation}.`);
  }
  if (result.isBound) {
    sentences.push('The vote saw the reference, so this is only a bound.');
  }
  return [...sentences, ...problems.slice(0, 2).map(({ message }) => message)].join(' ');
}
