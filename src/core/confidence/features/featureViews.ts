import { PRIOR_FEATURE, type FeatureView } from './featureNames.ts';
import type { FeatureColumn } from './featureBatch.ts';

type ViewParameters = Partial<Record<FeatureView, number>>;

const RADII: ViewParameters = { near: 3, middle: 8, wide: 25 };
const SHIFTS: ViewParameters = { secondPrevious: -2, previous: -1, next: 1, secondNext: 2 };

const CONTEXT_VIEWS: readonly FeatureView[] = ['previous', 'next', 'near', 'wide'];
const ADJACENT_VIEWS: readonly FeatureView[] = ['previous', 'next'];

/** Errors cluster, so the strongest features are also taken from the surrounding words. */
const VIEWS_BY_FEATURE = new Map<string, readonly FeatureView[]>([
  ['text.letters', ADJACENT_VIEWS],
  ['text.digits', ADJACENT_VIEWS],
  ['text.inDictionary', [...ADJACENT_VIEWS, 'wide']],
  ['text.frequency', [...ADJACENT_VIEWS, 'near']],
  ['language.zipf', [...ADJACENT_VIEWS, 'near']],
  ['language.fit', ['next', 'near']],
  ['language.punctuation', ['previous']],
  [PRIOR_FEATURE, CONTEXT_VIEWS],
  ['times.perPhone', [...ADJACENT_VIEWS, 'wide']],
  ['decoder.confidence', ['near', 'wide', 'file']],
  ['decoder.logOdds', [...ADJACENT_VIEWS, 'near', 'relative']],
  ['verifier.logOdds', CONTEXT_VIEWS],
  ['verifier.margin', CONTEXT_VIEWS],
  ['nbest.share', [...CONTEXT_VIEWS, 'file']],
  ['scores.posterior', ['near', 'wide', 'file']],
  ['scores.margin', ADJACENT_VIEWS],
  ['scores.perWord', ['relative']],
  ['systems.share', [...CONTEXT_VIEWS, 'file']],
  ['systems.omitted', ADJACENT_VIEWS],
  ['systems.usage', ADJACENT_VIEWS],
  ['systems.rivalContains', ADJACENT_VIEWS],
  ['systems.rivalDigits', ADJACENT_VIEWS],
  ['systems.gapAfter', ['near', 'wide']],
  ['systems.distinct', ['near']],
  ['doubts.for', ['near']],
  ['lattice.latticeWordPosterior', ADJACENT_VIEWS],
  ['lattice.latticePosteriorEntropy', CONTEXT_VIEWS],
  ['lattice.latticeAcousticScore', CONTEXT_VIEWS],
  ['lattice.latticeDepth', ['wide']],
  ['peers.latticeWordPosterior', [...ADJACENT_VIEWS, 'wide']],
]);

export function expandViews(base: string): string[] {
  const views = /^witness\.\d+$/.test(base) ? ADJACENT_VIEWS : (VIEWS_BY_FEATURE.get(base) ?? []);
  return [base, ...views.map((view) => `${base}@${view}`)];
}

/** One column of a row-major table. */
export interface StridedColumn {
  readonly values: Float32Array;
  readonly first: number;
  readonly stride: number;
}

/** No view crosses an utterance boundary. */
export function writeView(
  { values: column, spans }: FeatureColumn,
  view: FeatureView | undefined,
  getFileMean: (row: number) => number,
  destination: StridedColumn,
): void {
  const { values, first, stride } = destination;
  const radius = (view && RADII[view]) ?? 0;
  const shift = (view && SHIFTS[view]) ?? 0;
  const isFileView = view === 'file';
  for (let span = 0; span < spans.length; span += 2) {
    const start = spans[span];
    const end = spans[span + 1];
    if (radius > 0) {
      writeMovingAverage(column, start, end, radius, destination);
      continue;
    }
    const fileMean = isFileView || view === 'relative' ? getFileMean(start) : NaN;
    const centre = view === 'relative' ? fileMean : 0;
    const last = Math.min(end, end - shift) - 1;
    for (let row = Math.max(start, start - shift); row <= last; row++) {
      values[first + row * stride] = isFileView ? fileMean : column[row + shift] - centre;
    }
  }
}

function writeMovingAverage(
  column: Float32Array,
  start: number,
  end: number,
  radius: number,
  { values, first, stride }: StridedColumn,
): void {
  let sum = 0;
  let count = 0;
  for (let row = start - radius; row < end; row++) {
    const entering = row + radius;
    const leaving = row - radius - 1;
    if (entering < end && !Number.isNaN(column[entering])) {
      sum += column[entering];
      count++;
    }
    if (leaving >= start && !Number.isNaN(column[leaving])) {
      sum -= column[leaving];
      count--;
    }
    if (row >= start && count > 0) {
      values[first + row * stride] = sum / count;
    }
  }
}
