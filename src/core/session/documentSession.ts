import { catchInputError } from '../base/catchInputError.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { InputError } from '../base/problem.ts';
import { getStem } from '../formats/fileNames.ts';
import { discoverInputs, type DiscoveredInputs } from '../inputs/discovery/discoverInputs.ts';
import {
  planDocument,
  withProject,
  createSelectionFactory,
  getDiscoveryOptions,
  withoutMissingReferences,
  type DocumentRequest,
} from '../inputs/documentSelection.ts';
import { findProject, withKnownPaths } from '../settings/project.ts';
import { checkProject, type ProjectCheck } from './documentProject.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import type { CommandOptions, Commands, FuseOptions } from './commands.ts';
import { fuseDocument } from './documentFusion.ts';
import { DocumentEvaluations } from './documentEvaluations.ts';
import type { SessionHost } from './host.ts';
import { Session } from './session.ts';

/** A file system that caches what it has read, and so can tell what has changed. */
export interface CachingFileSystem extends FileSystem {
  /** Evicts the files that have changed since they were read. Returns true if there were any. */
  evictChanged(): boolean;
  /** Whether the host's `recordDerivedFile` was called for this file, by any front end. */
  isDerived(path: string): boolean;
}

/** The commands that treat every system alike. The others are about the opened system. */
const ENSEMBLE_COMMANDS: readonly (keyof Commands)[] = [
  'fuseSystems',
  'analyzeDiversity',
  'trainFusion',
  'trainRescoring',
];

/** The session of a file that is open in the editor. It finds the other files, and follows edits. */
export class DocumentSession {
  readonly path: string;
  revision = 0;
  watchedDirectories: readonly string[] = [];
  searchedDirectories: readonly string[] = [];
  projectPath: string | undefined;
  projectCheck: ProjectCheck | undefined;
  /** The reference that the user chose for this file, if it no longer exists. */
  missingReference: string | undefined;
  private readonly host: SessionHost;
  private readonly fileSystem: CachingFileSystem;
  private statusRevision: number | undefined;
  private discovery: DiscoveredInputs | undefined;
  private discoveryKey = '';
  private settings: ExplicitSettings = {};
  private evaluations: DocumentEvaluations | undefined;
  /** The inputs of `evaluations`, other than the files' text. Empty once that text has changed. */
  private cacheKey = '';
  private directoryListing = '';
  private mayHaveChanged = false;

  constructor(host: SessionHost & { readonly fileSystem: CachingFileSystem }, path: string) {
    this.path = path;
    this.host = host;
    this.fileSystem = host.fileSystem;
  }

  /**
   * Runs a command on the usable files, as of `applyChanges`. A setting that `options` leaves
   * explicitly undefined is reset to its default.
   */
  runCommand(name: keyof Commands, options: CommandOptions = {}): unknown {
    const order = ENSEMBLE_COMMANDS.includes(name) ? 'project' : 'document';
    const files = this.evaluations!.selectUsableFiles(order);
    const selection = { ...files, settings: { ...files.settings, ...options.settings } };
    if (name === 'fuseSystems') {
      return fuseDocument(this.host, selection, options as FuseOptions);
    }
    const session = new Session(this.host, selection);
    return (session[name] as (options: CommandOptions) => unknown).call(session, options);
  }

  /** Writes a table of the report, unless `path` is an input. It never becomes a system. */
  writeOutput(path: string, text: string): void {
    const session = new Session(this.host, this.evaluations!.selectUsableFiles('document'));
    session.validateInputs();
    session.writeOutput(path, text, { isDerived: true });
  }

  handleEdit(path: string): void {
    this.mayHaveChanged = true;
    this.revision += Number(this.isEvidenceFile(path));
  }

  handleDiskChange(paths: readonly string[]): void {
    const directories = [...this.watchedDirectories, ...this.searchedDirectories];
    if (paths.some((path) => directories.includes(this.fileSystem.getParent(path)))) {
      this.mayHaveChanged = true;
      this.discovery = undefined;
    }
    this.revision += Number(paths.some((path) => this.isEvidenceFile(path)));
  }

