import type { CurrentFile } from '../currentFile.ts';
import { showError } from '../showError.ts';
import type { OpenDecodes } from '../openDecodes.ts';
import * as vscode from '../vscode.ts';
import { chooseModel } from './chooseModel.ts';
import { chooseReference } from './chooseReference.ts';
import { chooseSystems } from './chooseSystems.ts';
import { compareSystems } from './compareSystems.ts';
import type { FileCommand, Services } from './context.ts';
import { exportReport } from './exportReport.ts';
import { fuseSystems } from './fuseSystems.ts';
import { openInput } from './openInput.ts';
import { openSample } from './openSample.ts';
import { scoreByMetric } from './scoreByMetric.ts';
import { scoreFile } from './scoreFile.ts';
import { showReport } from './showReport.ts';
import { createNavigationCommand } from './navigationCommand.ts';
import { resolveCommandTarget } from './commandTarget.ts';
import { trainModel } from './trainModel.ts';
import { verifyAgainstAudio } from './verifyAgainstAudio.ts';

const FILE_COMMANDS: Record<string, FileCommand> = {
  'misheard.score': scoreFile,
  'misheard.scoreByMetric': scoreByMetric,
  'misheard.showReport': showReport,
  'misheard.chooseReference': chooseReference,
  'misheard.chooseSystems': chooseSystems,
  'misheard.chooseModel': chooseModel,
  'misheard.fuseSystems': fuseSystems,
  'misheard.compareSystems': compareSystems,
  'misheard.estimateErrors': ({ report }, file) =>
    Promise.resolve(report.show(file, { view: 'estimate' })),
  'misheard.trainModel': trainModel,
  'misheard.verifyAgainstAudio': verifyAgainstAudio,
  'misheard.exportReport': exportReport,
  'misheard.nextError': createNavigationCommand('next'),
  'misheard.previousError': createNavigationCommand('previous'),
};

export function registerCommands(
  context: vscode.ExtensionContext,
  services: Services,
  currentFile: CurrentFile,
  openDecodes: OpenDecodes,
): vscode.Disposable {
  const runFileCommand = async (
    command: FileCommand,
    firstArgument: unknown,
    secondArgument: unknown,
  ): Promise<void> => {
    const target = resolveCommandTarget(services.choiceStore, firstArgument, secondArgument);
    const file = target?.file ?? currentFile.path;
    if (file === undefined) {
      void offerSample();
      return;
    }
    const handle = services.registry.retain(file);
    try {
      if (services.choiceStore.isIgnored(file)) {
        await openDecodes.setEnabled(file, true);
      }
      if (Array.isArray(secondArgument)) {
        services.registry.refresh();
      }
      await command(services, file, target?.systems);
      // A scored or verified file is a decode, even if it was not detected as one.
      const status = services.registry.getStatus(file);
      if (status?.counts ?? status?.settings?.verifier) {
        openDecodes.addDecode(file);
      }
    } finally {
      handle.dispose();
    }
  };
  const createSwitch = (isEnabled: boolean) => (uri: unknown) => {
    const file = uri instanceof vscode.Uri ? uri.fsPath : currentFile.path;
    return file === undefined ? offerSample() : openDecodes.setEnabled(file, isEnabled);
  };
  return vscode.Disposable.from(
    vscode.commands.registerCommand('misheard.turnOn', createSwitch(true)),
    vscode.commands.registerCommand('misheard.turnOff', createSwitch(false)),
    ...Object.entries(FILE_COMMANDS).map(([id, command]) =>
      vscode.commands.registerCommand(id, (firstArgument, secondArgument) =>
        runFileCommand(command, firstArgument, secondArgument).catch(showError),
      ),
    ),
    vscode.commands.registerCommand('misheard.showUtterance', (file: string, utteranceId: string) =>
      services.report.show(file, { view: 'utterances', utteranceId }),
    ),
    vscode.commands.registerCommand(
      'misheard.play',
      (...args: Parameters<Services['report']['play']>) =>
        services.report.play(...args).catch(showError),
    ),
    vscode.commands.registerCommand('misheard.openInput', (input: string) =>
      openInput(services.registry, input).catch(showError),
    ),
    vscode.commands.registerCommand('misheard.openSample', () =>
      openSample(context).catch(showError),
    ),
  );
}

async function offerSample(): Promise<void> {
  const message = "Open a recogniser's output first: a saved CTM, text, JSON or subtitle file.";
  if (await vscode.window.showInformationMessage(message, 'Open Sample')) {
    await vscode.commands.executeCommand('misheard.openSample');
  }
}
