import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { EvidenceTable } from '../../evidence/evidenceTable.ts';
import type { EvidenceKind } from './featureNames.ts';
import type { FeatureWriter } from './featureBatch.ts';

/**
 * Lattice and audio features are computed for a whole transcript. Several `tables` are averaged.
 */
export function createTableFeatureWriter(
  kind: EvidenceKind,
  tokenized: TokenizedTranscript,
  tables: readonly EvidenceTable[],
  requestedNames: readonly string[] = tables[0].names,
): FeatureWriter {
  const { names } = tables[0];
  const columns = requestedNames.map((name) => ({
    name: `${kind}.${name}`,
    index: names.indexOf(name),
  }));
  return (utterance, batch) => {
    const firstRow = tokenized.offsets[utterance];
    for (const { name, index } of columns) {
      batch.fillColumn(name, (position) =>
        computeCellMean(tables, (firstRow + position) * names.length + index),
      );
    }
  };
}

function computeCellMean(tables: readonly EvidenceTable[], cell: number): number {
  let sum = 0;
  let count = 0;
  for (const { values } of tables) {
    if (Number.isFinite(values[cell])) {
      sum += values[cell];
      count++;
    }
  }
  return sum / count;
}
