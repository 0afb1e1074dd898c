// Used through src/core/audio/conditions/acousticsKernel.ts.
export { addProduct } from './matrix';
export { writeFeatures } from './spectralFeatures';
export { reserve } from '../scratch';
