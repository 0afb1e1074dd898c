import type { FileSystem } from '../base/fileSystem.ts';
import { InputError, UsageError } from '../base/problem.ts';
import { readProject, findProject, type Project } from '../settings/project.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import type { PlanRequest } from './plan.ts';

export interface InputRequest {
  /** By default, the reference in `misheard.json`. */
  readonly references?: readonly string[];
  /** By default, the systems in `misheard.json`. */
  readonly systems?: readonly string[];
  /** They override those of `misheard.json`. */
  readonly settings?: ExplicitSettings;
  /** The project file, or false for none. By default, the one nearest to the first system. */
  readonly config?: string | false;
}

/** The first stage of a plan: the role of each file, and the settings. No transcript is read yet. */
export interface FileSelection extends PlanRequest {
  readonly references: readonly string[];
  readonly settings: ExplicitSettings;
  /** Files that no output may replace, besides those that the plan reads. */
  readonly protectedPaths?: readonly string[];
  /** The project's paths that do not exist and are not overridden. */
  readonly missingPaths?: Project['missingPaths'];
}

export const ROLE_REASONS = {
  requested: 'named by the user',
  project: 'named in misheard.json',
  discovered: 'found nearby',
  embedded: 'part of a file that also holds systems',
};

/** Combines the arguments of a command or of the library with `misheard.json`. */
export function selectFiles(fileSystem: FileSystem, request: InputRequest): FileSelection {
  const project = resolveProject(fileSystem, request);
  const requestedPaths = [...(request.references ?? []), ...(request.systems ?? [])];
  const references = request.references ?? project?.references ?? [];
  const systems = request.systems?.length ? request.systems : (project?.systems ?? []);
  if (systems.length === 0) {
    throw new UsageError('no system is given, and no misheard.json names any');
  }
  const getRoleReason = (path: string): string =>
    requestedPaths.includes(path) ? ROLE_REASONS.requested : ROLE_REASONS.project;
  return {
    references,
    systems,
    project,
    missingPaths: findMissingPaths(project, request),
    settings: { ...getProjectSettings(project, systems), ...request.settings },
    roleReasons: new Map([...references, ...systems].map((path) => [path, getRoleReason(path)])),
  };
}

/** Throws if a path of the project is missing, unless it is the model that is about to be written. */
export function validateProjectPaths(
  fileSystem: FileSystem,
  { missingPaths = [], settings }: FileSelection,
  output: string | undefined,
): void {
  const isOutput = (key: string): boolean =>
    (key === 'confidenceModel' || key === 'fusionModel') &&
    fileSystem.getBaseName(settings[key] ?? '') === fileSystem.getBaseName(output ?? '');
  const problems = missingPaths.filter(({ key }) => !isOutput(key)).map(({ problem }) => problem);
  if (problems.length > 0) {
    throw new InputError(problems);
  }
}

/** The project's `weights` belong to its `systems`, so they follow those into any other order. */
export function getProjectSettings(
  project: Project | undefined,
  systems: readonly string[],
): ExplicitSettings {
  const { systems: listedSystems = [], settings = {} } = project ?? {};
  const { weights } = settings;
  const indices = systems.map((path) => listedSystems.indexOf(path));
  if (weights?.length !== listedSystems.length || indices.includes(-1)) {
    return settings;
  }
  return { ...settings, weights: indices.map((index) => weights[index]) };
}

function findMissingPaths(
  project: Project | undefined,
  request: InputRequest,
): Project['missingPaths'] {
  const overrides: Readonly<Record<string, unknown>> = {
    ...request.settings,
    reference: request.references,
    systems: request.systems?.at(0),
  };
  return project?.missingPaths.filter(({ key }) => overrides[key] === undefined) ?? [];
}

export function resolveProject(
  fileSystem: FileSystem,
  { config, systems }: InputRequest,
): Project | undefined {
  if (config !== undefined) {
    return config === false ? undefined : readProject(fileSystem, config);
  }
  return findProject(fileSystem, systems?.length ? fileSystem.getParent(systems[0]) : '.');
}
