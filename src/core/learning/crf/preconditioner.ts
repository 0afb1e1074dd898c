import type { Preconditioner } from '../../numeric/lbfgs.ts';
import type { SparseLinearLayer } from './sparseLinearLayer.ts';

/**
 * The assumed variance of a label. It is far below the Bernoulli maximum of 1/4, because labels are
 * mostly predictable and attributes are correlated. These values took the fewest iterations over
 * the three model architectures on AN4's training part.
 */
const TYPICAL_VARIANCE = { bias: 0.0005, attribute: 0.004 };

/**
 * Scales steps as if each attribute were standardised. Attributes are centred, because frequent
 * ones correlate with the bias. Frequent or large attributes get smaller steps than rare ones.
 */
export function createPreconditioner(
  layer: SparseLinearLayer,
  wordCount: number,
  l2: number,
): Preconditioner {
  const { outcomeCount, size } = layer;
  const { means, squares } = computeMoments(layer, wordCount);
  const scales = squares.map((square, row) => {
    const squaredDeviations = square - wordCount * means[row] ** 2;
    const variance = row === 0 ? TYPICAL_VARIANCE.bias : TYPICAL_VARIANCE.attribute;
    const curvature = 2 * l2 + (variance * squaredDeviations) / outcomeCount;
    return curvature > 0 ? 1 / curvature : 1;
  });
  return (vector, factor) => {
    for (let bias = 0; bias < outcomeCount; bias++) {
      let shift = 0;
      for (let row = 1, cell = outcomeCount + bias; cell < size; row++, cell += outcomeCount) {
        vector[cell] = factor * scales[row] * (vector[cell] - means[row] * vector[bias]);
        shift += means[row] * vector[cell];
      }
      vector[bias] = factor * scales[0] * vector[bias] - shift;
    }
  };
}

/** For each row of weights, its attribute's mean and sum of squares. The bias is not centred. */
function computeMoments(
  { rows, outcomeCount, size }: SparseLinearLayer,
  wordCount: number,
): Record<'means' | 'squares', Float64Array> {
  const means = new Float64Array(size / outcomeCount);
  const squares = new Float64Array(means.length);
  squares[0] = wordCount;
  const { attributes, values } = rows ?? { attributes: new Int32Array() };
  for (let entry = 0; entry < attributes.length; entry++) {
    const value = values ? values[entry] : 1;
    means[attributes[entry] + 1] += value / wordCount;
    squares[attributes[entry] + 1] += value * value;
  }
  return { means, squares };
}
