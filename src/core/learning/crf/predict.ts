import { LinearChain } from './linearChain.ts';
import type { Crf, Sequences } from './model.ts';

/** Row-major: the probability of each label for each word. Unknown attributes are ignored. */
export function computeCrfMarginals(model: Crf, sequences: Sequences): Float64Array {
  const { labelCount } = model;
  const chain = new LinearChain(sequences, labelCount);
  chain.setWeights(
    Float64Array.from(model.stateWeights),
    Float64Array.from(model.transitionWeights),
  );
  const starts = chain.sequenceStarts;
  const marginals = new Float64Array((sequences.states.starts.length - 1) * labelCount);
  for (let sequence = 0; sequence + 1 < starts.length; sequence++) {
    const start = starts[sequence];
    const end = starts[sequence + 1];
    chain.runForwardBackward(start, end);
    marginals.set(chain.marginals.subarray(0, (end - start) * labelCount), start * labelCount);
  }
  return marginals;
}
