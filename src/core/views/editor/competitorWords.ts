import { computeEntryPosteriors } from '../../corpus/wordConfidence.ts';
import { Aligner } from '../../alignment/aligner.ts';
import { Operation } from '../../alignment/alignment.ts';
import { ABSENT, getTokens } from '../../transcript/tokenizedTranscript.ts';
import { FileView } from './fileView.ts';
import { groupPairsByWord } from './alignedWordSpans.ts';

export interface SystemWords {
  readonly system: string;
  /** Empty if the system has no word there. */
  readonly words: readonly string[];
}

export interface NbestWords {
  readonly words: readonly string[];
  /** The number of N-best entries that have `words`. */
  readonly entryCount: number;
  /** Their summed posterior, if the list has scores. */
  readonly posterior: number | undefined;
}

/** Finds each system's words that are aligned with a reference word. */
export function findSystemWordsForReference(
  view: FileView,
  utterance: number,
  word: number,
): SystemWords[] {
  return view.evaluation.systems.map((system, systemIndex) => {
    const systemView = new FileView(view.evaluation, view.path, 'reference', {
      systemIndex,
      rank: 0,
    });
    const spans = groupPairsByWord(view.tokenized, systemView.getPairs(utterance));
    const otherPositions = spans.find((span) => span.word === word)?.otherPositions ?? [];
    return { system: system.name, words: view.spellTokens(system.tokenized, otherPositions) };
  });
}

/** Finds the other systems' words in the confusion network slots of a hypothesis word. */
export function findOtherSystemWords(
  view: FileView,
  utterance: number,
  word: number,
): SystemWords[] {
  const ensemble = view.evaluation.systems.length > 1 ? view.evaluation.ensemble : undefined;
  if (!ensemble) {
    return [];
  }
  const { width, slotCount, positions } = ensemble.getNetwork(utterance);
  const voters = ensemble.getVoters(utterance);
  const getPosition = (slot: number, voter: number): number => {
    const index = positions[slot * width + voter];
    return index === ABSENT ? ABSENT : voters[voter].tokenized.offsets[utterance] + index;
  };
  const currentVoter = voters.findIndex(({ tokenized }) => tokenized === view.tokenized);
  if (currentVoter < 0) {
    return [];
  }
  const slots = [...Array(slotCount).keys()].filter(
    (slot) => view.tokenized.words[getPosition(slot, currentVoter)] === word,
  );
  return voters.flatMap(({ system, rank, tokenized }, voter) => {
    if (system === view.hypothesisId.systemIndex || rank > 0) {
      return [];
    }
    const hypothesisPositions = slots.map((slot) => getPosition(slot, voter));
    return [
      {
        system: view.evaluation.systems[system].name,
        words: view.spellTokens(tokenized, hypothesisPositions),
      },
    ];
  });
}

/**
 * Finds the words that the system's N-best entries align with `word`, sorted by descending
 * posterior or entry count.
 */
export function findNbestWords(view: FileView, utterance: number, word: number): NbestWords[] {
  const { tokenized, system, evaluation } = view;
  const posteriors = computeEntryPosteriors(system.nbest, utterance);
  const aligner = new Aligner(evaluation.progress);
  const wordsByTokens = new Map<string, NbestWords>();
  system.nbest.forEach((alternative, rank) => {
    if (alternative.entries[utterance] === ABSENT) {
      return;
    }
    const hypothesisPositions: number[] = [];
    let currentToken = tokenized.offsets[utterance];
    let alternativeToken = alternative.offsets[utterance];
    for (const operation of aligner.align(
      getTokens(tokenized, utterance),
      getTokens(alternative, utterance),
    )) {
      const isPaired = operation === Operation.Correct || operation === Operation.Substitution;
      if (isPaired && tokenized.words[currentToken] === word) {
        hypothesisPositions.push(alternativeToken);
      }
      currentToken += operation === Operation.Insertion ? 0 : 1;
      alternativeToken += operation === Operation.Deletion ? 0 : 1;
    }
    const key = hypothesisPositions.map((position) => alternative.tokens[position]).join();
    const existing = wordsByTokens.get(key);
    const hasScores = alternative.transcript.entries.list?.logScores !== undefined;
    wordsByTokens.set(key, {
      words: existing?.words ?? view.spellTokens(alternative, hypothesisPositions),
      entryCount: (existing?.entryCount ?? 0) + 1,
      posterior: hasScores ? (existing?.posterior ?? 0) + posteriors[rank] : undefined,
    });
  });
  const getWeight = ({ posterior, entryCount }: NbestWords): number => posterior ?? entryCount;
  return [...wordsByTokens.values()].sort((a, b) => getWeight(b) - getWeight(a));
}
