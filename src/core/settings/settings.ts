import * as v from 'valibot';
import { UsageError } from '../base/problem.ts';
import {
  SETTING_GROUPS,
  SETTINGS_SCHEMA,
  type ExplicitSettings,
  type SettingGroup,
} from './settingsSchema.ts';

type ResolvedSettingName = 'normalize' | 'unit' | 'costs' | 'method';

/** All settings that can affect a result, with defaults applied. Every result includes them. */
export type Settings = ExplicitSettings & Required<Pick<ExplicitSettings, ResolvedSettingName>>;

export type Unit = Settings['unit'];
export type CostName = Settings['costs'];
export type VotingMethod = Settings['method'];

export const DEFAULT_SEED = 1;

/** The default unit depends on the script, so `getDefaultUnit` is called only when it is needed. */
export function resolveSettings(explicit: ExplicitSettings, getDefaultUnit: () => Unit): Settings {
  const { nist } = explicit;
  return {
    ...explicit,
    normalize: explicit.normalize ?? (nist ? 'nist' : 'basic'),
    unit: explicit.unit ?? (nist ? 'word' : getDefaultUnit()),
    costs: explicit.costs ?? (nist ? 'sclite' : 'unit'),
    method: explicit.method ?? inferVotingMethod(explicit) ?? 'auto',
  };
}

/** Returns the voting method that the other settings in `explicit` imply, if any. */
export function inferVotingMethod(explicit: ExplicitSettings): VotingMethod | undefined {
  const { nist, alpha, nullConfidence, voteConfidence, weights } = explicit;
  if (nist) {
    return 'meth1';
  }
  const usesVotingFormula = (alpha ?? nullConfidence ?? voteConfidence ?? weights) !== undefined;
  return usesVotingFormula ? 'average' : undefined;
}

/** Returns the `settings` in `groups` that have a value, for inclusion in a result. */
export function pickSettings(
  settings: ExplicitSettings,
  groups: readonly SettingGroup[],
): ExplicitSettings {
  const names = groups.flatMap((group) => Object.keys(SETTING_GROUPS[group]));
  const entries = names.map((name) => [name, settings[name as keyof ExplicitSettings]] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Returns the names of the settings whose value is a file or directory path. */
export function getPathSettingNames(): (keyof ExplicitSettings)[] {
  return Object.entries(SETTINGS_SCHEMA.entries)
    .filter(([, { wrapped }]) => ['file', 'folder'].includes(v.getTitle(wrapped) ?? ''))
    .map(([name]) => name as keyof ExplicitSettings);
}

/** Returns the name of the error rate for `settings.unit`. */
export function getRateName(settings: ExplicitSettings | undefined): string {
  return { word: 'WER', char: 'CER', mixed: 'Mixed ER' }[settings?.unit ?? 'word'];
}

/** Validates a program's settings, and omits those that are undefined. */
export function parseSettings(settings: object = {}): ExplicitSettings {
  const definedEntries = Object.entries(settings).filter(([, value]) => value !== undefined);
  const { issues, output, success } = v.safeParse(
    SETTINGS_SCHEMA,
    Object.fromEntries(definedEntries),
  );
  if (!success) {
    const [{ path, expected, message }] = issues;
    const name = JSON.stringify(path?.[0].key);
    throw new UsageError(
      expected === 'never' ? `there is no setting ${name}` : `${name}: ${message}`,
    );
  }
  return output;
}
