import type { FileSystem } from '../base/fileSystem.ts';
import { InputError } from '../base/problem.ts';
import type { Project } from '../settings/project.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import { EXCLUSION_REASONS, type ExcludedFile, type FileRoles } from './discovery/assignRoles.ts';
import type { DiscoveryOptions } from './discovery/discoverInputs.ts';
import { ROLE_REASONS, getProjectSettings, type FileSelection } from './fileSelection.ts';

/** The user's choices, which override the discovered files. */
export interface InputChoice {
  /** For this file. Null for no reference at all. */
  readonly reference?: string | null;
  /**
   * The reference chosen for another file in the same directory. It is used if it also fits this
   * file.
   */
  readonly directoryReference?: string;
  /** The other systems. */
  readonly systems?: readonly string[];
  /** The references chosen for any file. */
  readonly knownReferences?: readonly string[];
  /** Fusions that their directory's record does not list. They are systems only when chosen. */
  readonly fusions?: readonly string[];
  /** The files for which Misheard is turned off. */
  readonly ignoredPaths?: readonly string[];
}

/**
 * Describes an opened file. Every query includes one, so that a restarted worker needs no earlier
 * state.
 */
export interface DocumentRequest {
  readonly path: string;
  /** The workspace folder that contains `path`. The search for other files stays inside it. */
  readonly workspaceDirectory?: string;
  readonly choice: InputChoice;
  readonly settings: ExplicitSettings;
  /**
   * The systems that the user viewed, most recent first. An opened reference shows the errors of
   * the most recent related one.
   */
  readonly recentSystems?: readonly string[];
  /**
   * The revision of the latest status. A worker that serves no statuses checks the disk when this
   * changes.
   */
  readonly revision?: number;
}

/** The files that a document is analysed with, and the candidates for them. */
export interface DocumentPlan {
  /** Whether the opened file is the hypothesis or the reference. */
  readonly side: 'hypothesis' | 'reference';
  readonly system: string;
  /** Whether Misheard wrote `system`. It is then scored, but it does not vote. */
  readonly isSystemDerived: boolean;
  readonly reference: string | undefined;
  /** All that are scored against: `reference`, or the list in `misheard.json` that includes it. */
  readonly references: readonly string[];
  readonly siblings: readonly string[];
  readonly referenceCandidates: readonly string[];
  readonly siblingCandidates: readonly string[];
  /** Transcripts of the same speech that take no part unless they are chosen. */
  readonly excludedFiles: readonly ExcludedFile[];
  /** Whether the files do not show which is the reference, and the user has chosen none. */
  readonly isAmbiguous: boolean;
}

/** Whether the opened system leads, or the systems are in the order of `misheard.json`. */
export type SystemOrder = 'document' | 'project';

/** Selects some of a document's files, with their settings. */
export type SelectionFactory = (
  references: readonly string[],
  systems: readonly string[],
  order: SystemOrder,
) => FileSelection;

/** An invalid `misheard.json` selects nothing, because results under other settings would mislead. */
export function createSelectionFactory(
  request: DocumentRequest,
  documentPlan: DocumentPlan,
  project: Project | InputError | undefined,
): SelectionFactory {
  const { choice } = request;
  const chosenPaths = [
    request.path,
    choice.reference,
    choice.directoryReference,
    ...(choice.systems ?? []),
  ];
  return (references, paths, order) => {
    if (project instanceof InputError) {
      throw project;
    }
    const getRoleReason = (path: string): string => {
      if (chosenPaths.includes(path)) {
        return ROLE_REASONS.requested;
      }
      const isInProject = project?.references.includes(path) || project?.systems?.includes(path);
      return isInProject ? ROLE_REASONS.project : ROLE_REASONS.discovered;
    };
    const listedPaths = project?.systems?.filter((path) => paths.includes(path)) ?? [];
    const systems =
      order === 'project' && listedPaths.length === paths.length ? listedPaths : paths;
    return {
      references,
      systems,
      project,
      settings: { ...request.settings, ...getProjectSettings(project, systems) },
      roleReasons: new Map([...references, ...systems].map((path) => [path, getRoleReason(path)])),
      protectedPaths: [
        ...documentPlan.siblings,
        ...documentPlan.siblingCandidates,
        ...documentPlan.referenceCandidates,
        ...documentPlan.excludedFiles.flatMap(({ path, reason }) =>
          reason === EXCLUSION_REASONS.reference ? path : [],
        ),
      ],
    };
  };
}

