import { computeArcCosts } from '../formats/lattices/latticePaths.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { getEntrySpans } from './entrySpans.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';
import { alignWordsToLattice, type TimedLatticeWord } from './scoredLattice.ts';
import { getSystemLattices, getAcousticScale } from './systemLattices.ts';
import { getWrittenTimes, type WordTimes } from './writtenTimes.ts';
import { withVerifierTimes } from './verifier/verifierEvidence.ts';

/** Returns the word times from the transcript, else the verifier, else the system's lattice. */
export function getWordTimes(context: EvidenceContext, tokenized: TokenizedTranscript): WordTimes {
  return getEvidence(context).getOrLoad(computeWordTimes, tokenized);
}

function computeWordTimes(context: EvidenceContext, tokenized: TokenizedTranscript): WordTimes {
  const { crossEditCache } = getEvidence(context);
  const written = withVerifierTimes(
    context,
    tokenized.transcript,
    getWrittenTimes(context, tokenized.transcript),
  );
  const untimed = getEntrySpans(tokenized).filter(({ words }) =>
    words.every((word) => Number.isNaN(written.beginSeconds[word])),
  );
  const latticeSet = untimed.length > 0 ? getSystemLattices(context, tokenized) : undefined;
  if (!latticeSet) {
    return written;
  }
  const beginSeconds = written.beginSeconds.slice();
  const endSeconds = written.endSeconds.slice();
  for (const span of untimed) {
    const lattice = latticeSet.lattices.get(span.id);
    if (lattice) {
      const scale = getAcousticScale(context, latticeSet, lattice);
      const words = latticeSet.getWordIds(tokenized.transcript, span);
      const cacheKey = `aligned words ${tokenized.transcript.path} ${tokenized.transcript.entries.ids[span.entry]}`;
      const alignWords = (): TimedLatticeWord[] =>
        alignWordsToLattice(lattice, computeArcCosts(lattice, scale), words);
      const getDependencies = (): unknown[] => [lattice, scale, ...words];
      crossEditCache
        .getOrCompute(cacheKey, getDependencies, alignWords)
        .forEach((timedWord, index) => {
          beginSeconds[span.words[index]] = timedWord.begin * latticeSet.secondsPerTick;
          endSeconds[span.words[index]] = timedWord.end * latticeSet.secondsPerTick;
        });
    }
  }
  return { beginSeconds, endSeconds, files: [...written.files, ...latticeSet.files] };
}
