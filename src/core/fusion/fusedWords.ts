import { ABSENT, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Ensemble } from '../corpus/ensemble.ts';

/** A winning token, and its position in each hypothesis that voted for it. */
export interface FusedWord {
  readonly token: number;
  readonly slot: number;
  /** The rule's confidence. */
  readonly confidence: number;
  readonly voters: readonly Occurrence[];
}

interface Occurrence {
  readonly tokenized: TokenizedTranscript;
  readonly position: number;
}

export function listFusedWords(ensemble: Ensemble, utterance: number): FusedWord[] {
  const { width, slotCount, tokens, positions } = ensemble.getNetwork(utterance);
  const { winners, confidences } = ensemble.getVote(utterance);
  const members = ensemble.getVoters(utterance);
  const fused: FusedWord[] = [];
  for (let slot = 0; slot < slotCount; slot++) {
    const start = slot * width;
    if (positions[start + winners[slot]] === ABSENT) {
      continue;
    }
    const token = tokens[start + winners[slot]];
    const voters: Occurrence[] = [];
    members.forEach(({ tokenized }, hypothesis) => {
      if (tokens[start + hypothesis] === token) {
        voters.push({
          tokenized,
          position: tokenized.offsets[utterance] + positions[start + hypothesis],
        });
      }
    });
    fused.push({ token, slot, confidence: confidences[slot], voters });
  }
  return fused;
}
