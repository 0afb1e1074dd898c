// Used through src/core/learning/learningKernel.ts.
export { reserve } from '../scratch';
export { addForestScores } from './forest';
export { writeNetworkScores } from './perceptron';
