import { getRecordingId } from '../../formats/fileNames.ts';
import { tokenizeLoosely } from '../../formats/scanning/looseTokens.ts';
import { getUtteranceIds } from '../../transcript/entryIds.ts';
import { FIRST_WORD_ID, type Transcript } from '../../transcript/transcript.ts';

/** Per utterance, or per text if it has no ids. */
const MAX_COMPARED_TOKENS = 80;
const MAX_COMPARED_UTTERANCES = 50;

/** A transcript's text by utterance id, in a form that is comparable across formats. */
export class TranscriptFingerprint {
  /** Entry indices by lower-case utterance id. For an N-best list, only entries of rank 0. */
  readonly entriesById = new Map<string, number[]>();
  readonly transcript: Transcript;

  constructor(transcript: Transcript) {
    this.transcript = transcript;
    const { list } = transcript.entries;
    getUtteranceIds(transcript).forEach((entryId, entry) => {
      if (!list || list.ranks[entry] === 0) {
        const id = transcript.keyType === 'line' ? getRecordingId(transcript.path) : entryId;
        const entries = this.entriesById.get(id.toLowerCase()) ?? [];
        entries.push(entry);
        this.entriesById.set(id.toLowerCase(), entries);
      }
    });
  }

  /** Whether it is one text: a single recording, or lines without ids. */
  get isSingleText(): boolean {
    return this.entriesById.size === 1;
  }

  /** The fraction of bigrams in common, from 0 to 1. Undefined if no ids are shared. */
  computeSimilarity(other: TranscriptFingerprint): number | undefined {
    const sharedIds = [...other.entriesById.keys()].filter((id) => this.entriesById.has(id));
    if (sharedIds.length === 0) {
      const hasNoIds = [this, other].some(
        ({ transcript }) => transcript.keyType === 'line' || transcript.isNamedByFile,
      );
      return hasNoIds && this.isSingleText && other.isSingleText
        ? this.computePrefixSimilarity(other)
        : undefined;
    }
    const comparedIds = sharedIds.slice(0, MAX_COMPARED_UTTERANCES);
    return computeDiceCoefficient(
      comparedIds.map((id) => [this.getTokens(id), other.getTokens(id)]),
    );
  }

  /** The similarity of the first utterance of each transcript, ignoring ids. */
  computePrefixSimilarity(other: TranscriptFingerprint): number {
    const [firstId = ''] = this.entriesById.keys();
    const [otherFirstId = ''] = other.entriesById.keys();
    return computeDiceCoefficient([[this.getTokens(firstId), other.getTokens(otherFirstId)]]);
  }

  /** Ignores letter case and empty utterances. */
  hasSameWords(other: TranscriptFingerprint): boolean {
    if (this.transcript.keyType === 'line' && other.transcript.keyType === 'line') {
      const [[firstId = ''], [otherFirstId = '']] = [
        this.entriesById.keys(),
        other.entriesById.keys(),
      ];
      return this.getText(firstId) === other.getText(otherFirstId);
    }
    const ids = [...this.entriesById.keys(), ...other.entriesById.keys()];
    return [...new Set(ids)].every((id) => this.getText(id) === other.getText(id));
  }

  /**
   * Whether every utterance of `other` has the letters and digits that it has here, so that `other`
   * is a copy or an excerpt in any format.
   */
  containsText(other: TranscriptFingerprint): boolean {
    const [firstId = ''] = this.entriesById.keys();
    const areSingleTexts = this.isSingleText && other.isSingleText;
    return [...other.entriesById.keys()].every(
      (id) =>
        tokenizeLoosely(this.getText(areSingleTexts ? firstId : id)).join('') ===
        tokenizeLoosely(other.getText(id)).join(''),
    );
  }

  private getTokens(id: string): string[] {
    return tokenizeLoosely(this.getText(id, MAX_COMPARED_TOKENS)).slice(0, MAX_COMPARED_TOKENS);
  }

  private getText(id: string, maxWords = Infinity): string {
    const { entries, words, spellings } = this.transcript;
    const wordTexts: string[] = [];
    for (const entry of this.entriesById.get(id) ?? []) {
      const end = entries.wordOffsets[entry + 1];
      for (
        let wordIndex = entries.wordOffsets[entry];
        wordIndex < end && wordTexts.length < maxWords;
        wordIndex++
      ) {
        if (words.ids[wordIndex] >= FIRST_WORD_ID) {
          wordTexts.push(spellings[words.ids[wordIndex]]);
        }
      }
    }
    return wordTexts.join(' ').toLowerCase();
  }
}

/** Dice's coefficient over bigrams. Unrelated sentences share many words, but few bigrams. */
function computeDiceCoefficient(pairs: readonly (readonly [string[], string[]])[]): number {
  let sharedCount = 0;
  let totalCount = 0;
  for (const [first, second] of pairs) {
    const [firstBigrams, secondBigrams] = [collectBigrams(first), collectBigrams(second)];
    sharedCount += [...firstBigrams].filter((bigram) => secondBigrams.has(bigram)).length;
    totalCount += firstBigrams.size + secondBigrams.size;
  }
  return (2 * sharedCount) / totalCount;
}

function collectBigrams(tokens: readonly string[]): Set<string> {
  return new Set([...tokens, ''].map((token, index) => `${tokens[index - 1] ?? ''} ${token}`));
}
