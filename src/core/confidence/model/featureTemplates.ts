import { cachePerOwner } from '../../base/resultCache.ts';
import { SparseRowsBuilder, type SparseRows } from '../../learning/crf/sparseRows.ts';
import { quantiseValue } from '../../numeric/quantiser.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';
import type { ModelArchitecture, FeatureTemplates } from './confidenceModel.ts';

// The templates of Audhkhasi et al., IV-B: each quantised feature and the word, at −1, 0 and +1.

export const LEVEL_COUNT = 10;

export function getShifts(architecture: ModelArchitecture): readonly number[] {
  return architecture === 'maxent' ? [0] : [0, -1, 1];
}

/** An attribute's index encodes its shift, and either its feature and level or its word. */
export function countAttributesPerShift({ quantisers, words }: FeatureTemplates): number {
  return quantisers.length * LEVEL_COUNT + words.length;
}

const getWordIds = cachePerOwner(
  ({ words }: FeatureTemplates) => new Map(words.map((word, id) => [word, id])),
);

export function createTemplateAttributes(
  rows: FeatureRows,
  templates: FeatureTemplates,
  shifts: readonly number[],
  isRetained: (attribute: number) => boolean = () => true,
): SparseRows {
  const { quantisers } = templates;
  const wordIds = getWordIds(templates);
  const builder = new SparseRowsBuilder();
  const addAttribute = (attribute: number): void => {
    if (isRetained(attribute)) {
      builder.add(attribute);
    }
  };
  const addWord = (row: number, first: number): void => {
    for (let featureIndex = 0; featureIndex < quantisers.length; featureIndex++) {
      const level = quantiseValue(
        quantisers[featureIndex],
        rows.values[row * quantisers.length + featureIndex],
      );
      if (level >= 0) {
        addAttribute(first + featureIndex * LEVEL_COUNT + level);
      }
    }
    const id = wordIds.get(rows.words[row]);
    if (id !== undefined) {
      addAttribute(first + quantisers.length * LEVEL_COUNT + id);
    }
  };
  const { offsets } = rows;
  for (let sequence = 0; sequence + 1 < offsets.length; sequence++) {
    for (let row = offsets[sequence]; row < offsets[sequence + 1]; row++) {
      shifts.forEach((shift, shiftIndex) => {
        if (row + shift >= offsets[sequence] && row + shift < offsets[sequence + 1]) {
          addWord(row + shift, shiftIndex * countAttributesPerShift(templates));
        }
      });
      builder.endRow();
    }
  }
  return builder.build();
}
