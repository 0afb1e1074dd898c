import {
  getRateName,
  type DiversityAnalysis,
  type RuleComparison,
  type SubsetAnalysis,
  type TheoryCheck,
} from '../core/index.ts';
import { formatFusionRates } from './formatFusionRates.ts';
import { formatDecimal, describeSettings, formatPercent, formatTable } from './terminal.ts';

export function formatDiversity(study: DiversityAnalysis): string {
  const { theory, subsets, votingRules, settings } = study;
  const rateName = getRateName(settings);
  const sections = [
    formatUtteranceTable(study),
    formatSegmentTable(study),
    formatDecomposition(study),
    settings.reference !== null && formatFusionRates(study),
    theory && formatTheoryCheck(theory),
    theory && formatRanking(theory),
    formatDistanceMatrix(study),
    subsets && formatSubsets(subsets, rateName, study.utteranceCount),
    votingRules && formatRuleComparison(votingRules, rateName, study.utteranceCount),
    theory &&
      !subsets &&
      !votingRules &&
      'Add --subsets for which systems to combine, and --rules to compare rules of voting.',
    describeSettings(settings),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function formatUtteranceTable({ utterances, settings }: DiversityAnalysis): string | undefined {
  const rows = utterances?.map((utterance) => [
    utterance.id,
    utterance.slots,
    ...[utterance.averageError, utterance.diversity, utterance.approximateError].map((term) =>
      formatDecimal(term),
    ),
    formatPercent(utterance.fusedErrorRate),
  ]);
  const heading = [
    'Utterance',
    'Slots',
    'Average',
    'Diversity',
    'Approximate',
    `Fused ${getRateName(settings)}`,
  ];
  return rows && formatTable([heading, ...rows]);
}

function formatSegmentTable({ stretches }: DiversityAnalysis): string | undefined {
  const rows = stretches?.map((segment) => [
    segment.id,
    `${segment.firstSlot + 1}-${segment.firstSlot + segment.slots}`,
    ...[
      segment.averageError,
      segment.diversity,
      segment.approximateError,
      segment.fusedSlotError,
    ].map((term) => formatDecimal(term)),
  ]);
  return (
    rows &&
    formatTable([['Stretch of', 'Slots', 'Average', 'Diversity', 'Approximate', 'Fused'], ...rows])
  );
}

function formatDecomposition(study: DiversityAnalysis): string {
  const heading = `Means over ${study.slots} slots, ${study.hypotheses} hypotheses (${study.files.join(', ')})`;
  if (!study.theory) {
    return `${heading}\nDiversity  ${formatDecimal(study.diversity)}`;
  }
  const termsTable = formatTable([
    ['  Average error', formatDecimal(study.averageError)],
    ['- Diversity', formatDecimal(study.diversity)],
    ['= Approximate error', formatDecimal(study.approximateError)],
    ['  Fused error', formatDecimal(study.theory.fusedSlotError)],
  ]);
  return `${heading}\n${termsTable}`;
}

function formatInterval(interval: { low: number; high: number } | null): string {
  return interval
    ? `${formatDecimal(interval.low, 3)} to ${formatDecimal(interval.high, 3)}`
    : 'n/a';
}

function getUnitName({ hasStretches }: TheoryCheck): string {
  return hasStretches ? 'stretches' : 'utterances';
}

function formatTheoryCheck(theory: TheoryCheck): string {
  const { bounds, fit, utteranceCount } = theory;
  const rows = [bounds.theorem1, bounds.theorem3].map(({ lower, upper }, index) => [
    index === 0 ? 'Theorem 1' : 'Theorem 3',
    ...[lower, upper].flatMap(({ value, holdsOn }) => [
      formatDecimal(value),
      formatPercent(holdsOn),
    ]),
  ]);
  const gammaLine = fit
    ? `γ = ${formatDecimal(fit.gamma, 3)} (95%: ${formatInterval(fit.interval)}), ` +
      `correlation ${formatDecimal(fit.correlation, 3)}, RMSE ${formatDecimal(fit.rmse)}`
    : 'The hypotheses never differ, so there is no γ.';
  return [
    `Over ${utteranceCount} ${getUnitName(theory)}: fused error ≈ average error - γ × diversity about the fused word`,
    gammaLine,
    formatTable([['Fused error', 'At least', 'Holds on', 'At most', 'Holds on'], ...rows]),
  ].join('\n');
}

function formatRanking(theory: TheoryCheck): string | undefined {
  const { rankCorrelation, auc, review } = theory.ranking;
  const heading =
    `Ranking ${getUnitName(theory)} by diversity: rank correlation with error ` +
    `${formatDecimal(rankCorrelation, 3)}, AUC ${formatDecimal(auc, 3)}`;
  const reviewTable = formatTable([
    ['Slots read', ...review.map(({ reviewed }) => `${Math.round(100 * reviewed)}%`)],
    ['Errors found', ...review.map(({ found }) => formatPercent(found))],
    ['At best', ...review.map(({ atBest }) => formatPercent(atBest))],
  ]);
  return review.length > 0 && rankCorrelation !== null ? `${heading}\n${reviewTable}` : undefined;
}

function formatSampleNote(sampleCount: number, totalCount: number): string {
  return sampleCount < totalCount
    ? `, on a sample of ${sampleCount} of the ${totalCount} utterances`
    : '';
}

function formatDistanceMatrix({ pairwise, utteranceCount }: DiversityAnalysis): string {
  const { names, distances } = pairwise;
  const rows = distances.map((row, groupIndex) => [
    groupIndex + 1,
    names[groupIndex],
    ...row
      .slice(0, groupIndex + 1)
      .map((distance, otherIndex) =>
        otherIndex === groupIndex && distance === 0 ? '-' : formatPercent(distance),
      ),
  ]);
  const heading = `Edits between hypotheses, for each word${formatSampleNote(pairwise.utteranceCount, utteranceCount)}`;
  return `${heading}\n${formatTable([['', '', ...names.map((_, groupIndex) => groupIndex + 1)], ...rows], 2)}`;
}

function formatSubsets(study: SubsetAnalysis, rateName: string, totalCount: number): string {
  const { best, recommended, contributions, gamma } = study;
  const isSingleList = contributions.length === 0;
  const rows = best.map((subset) => [
    subset.names.length + (subset === recommended ? ' (best)' : ''),
    isSingleList ? `up to ${subset.names.at(-1)}` : subset.names.join(', '),
    ...[subset.averageErrorRate, subset.predictedErrorRate, subset.fusedErrorRate].map(
      formatPercent,
    ),
  ]);
  const formatPoints = (change: number | null): string =>
    change === null ? 'n/a' : `${change < 0 ? '' : '+'}${formatDecimal(100 * change, 2)}`;
  const leaveOneOutTable = formatTable([
    [`${rateName} points without`, 'Predicted', 'Fused'],
    ...contributions.map(({ name, predicted, fused }) => [
      name,
      formatPoints(predicted),
      formatPoints(fused),
    ]),
  ]);
  const bySizeText =
    `Best of each size: ${rateName} by equation 31 (γ = ${formatDecimal(gamma, 3)}) and by fusing` +
    `${formatSampleNote(study.utteranceCount, totalCount)}\n` +
    formatTable([['Size', 'Hypotheses', 'Average', 'Predicted', 'Fused'], ...rows], 2);
  return isSingleList ? bySizeText : `${bySizeText}\n\n${leaveOneOutTable}`;
}

function formatRuleComparison(
  comparison: RuleComparison,
  rateName: string,
  totalCount: number,
): string {
  const { rules, tests, ensembleCount, utteranceCount } = comparison;
  const rows = rules.map((rule) => [
    rule.name,
    rule.settings.alpha ?? '',
    formatPercent(rule.fusedErrorRate),
    formatDecimal(rule.corpus?.gamma ?? null, 3),
    formatDecimal(rule.utteranceGamma?.median ?? null, 3),
    formatInterval(rule.utteranceGamma?.interval ?? null),
    formatDecimal(rule.utteranceCorrelation?.median ?? null, 3),
  ]);
  const testRows = tests.map(({ higher, lower, p }) => [
    higher,
    lower,
    p < 0.001 ? '< 0.001' : formatDecimal(p, 3),
  ]);
  return [
    `Rules of voting; medians of one fit for each utterance across ${ensembleCount} ensembles${formatSampleNote(utteranceCount, totalCount)}`,
    formatTable([
      ['Rule', 'α', rateName, 'Corpus γ', 'Median γ', '90% interval', 'Correlation'],
      ...rows,
    ]),
    '',
    formatTable([['Higher γ', 'Lower γ', "Wilcoxon's p"], ...testRows], 2),
  ].join('\n');
}
