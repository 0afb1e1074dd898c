import { createContext } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { WordCorrection } from '../../src/protocol/report.ts';
import { useConnection } from '../data/connection.ts';

/** By paragraph index, and then by word index. */
export type Corrections = ReadonlyMap<number, ReadonlyMap<number, WordCorrection>>;

export const CorrectionsContext = createContext<Corrections>(new Map());

function indexCorrections(corrections: readonly WordCorrection[]): Corrections {
  const byParagraph = new Map<number, Map<number, WordCorrection>>();
  for (const correction of corrections) {
    const byWord = byParagraph.get(correction.paragraph) ?? new Map<number, WordCorrection>();
    byWord.set(correction.word, { ...byWord.get(correction.word), ...correction });
    byParagraph.set(correction.paragraph, byWord);
  }
  return byParagraph;
}

/** The corrections of the stored review. None in the report. */
export function useCorrections(): Corrections {
  const { source, revision, runAction } = useConnection();
  const [corrections, setCorrections] = useState<Corrections>(new Map());
  useEffect(
    () => runAction(source.editor?.listCorrections().then(indexCorrections).then(setCorrections)),
    [revision],
  );
  return corrections;
}
