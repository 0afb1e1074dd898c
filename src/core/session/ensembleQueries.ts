import type { ErrorCounts } from '../alignment/errorCounts.ts';
import { catchInputError } from '../base/catchInputError.ts';
import { InputError, describeProblem, type Problem } from '../base/problem.ts';
import type { Position } from '../base/source.ts';
import { getAdaptation } from '../confidence/prediction/adaptedPrediction.ts';
import type { CauseRule } from '../confidence/training/causeRules.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { getEvidenceProblems } from '../evidence/evidenceContext.ts';
import { findMetadataFile } from '../inputs/plan.ts';
import { getGroupings } from '../metrics/breakdown/utteranceGroupings.ts';
import {
  computeConfidenceMarks,
  selectViewConfidence,
  type ConfidenceMark,
} from '../views/editor/confidenceMarks.ts';
import {
  findDroppedSpeechMarks,
  type DroppedSpeechMark,
} from '../views/editor/droppedSpeechMarks.ts';
import type { TextRange, FileView } from '../views/editor/fileView.ts';
import { getAdaptedViews, getFileViews, findViewAtPosition } from '../views/editor/fileViews.ts';
import {
  findLowConfidenceWords,
  findFlaggedRuns,
  type FlaggedRun,
  type LowConfidenceWords,
} from '../views/editor/lowConfidenceWords.ts';
import {
  findSuspectedReferenceErrors,
  type SuspectedReferenceErrors,
} from '../views/editor/suspectedReferenceErrors.ts';
import { computeWordEvidence, type WordEvidence } from '../views/editor/wordEvidence.ts';
import type { DocumentEvaluations } from './documentEvaluations.ts';
import { limitProblems } from './limitProblems.ts';
import { countSystemErrors } from './quickQueries.ts';

/** A column with more values is a measurement or an id, not a condition. */
const MAX_CONDITION_VALUES = 8;

export interface SystemCounts {
  readonly name: string;
  readonly path: string;
  /** Undefined without a reference. */
  readonly counts: ErrorCounts | undefined;
}

/** Possible errors in a file, in addition to its observed errors. */
export interface Findings {
  readonly flaggedRuns: readonly FlaggedRun[];
  readonly droppedSpeech: readonly DroppedSpeechMark[];
  readonly suspectedErrors: SuspectedReferenceErrors;
  /** Problems in the conditions table, the user's model and the evidence files that it read. */
  readonly problems: readonly Problem[];
}

/** The state of the ensemble that the document's system belongs to. */
export interface EnsembleStatus {
  /** The number of hypotheses that would vote in a fusion. */
  readonly hypothesisCount: number;
  /** The files that would vote, in order. */
  readonly voterPaths: readonly string[];
  /** Why some siblings or N-best lists could not be used. */
  readonly exclusions: readonly Problem[];
}

export interface CauseOptions {
  readonly rules: readonly CauseRule[];
  /** The lexicon of the settings or beside the reference, for the cause "out of vocabulary". */
  readonly lexicon: string | undefined;
}

/** Queries that need the other systems, their evidence or a model. */
export interface EnsembleQueries {
  getConfidenceMarks(ranges: readonly TextRange[]): ConfidenceMark[];
  getWordEvidence(position: Position): WordEvidence | undefined;
  getLowConfidenceWords(): LowConfidenceWords;
  getFindings(): Findings;
  getEnsembleStatus(): EnsembleStatus;
  /** The document's system is first. */
  getScores(): SystemCounts[];
  /** The error causes that a model could be trained on. */
  getCauseOptions(): CauseOptions;
}

export function createEnsembleQueries(
  path: string,
  evaluations: DocumentEvaluations,
): EnsembleQueries {
  const { singleSystem, documentPlan: plan } = evaluations;
  const findAdaptedViews = (): FileView[] | undefined =>
    singleSystem && getAdaptedViews(evaluations.allSystems, path, plan.side);
  const getViews = (): FileView[] =>
    findAdaptedViews() ??
    (singleSystem ? getFileViews(evaluations.allSystems, path, plan.side) : []);
  return {
    getConfidenceMarks: (ranges) =>
      getViews().flatMap((view) => computeConfidenceMarks(view, ranges)),
    getWordEvidence(position) {
      const view =
        findAdaptedViews()?.find((candidate) => candidate.findWord(position)) ??
        (singleSystem && findViewAtPosition(evaluations.allSystems, path, plan.side, position));
      return view && computeWordEvidence(view, position);
    },
    getLowConfidenceWords: () => findLowConfidenceWords(getViews()),
    getFindings: () => ({
      flaggedRuns: findFlaggedRuns(getViews()),
      droppedSpeech: getViews().flatMap(findDroppedSpeechMarks),
      suspectedErrors: findSuspectedReferenceErrors(evaluations.allSystems),
      problems: limitProblems([
        ...findConditionProblems(evaluations.allSystems),
        ...findModelProblems(getViews()),
        ...findAdaptationProblems(getViews()),
        ...getEvidenceProblems(evaluations.allSystems.corpus),
      ]),
    }),
    getEnsembleStatus: () => ({
      hypothesisCount: evaluations.allSystems.ensemble?.members.length ?? 1,
      voterPaths: evaluations.selectUsableFiles('project').systems,
      exclusions: evaluations.exclusions,
    }),
    getScores: () =>
      evaluations.allSystems.systems.map((system) => ({
        name: system.name,
        path: system.transcript.path,
        counts: countSystemErrors(evaluations.allSystems, system),
      })),
    getCauseOptions: () => ({
      rules: createCauseRules(evaluations.allSystems),
      lexicon: findMetadataFile(evaluations.allSystems.plan, 'lexicon'),
    }),
  };
}

function findConditionProblems(evaluation: Evaluation): Problem[] {
  const { problems } = catchInputError(() => getGroupings(evaluation));
  return problems.map((problem) => ({ ...problem, severity: 'warning' }));
}

/** Returns a warning on the open file if the user's `confidenceModel` cannot be used. */
function findModelProblems(views: readonly FileView[]): Problem[] {
  const view = views.at(0);
  const problem = view && selectViewConfidence(view).problem;
  if (!problem) {
    return [];
  }
  const message = `Nothing is predicted for this file. ${describeProblem(problem)}`;
  return [{ severity: 'warning', file: view.path, message }];
}

function findAdaptationProblems(views: readonly FileView[]): Problem[] {
  const view = views.at(0);
  const adaptation = view?.labelled && getAdaptation(view.labelled);
  if (!view || !(adaptation instanceof InputError)) {
    return [];
  }
  const message = `The confidences are not adapted. ${describeProblem(adaptation.problems[0])}`;
  return [{ severity: 'warning', file: view.path, message }];
}

function createCauseRules(evaluation: Evaluation): CauseRule[] {
  const groupings = catchInputError(() => getGroupings(evaluation));
  const conditions = groupings instanceof InputError ? [] : [...groupings.conditions];
  return conditions.flatMap(([column, columnValues]) => {
    const values = [...new Set(columnValues.flatMap((value) => value ?? []))].sort();
    if (values.length < 2 || values.length > MAX_CONDITION_VALUES) {
      return [];
    }
    return (values.length > 2 ? [false, true] : [false]).flatMap((isNegated) =>
      values.map((value) => {
        const name = `${column} ${isNegated ? 'not ' : ''}${value}`;
        return { name, column, value, isNegated };
      }),
    );
  });
}
