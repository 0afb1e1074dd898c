import { Aligner } from '../alignment/aligner.ts';
import { countErrors } from '../alignment/errorCounts.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';

/** The Levenshtein distance between hypotheses. Unlike a WER it is a metric, as equation 29 needs. */
export class EditDistance {
  private readonly aligner: Aligner;

  constructor(progress: ProgressReporter) {
    this.aligner = new Aligner(progress);
  }

  computeDistance(first: Int32Array, second: Int32Array): number {
    return countErrors(this.aligner.align(first, second)).errors;
  }
}
