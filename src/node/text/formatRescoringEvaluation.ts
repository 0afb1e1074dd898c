import { getRateName, type RescoringEvaluation, type RescoringRates } from '../../core/index.ts';
import { describeSettings, formatPercent, formatTable } from './layout.ts';

export function formatRescoringEvaluation(
  result: RescoringEvaluation & { output: string },
): string {
  const { systems, before, heldOut, gamma, settings } = result;
  const formatRow = (name: string, { errorRates, fusedErrorRate }: RescoringRates): string[] => [
    name,
    ...[...errorRates, fusedErrorRate].map((rate) => formatPercent(rate)),
  ];
  const rateTable = formatTable([
    [`Held-out ${getRateName(settings)}`, ...systems.map(({ name }) => name), 'fusion'],
    formatRow('not rescored', before),
    ...heldOut.map((trial) =>
      formatRow(`γ = ${trial.gamma}${trial.gamma === gamma ? ' (kept)' : ''}`, trial),
    ),
  ]);
  const isImproved = heldOut.some(({ fusedErrorRate }) => fusedErrorRate! < before.fusedErrorRate!);
  const weights = systems.map(({ name, features, wordCount }) => {
    const parts = features.map(([feature, weight]) => `${feature} ${weight.toPrecision(3)}`);
    const words = wordCount > 0 ? `, and ${wordCount} words` : '';
    return [name, parts.length > 0 ? parts.join(', ') + words : 'no list'];
  });
  return [
    `Learned from ${result.utteranceCount} utterances, cross-validated in ${result.folds} folds ` +
      `by ${result.foldsBy}\nWrote ${result.output}`,
    isImproved ? rateTable : `${rateTable}\nRescoring did not improve the fusion.`,
    formatTable([['System', 'Weights'], ...weights], 2),
    describeSettings(settings),
  ].join('\n\n');
}
