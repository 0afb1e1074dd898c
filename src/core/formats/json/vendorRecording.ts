import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { InputError } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import { UNSPACED_SCRIPT } from '../scanning/looseTokens.ts';
import { detectVendor, matchesEventType, unwrapDocuments } from './detectVendor.ts';
import {
  extractLabel,
  extractTimeSpan,
  extractWordItems,
  toChannelName,
} from './hypothesisWords.ts';
import { takeDocuments, type Json } from './jsonDocuments.ts';
import { findAllValues, findSeconds, findValue, toLabel } from './jsonPath.ts';
import { orderSegments, type VendorSegment } from './segmentOrder.ts';
import { toLanguageCode } from './statedLanguage.ts';
import { toMatchKey } from './textAlignment.ts';
import type { VendorSchema } from './vendorSchema.ts';
import { concatenatePieces, isUnspacedBoundary, mergePieces } from './wordItems.ts';

export interface VendorRecording {
  readonly vendor: VendorSchema;
  /** At least one, so that an empty recording has an entry. */
  readonly segments: readonly VendorSegment[];
  readonly language: string;
}

interface JsonSegment {
  readonly value: Json;
  /** Within its document. */
  readonly index: number;
  /** Its part of the document's `sharedWords`. */
  readonly jsonWords?: readonly Json[];
}

const EMPTY_SEGMENT: VendorSegment = {
  value: null,
  channel: '',
  speaker: '',
  hypotheses: [null],
  bestItems: [],
  beginSeconds: 0,
  endSeconds: 0,
};

export function parseRecording(source: Source): VendorRecording {
  const vendor = detectVendor(source);
  if (!vendor) {
    const message = 'This JSON is from no recogniser that Misheard knows.';
    throw InputError.fromMessage(source.path, message);
  }
  const messages = unwrapDocuments(takeDocuments(source), vendor.root).filter((document) =>
    matchesEventType(vendor, document),
  );
  const documents = vendor.joinsDocuments ? [messages] : messages;
  let segments: VendorSegment[] = [];
  for (const jsonSegment of collectFinalSegments(documents, vendor)) {
    const segment = parseSegment(source.text, jsonSegment, vendor);
    if (!segment) {
      continue;
    }
    if (vendor.hasSpeakerSummary && repeatsSegments(segment, segments)) {
      segments = segments.filter(({ channel }) => segment.channel && channel !== segment.channel);
    }
    segments.push(segment);
  }
  segments = assignSpeakerTurns(joinSplitWords(segments, vendor), documents, vendor);
  const languages = documents.map((document) => toLabel(findValue(document, vendor.language)));
  return {
    vendor,
    segments: segments.length > 0 ? orderSegments(segments) : [EMPTY_SEGMENT],
    language: toLanguageCode(languages.find(Boolean) ?? ''),
  };
}

/** The segments that are not interim. */
function collectFinalSegments(
  documents: readonly Json[],
  vendor: VendorSchema,
): Iterable<JsonSegment> {
  const { turn, isFinal } = vendor.segment ?? {};
  const segmentsByTurn = new Map<string | number, JsonSegment>();
  for (const document of documents) {
    const values = findAllValues(document, vendor.segments);
    const wordLists = vendor.sharedWords ? divideSharedWords(document, values, vendor) : [];
    values.forEach((value, index) => {
      if (!isInterim(findValue(value, isFinal))) {
        const key = toLabel(findValue(value, turn)) || segmentsByTurn.size;
        segmentsByTurn.set(key, { value, index, jsonWords: wordLists.at(index) });
      }
    });
  }
  return segmentsByTurn.values();
}

function isInterim(finality: Json | undefined): boolean {
  const isUnstable = typeof finality === 'number' && finality > 0;
  return finality === false || isUnstable || toLabel(finality).includes('Partial');
}

/**
 * Assigns each of `sharedWords` to one of `segments`: by position in their text if both spell the
 * same, since their times disagree at the boundaries, and otherwise by time.
 */
function divideSharedWords(
  document: Json,
  segments: readonly Json[],
  vendor: VendorSchema,
): Json[][] {
  const jsonWords = findAllValues(document, vendor.sharedWords);
  const wordKeys = jsonWords.map((word) => toMatchKey(toLabel(findValue(word, vendor.word?.text))));
  const segmentKeys = segments.map((segment) =>
    toMatchKey(toLabel(findValue(segment, vendor.text))),
  );
  const findMidpoint = (word: Json): number => {
    const { beginSeconds, endSeconds } = extractTimeSpan(word, vendor.word ?? {}, vendor);
    return (beginSeconds + endSeconds) / 2;
  };
  const isSameText = wordKeys.join('') === segmentKeys.join('');
  const wordPositions = isSameText ? computeStartOffsets(wordKeys) : jsonWords.map(findMidpoint);
  const segmentPositions = isSameText
    ? computeStartOffsets(segmentKeys)
    : segments.map((segment) => findSeconds(segment, vendor.segment?.begin));
  const wordLists = segments.map((): Json[] => []);
  let segmentIndex = 0;
  jsonWords.forEach((word, index) => {
    while (segmentPositions[segmentIndex + 1] <= wordPositions[index]) {
      segmentIndex++;
    }
    wordLists.at(segmentIndex)?.push(word);
  });
  return wordLists;
}