/** Drops the chosen references that were renamed or deleted, so that discovery applies again. */
export function withoutMissingReferences(fileSystem: FileSystem, choice: InputChoice): InputChoice {
  const { reference, directoryReference } = choice;
  const exists = (path: string | undefined): boolean =>
    path !== undefined && fileSystem.exists(path);
  return {
    ...choice,
    reference: reference === null || exists(reference) ? reference : undefined,
    directoryReference: exists(directoryReference) ? directoryReference : undefined,
  };
}

/** Returns the part of `request` that discovery depends on. */
export function getDiscoveryOptions(request: DocumentRequest): DiscoveryOptions {
  const { reference, directoryReference, knownReferences, ignoredPaths } = request.choice;
  return {
    rootDirectory: request.workspaceDirectory,
    chosenReference: reference ?? directoryReference,
    knownReferences,
    ignoredPaths,
  };
}

/** The files named in `misheard.json` override those in `discovery`, but not the user's choice. */
export function withProject(
  discovery: FileRoles,
  project: Project | undefined,
  { directoryReference }: InputChoice,
): FileRoles {
  const { path, role } = discovery.opened;
  const isListedSystem = project?.systems?.includes(path) === true;
  const projectReferences = project?.references ?? [];
  const isListed = projectReferences.includes(path) || isListedSystem;
  const systems = [...((isListed && project?.systems) || discovery.systems)];
  const isChosen =
    directoryReference !== undefined && discovery.references[0] === directoryReference;
  const projectReference = projectReferences.includes(path) ? path : projectReferences.at(0);
  const reference = isChosen ? directoryReference : projectReference;
  if (reference === undefined) {
    return { ...discovery, systems, opened: { path, role: isListed ? 'system' : role } };
  }
  const isReference = path === reference && (isChosen ? role === 'reference' : !isListedSystem);
  return {
    ...discovery,
    opened: { path, role: isReference ? 'reference' : 'system' },
    references: [reference],
    undecidedFiles: [],
    systems: systems.filter((system) => !listReferences(project, reference).includes(system)),
  };
}

function listReferences(project: Project | undefined, reference: string): readonly string[] {
  return project?.references.includes(reference) ? project.references : [reference];
}

/** Combines the discovered files with the user's choices. */
export function planDocument(
  request: DocumentRequest,
  discovery: FileRoles,
  project: Project | undefined,
  isOpenedDerived: boolean,
): DocumentPlan {
  const { choice } = request;
  const { opened, undecidedFiles, excludedFiles } = discovery;
  const references = discovery.references.filter((path) => path !== opened.path);
  const siblingCandidates = discovery.systems.filter((path) => path !== opened.path);
  const otherSystems = choice.systems ?? siblingCandidates;
  const referenceCandidates = [...references, ...undecidedFiles];
  const candidates = { referenceCandidates, siblingCandidates, excludedFiles };

  const excludedPaths = excludedFiles.map(({ path }) => path);
  const relatedPaths = [...otherSystems, ...siblingCandidates, ...excludedPaths];
  const displayedSystem =
    request.recentSystems?.find((path) => relatedPaths.includes(path)) ?? otherSystems.at(0);
  const isReference = choice.reference === undefined && opened.role === 'reference';
  if (isReference && displayedSystem !== undefined) {
    return {
      side: 'reference',
      system: displayedSystem,
      isSystemDerived: excludedFiles.some(
        ({ path, reason }) =>
          path === displayedSystem &&
          reason === EXCLUSION_REASONS.output &&
          !otherSystems.includes(path),
      ),
      reference: opened.path,
      references: listReferences(project, opened.path),
      siblings: otherSystems.filter((path) => path !== displayedSystem),
      ...candidates,
      isAmbiguous: false,
    };
  }

  const discoveredReference = references.length === 1 ? references[0] : undefined;
  const reference =
    choice.reference === undefined ? discoveredReference : (choice.reference ?? undefined);
  const isAmbiguous =
    reference === undefined && choice.reference !== null && referenceCandidates.length > 0;
  const nonSystems = [
    opened.path,
    reference,
    ...(isAmbiguous && !choice.systems ? undecidedFiles : []),
  ];
  return {
    side: 'hypothesis',
    system: opened.path,
    isSystemDerived: isOpenedDerived && !choice.systems,
    reference,
    references: reference === undefined ? [] : listReferences(project, reference),
    siblings: otherSystems.filter((path) => !nonSystems.includes(path)),
    ...candidates,
    isAmbiguous,
  };
}
