import { sum } from '../numeric/vectors.ts';

/** Audio played before and after a span. Its cost also discourages many short spans. */
export const CONTEXT_SECONDS = 0.25;
const SPAN_OVERHEAD_SECONDS = 2 * CONTEXT_SECONDS;
const MAX_SPAN_SECONDS = 15;
const BISECTION_STEPS = 20;
/** The range of the price that is searched, in errors per second. */
const MIN_PRICE = 1e-6;
const MAX_PRICE = 1e3;

/** A word, a segment without word times, or dropped speech. */
export interface TimedItem {
  readonly beginSeconds: number;
  readonly endSeconds: number;
  readonly errors: number;
}

/** The items of one sequence from `first` up to `end`. */
export interface ItemSpan {
  readonly sequence: number;
  readonly first: number;
  readonly end: number;
  readonly errors: number;
  /** Includes the context. */
  readonly durationSeconds: number;
}

/**
 * Selects spans that hold many errors within `budgetSeconds`, the most errors per second first. The
 * items of each sequence are in order of time. It searches for the price of a second at which the
 * profitable spans just exceed the budget, and keeps the best of them, or the part that fits.
 */
export function selectSpans(
  sequences: readonly (readonly TimedItem[])[],
  budgetSeconds: number,
): ItemSpan[] {
  const selectAtPrice = (price: number): ItemSpan[] =>
    sequences.flatMap((items, sequence) => findProfitableSpans(items, sequence, price));
  let [low, high] = [MIN_PRICE, MAX_PRICE];
  for (let step = 0; step < BISECTION_STEPS; step++) {
    const price = Math.sqrt(low * high);
    const seconds = sum(selectAtPrice(price).map(({ durationSeconds }) => durationSeconds));
    [low, high] = seconds > budgetSeconds ? [price, high] : [low, price];
  }
  const getDensity = ({ errors, durationSeconds }: ItemSpan): number => errors / durationSeconds;
  const candidates = selectAtPrice(low)
    .flatMap((span) =>
      splitSpan(sequences[span.sequence], span, Math.min(MAX_SPAN_SECONDS, budgetSeconds)),
    )
    .sort((a, b) => getDensity(b) - getDensity(a));
  const selected: ItemSpan[] = [];
  let remainingSeconds = budgetSeconds;
  for (const span of candidates) {
    const [best] = splitSpan(sequences[span.sequence], span, remainingSeconds).sort(
      (a, b) => b.errors - a.errors,
    );
    if (best.durationSeconds <= remainingSeconds || selected.length === 0) {
      selected.push(best);
      remainingSeconds -= best.durationSeconds;
    }
  }
  return selected.sort((a, b) => getDensity(b) - getDensity(a));
}

/** Maximises the errors minus `price` times the duration, by a two-state Viterbi search. */
function findProfitableSpans(
  items: readonly TimedItem[],
  sequence: number,
  price: number,
): ItemSpan[] {
  // For each item, where the last span begins in the best solution up to it; -1 if it ends earlier.
  const spanStarts: number[] = [];
  let bestProfit = 0;
  let openProfit = -Infinity;
  let openStart = 0;
  for (let index = 0; index < items.length; index++) {
    const { beginSeconds, endSeconds, errors } = items[index];
    const addedSeconds = index > 0 ? Math.max(0, endSeconds - items[index - 1].endSeconds) : 0;
    const extended = openProfit - price * addedSeconds;
    const opened = bestProfit - price * (endSeconds - beginSeconds + SPAN_OVERHEAD_SECONDS);
    openStart = opened > extended ? index : openStart;
    openProfit = Math.max(opened, extended) + errors;
    spanStarts.push(openProfit > bestProfit ? openStart : -1);
    bestProfit = Math.max(bestProfit, openProfit);
  }
  const spans: ItemSpan[] = [];
  for (let last = items.length - 1; last >= 0; last--) {
    if (spanStarts[last] >= 0) {
      spans.push(createSpan(items, sequence, spanStarts[last], last + 1));
      last = spanStarts[last];
    }
  }
  return spans.reverse();
}

function createSpan(
  items: readonly TimedItem[],
  sequence: number,
  first: number,
  end: number,
): ItemSpan {
  let errors = 0;
  let endSeconds = -Infinity;
  for (let index = first; index < end; index++) {
    errors += items[index].errors;
    endSeconds = Math.max(endSeconds, items[index].endSeconds);
  }
  const durationSeconds = endSeconds - items[first].beginSeconds + SPAN_OVERHEAD_SECONDS;
  return { sequence, first, end, errors, durationSeconds };
}

function splitSpan(items: readonly TimedItem[], span: ItemSpan, maxSeconds: number): ItemSpan[] {
  const parts: ItemSpan[] = [];
  let first = span.first;
  for (let end = first + 1; end <= span.end; end++) {
    const isLast =
      end === span.end ||
      items[end].endSeconds - items[first].beginSeconds + SPAN_OVERHEAD_SECONDS > maxSeconds;
    if (isLast) {
      parts.push(createSpan(items, span.sequence, first, end));
      first = end;
    }
  }
  return parts;
}