function computeStartOffsets(strings: readonly string[]): number[] {
  let end = 0;
  return strings.map(({ length }) => {
    end += length;
    return end - length;
  });
}

/** Undefined for a segment without words. */
function parseSegment(
  text: string,
  { value, index, jsonWords }: JsonSegment,
  vendor: VendorSchema,
): VendorSegment | undefined {
  const fields = vendor.segment ?? {};
  const hypotheses = findAllValues(value, vendor.hypotheses ?? '.');
  const bestItems =
    hypotheses.length > 0 ? extractWordItems(text, hypotheses[0], vendor, jsonWords) : [];
  if (bestItems.length === 0) {
    return undefined;
  }
  const { beginSeconds, endSeconds } = extractTimeSpan(value, fields, vendor);
  const defaultChannel = vendor.segmentsAreChannels ? String(index) : '';
  return {
    value,
    hypotheses,
    bestItems,
    channel: toChannelName(extractLabel(value, fields.channel, vendor) || defaultChannel, vendor),
    speaker: extractLabel(value, fields.speaker, vendor),
    beginSeconds: beginSeconds >= 0 ? beginSeconds : bestItems[0].beginSeconds,
    endSeconds: endSeconds >= 0 ? endSeconds : bestItems[bestItems.length - 1].endSeconds,
  };
}

/** Whether `summary` lists the words of `segments` again, to give them speakers. */
function repeatsSegments(summary: VendorSegment, segments: readonly VendorSegment[]): boolean {
  const first = segments.find(({ channel }) => !summary.channel || channel === summary.channel);
  if (!first || summary.bestItems[0].speaker === '') {
    return false;
  }
  const getKey = ({ bestItems }: VendorSegment): string =>
    toMatchKey(concatenatePieces(bestItems).value);
  return Number.isNaN(summary.beginSeconds + first.beginSeconds)
    ? getKey(summary).startsWith(getKey(first))
    : summary.beginSeconds <= first.beginSeconds;
}

/** Moves the start of a segment that continues a word to the segment where that word begins. */
function joinSplitWords(segments: VendorSegment[], vendor: VendorSchema): VendorSegment[] {
  const texts = vendor.splitsWordsBetweenSegments
    ? segments.map(({ value }) => toLabel(findValue(value, vendor.text)))
    : [];
  // Trimmed texts do not show where words begin.
  if (!texts.some((text) => text.startsWith(' ') || UNSPACED_SCRIPT.test(text))) {
    return segments;
  }
  const joinedSegments: VendorSegment[] = [];
  segments.forEach((segment, index) => {
    const [before, after] = [texts[index - 1] ?? ' ', texts[index]];
    let { bestItems } = segment;
    if (!/\s/.test(before.slice(-1) + after[0]) && !isUnspacedBoundary(before, after)) {
      const previous = joinedSegments[joinedSegments.length - 1];
      const pieces = [...previous.bestItems.slice(-1), bestItems[0]];
      joinedSegments[joinedSegments.length - 1] = {
        ...previous,
        bestItems: previous.bestItems.with(-1, mergePieces(pieces, concatenatePieces(pieces))),
        endSeconds: bestItems.length === 1 ? segment.endSeconds : previous.endSeconds,
      };
      bestItems = bestItems.slice(1);
    }
    if (bestItems.length > 0) {
      joinedSegments.push({ ...segment, bestItems });
    }
  });
  return joinedSegments;
}

/** Gives a word without a speaker that of the last turn to begin no later than it. */
function assignSpeakerTurns(
  segments: VendorSegment[],
  documents: readonly Json[],
  { speakerTurns }: VendorSchema,
): VendorSegment[] {
  const turns = documents
    .flatMap((document) => findAllValues(document, speakerTurns?.items))
    .map((turn) => ({
      beginSeconds: findSeconds(turn, speakerTurns?.begin),
      speaker: toLabel(findValue(turn, speakerTurns?.speaker)),
    }))
    .sort((first, second) => first.beginSeconds - second.beginSeconds);
  if (turns.length === 0) {
    return segments;
  }
  const turnBegins = Float64Array.from(turns, ({ beginSeconds }) => beginSeconds);
  return segments.map((segment) => ({
    ...segment,
    bestItems: segment.bestItems.map((item) => {
      const turn = turns[Math.max(0, findLastIndexAtMost(turnBegins, item.beginSeconds))];
      return { ...item, speaker: item.speaker || turn.speaker };
    }),
  }));
}
