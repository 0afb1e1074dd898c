import { Markup } from '../../transcript/transcript.ts';
import type { SlotCandidate, UtteranceCandidates, WeightedVoter } from './utteranceCandidates.ts';

/** Enough for a long number in words. */
const MAX_SPAN_SLOTS = 10;
/** Bounds the combinations of readings in a span of several numbers. */
const MAX_READINGS = 32;

/** The voters that have the same tokens in every slot of a span. */
interface SpanPath {
  readonly voters: WeightedVoter[];
  /** Shared by the paths of the span that spell the same speech. */
  readonly variants: SpanPath[];
}

/** Slots in which some voters spell the same speech differently: `21` and `twenty one`. */
export interface VariantSpan {
  readonly start: number;
  readonly end: number;
  readonly paths: readonly SpanPath[];
}

/** Returns disjoint spans, in order. */
export function findVariantSpans(candidateSet: UtteranceCandidates): VariantSpan[] {
  const spans: VariantSpan[] = [];
  const { candidatesBySlot } = candidateSet;
  for (let start = 0; start < candidatesBySlot.length; start++) {
    const candidates = candidatesBySlot[start];
    let end = start;
    for (let first = 1; first < candidates.length; first++) {
      for (let second = 0; second < first; second++) {
        end = Math.max(end, findLongestVariantEnd(candidates[first], candidates[second]));
      }
    }
    if (end > start) {
      spans.push({ start, end, paths: groupIntoPaths(candidateSet, start, end) });
      start = end - 1;
    }
  }
  return spans;
}

/** Tries each pair of the two candidates' voters. Returns their slot if no pair reads alike. */
function findLongestVariantEnd(first: SlotCandidate, second: SlotCandidate): number {
  const { candidateSet, slot } = first;
  const { tokenProperties } = candidateSet.statistics;
  const getReadings = (token: number): readonly string[] =>
    tokenProperties.describeSpeech(token).readings;
  // A null candidate is compared by its voter's next word, which rules out most pairs at once.
  const getFirstWord = ({ token }: SlotCandidate, voter: WeightedVoter): number =>
    token === Markup.Null ? candidateSet.getNextToken(slot, voter) : token;
  let end = slot;
  for (const firstVoter of first.voters) {
    const firstReadings = getReadings(getFirstWord(first, firstVoter));
    for (const secondVoter of second.voters) {
      if (canMatch(firstReadings, getReadings(getFirstWord(second, secondVoter)))) {
        end = Math.max(end, findVariantEnd(candidateSet, slot, [firstVoter, secondVoter]));
      } else if (first.token !== Markup.Null && second.token !== Markup.Null) {
        return slot;
      }
    }
  }
  return end;
}

/** Whether a reading of one side is a prefix of a reading of the other. */
function canMatch(firstReadings: readonly string[], secondReadings: readonly string[]): boolean {
  for (const first of firstReadings) {
    for (const second of secondReadings) {
      if (first.length > second.length ? isPrefix(second, first) : isPrefix(first, second)) {
        return true;
      }
    }
  }
  return false;
}

/** Most pairs differ in their first character, which is much faster to test than `startsWith`. */
function isPrefix(prefix: string, text: string): boolean {
  return prefix === '' || (prefix.charCodeAt(0) === text.charCodeAt(0) && text.startsWith(prefix));
}

/** Returns the end of the shortest span from `start` in which `voters` read alike, else `start`. */
function findVariantEnd(
  candidateSet: UtteranceCandidates,
  start: number,
  voters: readonly [WeightedVoter, WeightedVoter],
): number {
  const limit = Math.min(candidateSet.network.slotCount, start + MAX_SPAN_SLOTS);
  let firstReadings: readonly string[] = [''];
  let secondReadings: readonly string[] = [''];
  for (let slot = start; slot < limit; slot++) {
    const firstToken = candidateSet.getToken(slot, voters[0]);
    if (firstToken !== Markup.Null && firstToken === candidateSet.getToken(slot, voters[1])) {
      break;
    }
    firstReadings = extendReadings(firstReadings, candidateSet, slot, voters[0]);
    secondReadings = extendReadings(secondReadings, candidateSet, slot, voters[1]);
    if (firstReadings.some((reading) => secondReadings.includes(reading))) {
      return slot + 1;
    }
    if (!canMatch(firstReadings, secondReadings)) {
      break;
    }
  }
  return start;
}

/** Appends the readings of the voter's token in `slot` to each of `prefixes`. */
function extendReadings(
  prefixes: readonly string[],
  candidateSet: UtteranceCandidates,
  slot: number,
  voter: WeightedVoter,
): readonly string[] {
  const token = candidateSet.getToken(slot, voter);
  if (token === Markup.Null) {
    return prefixes;
  }
  const { readings } = candidateSet.statistics.tokenProperties.describeSpeech(token);
  if (prefixes[0] === '') {
    return readings;
  }
  const extended: string[] = [];
  for (const prefix of prefixes) {
    for (let index = 0; index < readings.length && extended.length < MAX_READINGS; index++) {
      extended.push(prefix + readings[index]);
    }
  }
  return extended;
}

function groupIntoPaths(candidateSet: UtteranceCandidates, start: number, end: number): SpanPath[] {
  const slots = Array.from({ length: end - start }, (_, offset) => start + offset);
  const paths: SpanPath[] = [];
  const variantsByReading = new Map<string, SpanPath[]>();
  for (const voter of candidateSet.voters) {
    const existing = paths.find(({ voters: [other] }) =>
      slots.every(
        (slot) => candidateSet.getToken(slot, other) === candidateSet.getToken(slot, voter),
      ),
    );
    if (existing) {
      existing.voters.push(voter);
      continue;
    }
    const readings = slots.reduce<readonly string[]>(
      (prefixes, slot) => extendReadings(prefixes, candidateSet, slot, voter),
      [''],
    );
    const sharedReading = readings.find((reading) => variantsByReading.has(reading));
    const variants = sharedReading === undefined ? [] : variantsByReading.get(sharedReading)!;
    const path = { voters: [voter], variants };
    variants.push(path);
    paths.push(path);
    readings.forEach((reading) => variantsByReading.set(reading, variants));
  }
  return paths;
}

/**
 * In each span, gives the total probability of the spellings of the same speech to the likeliest
 * one, so that they neither split the vote nor get mixed. Updates `posteriors` in place.
 */
export function poolVariantPosteriors(
  candidateSet: UtteranceCandidates,
  spans: readonly VariantSpan[],
  posteriors: Float64Array,
): void {
  for (const { start, end, paths } of spans) {
    const candidates = candidateSet.candidatesBySlot.slice(start, end).flat();
    const listRows = ({ voters: [voter] }: SpanPath): number[] =>
      candidates
        .filter(({ slot, token }) => candidateSet.getToken(slot, voter) === token)
        .map(({ row }) => row);
    // A path is at most as probable as its least probable candidate.
    const scores = new Map(
      paths.map((path) => [path, Math.min(...listRows(path).map((row) => posteriors[row]))]),
    );
    const totalScore = scores.values().reduce((sum, score) => sum + score, 0);
    candidates.forEach(({ row }) => (posteriors[row] = 0));
    for (const [path, score] of scores) {
      const bestVariant = path.variants.reduce((best, variant) =>
        scores.get(variant)! > scores.get(best)! ? variant : best,
      );
      listRows(bestVariant).forEach((row) => (posteriors[row] += score / totalScore));
    }
  }
}
