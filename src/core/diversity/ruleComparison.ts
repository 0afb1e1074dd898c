import { cachePerOwner } from '../base/resultCache.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import type { DecompositionSums } from '../fusion/decomposition.ts';
import { computeFusedErrorRate } from '../fusion/ensembleSummary.ts';
import { createVoting } from '../fusion/voting/createVoting.ts';
import { runWilcoxonTest } from '../numeric/significance/pairedTests.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import { fitGamma, estimateMedian, type GammaFit, type MedianEstimate } from './gammaFit.ts';
import { selectRulesToCompare, type NamedRule } from './ruleSelection.ts';
import { splitIntoSegments, decomposeMatchingSegments } from './slotSegments.ts';
import { getSubsetTrials } from './subsetTrials.ts';

/** With fewer ensembles the correlation is always ±1. */
const MIN_ENSEMBLES_FOR_CORRELATION = 3;

interface RuleResult {
  readonly name: string;
  readonly settings: ExplicitSettings;
  readonly fusedErrorRate: number | null;
  /** One fit over the utterances of the whole ensemble. */
  readonly corpus: GammaFit | null;
  /** One fit for each utterance across the ensembles: Tables VIII and VII. */
  readonly utteranceGamma: MedianEstimate | null;
  readonly utteranceCorrelation: MedianEstimate | null;
}

/** Wilcoxon's test on the γ of each utterance under two rules. */
interface RuleTest {
  readonly higher: string;
  readonly lower: string;
  /** Two-sided. */
  readonly p: number;
}

/** How much of the diversity each voting rule converts into error reduction. */
export interface RuleComparison {
  readonly utteranceCount: number;
  readonly ensembleCount: number;
  readonly rules: readonly RuleResult[];
  readonly tests: readonly RuleTest[];
}

/** Needs a reference. */
export const getRuleComparison = cachePerOwner((evaluation: Evaluation): RuleComparison =>
  compareRules(evaluation, selectRulesToCompare(evaluation)),
);

export function compareRules(evaluation: Evaluation, rules: readonly NamedRule[]): RuleComparison {
  const { utterances, trials } = getSubsetTrials(evaluation);
  const ensembles = trials
    .map(({ getEnsemble }) => getEnsemble())
    .filter(({ members }) => members.length > 1);
  const fullEnsemble = ensembles[ensembles.length - 1];
  const segments = utterances.map((utterance) => splitIntoSegments(fullEnsemble, utterance));
  const hasSlots = ({ slots }: DecompositionSums): boolean => slots > 0;
  const fittedRules = rules.map(({ name, settings }) => {
    const voting = createVoting(evaluation, { ...evaluation.settings, ...settings });
    const revotedEnsembles = ensembles.map((ensemble) => ensemble.withVoting(voting));
    const sums = revotedEnsembles.map((ensemble, ensembleIndex) =>
      segments.flatMap((utteranceSegments) => {
        evaluation.progress.report(`Voting by ${name}`, ensembleIndex / revotedEnsembles.length);
        return decomposeMatchingSegments(utteranceSegments, fullEnsemble, ensemble);
      }),
    );
    const fits = sums[0].map((_, segmentIndex) =>
      fitGamma(sums.map((ensembleSums) => ensembleSums[segmentIndex]).filter(hasSlots)),
    );
    const correlations = fits.flatMap((fit) => fit?.correlation ?? []);
    const result: RuleResult = {
      name,
      settings,
      fusedErrorRate: computeFusedErrorRate(
        revotedEnsembles[revotedEnsembles.length - 1],
        utterances,
      ),
      corpus: fitGamma(sums[sums.length - 1].filter(hasSlots)),
      utteranceGamma: estimateMedian(fits.flatMap((fit) => fit?.gamma ?? [])),
      utteranceCorrelation:
        revotedEnsembles.length < MIN_ENSEMBLES_FOR_CORRELATION
          ? null
          : estimateMedian(correlations),
    };
    return { name, fits, result };
  });
  return {
    utteranceCount: utterances.length,
    ensembleCount: ensembles.length,
    rules: fittedRules.map(({ result }) => result),
    tests: fittedRules.flatMap((first, index) =>
      fittedRules.slice(index + 1).map((second) => testRuleDifference(first, second)),
    ),
  };
}

interface FittedRule {
  readonly name: string;
  readonly fits: readonly (GammaFit | null)[];
}

function testRuleDifference(first: FittedRule, second: FittedRule): RuleTest {
  const differences = first.fits.flatMap((fit, segmentIndex) => {
    const secondFit = second.fits[segmentIndex];
    return fit && secondFit ? fit.gamma - secondFit.gamma : [];
  });
  const { positiveRankSum, negativeRankSum, p } = runWilcoxonTest(differences);
  const [higher, lower] = positiveRankSum > negativeRankSum ? [first, second] : [second, first];
  return { higher: higher.name, lower: lower.name, p };
}
