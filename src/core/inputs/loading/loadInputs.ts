import { catchInputError } from '../../base/catchInputError.ts';
import type { FileSystem } from '../../base/fileSystem.ts';
import { Lazy } from '../../base/lazy.ts';
import { InputError, type Problem } from '../../base/problem.ts';
import { haveSameIds, shareAnyId } from '../../transcript/entryIds.ts';
import type { System } from '../../transcript/system.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { loadNbestList } from './loadNbestList.ts';
import { createIdReconciler } from './reconcileIds.ts';
import {
  resolveIdColumns,
  validateColumnNames,
  validateEmbeddedReferences,
  validateSystems,
} from './resolveColumns.ts';
import { resolveFormats } from './resolveFormats.ts';
import { createSpeakerFileMerger } from './speakerFiles.ts';
import { nameSystems } from './systemNames.ts';
import { TranscriptCache } from './transcriptCache.ts';
import { TranscriptInput, type LoadOptions } from './transcriptInput.ts';

export interface InputPaths {
  readonly references?: readonly string[];
  readonly systems: readonly string[];
}

export interface Inputs {
  readonly references: Transcript[];
  readonly systems: System[];
  /** Why each file has its format, by path. */
  readonly formatReasons: Map<string, string>;
  /** Warnings about whole inputs. */
  readonly problems: readonly Problem[];
}

/** Reads files and directories. Throws one `InputError` with the problems of all invalid inputs. */
export function loadInputs(
  fileSystem: FileSystem,
  paths: InputPaths,
  options: LoadOptions = {},
): Inputs {
  const { references: referencePaths = [] } = paths;
  const requested = [
    ...referencePaths.map((path) => ({
      path,
      format: options.refFormat ?? (paths.systems.includes(path) ? options.format : undefined),
    })),
    ...paths.systems.map((path) => ({ path, format: options.format })),
  ];
  // A repeated path is read only once, since it may be a pipe.
  const distinctRequests = requested.filter(
    ({ path }, index) => requested.findIndex((request) => request.path === path) === index,
  );
  const inputs = mapCollectingProblems(
    distinctRequests,
    ({ path, format }) => new TranscriptInput(fileSystem, path, options, format),
  );
  mapCollectingProblems(inputs, (input) => input.parts);
  validateColumnNames(inputs, options);
  resolveIdColumns(inputs);
  resolveFormats(inputs);
  mapCollectingProblems(inputs, (input) => input.readPart());

  const getInput = (path: string): TranscriptInput =>
    inputs.filter((input) => input.path === path)[0];
  // A table or manifest may contain its reference.
  const embeddingInputs =
    referencePaths.length > 0 ? [] : inputs.filter(({ parts }) => parts.hasReference);
  validateEmbeddedReferences(embeddingInputs);
  const references = [...referencePaths.map(getInput), ...embeddingInputs.slice(0, 1)].map(
    (input) => input.readPart('reference'),
  );
  const reference = references.at(0);
  new Set(paths.systems).forEach((path) => validateSystems(getInput(path), reference));
  warnOfAliases(fileSystem, [...new Set(paths.systems)].map(getInput));
  const names = nameSystems(fileSystem, paths.systems);
  const systems = paths.systems.flatMap((path, index) => {
    const input = getInput(path);
    const parts = input.parts.systems;
    const prefix = paths.systems.length > 1 ? `${names[index]}/` : '';
    const nbestList = new Lazy(() =>
      parts.length > 1 ? undefined : loadNbestList(fileSystem, input, options),
    );
    return parts.map((part, systemIndex): System => ({
      name: parts.length > 1 ? prefix + part : names[index],
      transcript: readSystem(input, systemIndex, reference),
      loadNbest: () => nbestList.value,
    }));
  });
  const transcripts = systems.map(({ transcript }) => transcript);
  const reconcileIds = createIdReconciler(
    fileSystem,
    options.cache ?? new TranscriptCache(),
    reference,
    transcripts,
  );
  const mergeSpeakerFiles = createSpeakerFileMerger([...references, ...transcripts]);
  const resolveIds = (transcript: Transcript): Transcript =>
    reconcileIds(mergeSpeakerFiles(transcript));
  return {
    references: references.map(resolveIds),
    systems: systems.map((system) => ({ ...system, transcript: resolveIds(system.transcript) })),
    formatReasons: new Map(inputs.map((input) => [input.path, input.formatReason])),
    problems: inputs.flatMap(({ problems }) => problems),
  };
}

/** A system that is named twice, through a link for example, has two votes in a fusion. */
function warnOfAliases(fileSystem: FileSystem, inputs: readonly TranscriptInput[]): void {
  const groups = Map.groupBy(inputs, ({ path }) => fileSystem.getIdentity(path));
  for (const [first, ...aliases] of groups.values()) {
    aliases.forEach((alias) => alias.addWarning(`This is the same file as ${first.path}.`));
  }
}

/** Ids that occur verbatim in `reference` are never parsed as N-best ranks. */
function readSystem(
  input: TranscriptInput,
  systemIndex: number,
  reference: Transcript | undefined,
): Transcript {
  const transcript = input.readPart(systemIndex);
  const hasReferenceIds =
    reference !== undefined &&
    (haveSameIds(reference.entries, transcript.entries) ||
      shareAnyId(transcript.entries.ids, reference.entries.ids));
  return hasReferenceIds ? transcript : input.readAsHypotheses(systemIndex);
}

/** Like `map`, but continues after an `InputError`, and then throws one with all the problems. */
function mapCollectingProblems<From, To>(
  items: readonly From[],
  convert: (item: From) => To,
): To[] {
  const results = items.map((item) => catchInputError(() => convert(item)));
  const errors = results.filter((result) => result instanceof InputError);
  if (errors.length > 0) {
    throw new InputError(errors.flatMap(({ problems }) => problems));
  }
  return results as To[];
}
