import type { Problem } from '../../base/problem.ts';
import { selectConfidence } from '../../confidence/selectedConfidence.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { getEvidenceProblems } from '../../evidence/evidenceContext.ts';
import { findVotingProblems } from '../../fusion/voting/votingProblems.ts';
import { getGroupings } from '../../metrics/breakdown/utteranceGroupings.ts';

/** The problems in all inputs that a full report reads. Call it after generating the report. */
export function collectReportProblems(evaluation: Evaluation): Problem[] {
  const { problems, ensemble } = evaluation;
  const modelProblem = selectConfidence(evaluation).problem;
  return [
    ...problems,
    ...getGroupings(evaluation).problems,
    ...getEvidenceProblems(evaluation.corpus),
    ...(modelProblem ? [modelProblem] : []),
    ...(ensemble ? findVotingProblems(evaluation, ensemble) : []),
  ];
}
