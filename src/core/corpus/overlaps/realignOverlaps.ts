import type { Alignment } from '../../alignment/alignment.ts';
import { countErrors } from '../../alignment/errorCounts.ts';
import type { Scorer } from '../../alignment/scorer.ts';
import { createIndexRange } from '../../base/indexRange.ts';
import type { Plan } from '../../inputs/plan.ts';
import type { Phrase } from '../../transcript/tokenizedTranscript.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import {
  hasSpeakerSegments,
  splitIntoRegions,
  type AlignmentSide,
  type Region,
} from './overlapRegions.ts';
import { findWordOrder } from './wordOrder.ts';

/** Lists the sides whose timed segments the pairing joins, although their speakers may overlap. */
export function listJoinedSides(plan: Plan, hypothesis: Transcript): AlignmentSide[] {
  const { references, pairing, settings } = plan;
  const keepsOrder =
    references.length !== 1 ||
    pairing.utteranceSet.pairingUnit === 'segment' ||
    settings.nist === true ||
    settings.longForm === true;
  const transcripts = { hypothesis, reference: references[0] };
  return keepsOrder
    ? []
    : (['hypothesis', 'reference'] as const).filter((side) =>
        hasSpeakerSegments(transcripts[side]),
      );
}

/**
 * Simultaneous speech has no one order: a reply may be written after the turn that it interrupts,
 * or within it. Where the speakers of `side` overlap, this reorders the hypothesis's words to match
 * the reference, if that gives fewer errors.
 */
export function realignOverlaps(
  alignment: Alignment,
  side: AlignmentSide,
  scorer: Scorer,
): Alignment {
  const { reference, hypothesis } = alignment;
  const order = createIndexRange(hypothesis.tokens.length);
  const operations = new Uint8Array(reference.tokens.length + hypothesis.tokens.length);
  const offsets = new Int32Array(alignment.offsets.length);
  const alignRegion = (region: Region): Uint8Array => {
    const positions = region.segments.length > 0 && findWordOrder(alignment, region, side);
    if (!positions) {
      return region.operations;
    }
    const range = [region.starts.reference, region.ends.reference] as const;
    const reordered = scorer.score(
      { tokens: reference.tokens.subarray(...range), marks: reference.marks?.subarray(...range) },
      selectPhrase(hypothesis, Int32Array.from(positions)),
    );
    if (countErrors(reordered).errors >= countErrors(region.operations).errors) {
      return region.operations;
    }
    order.set(positions, region.starts.hypothesis);
    return reordered;
  };
  let length = 0;
  for (let utterance = 0; utterance < offsets.length - 1; utterance++) {
    for (const part of splitIntoRegions(alignment, utterance, side).map(alignRegion)) {
      operations.set(part, length);
      length += part.length;
    }
    offsets[utterance + 1] = length;
  }
  const { words, lastWords } = hypothesis;
  return {
    reference,
    hypothesis: {
      ...hypothesis,
      ...selectPhrase(hypothesis, order),
      words: order.map((position) => words[position]),
      lastWords: lastWords && order.map((position) => lastWords[position]),
    },
    offsets,
    operations: operations.subarray(0, length),
  };
}

function selectPhrase({ tokens, marks }: Phrase, positions: Int32Array): Phrase {
  return {
    tokens: positions.map((position) => tokens[position]),
    marks: marks && Uint8Array.from(positions, (position) => marks[position]),
  };
}
