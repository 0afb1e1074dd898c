import type { TokenizedTranscript } from '../../../transcript/tokenizedTranscript.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import type { UtterancePredicate } from '../browsing/utteranceStore.ts';

type WordPredicate = (word: string) => boolean;

/** Tests each distinct word once. */
export function createWordPredicate(
  { reference, systems, vocabulary }: Evaluation,
  matches: WordPredicate,
): UtterancePredicate {
  const transcripts = [
    ...(reference ? [reference] : []),
    ...systems.map(({ tokenized }) => tokenized),
  ];
  const tokenMatches = computeMatchMask(vocabulary.words, matches);
  const predicates = transcripts.map((tokenized) =>
    createTranscriptPredicate(tokenized, tokenMatches, matches),
  );
  return (utterance) => predicates.some((predicate) => predicate(utterance));
}

function computeMatchMask(words: readonly string[], matches: WordPredicate): Uint8Array {
  return Uint8Array.from(words, (word) => Number(matches(word)));
}

/** Matches both the normalised token and its source spelling. */
function createTranscriptPredicate(
  tokenized: TokenizedTranscript,
  tokenMatches: Uint8Array,
  matches: WordPredicate,
): UtterancePredicate {
  const { offsets, tokens, words, transcript } = tokenized;
  const spellingMatches = computeMatchMask(transcript.spellings, matches);
  const { ids } = transcript.words;
  return (utterance) => {
    const end = offsets[utterance + 1];
    for (let tokenIndex = offsets[utterance]; tokenIndex < end; tokenIndex++) {
      if (tokenMatches[tokens[tokenIndex]] === 1 || spellingMatches[ids[words[tokenIndex]]] === 1) {
        return true;
      }
    }
    return false;
  };
}
