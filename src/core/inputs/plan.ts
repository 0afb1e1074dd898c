import { catchInputError } from '../base/catchInputError.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { Lazy } from '../base/lazy.ts';
import { InputError, createProblem, type Problem } from '../base/problem.ts';
import { manifestFormat } from '../formats/readers/manifest.ts';
import type { Project } from '../settings/project.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import type { System } from '../transcript/system.ts';
import { getEntrySpan, type Transcript } from '../transcript/transcript.ts';
import { findSidecarFiles, type SidecarFiles } from './discovery/sidecarFiles.ts';
import { withListedReadings } from './loading/listedReadings.ts';
import { loadInputs, type InputPaths, type Inputs } from './loading/loadInputs.ts';
import { TranscriptCache } from './loading/transcriptCache.ts';
import { findReasonToAlignWhole } from './pairing/compareLinePairing.ts';
import { readExcludedIds, findUnknownIds, excludeUtterances } from './pairing/excludeUtterances.ts';
import { isPlainFile, pairTranscripts, type Pairing } from './pairing/pairTranscripts.ts';

/** Where the choice of files came from. */
interface PlanOrigin {
  readonly project?: Project;
  /** Why each file has its role, by path. */
  readonly roleReasons?: ReadonlyMap<string, string>;
}

export interface PlanRequest extends InputPaths, PlanOrigin {
  readonly settings?: ExplicitSettings;
  /** If given, an N-best list that cannot be used is passed to this and is no error. */
  readonly excludeNbestList?: (systemPath: string, problems: readonly Problem[]) => void;
}

export interface PlanContents extends PlanOrigin {
  readonly fileSystem: FileSystem;
  readonly settings: ExplicitSettings;
  /** The first one determines the utterances. */
  readonly references: readonly Transcript[];
  /** At least one. */
  readonly systems: readonly System[];
  /** Why each file has its format, by path. */
  readonly formatReasons: ReadonlyMap<string, string>;
  /** Set if plain lines are aligned whole because their words do not pair by line. */
  readonly wholeReason?: string;
  /** Warnings about whole inputs. */
  readonly problems?: readonly Problem[];
  /** Searched for on first use, since most results need none. */
  readonly sidecarFiles: Lazy<SidecarFiles>;
}

/**
 * Every decision about the input files: their roles, formats, key types and pairing. It holds the
 * parsed transcripts, and later stages decide nothing about them. It is immutable.
 */
export interface Plan extends PlanContents {
  /** Its mappings are those of `references`, followed by those of `systems`. */
  readonly pairing: Pairing;
}

/** Reads and pairs the requested files. Throws an `InputError` if they cannot be used together. */
export function resolvePlan(
  fileSystem: FileSystem,
  request: PlanRequest,
  cache?: TranscriptCache,
): Plan {
  const { settings = {}, project, roleReasons, excludeNbestList } = request;
  const inputs = loadInputs(fileSystem, request, { ...settings, cache });
  const sidecarAnchor = request.references?.at(0) ?? request.systems[0];
  const plan = createPlan({
    fileSystem,
    settings,
    project,
    roleReasons,
    ...inputs,
    references: inputs.references.map((reference) =>
      settings.readings ? withListedReadings(fileSystem, reference, settings.readings) : reference,
    ),
    wholeReason: settings.longForm === undefined ? compareLinePairings(inputs) : undefined,
    systems: excludeNbestList
      ? inputs.systems.map((system) => withOptionalList(system, excludeNbestList))
      : inputs.systems,
    sidecarFiles: new Lazy(() =>
      findSidecarFiles(fileSystem, sidecarAnchor, settings, cache ?? new TranscriptCache()),
    ),
  });
  return { ...plan, problems: [...(plan.problems ?? []), ...findUnusedIgnoredSegments(plan)] };
}

function findUnusedIgnoredSegments({ references, pairing }: Plan): Problem[] {
  const entry = references.at(0)?.entries.ignored?.indexOf(1) ?? -1;
  const message =
    'The files are not paired by time, so words that a system has in this ignored segment count as insertions. Use systems with word times.';
  return entry >= 0 && pairing.utteranceSet.pairingUnit !== 'segment'
    ? [createProblem(getEntrySpan(references[0], entry), 'warning', message)]
    : [];
}

function compareLinePairings({ references, systems }: Inputs): string | undefined {
  const transcripts = [...references, ...systems.map(({ transcript }) => transcript)].filter(
    ({ entries }) => entries.starts.length > 0,
  );
  // The columns of one table pair by row.
  const hasSeveralFiles = transcripts.some(({ path }) => path !== transcripts[0].path);
  return hasSeveralFiles && transcripts.every(isPlainFile)
    ? findReasonToAlignWhole(transcripts)
    : undefined;
}

/** Pairs transcripts that have already been read. */
export function createPlan(contents: PlanContents): Plan {
  const [firstReference, ...otherReferences] = contents.references;
  const hypotheses = contents.systems.map(({ transcript }) => transcript);
  const pairing = pairTranscripts(firstReference, [...otherReferences, ...hypotheses], {
    isLongForm: contents.settings.longForm ?? contents.wholeReason !== undefined,
    usesScliteRule: contents.settings.nist ?? false,
  });
  const { exclude, encoding } = contents.settings;
  if (!exclude) {
    return { ...contents, pairing };
  }
  const ids = readExcludedIds(contents.fileSystem, exclude, encoding);
  const problems = [
    ...(contents.problems ?? []),
    ...('pairing' in contents ? [] : findUnknownIds(pairing, ids)),
  ];
  return { ...contents, problems, pairing: excludeUtterances(pairing, ids) };
}

/** Returns the file that the settings name, or else the sidecar file. A manifest holds its own conditions. */
export function findMetadataFile(plan: Plan, kind: 'lexicon' | 'conditions'): string | undefined {
  const path = plan.settings[kind] ?? plan.sidecarFiles.value.settings[kind];
  const transcript = plan.references.at(0) ?? plan.systems[0].transcript;
  const isManifest =
    transcript.format === manifestFormat.name && transcript.path === transcript.sources[0].path;
  return path ?? (kind === 'conditions' && isManifest ? transcript.path : undefined);
}

/** Returns the plan of the systems in `names` alone, each with its weight. */
export function selectSystems(plan: Plan, names: readonly string[]): Plan {
  const missingName = names.find((name) => !plan.systems.some((system) => system.name === name));
  if (missingName !== undefined) {
    const knownNames = plan.systems.map(({ name }) => name).join(', ');
    throw InputError.fromMessage(
      undefined,
      `"${missingName}" is not one of the systems: ${knownNames}.`,
    );
  }
  const isSelected = (_: unknown, index: number): boolean =>
    names.includes(plan.systems[index]?.name);
  const settings = { ...plan.settings, weights: plan.settings.weights?.filter(isSelected) };
  return createPlan({ ...plan, settings, systems: plan.systems.filter(isSelected) });
}

function withOptionalList(
  system: System,
  exclude: Required<PlanRequest>['excludeNbestList'],
): System {
  return {
    ...system,
    loadNbest() {
      const list = catchInputError(() => system.loadNbest());
      if (list instanceof InputError) {
        exclude(system.transcript.path, list.problems);
        return undefined;
      }
      return list;
    },
  };
}
