import * as v from 'valibot';
import { InputError, type Problem } from '../base/problem.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { describeIssue, locateValue, parseProjectJson } from './projectSyntax.ts';
import { getPathSettingNames } from './settings.ts';
import { SETTINGS_SCHEMA, type ExplicitSettings } from './settingsSchema.ts';
import { isVerifierSize } from './verifierSizes.ts';

export const PROJECT_FILE_NAME = 'misheard.json';

const pathSchema = v.pipe(v.string(), v.nonEmpty());

const referenceSchema = v.union([pathSchema, v.pipe(v.array(pathSchema), v.nonEmpty())]);

const testSetSchema = v.strictObject({
  reference: v.optional(
    v.pipe(referenceSchema, v.description('Not needed if each system holds its own.')),
  ),
  systems: v.pipe(
    v.union([v.array(pathSchema), v.record(v.string(), pathSchema)]),
    v.description('Paths, or paths by the name of the system.'),
  ),
  language: SETTINGS_SCHEMA.entries.language,
  unit: SETTINGS_SCHEMA.entries.unit,
});

/** One test set of `benchmark`. */
interface TestSetDefinition {
  readonly references: readonly string[];
  readonly systems: readonly string[] | Readonly<Record<string, string>>;
  readonly settings?: ExplicitSettings;
}

export const PROJECT_SCHEMA = v.strictObject({
  $schema: v.optional(v.string()),
  version: v.optional(v.pipe(v.literal(1), v.description("The version of this file's format."))),
  reference: v.optional(
    v.pipe(
      referenceSchema,
      v.description('What was said: a file or a folder, or a list of several references.'),
    ),
  ),
  systems: v.optional(v.pipe(v.array(pathSchema), v.description("The recognisers' outputs."))),
  testSets: v.optional(
    v.pipe(
      v.record(v.string(), testSetSchema),
      v.description('The test sets of "benchmark", by name.'),
    ),
  ),
  ...SETTINGS_SCHEMA.entries,
});

/** A `misheard.json`, with its paths resolved against its directory. */
export interface Project {
  readonly path: string;
  readonly references: readonly string[];
  readonly systems?: readonly string[];
  readonly testSets?: Readonly<Record<string, TestSetDefinition>>;
  readonly settings: ExplicitSettings;
  /** The paths that do not exist. Each is an error, unless the user overrides its key. */
  readonly missingPaths: readonly { readonly key: string; readonly problem: Problem }[];
  readonly referenceLocation: Omit<Problem, 'severity' | 'message'>;
}

/** Finds the `misheard.json` in `startDirectory` or its nearest ancestor that has one. */
export function findProject(fileSystem: FileSystem, startDirectory: string): Project | undefined {
  for (let directory = startDirectory; ; directory = fileSystem.getParent(directory)) {
    const path = fileSystem.resolve(directory, PROJECT_FILE_NAME);
    if (fileSystem.exists(path)) {
      return readProject(fileSystem, path);
    }
    if (fileSystem.getParent(directory) === directory) {
      return undefined;
    }
  }
}

export function readProject(fileSystem: FileSystem, path: string): Project {
  const source = { path, text: fileSystem.readText(path) };
  const { issues, output, success } = v.safeParse(PROJECT_SCHEMA, parseProjectJson(source));
  if (!success) {
    throw new InputError(issues.map((issue) => describeIssue(source, issue)));
  }
  const resolvePath = (relativePath: string): string =>
    fileSystem.resolve(fileSystem.getParent(path), relativePath);
  const resolveReferences = (paths: string | string[] = []): string[] =>
    [paths].flat().map(resolvePath);
  const hasVerifierPath = output.verifier !== undefined && !isVerifierSize(output.verifier);
  const pathNames = [...getPathSettingNames(), ...(hasVerifierPath ? ['verifier' as const] : [])];
  const settings = (Object.keys(SETTINGS_SCHEMA.entries) as (keyof ExplicitSettings)[])
    .filter((name) => output[name] !== undefined)
    .map((name) => [
      name,
      pathNames.includes(name) ? resolvePath(output[name] as string) : output[name],
    ]);
  const pathKeys = ['reference', ...pathNames, 'systems'] as const;
  const writtenPaths = pathKeys.flatMap((key): { keys: (string | number)[]; value: unknown }[] => {
    const values = output[key];
    return Array.isArray(values)
      ? values.map((value, index) => ({ keys: [key, index], value }))
      : [{ keys: [key], value: values }];
  });
  const missingPaths = writtenPaths
    .filter(({ value }) => typeof value === 'string' && !fileSystem.exists(resolvePath(value)))
    .map(({ keys, value }) => {
      const message = `"${keys[0]}" names ${JSON.stringify(value)}, but there is no such file or directory.`;
      const problem: Problem = { severity: 'error', message, ...locateValue(source, keys) };
      return { key: String(keys[0]), problem };
    });
  return {
    path,
    missingPaths,
    referenceLocation: locateValue(source, ['reference']),
    references: resolveReferences(output.reference),
    systems: output.systems?.map(resolvePath),
    testSets:
      output.testSets &&
      mapValues(output.testSets, ({ reference, systems, ...setSettings }) => ({
        references: resolveReferences(reference),
        systems: Array.isArray(systems)
          ? systems.map(resolvePath)
          : mapValues(systems, resolvePath),
        settings: setSettings,
      })),
    settings: Object.fromEntries(settings) as ExplicitSettings,
  };
}

/**
 * Spells the references and systems of `project` as in `knownPaths`, where a link or a variant in
 * letter case leads to the same file.
 */
export function withKnownPaths(
  fileSystem: FileSystem,
  project: Project,
  knownPaths: readonly string[],
): Project {
  const pathsByIdentity = Map.groupBy(knownPaths, (path) => fileSystem.getIdentity(path));
  const findKnownPath = (path: string): string =>
    pathsByIdentity.get(fileSystem.getIdentity(path))?.[0] ?? path;
  return {
    ...project,
    references: project.references.map(findKnownPath),
    systems: project.systems?.map(findKnownPath),
  };
}

function mapValues<From, To>(
  record: Record<string, From>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)]));
}
