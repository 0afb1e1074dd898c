import { UNDECODABLE_CHARACTER } from '../../base/source.ts';
import type { Cell } from '../tables/cells.ts';
import type { Json } from './jsonDocuments.ts';
import {
  findAllValues,
  findNumber,
  findSeconds,
  findString,
  findValue,
  toLabel,
  type JsonPath,
} from './jsonPath.ts';
import { sliceJsonString, splitJsonString } from './jsonWords.ts';
import { alignPiecesToText } from './textAlignment.ts';
import type { TimingFields, VendorSchema, WordFields } from './vendorSchema.ts';
import {
  LEADING_MARK,
  PUNCTUATION,
  concatenatePieces,
  createUntimedItem,
  isUnspacedBoundary,
  mergePieces,
  type TimeSpan,
  type WordItem,
} from './wordItems.ts';

const LOST_CHARACTER = RegExp(`[\ufffd${UNDECODABLE_CHARACTER}]`);

interface WordPiece extends WordItem {
  /** Whether the word list has no space between this piece and the one before it. */
  readonly continuesWord: boolean;
}

export function extractTimeSpan(
  value: Json,
  { begin, end, duration }: TimingFields,
  vendor: VendorSchema,
): TimeSpan {
  const beginSeconds = findSeconds(value, begin, vendor.ticksPerSecond);
  const endSeconds = end
    ? findSeconds(value, end, vendor.ticksPerSecond)
    : beginSeconds + findSeconds(value, duration, vendor.ticksPerSecond);
  return { beginSeconds, endSeconds };
}

/** A speaker or a channel; empty if it is absent or unset. */
export function extractLabel(
  value: Json,
  path: JsonPath | undefined,
  vendor: VendorSchema,
): string {
  const label = toLabel(findValue(value, path));
  return vendor.isZeroUnset && label === '0' ? '' : label;
}

/** Numbers a channel from 1, as CTM and STM files do. */
export function toChannelName(label: string, vendor: VendorSchema): string {
  const digits = /^(?:ch_|channel_)?(\d+)$/.exec(label)?.[1];
  return digits ? String(Number(digits) + (vendor.hasChannelZero ? 1 : 0)) : label;
}

/**
 * The words of the text of `hypothesis`, with the times and confidences of `jsonWords`. Where the
 * two spell different words, as after a correction, those of `jsonWords` are used.
 */
export function extractWordItems(
  text: string,
  hypothesis: Json,
  vendor: VendorSchema,
  allJsonWords: readonly Json[] = findAllValues(hypothesis, vendor.words),
): readonly WordItem[] {
  const sentence = findString(hypothesis, vendor.text);
  const fields = vendor.word;
  const textWords = (sentence ? splitJsonString(text, sentence) : []).filter(
    ({ value }) => !fields?.skip?.test(value),
  );
  // Beside a text, an excluded item stays until it has been located there.
  const jsonWords = vendor.text
    ? allJsonWords
    : allJsonWords.filter((jsonWord) => !fields?.isExcluded?.(jsonWord));
  const strings = jsonWords.map((jsonWord) => findString(jsonWord, fields?.text));
  // whisper.cpp splits the bytes of a character between tokens.
  const hasSplitCharacter =
    sentence &&
    !LOST_CHARACTER.test(sentence.value) &&
    strings.some((string) => LOST_CHARACTER.test(string?.value ?? ''));
  if (!fields || hasSplitCharacter) {
    return textWords.map(createUntimedItem);
  }
  const attributes = extractAttributes(hypothesis, jsonWords, vendor, fields);
  // WhisperX trims its items, and each is a whole word.
  const hasPieces =
    vendor.hasPieces === true &&
    (!vendor.text ||
      textWords.length === 1 ||
      strings.some((string) => string?.value.startsWith(' ')));
  const pieces = createPieces(text, strings, attributes, vendor, hasPieces);
  if (pieces.length === 0) {
    return textWords.map(createUntimedItem);
  }
  // A blank item may be a word that was deleted, which must not be restored from the text.
  const allowsGaps = !strings.some((string) => string?.value.trim() === '');
  const items = alignPiecesToText(text, textWords, pieces, allowsGaps) ?? joinPieces(pieces);
  return fields.isExcluded ? items.filter(({ isSound }) => !isSound) : items;
}

