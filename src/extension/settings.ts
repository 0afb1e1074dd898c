import { NORMALIZATIONS, type ExplicitSettings } from '../core/index.ts';
import * as vscode from './vscode.ts';

/** Returns the settings from VS Code's configuration, which a `misheard.json` overrides. */
export function getEditorSettings(file: string): ExplicitSettings {
  const value = vscode.workspace
    .getConfiguration('misheard', vscode.Uri.file(file))
    .get('normalize');
  // Settings files are edited manually, so `value` may be invalid.
  const normalize = NORMALIZATIONS.find((normalization) => normalization === value);
  return normalize === undefined || normalize === 'basic' ? {} : { normalize };
}

/** Display settings. None of them affects a result. */
interface DisplaySettings {
  'marks.referenceWords': boolean;
  'marks.confidence': boolean;
  'marks.causes': boolean;
  'marks.speakers': boolean;
  'marks.punctuation': boolean;
  'marks.case': boolean;
  utteranceLenses: 'all' | 'withErrors' | 'none';
  'problems.likelyErrors': 'withoutReference' | 'always' | 'never';
  'problems.suspectReferences': boolean;
}

export function getDisplaySetting<Name extends keyof DisplaySettings>(
  file: string,
  name: Name,
): DisplaySettings[Name] | undefined {
  return vscode.workspace.getConfiguration('misheard', vscode.Uri.file(file)).get(name);
}
