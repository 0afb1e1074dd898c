import type { Command } from 'commander';
import { verifyRequests } from '../node/inference/loadVerifier.ts';
import { createSession } from './createSession.ts';
import type { CommonFlags } from './options.ts';
import { clearProgress, createTerminalProgress } from './terminalProgress.ts';
import { reportProblems } from './writeResult.ts';

/** They accept the evidence settings, but use no word confidences. */
const SCORING_COMMANDS = ['score', 'compare', 'benchmark'];
/** They predict for the first system only. */
const SINGLE_SYSTEM_COMMANDS = ['annotate', 'confidence'];

/** Stores the scores that the action of `command` reads, if a verifier is set. */
export async function runVerifierHook(command: Command): Promise<void> {
  const hasSetting = command.options.some((option) => option.long === '--verifier');
  if (!hasSetting || SCORING_COMMANDS.includes(command.name())) {
    return;
  }
  const flags = command.opts<CommonFlags>();
  const plan = createSession(command.args, flags).planVerification({
    isFirstSystemOnly: SINGLE_SYSTEM_COMMANDS.includes(command.name()),
  });
  if (!plan) {
    return;
  }
  const controller = new AbortController();
  const abort = (signal: NodeJS.Signals): void => controller.abort(signal);
  process.once('SIGINT', abort).once('SIGTERM', abort);
  const progress = createTerminalProgress();
  try {
    const warnings = await verifyRequests(plan.verifier, plan.requests, {
      signal: controller.signal,
      onProgress: (task, fraction) => progress.report(task, fraction),
      confirmDownload: (description) => {
        // A misheard.json may come from someone else, so only the flag starts a download.
        const isRequested = flags.verifier !== undefined;
        console.error(
          isRequested
            ? `Downloading ${description}`
            : `Not downloading ${description}, because only misheard.json asks for it.`,
        );
        return isRequested;
      },
    });
    reportProblems(warnings);
  } finally {
    clearProgress();
    process.off('SIGINT', abort).off('SIGTERM', abort);
    if (controller.signal.aborted) {
      // The partial download has been deleted, so the signal can take its default action.
      process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
    }
  }
}
