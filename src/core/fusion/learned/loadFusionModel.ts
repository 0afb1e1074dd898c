import { InputError } from '../../base/problem.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import {
  findIncompatibility,
  computeTextSettings,
  type ModelRequirements,
} from '../../learning/compatibility.ts';
import { readModelKind, createModelParser } from '../../learning/modelFile.ts';
import { FusionCounts } from './fusionCounts.ts';
import { FUSION_MODEL_SCHEMA, type FusionModel } from './fusionModel.ts';
import { getTranscribers, listSystemNames } from './hypothesisSources.ts';

export const BUILT_IN_MODEL = 'media/models/fusion.json';

type FusionInputs = Pick<
  NonNullable<FusionModel['trained']>,
  'textSettings' | 'systems' | 'hasTranscribers'
>;

export interface LoadedModel extends FusionModel {
  readonly fusionCounts?: FusionCounts;
}

const parseBuiltInModel = createModelParser('fusion', FUSION_MODEL_SCHEMA);
const parseUserModel = createModelParser('fusion', FUSION_MODEL_SCHEMA);

export const loadBuiltInModel = cachePerOwner(({ fileSystem }: Corpus): FusionModel =>
  parseBuiltInModel(fileSystem.readAsset(BUILT_IN_MODEL), BUILT_IN_MODEL),
);

/**
 * Loads `settings.fusionModel`, unless it is a rescoring model. Throws an `InputError` if it is
 * incompatible.
 */
const loadUserModel = cachePerOwner((corpus: Corpus): LoadedModel | undefined => {
  const path = corpus.settings.fusionModel;
  if (path === undefined) {
    return undefined;
  }
  const text = corpus.fileSystem.readText(path);
  if (readModelKind(text, path) === 'rescoring') {
    return undefined;
  }
  const model = parseUserModel(text, path);
  const { trained } = model;
  if (!trained) {
    return model;
  }
  const incompatibility = findIncompatibility(
    toRequirements(trained),
    toRequirements(describeInputs(corpus, trained.hasTranscribers)),
  );
  if (incompatibility) {
    throw InputError.fromMessage(path, incompatibility);
  }
  return { ...model, fusionCounts: new FusionCounts(trained.fusionCounts) };
});

/** A user model requires all of its systems, so a subset of them uses the built-in model. */
export function selectModel(corpus: Corpus, { members }: Ensemble): LoadedModel {
  const hasAllSystems = new Set(members.map(({ system }) => system)).size === corpus.systems.length;
  return (hasAllSystems ? loadUserModel(corpus) : undefined) ?? loadBuiltInModel(corpus);
}

export function describeInputs(corpus: Corpus, areTranscribers: boolean): FusionInputs {
  const { systems } = corpus;
  return {
    textSettings: computeTextSettings(corpus),
    systems: systems.flatMap((system) => listSystemNames(system, areTranscribers)).sort(),
    hasTranscribers: areTranscribers && systems.some(getTranscribers),
  };
}

function toRequirements({
  textSettings,
  systems,
  hasTranscribers,
}: FusionInputs): ModelRequirements {
  return {
    textSettings,
    systems: hasTranscribers ? [...systems, 'a table of transcribers'] : systems,
  };
}
