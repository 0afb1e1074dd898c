import { getRateName, type FusionEvaluation } from '../../core/index.ts';
import { describeSettings, formatPercent, formatTable } from './layout.ts';

export function formatFusionEvaluation(result: FusionEvaluation & { output: string }): string {
  const { bestSystem, frequency, builtIn, heldOut, oracle, settings } = result;
  const baselines = [
    [`best single system (${bestSystem.name})`, bestSystem],
    ['frequency voting', frequency],
    ['built-in model', builtIn],
  ] as const;
  const rows = [
    ...baselines,
    ['this model, held out', heldOut] as const,
    ['oracle (a bound)', oracle] as const,
  ];
  const rateTable = formatTable([
    ['', getRateName(settings), 'Errors'],
    ...rows.map(([name, { errorRate, errors }]) => [name, formatPercent(errorRate), errors]),
  ]);
  const betterBaselines = baselines
    .filter(([, { errors }]) => errors < heldOut.errors)
    .map(([name]) => name);
  return [
    `Learned from ${result.contestedSlots} disagreements in ${result.utteranceCount} utterances, ` +
      `cross-validated in ${result.folds} folds by ${result.foldsBy}\nWrote ${result.output}`,
    betterBaselines.length > 0
      ? `${rateTable}\nThis model did worse than: ${betterBaselines.join(', ')}.`
      : rateTable,
    ...(result.trainedPasses === 0
      ? ['Training did not improve on the built-in model, so this model votes as that one does.']
      : []),
    describeSettings(settings),
  ].join('\n\n');
}
