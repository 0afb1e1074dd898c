import { getCauseLabel, type ConfidenceEvaluation } from '../../core/index.ts';
import { formatDecimal, formatPercent, formatTable } from './layout.ts';

export function formatConfidenceEvaluation(
  result: ConfidenceEvaluation & { output: string },
): string {
  const { targets, baseline, wordCount, foldCount, groupCount, groupedBy, kinds, files } = result;
  const formatCells = ({
    nce,
    eer,
    auc,
    calibrationError,
  }: Omit<NonNullable<typeof baseline>, 'name'>): string[] => [
    formatDecimal(nce, 3),
    formatPercent(eer),
    formatDecimal(auc, 3),
    formatPercent(calibrationError),
  ];
  const hasCauses = targets.length > 1;
  const rows = targets.flatMap(({ name, share, modes }) =>
    modes.map((mode, index) => [
      index === 0 ? `${name} (${formatPercent(share)})` : '',
      modes.length > 1 ? mode.joint : 'this model',
      ...formatCells(mode),
      mode.p === null ? '' : mode.p.toPrecision(2),
    ]),
  );
  if (baseline) {
    rows.splice(targets[0].modes.length, 0, ['', baseline.name, ...formatCells(baseline)]);
  }
  rows.splice(targets[0].modes.length, 0, ['', 'built-in model', ...formatCells(result.builtIn)]);
  const heading = [
    'Label',
    'From',
    'NCE',
    'EER',
    'AUC',
    'Calibration error',
    hasCauses ? 'p against jnt' : '',
  ];
  return [
    `Trained on ${wordCount} words; cross-validated in ${foldCount} folds of ${groupCount} ${groupedBy}s`,
    `Evidence: ${result.evidence.join(', ')}${files.length > 0 ? ` (${files.join(', ')})` : ''}`,
    '',
    formatTable([heading, ...rows], 2),
    '',
    ...(kinds.length > 0 ? [`Also predicts: ${kinds.map(getCauseLabel).join(', ')}`] : []),
    ...(result.savedConfidence === 'built-in'
      ? [
          'Training did not improve on the built-in confidence, so the model keeps that. --force saves the trained one.',
        ]
      : []),
    `Wrote ${result.output} (recipe: ${result.recipe}, joint: ${result.joint})`,
  ].join('\n');
}
