import type { Decomposition } from '../fusion/decomposition.ts';
import { summarizeEnsemble, type FusionSummary } from '../fusion/ensembleSummary.ts';
import type { Settings } from '../settings/settings.ts';
import type { Problem } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { getCorpusGamma } from './theoryCheck.ts';
import { requireEnsemble } from '../fusion/output/fusedTranscript.ts';
import { computeSystemRates, type SystemRate } from '../metrics/systemRates.ts';
import { findVotingProblems } from '../fusion/voting/votingProblems.ts';

interface DiversityMetrics extends Decomposition {
  readonly slots: number;
  readonly fusedErrorRate: number | null;
  /** The error rate of the best choice in every slot. */
  readonly oracleErrorRate: number | null;
}

/** The main metrics of an ensemble. The full diversity study extends them. */
export interface DiversityResult extends DiversityMetrics {
  readonly settings: Settings & { readonly reference: string | null };
  readonly problems: readonly Problem[];
  /** The γ of equation 26, fitted over the utterances. */
  readonly gamma: number | null;
  /** The maximum number of hypotheses in one utterance. */
  readonly hypotheses: number;
  /** The source files of the hypotheses. */
  readonly files: readonly string[];
  readonly systems: readonly SystemRate[];
  readonly bestSystem: SystemRate | null;
  readonly utterances?: readonly (DiversityMetrics & { readonly id: string })[];
}

function extractMetrics(summary: FusionSummary): DiversityMetrics {
  const { averageError, diversity, approximateError, slots, fused, oracleErrorRate } = summary;
  const fusedErrorRate = fused?.errorRate ?? null;
  return { averageError, diversity, approximateError, fusedErrorRate, oracleErrorRate, slots };
}

export function computeDiversityResult(
  evaluation: Evaluation,
  withDetails: boolean,
): DiversityResult {
  const ensemble = requireEnsemble(evaluation);
  const summary = summarizeEnsemble(ensemble);
  const getUtteranceMetrics = (
    id: string,
    utterance: number,
  ): DiversityMetrics & { id: string } => ({
    id,
    ...extractMetrics(summary.utterances[utterance]),
  });
  return {
    settings: { reference: evaluation.reference?.transcript.path ?? null, ...evaluation.settings },
    problems: [...evaluation.problems, ...findVotingProblems(evaluation, ensemble)],
    ...extractMetrics(summary),
    gamma: getCorpusGamma(ensemble)?.gamma ?? null,
    hypotheses: ensemble.members.length,
    files: [...new Set(ensemble.members.map(({ tokenized }) => tokenized.transcript.path))],
    ...computeSystemRates(evaluation),
    utterances: withDetails ? evaluation.utteranceIds.map(getUtteranceMetrics) : undefined,
  };
}
