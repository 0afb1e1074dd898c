import { summarizeEnsemble } from './ensembleSummary.ts';
import type { ErrorCounts } from '../alignment/errorCounts.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import { pickSettings } from '../settings/settings.ts';
import { InputError, type Problem } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { adaptFusion, type FusionAdaptation } from './training/adaptFusion.ts';
import { createVoting, withVotingSettings } from './voting/createVoting.ts';
import { requireEnsemble } from './output/fusedTranscript.ts';
import { computeSystemRates, type SystemRate } from '../metrics/systemRates.ts';
import { formatFusedText, scoreWrittenOutput } from './output/fusedText.ts';
import { tuneEnsemble, type Tuning } from './voting/tuneEnsemble.ts';
import { findVotingProblems } from './voting/votingProblems.ts';

export type { SystemRate };

/** What `misheard fuse --json` prints. The rates are null without a reference. */
export interface FusionResult {
  readonly settings: ExplicitSettings & { readonly reference: string | null };
  readonly problems: readonly Problem[];
  readonly output: string;
  readonly utteranceCount: number;
  readonly wordCount: number;
  /** Describes the confidence that is written with each word. */
  readonly confidence: string;
  /** The maximum number of hypotheses in one utterance. */
  readonly hypotheses: number;
  /** The source files of the hypotheses. */
  readonly files: readonly string[];
  readonly systems: readonly SystemRate[];
  readonly bestSystem: SystemRate | null;
  /** The error counts of the output text, parsed again and scored like any system. */
  readonly fused: ErrorCounts | null;
  readonly fusedErrorRate: number | null;
  /**
   * The error rate of the best path through the confusion networks: a lower bound for every voting
   * rule.
   */
  readonly oracleErrorRate: number | null;
  readonly isWorseThanBest: boolean;
  /**
   * True if voting used the reference, so that `fusedErrorRate` is a bound and not an achievable
   * result.
   */
  readonly isBound: boolean;
  readonly tuning?: Tuning;
  readonly adaptation?: FusionAdaptation;
}

export interface FusionRequest {
  /** The path of the output file. */
  readonly output: string;
  /** One of `OUTPUT_EXTENSIONS`. */
  readonly extension: string;
  /** Whether to tune α and the null confidence on the reference. */
  readonly shouldTune?: boolean;
}

/** Returns the text of the fusion, and its comparison with the systems. */
export function fuseSystems(
  evaluation: Evaluation,
  request: FusionRequest,
): { text: string; result: FusionResult } {
  const evaluatedEnsemble = requireEnsemble(evaluation);
  if (evaluation.plan.systems.every(({ transcript }) => transcript.entries.ids.length === 0)) {
    throw InputError.fromMessage(undefined, 'Every system is empty, so there is nothing to fuse.');
  }
  const tuning = request.shouldTune ? tuneEnsemble(evaluation, evaluatedEnsemble) : undefined;
  const tunedSettings = tuning && { alpha: tuning.alpha, nullConfidence: tuning.nullConfidence };
  // The oracle error rate is independent of the voting rule, so use the cheapest rule.
  const frequencyEnsemble = withVotingSettings(evaluation, evaluatedEnsemble, {
    method: 'frequency',
  });
  const oracleErrorRate = evaluation.reference
    ? summarizeEnsemble(frequencyEnsemble).oracleErrorRate
    : null;
  const isBound =
    evaluation.settings.voteConfidence === 'oracle' &&
    (tunedSettings ?? evaluatedEnsemble.inputs.voting).alpha < 1;
  // Except with oracle confidences, the reference only scores the result: utterances that it lacks
  // are still fused.
  const votingEvaluation =
    evaluation.settings.voteConfidence === 'oracle' ? evaluation : evaluation.withoutReference();
  const { adapt, method } = evaluation.settings;
  const adaptation = adapt && method === 'auto' ? adaptFusion(evaluation) : undefined;
  const votingSettings = { ...votingEvaluation.settings, ...tunedSettings };
  const ensemble =
    (tuning ?? adaptation)
      ? requireEnsemble(votingEvaluation).withVoting(
          createVoting(votingEvaluation, votingSettings, adaptation?.weights),
        )
      : requireEnsemble(votingEvaluation);
  const { text, ...counts } = formatFusedText(votingEvaluation, ensemble, request.extension);
  const fused = evaluation.reference
    ? scoreWrittenOutput(evaluation, votingEvaluation, { ...request, text })
    : null;
  const { systems, bestSystem } = computeSystemRates(evaluation);
  const votingProblems = findVotingProblems(votingEvaluation, ensemble, request.shouldTune);
  const result: FusionResult = {
    settings: {
      reference: evaluation.reference?.transcript.path ?? null,
      ...pickSettings({ ...evaluation.settings, ...tunedSettings }, [
        'reading',
        'text',
        'alignment',
        'evidence',
        'voting',
        'statistics',
      ]),
    },
    problems: [
      ...(adaptation ? listAdaptationProblems(evaluation, votingEvaluation) : evaluation.problems),
      ...votingProblems,
    ],
    output: request.output,
    ...counts,
    confidence: ensemble.rule.confidenceName ?? 'share of the votes',
    hypotheses: ensemble.members.length,
    files: [...new Set(ensemble.members.map(({ tokenized }) => tokenized.transcript.path))],
    systems,
    bestSystem,
    fused,
    fusedErrorRate: fused?.errorRate ?? null,
    oracleErrorRate:
      oracleErrorRate && Math.min(oracleErrorRate, fused?.errorRate ?? oracleErrorRate),
    isWorseThanBest: (fused?.errorRate ?? 0) > (bestSystem?.errorRate ?? Infinity),
    isBound,
    tuning,
    adaptation: adaptation?.summary,
  };
  return { text, result };
}

/** Omits the warnings about utterances that the reference lacks, which `adapt` expects. */
function listAdaptationProblems(
  { references }: Evaluation,
  votingEvaluation: Evaluation,
): Problem[] {
  return [
    ...references.flatMap(({ transcript }) => transcript.problems),
    ...votingEvaluation.problems,
  ];
}

/**
 * Returns an evaluation in which each system's sidecar N-best list, if any, replaces its 1-best
 * transcript.
 */
export function withSidecarLists(evaluation: Evaluation): Evaluation {
  const systems = evaluation.plan.systems.map((system) => ({
    ...system,
    transcript: system.loadNbest() ?? system.transcript,
  }));
  return evaluation.derive({ systems }, evaluation);
}
