import type { FusionResult } from '../fusion/fusionResult.ts';
import type { FileSelection } from '../inputs/fileSelection.ts';
import type { CommandResult, FuseOptions } from './commands.ts';
import type { SessionHost } from './host.ts';
import { Session } from './session.ts';

/**
 * Fuses, and returns the rates that the editor shows for the opened files. A NIST voting method
 * also selects NIST's scoring, so its output is scored again under the document's settings.
 */
export function fuseDocument(
  host: SessionHost,
  selection: FileSelection,
  options: FuseOptions,
): CommandResult & FusionResult {
  const session = new Session(host, selection);
  const result = session.fuseSystems(options);
  if (!options.voting?.nist || selection.settings.nist || !result.bestSystem) {
    return result;
  }
  const { systems: scores, settings } = session.scoreSystems({ systems: options.systems });
  const [best] = scores.toSorted((first, second) => first.errors - second.errors);
  const [fused] = new Session(host, {
    ...selection,
    references: selection.references.length > 0 ? selection.references : [settings.reference],
    systems: [options.output],
    settings: { ...selection.settings, format: undefined, weights: undefined },
  }).scoreSystems().systems;
  return {
    ...result,
    settings: { ...result.settings, unit: settings.unit },
    fusedErrorRate: fused.errorRate,
    bestSystem: { ...result.bestSystem, name: best.name, errorRate: best.errorRate },
    isWorseThanBest: fused.errors > best.errors,
  };
}
