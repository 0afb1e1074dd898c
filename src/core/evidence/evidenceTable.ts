import { hasValue, type FeatureTable } from '../learning/featureTable.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';

/** The features of a tokenized transcript, with a row for each token. */
export interface EvidenceTable extends FeatureTable {
  /** The files and directories that the features came from. */
  readonly files: readonly string[];
}

/** Returns undefined if every value is missing. */
export function createEvidenceTable(
  table: FeatureTable,
  files: readonly string[],
): EvidenceTable | undefined {
  return hasValue(table.values) ? { ...table, files } : undefined;
}

function createTableCache(): Map<TokenizedTranscript, EvidenceTable | undefined> {
  return new Map();
}

/**
 * Returns the table of `kind` for each of `hypotheses`. `compute` gets all the uncached ones at
 * once, so that they can share work.
 */
export function getCachedTables(
  context: EvidenceContext,
  kind: object,
  hypotheses: readonly TokenizedTranscript[],
  compute: (hypotheses: readonly TokenizedTranscript[]) => (EvidenceTable | undefined)[],
): (EvidenceTable | undefined)[] {
  const cached = getEvidence(context).getOrLoad(createTableCache, kind);
  const uncached = [...new Set(hypotheses)].filter((tokenized) => !cached.has(tokenized));
  if (uncached.length > 0) {
    compute(uncached).forEach((table, index) => cached.set(uncached[index], table));
  }
  return hypotheses.map((tokenized) => cached.get(tokenized));
}
