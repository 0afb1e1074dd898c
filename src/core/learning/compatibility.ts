import * as v from 'valibot';
import type { Corpus } from '../corpus/corpus.ts';
import { hashText } from './countTable.ts';

/** The settings that affect tokenisation, by flag name. A flag that is not set has no key. */
export const textSettingsSchema = v.record(v.string(), v.string());
export type TextSettings = v.InferOutput<typeof textSettingsSchema>;

/** What a model was trained on, or what a run has. */
export interface ModelRequirements {
  readonly textSettings: TextSettings;
  /** Absent if the model does not identify systems by name. */
  readonly systems?: readonly string[];
}

export interface CompatibilityOptions {
  /** The only flags to compare. The default is all. */
  readonly flags?: readonly string[];
  /** Whether the model also applies to a subset of its systems. */
  readonly allowsMissingSystems?: boolean;
}

/** Models store the result, so the flag names and the checksum text are part of their format. */
export function computeTextSettings({ settings, fileSystem }: Corpus): TextSettings {
  const computeChecksum = (path: string | undefined): string | undefined =>
    path && `(checksum ${hashText(fileSystem.readText(path).replace(/\s+/g, ' ').trim()) >>> 0})`;
  const valuesByFlag = {
    normalize: settings.normalize,
    language: settings.normalize === 'spoken' ? settings.language : undefined,
    unit: settings.unit,
    'count-spaces': settings.countSpaces ? '' : undefined,
    tags: settings.tags?.toSorted().join(','),
    glm: computeChecksum(settings.glm),
    replacements: computeChecksum(settings.replacements),
  };
  return Object.fromEntries(
    Object.entries(valuesByFlag).filter(
      (entry): entry is [string, string] => entry[1] !== undefined,
    ),
  );
}

/** Returns the reason why a model with the requirements `trained` cannot be used, if it cannot. */
export function findIncompatibility(
  trained: ModelRequirements,
  actual: ModelRequirements,
  options: CompatibilityOptions = {},
): string | undefined {
  const { flags = Object.keys({ ...trained.textSettings, ...actual.textSettings }) } = options;
  const differingFlags = flags.filter(
    (flag) => trained.textSettings[flag] !== actual.textSettings[flag],
  );
  if (differingFlags.length > 0) {
    const formatFlags = ({ textSettings }: ModelRequirements): string =>
      differingFlags
        .map((flag) =>
          flag in textSettings ? `--${flag} ${textSettings[flag]}`.trim() : `no --${flag}`,
        )
        .join(', ');
    return (
      `This model was trained with ${formatFlags(trained)}, but this run has ${formatFlags(actual)}. ` +
      'Use the same settings, or train it again.'
    );
  }
  const { systems: trainedSystems = [] } = trained;
  const { systems: actualSystems = [] } = actual;
  const missing = options.allowsMissingSystems
    ? []
    : trainedSystems.filter((name) => !actualSystems.includes(name));
  const unknown = actualSystems.filter((name) => !trainedSystems.includes(name));
  if (missing.length + unknown.length === 0) {
    return undefined;
  }
  return [
    `This model was trained on ${trainedSystems.join(', ')}.`,
    ...(missing.length > 0 ? [`Missing here: ${missing.join(', ')}.`] : []),
    ...(unknown.length > 0 ? [`Unknown to it: ${unknown.join(', ')}.`] : []),
    'Systems are matched by the names of their files. Rename them, train again, or run without the model.',
  ].join(' ');
}
