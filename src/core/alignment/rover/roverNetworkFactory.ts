import type { ProgressReporter } from '../../base/progressReporter.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { ConfusionNetwork, NetworkFactory, Voter } from '../network/confusionNetwork.ts';
import { findChunkEnds } from './roverChunks.ts';
import { RoverAligner } from './roverAligner.ts';
import { NetworkBuffer } from './networkBuffer.ts';

/** Builds networks as NIST rover does: chunk by chunk, adding the hypotheses in input order. */
export class RoverNetworkFactory implements NetworkFactory {
  private readonly aligner: RoverAligner;
  private readonly chunk = new NetworkBuffer();
  private readonly result = new NetworkBuffer();

  constructor(vocabulary: Vocabulary, progress: ProgressReporter) {
    this.aligner = new RoverAligner(vocabulary, progress);
  }

  buildNetwork(voters: readonly Voter[], utterance: number): ConfusionNetwork {
    const { chunk, result } = this;
    result.clear(voters.length);
    let starts: readonly number[] = [];
    for (const ends of findChunkEnds(voters, utterance)) {
      chunk.clear(voters.length);
      for (let voter = 0; voter < voters.length; voter++) {
        const { tokens, offsets } = voters[voter].tokenized;
        const start = starts.at(voter) ?? 0;
        const words = tokens.subarray(offsets[utterance] + start, offsets[utterance] + ends[voter]);
        chunk.addHypothesis(words, start, this.aligner.align(chunk, words));
      }
      result.append(chunk);
      starts = ends;
    }
    return result.toNetwork();
  }
}