  /** Returns the evaluations of the files as they are now. Unchanged utterances are reused. */
  applyChanges(sentRequest: DocumentRequest, shouldCheckDisk: boolean): DocumentEvaluations {
    const { fileSystem, host } = this;
    const request = {
      ...sentRequest,
      choice: withoutMissingReferences(fileSystem, sentRequest.choice),
    };
    const { reference } = sentRequest.choice;
    this.missingReference = reference === request.choice.reference ? undefined : reference!;
    const isStale = request.revision !== this.statusRevision;
    this.statusRevision = request.revision;
    if ((this.mayHaveChanged || shouldCheckDisk || isStale) && fileSystem.evictChanged()) {
      this.cacheKey = '';
    }
    this.mayHaveChanged = false;
    const projectResult = catchInputError(() =>
      findProject(fileSystem, fileSystem.getParent(this.path)),
    );
    const foundProject = projectResult instanceof InputError ? undefined : projectResult;
    const settings = { ...request.settings, ...foundProject?.settings };
    this.settings = settings;
    const previousDiscovery = this.discovery;
    const discovery = this.discover(request);
    const knownPaths = [discovery.opened.path, ...discovery.references, ...discovery.systems];
    const project = foundProject && withKnownPaths(fileSystem, foundProject, knownPaths);
    const roles = withProject(discovery, project, request.choice);
    const plan = planDocument(
      request,
      roles,
      project,
      isDerivedFile(fileSystem, request, this.path),
    );
    this.projectPath =
      projectResult instanceof InputError ? projectResult.problems[0].file : projectResult?.path;
    const projectPath = this.projectPath ?? this.path;
    if (
      this.discovery !== previousDiscovery ||
      JSON.stringify(plan) !== JSON.stringify(this.evaluations?.documentPlan)
    ) {
      const { system, references, siblings } = plan;
      this.scanDirectories([
        system,
        ...references,
        ...siblings,
        projectPath,
        settings.audio ?? system,
      ]);
    }
    this.projectCheck = checkProject(project, plan);
    const cacheKey = JSON.stringify([plan, settings, projectResult]);
    if (!this.evaluations || cacheKey !== this.cacheKey) {
      this.evaluations = new DocumentEvaluations(
        host,
        plan,
        createSelectionFactory(request, plan, this.projectCheck.error ?? project ?? projectResult),
        this.evaluations,
      );
      this.cacheKey = cacheKey;
      this.revision++;
    }
    return this.evaluations;
  }

  /** Returns the previous result, unless the disk or the choices have changed. */
  private discover(request: DocumentRequest): DiscoveredInputs {
    const { fileSystem, host } = this;
    const options = { ...getDiscoveryOptions(request), encoding: this.settings.encoding };
    const recentSystem = request.recentSystems?.at(0);
    const createKey = (discovery: DiscoveredInputs): string =>
      JSON.stringify([
        options,
        request.choice.fusions,
        discovery.opened.role === 'reference' && recentSystem,
      ]);
    if (!this.discovery || createKey(this.discovery) !== this.discoveryKey) {
      this.discovery = discoverInputs(fileSystem, this.path, {
        ...options,
        recentSystem,
        isDerived: (path) => isDerivedFile(fileSystem, request, path),
        cache: host.transcriptCache,
      });
      this.discoveryKey = createKey(this.discovery);
      this.searchedDirectories = this.discovery.searchedDirectories;
    }
    return this.discovery;
  }

  /**
   * Evidence files may be read only by another worker, so a change to one counts even if this
   * worker has not read it.
   */
  private isEvidenceFile(path: string): boolean {
    const { fileSystem, evaluations, settings } = this;
    if (!evaluations) {
      return false;
    }
    const directory = fileSystem.getParent(path);
    const belongsToSystem = (system: string): boolean =>
      system === path ||
      system === directory ||
      (fileSystem.getParent(system) === directory &&
        fileSystem.getBaseName(path).startsWith(`${getStem(system)}.`));
    const { system, siblings } = evaluations.documentPlan;
    const isInSettings = Object.values(settings).includes(path) || directory === settings.audio;
    return isInSettings || [system, ...siblings].some(belongsToSystem);
  }

  /**
   * A new file in an input's directory may be its N-best list, and a new file in an input directory
   * is a new recording.
   */
  private scanDirectories(inputs: readonly string[]): void {
    const { fileSystem } = this;
    const parentDirectories = [this.path, ...inputs].map((path) => fileSystem.getParent(path));
    this.watchedDirectories = [
      ...new Set([
        ...parentDirectories,
        ...inputs.filter((path) => fileSystem.listDirectory(path)),
      ]),
    ];
    const entries = this.watchedDirectories.flatMap(
      (directory) => fileSystem.listDirectory(directory) ?? [],
    );
    const directoryListing = entries.map(({ path }) => path).join('\n');
    if (directoryListing !== this.directoryListing) {
      this.directoryListing = directoryListing;
      this.cacheKey = '';
    }
  }
}

function isDerivedFile(
  fileSystem: CachingFileSystem,
  { choice }: DocumentRequest,
  path: string,
): boolean {
  return choice.fusions?.includes(path) === true || fileSystem.isDerived(path);
}