type WordAttributes = Omit<WordItem, 'word'>;

function extractAttributes(
  hypothesis: Json,
  jsonWords: readonly Json[],
  vendor: VendorSchema,
  fields: WordFields,
): WordAttributes[] {
  const findColumn = (path: JsonPath | undefined): number[] | undefined => {
    const values = findAllValues(hypothesis, path);
    return values.length === jsonWords.length
      ? values.map((value) => findNumber(value, '.'))
      : undefined;
  };
  const begins = findColumn(vendor.beginTimes);
  const scores = findColumn(vendor.confidences);
  return jsonWords.map((jsonWord, index) => {
    const { beginSeconds, endSeconds } = extractTimeSpan(jsonWord, fields, vendor);
    const score = scores?.[index] ?? findNumber(jsonWord, fields.confidence);
    const probability = vendor.hasLogConfidences ? Math.exp(score) : score;
    return {
      beginSeconds: begins?.[index] ?? beginSeconds,
      endSeconds: begins?.[index + 1] ?? begins?.[index] ?? endSeconds,
      confidence: vendor.isZeroUnset && score === 0 ? NaN : probability,
      speaker: extractLabel(jsonWord, fields.speaker, vendor),
      channel: toChannelName(extractLabel(jsonWord, fields.channel, vendor), vendor),
      isSound: fields.isExcluded?.(jsonWord),
    };
  });
}

/** The words of an item that has several divide its time equally. */
function createPieces(
  text: string,
  strings: readonly (Cell | undefined)[],
  attributes: readonly WordAttributes[],
  vendor: VendorSchema,
  hasPieces: boolean,
): WordPiece[] {
  const pieces: WordPiece[] = [];
  let previousValue = ' ';
  strings.forEach((string, index) => {
    if (!string || vendor.word?.skip?.test(string.value)) {
      return;
    }
    const { value } = string;
    const continuesWord = hasPieces
      ? !/\s/.test(previousValue.slice(-1) + value.slice(0, 1)) &&
        !isUnspacedBoundary(previousValue, value)
      : LEADING_MARK.test(value) ||
        (vendor.hasPunctuationItems === true && PUNCTUATION.test(value));
    previousValue = value || previousValue;
    const { beginSeconds, endSeconds, confidence, speaker, channel, isSound } = attributes[index];
    const words = splitJsonString(text, stripSuffix(text, string, vendor.word?.suffix));
    const wordSeconds = (endSeconds - beginSeconds) / words.length;
    words.forEach((word, wordIndex) => {
      const isLast = wordIndex === words.length - 1;
      pieces.push({
        word,
        beginSeconds: beginSeconds + (wordIndex * wordSeconds || 0),
        endSeconds: isLast ? endSeconds : beginSeconds + (wordIndex + 1) * wordSeconds,
        confidence,
        speaker,
        channel,
        isSound,
        continuesWord: continuesWord && wordIndex === 0,
      });
    });
  });
  return pieces;
}

function stripSuffix(text: string, string: Cell, suffix: RegExp | undefined): Cell {
  const suffixStart = suffix ? string.value.search(suffix) : -1;
  return suffixStart < 0 ? string : sliceJsonString(text, string, [0, suffixStart])[0];
}

function joinPieces(pieces: readonly WordPiece[]): WordItem[] {
  const groups: WordPiece[][] = [];
  for (const piece of pieces) {
    if (piece.continuesWord && groups.length > 0) {
      groups[groups.length - 1].push(piece);
    } else {
      groups.push([piece]);
    }
  }
  return groups.map((group) =>
    group.length > 1 ? mergePieces(group, concatenatePieces(group)) : group[0],
  );
}
