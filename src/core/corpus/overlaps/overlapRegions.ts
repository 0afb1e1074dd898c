import {
  getOperations,
  HYPOTHESIS_TOKENS,
  REFERENCE_TOKENS,
  type Alignment,
} from '../../alignment/alignment.ts';
import { findOverlapGroups } from '../../inputs/pairing/overlappingSegments.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry, type Transcript } from '../../transcript/transcript.ts';

export type AlignmentSide = 'reference' | 'hypothesis';

/** The tokens of one entry, from position `start` up to `end`. */
export interface TokenSegment {
  readonly start: number;
  readonly end: number;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  readonly speaker: string;
}

/** Consecutive operations, and the token positions from `starts` up to `ends` that they cover. */
export interface Region {
  /** One side's segments that overlaps connect. Empty for a region between such groups. */
  readonly segments: readonly TokenSegment[];
  readonly operations: Uint8Array;
  readonly starts: Readonly<Record<AlignmentSide, number>>;
  readonly ends: Readonly<Record<AlignmentSide, number>>;
}

export function hasSpeakerSegments({ keyType, entries }: Transcript): boolean {
  return keyType === 'segment' && (entries.speakers ?? entries.channels) !== undefined;
}

/**
 * Divides the operations of `utterance` at each group of overlapping speakers on `side`. A group
 * includes the other side's unpaired tokens next to it.
 */
export function splitIntoRegions(
  alignment: Alignment,
  utterance: number,
  side: AlignmentSide,
): Region[] {
  const operations = getOperations(alignment, utterance);
  const tokenCounts = side === 'reference' ? REFERENCE_TOKENS : HYPOTHESIS_TOKENS;
  const regions: Region[] = [];
  let index = 0;
  let reference = alignment.reference.offsets[utterance];
  let hypothesis = alignment.hypothesis.offsets[utterance];
  const addRegion = (segments: readonly TokenSegment[], end: number): void => {
    const firstIndex = index;
    const starts = { reference, hypothesis };
    for (; index < operations.length; index++) {
      const isUnpairedNeighbour = segments.length > 0 && tokenCounts[operations[index]] === 0;
      if ((side === 'reference' ? reference : hypothesis) >= end && !isUnpairedNeighbour) {
        break;
      }
      reference += REFERENCE_TOKENS[operations[index]];
      hypothesis += HYPOTHESIS_TOKENS[operations[index]];
    }
    const ends = { reference, hypothesis };
    regions.push({ segments, operations: operations.subarray(firstIndex, index), starts, ends });
  };
  for (const group of findOverlapGroups(listSegments(alignment[side], utterance))) {
    if (group.some(({ speaker }) => speaker !== group[0].speaker)) {
      addRegion([], group[0].start);
      addRegion(group, group.at(-1)!.end);
    }
  }
  addRegion([], Infinity);
  return regions;
}

function listSegments(tokenized: TokenizedTranscript, utterance: number): TokenSegment[] {
  const { transcript, words, offsets } = tokenized;
  const { wordOffsets, beginSeconds, endSeconds, speakers, channels } = transcript.entries;
  const segments: TokenSegment[] = [];
  for (let start = offsets[utterance], end = start; start < offsets[utterance + 1]; start = end) {
    const entry = getWordEntry(transcript, words[start]);
    while (
      end < offsets[utterance + 1] &&
      words[end] >= wordOffsets[entry] &&
      words[end] < wordOffsets[entry + 1]
    ) {
      end++;
    }
    segments.push({
      start,
      end,
      beginSeconds: beginSeconds?.[entry] ?? NaN,
      endSeconds: endSeconds?.[entry] ?? NaN,
      speaker: `${channels?.[entry]} ${speakers?.[entry]}`,
    });
  }
  return segments;
}
