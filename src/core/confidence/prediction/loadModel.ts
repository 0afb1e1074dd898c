import type { FileSystem } from '../../base/fileSystem.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { computeTextSettings, findIncompatibility } from '../../learning/compatibility.ts';
import { readModel, createModelParser } from '../../learning/modelFile.ts';
import { confidenceModelSchema, type ConfidenceModel } from '../model/confidenceModel.ts';
import { stageSchema } from '../model/stages.ts';

export const BUILT_IN_MODEL_FILE = 'media/models/confidence.json';

/**
 * The stages that are trained on top of `BUILT_IN_MODEL_FILE`, for input without and with scores of
 * its own. Each file is written by `writeModel('confidence', stage)`.
 */
export const VERIFIER_STAGE_FILES = {
  unscored: 'media/models/confidence-verifier.json',
  scored: 'media/models/confidence-verifier-scored.json',
} as const;

let builtInModel: ConfidenceModel | undefined;
const parseUserModel = createModelParser('confidence', confidenceModelSchema);

export function loadBuiltInModel(fileSystem: FileSystem): ConfidenceModel {
  if (!builtInModel) {
    const text = fileSystem.readAsset(BUILT_IN_MODEL_FILE);
    builtInModel = readModel(text, BUILT_IN_MODEL_FILE, 'confidence', confidenceModelSchema);
    builtInModel.stages?.push(
      ...Object.values(VERIFIER_STAGE_FILES).map((stageFile) =>
        readModel(fileSystem.readAsset(stageFile), stageFile, 'confidence', stageSchema),
      ),
    );
  }
  return builtInModel;
}

/** Loads `settings.confidenceModel`. Throws an `InputError` if it cannot be read. */
export const loadUserModel = cachePerOwner(
  ({ settings: { confidenceModel: path }, fileSystem }: Corpus): ConfidenceModel | undefined =>
    path === undefined ? undefined : parseUserModel(fileSystem.readText(path), path),
);

/**
 * `reason` is set if the model was trained with other text settings than `corpus` has, and
 * `calibrationWarning` if `corpus` has a setting that the model does not record.
 */
export function checkTextSettings(
  { normalize, unit, textSettings }: ConfidenceModel,
  corpus: Corpus,
): { reason?: string; calibrationWarning?: string } {
  const actual = computeTextSettings(corpus);
  const flags = textSettings ? undefined : ['normalize', 'unit'];
  const reason = findIncompatibility(
    { textSettings: textSettings ?? { normalize, unit } },
    { textSettings: actual },
    { flags },
  );
  const unrecordedFlags = Object.keys(actual).filter((flag) => flags?.includes(flag) === false);
  if (reason !== undefined || unrecordedFlags.length === 0) {
    return { reason };
  }
  const flagList = unrecordedFlags.map((flag) => `--${flag}`).join(', ');
  return {
    calibrationWarning: `This model does not record whether it was trained with the same ${flagList}. Train it again to record that.`,
  };
}
