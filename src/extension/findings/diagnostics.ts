import {
  LOW_CONFIDENCE_THRESHOLD,
  MAX_RANKED_WORDS,
  replaceFlagsWithKeys,
  type LowConfidenceWords,
  type Problem,
  type SuspectedReferenceErrors,
} from '../../core/index.ts';
import { isOpenable, createRange, toRange } from '../documents.ts';
import { getDisplaySetting } from '../settings.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import * as vscode from '../vscode.ts';
import { formatCount } from '../formatting.ts';
import type { FileFindings, FindingsStore } from './findingsStore.ts';
import {
  describeLowConfidenceWord,
  describeFlaggedRun,
  describeSuspectedError,
} from './findingMessages.ts';

const MAX_LOW_CONFIDENCE_WORDS = 25;
const FILE_START = new vscode.Range(0, 0, 0, 0);

interface DiagnosticEntry {
  readonly file: string;
  readonly range: vscode.Range;
  readonly message: string;
  readonly severity: vscode.DiagnosticSeverity;
}

/** Shows the problems and findings of every registered file, and of its reference. */
export function registerDiagnostics(
  registry: DocumentRegistry,
  findings: FindingsStore,
): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('misheard');
  let displayedKey = '';
  const updateDiagnostics = (): void => {
    const entries = [
      ...registry
        .getAllStatuses()
        .flatMap(({ problems, plan }) =>
          problems.map((problem) => createProblemEntry(problem, plan.system)),
        ),
      ...findings
        .getEntries()
        .flatMap(([file, fileFindings]) =>
          registry.getStatus(file) ? createFindingEntries(file, fileFindings) : [],
        ),
    ];
    // Systems that share a reference each report its problems.
    const distinctEntries = new Map(entries.map((entry) => [JSON.stringify(entry), entry]));
    const entriesKey = [...distinctEntries.keys()].join();
    if (entriesKey !== displayedKey) {
      displayedKey = entriesKey;
      collection.clear();
      collection.set(
        [...distinctEntries.values()].map(
          (entry) => [vscode.Uri.file(entry.file), [toDiagnostic(entry)]] as const,
        ),
      );
    }
  };
  return vscode.Disposable.from(
    collection,
    registry.onDidChange(updateDiagnostics),
    findings.onDidChange(updateDiagnostics),
  );
}

function toDiagnostic({ range, message, severity }: DiagnosticEntry): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(range, message, severity);
  diagnostic.source = 'Misheard';
  return diagnostic;
}

function createProblemEntry(problem: Problem, defaultFile: string): DiagnosticEntry {
  const { Error, Warning } = vscode.DiagnosticSeverity;
  return {
    file: problem.file ?? defaultFile,
    range: createRange(problem),
    // Messages about a whole file are worded to follow its name.
    message: replaceFlagsWithKeys(problem.message).replace(/^(?=(has|is) )/, 'This file '),
    severity: problem.severity === 'error' ? Error : Warning,
  };
}

/** Findings are heuristic, so their severity is Information. */
function createInfoEntry(file: string, range: vscode.Range, message: string): DiagnosticEntry {
  return { file, range, message, severity: vscode.DiagnosticSeverity.Information };
}

function createFindingEntries(
  file: string,
  { problems, flaggedRuns, droppedSpeech, suspectedErrors, lowConfidenceWords }: FileFindings,
): DiagnosticEntry[] {
  return [
    ...problems.map((problem) => createProblemEntry(problem, file)),
    ...flaggedRuns.map((run) => createInfoEntry(file, toRange(run.range), describeFlaggedRun(run))),
    ...droppedSpeech.map(({ range, description }) =>
      createInfoEntry(file, toRange(range), description),
    ),
    ...(lowConfidenceWords ? createLowConfidenceEntries(file, lowConfidenceWords) : []),
    ...(getDisplaySetting(file, 'problems.suspectReferences')
      ? createSuspectedErrorEntries(suspectedErrors)
      : []),
  ];
}

function createLowConfidenceEntries(
  file: string,
  { words, isPartial }: LowConfidenceWords,
): DiagnosticEntry[] {
  const belowThreshold = words.filter(({ confidence }) => confidence < LOW_CONFIDENCE_THRESHOLD);
  const entries = belowThreshold
    .slice(0, MAX_LOW_CONFIDENCE_WORDS)
    .map((word, rank) =>
      createInfoEntry(
        file,
        toRange(word.range),
        `#${rank + 1} to check, ${describeLowConfidenceWord(word)}`,
      ),
    );
  const scopeText = isPartial ? ` among the first ${formatCount(MAX_RANKED_WORDS, 'word')}` : '';
  const limitMessage = `Only the ${entries.length} least sure words${scopeText} are listed. "Misheard: Next Error" goes on.`;
  return isPartial || belowThreshold.length > MAX_LOW_CONFIDENCE_WORDS
    ? [...entries, createInfoEntry(file, FILE_START, limitMessage)]
    : entries;
}

function createSuspectedErrorEntries({
  listed,
  total,
  systemCount,
}: SuspectedReferenceErrors): DiagnosticEntry[] {
  const entries = listed
    .filter(({ path }) => isOpenable(path))
    .map((suspectedError) =>
      createInfoEntry(
        suspectedError.path,
        toRange(suspectedError.range),
        describeSuspectedError(suspectedError, systemCount),
      ),
    );
  const limitMessage = `Only ${listed.length} of ${formatCount(total, 'suspect reference')} are listed.`;
  return entries.length > 0 && total > listed.length
    ? [...entries, createInfoEntry(entries[0].file, FILE_START, limitMessage)]
    : entries;
}
