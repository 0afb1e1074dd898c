import { countTotalErrors, type ErrorCounts } from '../alignment/errorCounts.ts';
import type { Problem } from '../base/problem.ts';
import type { Position } from '../base/source.ts';
import type { EvaluatedSystem } from '../corpus/evaluatedSystem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import type { DocumentPlan } from '../inputs/documentSelection.ts';
import { listPlannedInputs, describeInput } from '../inputs/plannedInputs.ts';
import type { Settings } from '../settings/settings.ts';
import { hasAudio } from '../views/audio/utteranceAudioFile.ts';
import { computeErrorMarks, type ErrorMark } from '../views/editor/errorMarks.ts';
import {
  computeErrorClusters,
  findAdjacentError,
  findCounterpart,
  findOccurrences,
  type Direction,
  type NavigationTarget,
} from '../views/editor/errorNavigation.ts';
import type { TextRange, FileView } from '../views/editor/fileView.ts';
import { getFileViews, findViewAtPosition } from '../views/editor/fileViews.ts';
import {
  computeMetricMarks,
  type MetricMark,
  type MetricMarkType,
} from '../views/editor/metricMarks.ts';
import type { SourceLocation } from '../views/editor/sourceLocation.ts';
import { countTranscriptionErrors } from '../views/editor/transcriberAlignments.ts';
import { createOutline, type Outline } from '../views/editor/utteranceOutline.ts';
import { computeWordFacts, type WordFacts } from '../views/editor/wordFacts.ts';
import { findWorstUtterances, type WorstUtterance } from '../views/editor/worstUtterances.ts';
import type { DocumentEvaluations } from './documentEvaluations.ts';
import type { DocumentSession } from './documentSession.ts';
import { limitProblems } from './limitProblems.ts';

export interface DocumentStatus {
  /** Changes whenever a result may have changed. */
  readonly revision: number;
  readonly plan: DocumentPlan;
  /** A line for each input: how it was read and paired. */
  readonly inputLines: readonly string[];
  /** A change to a file in one of these may change the results. */
  readonly watchedDirectories: readonly string[];
  /** A new, changed or removed transcript or directory in one of these may change the plan. */
  readonly searchedDirectories: readonly string[];
  /** The `misheard.json` that applies. */
  readonly projectPath: string | undefined;
  /** Whether the user chose a reference other than the one that it names. */
  readonly overridesProject: boolean;
  /** A table may contain several systems. `systemName` and `counts` then describe the first. */
  readonly systemCount: number;
  /** Undefined when the file cannot be read. */
  readonly systemName: string | undefined;
  readonly settings: Settings | undefined;
  /** Undefined without a usable reference. */
  readonly counts: ErrorCounts | undefined;
  readonly problems: readonly Problem[];
}

/** Low-latency queries that need only one system and its reference. */
export interface QuickQueries {
  getStatus(): DocumentStatus;
  getErrorMarks(ranges: readonly TextRange[]): ErrorMark[];
  getMetricMarks(ranges: readonly TextRange[], types: readonly MetricMarkType[]): MetricMark[];
  getErrorClusters(): TextRange[];
  findAdjacentError(from: Position, direction: Direction): NavigationTarget | undefined;
  getWordFacts(position: Position): (WordFacts & { readonly hasAudio: boolean }) | undefined;
  findCounterpart(position: Position): SourceLocation | undefined;
  findOccurrences(position: Position): SourceLocation[];
  getOutline(line: number): Outline;
  getWorstUtterances(): WorstUtterance[];
}

export function createQuickQueries(
  document: DocumentSession,
  evaluations: DocumentEvaluations,
): QuickQueries {
  const { singleSystem, documentPlan: plan } = evaluations;
  const getViews = (): FileView[] =>
    singleSystem ? getFileViews(singleSystem, document.path, plan.side) : [];
  const createWordQuery =
    <Result>(query: (view: FileView, position: Position) => Result) =>
    (position: Position): Result | undefined => {
      const view =
        singleSystem && findViewAtPosition(singleSystem, document.path, plan.side, position);
      return view && query(view, position);
    };
  return {
    getStatus: () => createStatus(document, evaluations),
    getErrorMarks: (ranges) => getViews().flatMap((view) => computeErrorMarks(view, ranges)),
    getMetricMarks: (ranges, types) =>
      getViews().flatMap((view) => types.flatMap((type) => computeMetricMarks(view, ranges, type))),
    getErrorClusters: () => computeErrorClusters(getViews()),
    findAdjacentError: (from, direction) => findAdjacentError(getViews(), from, direction),
    getWordFacts: createWordQuery((view, position) => {
      const facts = computeWordFacts(view, position);
      return facts && { ...facts, hasAudio: hasAudio(view.evaluation, facts.utteranceId) };
    }),
    findCounterpart: createWordQuery(findCounterpart),
    findOccurrences: (position) => createWordQuery(findOccurrences)(position) ?? [],
    getOutline: (line) => createOutline(getViews(), line),
    getWorstUtterances: () => (singleSystem ? findWorstUtterances(singleSystem) : []),
  };
}

function createStatus(
  document: DocumentSession,
  { documentPlan: plan, singleSystem, errors }: DocumentEvaluations,
): DocumentStatus {
  const { revision, watchedDirectories, searchedDirectories, projectPath } = document;
  const warnings = [
    ...describeMissingReference(document),
    ...(document.projectCheck?.warnings ?? []),
    ...(singleSystem?.plan.sidecarFiles.value.problems ?? []),
  ];
  // An unreadable file gives the same problems with and without its reference, and for each of its
  // systems.
  const problems = [...errors, ...(singleSystem?.problems ?? []), ...warnings];
  const distinctProblems = new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
  return {
    revision,
    // A table may embed its reference.
    plan: { ...plan, reference: plan.reference ?? singleSystem?.reference?.transcript.path },
    inputLines: singleSystem
      ? listPlannedInputs(singleSystem.plan).map((input) =>
          describeInput({ ...input, path: singleSystem.fileSystem.getBaseName(input.path) }),
        )
      : [],
    watchedDirectories,
    searchedDirectories,
    projectPath,
    overridesProject: document.projectCheck?.isReferenceOverridden === true,
    systemCount: singleSystem?.systems.length ?? 0,
    systemName: singleSystem?.systems[0].name,
    settings: singleSystem?.settings,
    counts: singleSystem && countSystemErrors(singleSystem, singleSystem.systems[0]),
    problems: limitProblems([...distinctProblems.values()]),
  };
}

function describeMissingReference({ missingReference, path }: DocumentSession): Problem[] {
  const message = `The reference that you chose, ${missingReference}, no longer exists. Run "Misheard: Choose Reference" to replace it.`;
  return missingReference === undefined ? [] : [{ severity: 'warning', file: path, message }];
}

/** For a crowdsourced table, counts over all transcriptions, because they are unranked. */
export function countSystemErrors(
  evaluation: Evaluation,
  system: EvaluatedSystem,
): ErrorCounts | undefined {
  return (
    countTranscriptionErrors(evaluation, system) ??
    (system.alignment && countTotalErrors(system.alignment))
  );
}
