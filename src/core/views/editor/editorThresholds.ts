// A separate module, so that the extension can import these constants without loading the code that
// applies them.
export { LOW_CONFIDENCE_THRESHOLD } from '../report/browsing/utteranceStore.ts';

/** Limits the work per edit, because every edit recomputes the confidences. */
export const MAX_RANKED_WORDS = 100_000;
