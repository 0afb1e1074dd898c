import type { Command } from 'commander';
import {
  getRateName,
  OUTPUT_EXTENSIONS,
  type FusionResult,
  type FuseOptions,
} from '../../core/index.ts';
import { createSession } from '../createSession.ts';
import { formatFusionRates } from '../formatFusionRates.ts';
import {
  createAnalysisCommand,
  createJsonOption,
  SCORING_GROUPS,
  createOutputOption,
  type CommonFlags,
} from '../options.ts';
import { describeSettings, formatPercent } from '../terminal.ts';
import { printResult } from '../writeResult.ts';

type FuseFlags = CommonFlags & FuseOptions & { readonly model?: string };

export function addFuseCommand(program: Command): void {
  createAnalysisCommand(program, 'fuse', [...SCORING_GROUPS, 'voting', 'evidence', 'statistics'])
    .description('vote several systems, or an N-best list, into one transcript (ROVER)')
    .addOption(createOutputOption(OUTPUT_EXTENSIONS))
    .option('--model <file>', 'short for --fusion-model')
    .option('--nbest', 'let the N-best list beside each system vote in its place')
    .option('--tune', 'choose alpha and the null confidence by cross-validation on the reference')
    .addOption(createJsonOption())
    .action(runFuse);
}

function runFuse(systems: string[], flags: FuseFlags): void {
  const fusionModel = flags.model ?? flags.fusionModel;
  const session = createSession(systems, { ...flags, fusionModel });
  printResult(session.fuseSystems(flags), describeFusion, flags);
}

function describeFusion(result: FusionResult): string {
  const { hypotheses, files, utteranceCount, wordCount, output, settings } = result;
  const summary =
    `Fused ${hypotheses} hypotheses (${files.join(', ')})\n` +
    `Wrote ${wordCount} words in ${utteranceCount} utterances to ${output}`;
  const rates = settings.reference === null ? [] : [formatFusionRates(result)];
  return [
    summary,
    ...rates,
    ...describeTuning(result),
    ...describeAdaptation(result),
    describeSettings(settings),
  ].join('\n\n');
}

function describeAdaptation({ adaptation, settings }: FusionResult): string[] {
  if (!adaptation) {
    return [];
  }
  const { utteranceCount, contestedSlots, before, heldOut } = adaptation;
  const source = `Adapted to ${contestedSlots} disagreements in the ${utteranceCount} utterances that have a reference.`;
  const rates = heldOut
    ? `\nHeld-out ${getRateName(settings)}: ${formatPercent(heldOut.errorRate)}, against ${formatPercent(before.errorRate)} without adaptation. ` +
      "Expect this on the rest: the fusion's own rate was adapted to its reference."
    : '';
  return [source + rates];
}

function describeTuning({ tuning, settings }: FusionResult): string[] {
  if (!tuning) {
    return [];
  }
  const { alpha, nullConfidence, heldOutErrorRate, folds, groupedBy } = tuning;
  return [
    `Tuned: --method ${settings.method} --alpha ${alpha} --null-confidence ${nullConfidence}\n` +
      `Held-out ${getRateName(settings)}: ${formatPercent(heldOutErrorRate)} (${folds.length} folds by ${groupedBy}). ` +
      "Expect this on new data: the fusion's own rate was tuned on its reference.",
  ];
}
