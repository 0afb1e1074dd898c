import type { Transcript } from '../../transcript/transcript.ts';
import type { EntryDetails, TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { getRecordingId } from '../fileNames.ts';
import type { Format } from '../format.ts';
import { detectVendor } from '../json/detectVendor.ts';
import { extractWordItems } from '../json/hypothesisWords.ts';
import { JsonObject, startsWithJson, type Json } from '../json/jsonDocuments.ts';
import { findNumber } from '../json/jsonPath.ts';
import { addJsonWord } from '../json/jsonWords.ts';
import type { VendorSegment } from '../json/segmentOrder.ts';
import { parseRecording } from '../json/vendorRecording.ts';
import type { TimeSpan, WordItem } from '../json/wordItems.ts';
import { createListFromRepeatedIds } from '../nbest/nbestRanks.ts';

const SEGMENT_FEATURE_KEYS = ['avg_logprob', 'no_speech_prob', 'compression_ratio'];

/** What a recogniser or a cloud service writes for one recording. */
export const vendorJsonFormat: Format = {
  name: 'json',
  matchesSample: ({ source }) => startsWithJson(source.text) && detectVendor(source) !== undefined,
  hasAlternatives: ({ keyType }) => keyType === 'id',
  read: (builder, { part }) =>
    part === 'alternatives' ? readAlternatives(builder) : readBestHypotheses(builder),
};

/** What is kept of a segment once its words are added, so that its file's JSON can be freed. */
interface SegmentMetadata extends TimeSpan, Pick<VendorSegment, 'channel' | 'speaker'> {
  readonly features: readonly number[];
}

function addItems(builder: TranscriptBuilder, items: readonly WordItem[]): void {
  const { words } = builder;
  for (const { word, beginSeconds, endSeconds, confidence, speaker } of items) {
    addJsonWord(builder, word);
    words.distributeTiming(words.count - 1, beginSeconds, endSeconds, confidence);
    words.speakers.fill(speaker, words.count - 1, words.count);
  }
}

function addEntry(builder: TranscriptBuilder, id: string, value: Json): void {
  const start = value instanceof JsonObject ? value.start : 0;
  builder.addEntry(id, start, start);
}

function readBestHypotheses(builder: TranscriptBuilder): Transcript {
  const segmentMetadata: SegmentMetadata[] = [];
  let name = vendorJsonFormat.name;
  let recognizer: string | undefined;
  const languages: string[] = [];
  let hasAlternatives = false;
  builder.forEachSource((source) => {
    const { vendor, segments, language } = parseRecording(source);
    const id = getRecordingId(source.path);
    languages.push(language);
    // A result without speech may match another vendor's schema.
    if (recognizer === undefined || segments[0].bestItems.length > 0) {
      name = `${vendor.name} json`;
      recognizer = vendor.name.split(/[ .]/)[0];
    }
    for (const segment of segments) {
      addEntry(builder, id, segment.value);
      addItems(builder, segment.bestItems);
      segmentMetadata.push(extractSegmentMetadata(segment));
    }
    hasAlternatives ||= segments.some(({ hypotheses }) => hypotheses.length > 1);
  });
  const transcript = {
    ...builder.finishNamedByFile(name, createEntryDetails(segmentMetadata)),
    recognizer,
    ...(languages.some(Boolean) && { languages }),
  };
  // Alternatives are listed for whole recordings, so those must be the utterances.
  return hasAlternatives ? { ...transcript, keyType: 'id' } : transcript;
}

function extractSegmentMetadata({
  value,
  beginSeconds,
  endSeconds,
  channel,
  speaker,
}: VendorSegment): SegmentMetadata {
  const features = SEGMENT_FEATURE_KEYS.map((key) => findNumber(value, key));
  return { beginSeconds, endSeconds, channel, speaker, features };
}

function createEntryDetails(segments: readonly SegmentMetadata[]): EntryDetails {
  const [averageLogProbability, noSpeechProbability, compressionRatio] = SEGMENT_FEATURE_KEYS.map(
    (_, keyIndex) => Float64Array.from(segments, ({ features }) => features[keyIndex]),
  );
  const channels = segments.map(({ channel }) => channel || '1');
  const segmentFeatures = { averageLogProbability, noSpeechProbability, compressionRatio };
  return {
    beginSeconds: Float64Array.from(segments, (segment) => segment.beginSeconds),
    endSeconds: Float64Array.from(segments, (segment) => segment.endSeconds),
    ...(channels.some((channel) => channel !== '1') && { channels }),
    ...(segments.some(({ speaker }) => speaker) && {
      speakers: segments.map(({ speaker }) => speaker),
    }),
    ...(averageLogProbability.some(Number.isFinite) && { segmentFeatures }),
  };
}

/** A recording's entry of rank n joins each segment's nth hypothesis, or its best if it has fewer. */
function readAlternatives(builder: TranscriptBuilder): Transcript {
  builder.forEachSource((source) => {
    const { vendor, segments } = parseRecording(source);
    const maxHypothesisCount = segments.reduce(
      (max, { hypotheses }) => Math.max(max, hypotheses.length),
      1,
    );
    for (let rank = 0; rank < maxHypothesisCount; rank++) {
      addEntry(builder, getRecordingId(source.path), segments[0].hypotheses[rank] ?? null);
      for (const { hypotheses, bestItems } of segments) {
        addItems(
          builder,
          rank > 0 && rank < hypotheses.length
            ? extractWordItems(source.text, hypotheses[rank], vendor)
            : bestItems,
        );
      }
    }
  });
  return {
    ...builder.finish(vendorJsonFormat.name, 'id', {
      list: createListFromRepeatedIds(builder.ids),
    }),
    isNamedByFile: true,
  };
}
