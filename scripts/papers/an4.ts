import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import type { ExplicitSettings } from '../../src/core/settings/settingsSchema.ts';
import { evaluateFiles } from '../evaluateFiles.ts';
import { createTempDirectory } from '../project.ts';

export const SYSTEMS = ['m1', 'm2', 'm3'];

/** One split of AN4: its decoder outputs and, optionally, its noise-mixed audio. */
export class DatasetSplit {
  private readonly directory: string;
  readonly audioDirectory: string | undefined;

  constructor(directory: string, audioDirectory: string | undefined) {
    this.directory = directory;
    this.audioDirectory = audioDirectory;
  }

  getFilePath(name: string): string {
    return path.join(this.directory, name);
  }

  createEvaluation(
    settings: ExplicitSettings = {},
    systems: readonly string[] = SYSTEMS,
  ): Evaluation {
    const mergedSettings: ExplicitSettings = {
      normalize: 'none',
      audio: this.audioDirectory,
      ...settings,
    };
    const paths = {
      reference: this.getFilePath('ref.txt'),
      systems: systems.map((system) => this.getFilePath(`${system}.ctm`)),
    };
    return evaluateFiles(paths, mergedSettings);
  }
}

/** All training and tuning uses `train`. `test` is used only for the reported figures. */
export interface An4Dataset {
  readonly train: DatasetSplit;
  readonly test: DatasetSplit;
}

/**
 * Writes `text` to a temporary file and returns the path, because settings specify a model by path.
 */
export function writeTemporaryModel(text: string): string {
  const file = path.join(createTempDirectory('model'), 'model.json');
  writeFileSync(file, text);
  return file;
}
