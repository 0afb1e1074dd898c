import { ABSENT } from '../transcript/tokenizedTranscript.ts';
import type { DecompositionSums, SlotRange } from '../fusion/decomposition.ts';
import type { Ensemble } from '../corpus/ensemble.ts';
import { decomposeUtterance, summarizeUtterance } from '../fusion/ensembleSummary.ts';
import {
  mapToOriginalSlots,
  type ConfusionNetwork,
} from '../alignment/network/confusionNetwork.ts';

/** A network with more slots is treated as a long recording and is split. */
const MAX_UTTERANCE_SLOTS = 200;
/** About the length of a sentence. */
const MIN_SEGMENT_SLOTS = 25;
/** A segment is split at this length even if the hypotheses have no unanimous slots there. */
const MAX_SEGMENT_SLOTS = 100;

/** An utterance, or a part of a long recording. Its slots are those of the referenced network. */
export interface SlotSegment extends SlotRange {
  readonly utterance: number;
  /** Whether it is the whole utterance. */
  readonly isWholeUtterance: boolean;
  readonly sums: DecompositionSums;
  /** The number of its slots, excluding those that the reference adds. */
  readonly originalSlotCount: number;
  readonly voterCount: number;
}

/** Splits a long recording between two consecutive slots on which all hypotheses agree. */
export function splitIntoSegments(ensemble: Ensemble, utterance: number): SlotSegment[] {
  const originalNetwork = ensemble.getNetwork(utterance);
  const network = ensemble.getReferencedNetwork(utterance) ?? originalNetwork;
  const originalBoundaries = findBoundaries(originalNetwork);
  const isWholeUtterance = originalBoundaries.length === 2;
  const boundaries = [
    0,
    ...mapInnerBoundaries(network, originalBoundaries.slice(1, -1)),
    network.slotCount,
  ];
  const ranges = toSlotRanges(boundaries);
  const sums = isWholeUtterance
    ? [summarizeUtterance(ensemble, utterance).sums]
    : decomposeUtterance(ensemble, utterance, ranges);
  return ranges.map(({ start, end }, index) => ({
    utterance,
    start,
    end,
    isWholeUtterance,
    sums: sums[index],
    originalSlotCount: originalBoundaries[index + 1] - originalBoundaries[index],
    voterCount: originalNetwork.width,
  }));
}

/**
 * Computes the sums of `target` over `segments`, which are one utterance's segments in `source`.
 * The two networks have different slots, so boundaries are mapped through reference positions.
 */
export function decomposeMatchingSegments(
  segments: readonly SlotSegment[],
  source: Ensemble,
  target: Ensemble,
): DecompositionSums[] {
  const [{ utterance }] = segments;
  const sourcePositions = source.getReferencedNetwork(utterance)!.referencePositions;
  const positions = target.getReferencedNetwork(utterance)!.referencePositions;
  const boundaries = [0];
  let slot = 0;
  let lastWord = ABSENT;
  for (const { start, end } of segments.slice(0, -1)) {
    lastWord = Math.max(lastWord, ...sourcePositions.subarray(start, end));
    while (slot < positions.length && positions[slot] <= lastWord) {
      slot++;
    }
    boundaries.push(slot);
  }
  return decomposeUtterance(target, utterance, toSlotRanges([...boundaries, positions.length]));
}

/** Returns the segment boundaries, including 0 and `slotCount`. */
function findBoundaries(network: ConfusionNetwork): number[] {
  const { width, slotCount, tokens } = network;
  const isUnanimous = (slot: number): boolean =>
    tokens
      .subarray(slot * width, (slot + 1) * width)
      .every((token) => token === tokens[slot * width]);
  const boundaries = [0];
  if (slotCount > MAX_UTTERANCE_SLOTS) {
    for (let slot = MIN_SEGMENT_SLOTS; slot <= slotCount - MIN_SEGMENT_SLOTS; slot++) {
      const length = slot - boundaries[boundaries.length - 1];
      const canSplit = length >= MIN_SEGMENT_SLOTS && isUnanimous(slot - 1) && isUnanimous(slot);
      if (canSplit || length >= MAX_SEGMENT_SLOTS) {
        boundaries.push(slot);
      }
    }
  }
  return [...boundaries, slotCount];
}

function mapInnerBoundaries(
  referenced: ConfusionNetwork,
  originalBoundaries: readonly number[],
): number[] {
  if (originalBoundaries.length === 0) {
    return [];
  }
  const originalSlots = mapToOriginalSlots(referenced);
  let slot = 0;
  return originalBoundaries.map((boundary) => (slot = originalSlots.indexOf(boundary, slot)));
}

function toSlotRanges(boundaries: readonly number[]): SlotRange[] {
  return boundaries.slice(1).map((end, index) => ({ start: boundaries[index], end }));
}
