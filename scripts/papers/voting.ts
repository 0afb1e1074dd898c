import type { Ensemble, Member } from '../../src/core/corpus/ensemble.ts';
import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import type { MedianEstimate } from '../../src/core/diversity/gammaFit.ts';
import { compareRules } from '../../src/core/diversity/ruleComparison.ts';
import type { NamedRule } from '../../src/core/diversity/ruleSelection.ts';
import { getTheoryCheck } from '../../src/core/diversity/theoryCheck.ts';
import { computeFusedErrorRate } from '../../src/core/fusion/ensembleSummary.ts';
import { requireEnsemble } from '../../src/core/fusion/output/fusedTranscript.ts';
import { withVotingSettings } from '../../src/core/fusion/voting/createVoting.ts';
import { tuneEnsemble } from '../../src/core/fusion/voting/tuneEnsemble.ts';
import type { Interval } from '../../src/core/numeric/significance/bootstrap.ts';
import type { ExplicitSettings } from '../../src/core/settings/settingsSchema.ts';
import { formatDecimal, formatPercent } from '../../src/node/text/layout.ts';
import { SYSTEMS } from './an4.ts';
import { printTable, formatPValue } from './markdown.ts';

const VOTING_RULES: readonly NamedRule[] = [
  { name: 'Frequency', settings: { method: 'frequency' } },
  { name: 'CRF', settings: { method: 'average', voteConfidence: 'model' } },
  {
    name: 'Oracle (a bound)',
    settings: { method: 'average', voteConfidence: 'oracle', nullConfidence: 0 },
  },
];

type MemberPredicate = (member: Member) => boolean;

/** The paper takes 3 entries from each of the 3 systems, so that the combined list has about 10. */
const ROWS: readonly (readonly [string, MemberPredicate])[] = [
  ...SYSTEMS.map((name, index): [string, MemberPredicate] => [
    name,
    ({ system }) => system === index,
  ]),
  ['All, 3 entries each', ({ rank }) => rank < 3],
  ['All, 10 entries each', () => true],
];

function selectEnsemble(nbestEvaluation: Evaluation, isSelected: MemberPredicate): Ensemble {
  const fullEnsemble = requireEnsemble(nbestEvaluation);
  return fullEnsemble.createSubset(
    fullEnsemble.members.flatMap((member, index) => (isSelected(member) ? index : [])),
  );
}

function tuneRules(train: Evaluation, isSelected: MemberPredicate): NamedRule[] {
  const ensemble = selectEnsemble(train, isSelected);
  return VOTING_RULES.map(({ name, settings }) => {
    if (settings.method === 'frequency') {
      return { name, settings };
    }
    const { alpha, nullConfidence } = tuneEnsemble(train, ensemble, settings);
    return { name, settings: { ...settings, alpha, nullConfidence } };
  });
}

function formatParameters({ alpha, nullConfidence, voteConfidence }: ExplicitSettings): string {
  if (alpha === undefined) {
    return '';
  }
  return voteConfidence === 'oracle' ? ` (${alpha})` : ` (${alpha}, ${nullConfidence})`;
}

/** Both evaluations are of the systems' N-best lists, with the CRF as their confidence model. */
export function printVotingTables(train: Evaluation, test: Evaluation): void {
  const rulesByRow = ROWS.map(([, isSelected]) => tuneRules(train, isSelected));
  const utterances = [...test.utteranceIds.keys()];
  const rows = ROWS.map(([name, isSelected], row) => {
    const ensemble = selectEnsemble(test, isSelected);
    const formatRuleErrorRate = ({ settings }: NamedRule): string =>
      formatPercent(
        computeFusedErrorRate(withVotingSettings(test, ensemble, settings), utterances),
      ) + formatParameters(settings);
    return [name, ...rulesByRow[row].map(formatRuleErrorRate)];
  });
  const columns = ['Lists', ...VOTING_RULES.map(({ name }) => name)];
  printTable('Table VI: WER after ROVER (α, null confidence)', columns, rows);
  printGammaTables(test, rulesByRow[ROWS.length - 1]);
  printBounds(test);
}

function formatInterval({ low, high }: Interval): string {
  return `${formatDecimal(low, 3)} to ${formatDecimal(high, 3)}`;
}

function formatMedianCells(summary: MedianEstimate | null): string[] {
  return summary
    ? [
        formatDecimal(summary.median, 3),
        formatInterval(summary.interval),
        formatInterval(summary.range),
      ]
    : [];
}

function printGammaTables(test: Evaluation, rules: readonly NamedRule[]): void {
  const comparison = compareRules(test, rules);
  const columns = ['Rule', 'Median', 'Its 90% interval', '90% of the utterances', 'Corpus'];
  printTable(
    `Table VII: correlation of equation 26, across ${comparison.ensembleCount} ensembles`,
    [...columns, 'Corpus RMSE'],
    comparison.rules.map(({ name, utteranceCorrelation, corpus }) => [
      name,
      ...formatMedianCells(utteranceCorrelation),
      formatDecimal(corpus!.correlation, 3),
      formatDecimal(corpus!.rmse, 3),
    ]),
  );
  printTable(
    'Table VIII: γ',
    columns,
    comparison.rules.map(({ name, utteranceGamma, corpus }) => [
      name,
      ...formatMedianCells(utteranceGamma),
      formatDecimal(corpus!.gamma, 3),
    ]),
  );
  printTable(
    "Table VIII: Wilcoxon's test on the utterances' γ",
    ['Higher', 'Lower', 'p'],
    comparison.tests.map(({ higher, lower, p }) => [higher, lower, formatPValue(p)]),
  );
}

function printBounds(test: Evaluation): void {
  const { bounds } = getTheoryCheck(test)!;
  printTable(
    'Utterances on which the bounds hold, voting by frequency',
    ['Theorem', 'Lower', 'Upper'],
    Object.entries({ 1: bounds.theorem1, 3: bounds.theorem3 }).map(([name, { lower, upper }]) => [
      name,
      formatPercent(lower.holdsOn),
      formatPercent(upper.holdsOn),
    ]),
  );
}
