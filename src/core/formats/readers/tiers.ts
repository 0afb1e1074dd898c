import type { Source } from '../../base/source.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { getRecordingId } from '../fileNames.ts';
import type { Format } from '../format.ts';
import { buildFromSegments, createEmptySegment, type SpeakerSegment } from './speakerSegments.ts';

/** The Montreal Forced Aligner names its tiers `words`, or `Ann - words`. */
const WORD_TIER_NAME = /^(?:(.+?)(?: - |[-_]))?(?:words?|ORT-MAU)$/i;
const NON_SPEECH_TIER_NAME =
  /(^|[^a-z])(phones?|phonemes?|syllables?|tones?|MAU|KAN|notes?|comments?|translations?|gloss(es)?|gestures?|noises?)$/i;
const PAUSE_LABEL = /^(sil|sp|spn|<eps>|<p:>)$/;
const WORD_OR_TAG = /<\/?([a-z][\w-]*)\s*\/?>|(?:(?!<\/?[a-z][\w-]*\s*\/?>)\S)+/gi;

export interface Annotation {
  readonly beginSeconds: number;
  readonly endSeconds: number;
  /** The source offsets of its text. */
  readonly start: number;
  readonly end: number;
}

/** One row of time-aligned annotations, which is usually a speaker's. */
export interface Tier {
  readonly name: string;
  readonly start: number;
  readonly speaker?: string;
  /** Whether it marks points in time, or describes another tier. */
  readonly isAuxiliary: boolean;
  readonly annotations: readonly Annotation[];
}

export interface TierSyntax extends Pick<Format, 'name' | 'matchesSample'> {
  parseTiers(source: Source): Tier[];
  /** Decodes the escapes of one word. */
  decodeWord(rawWord: string): string;
}

/** Each file is a recording, and each annotation of a speech tier is a segment. */
export function createTierFormat(syntax: TierSyntax): Format {
  return {
    name: syntax.name,
    matchesSample: syntax.matchesSample,
    read(builder) {
      const segmentLists: SpeakerSegment[][] = [];
      builder.forEachSource((source) => {
        const tiers = selectSpeechTiers(builder, source, syntax.parseTiers(source));
        const segments = tiers.flatMap((tier) => createSegments(builder, syntax, tier));
        const emptySegment = createEmptySegment(getRecordingId(source.path), builder.sourceIndex);
        segmentLists.push(segments.length > 0 ? segments : [emptySegment]);
      });
      return {
        ...buildFromSegments(builder, syntax.name, segmentLists.flat()),
        isNamedByFile: true,
      };
    },
  };
}

/** Where a file has tiers of single words, its other tiers would repeat them. */
function selectSpeechTiers(builder: TranscriptBuilder, { text }: Source, allTiers: Tier[]): Tier[] {
  const tiers = allTiers
    .map((tier) => ({
      ...tier,
      annotations: tier.annotations.filter(
        ({ start, end }) => text.slice(start, end).trim() !== '',
      ),
    }))
    .filter(({ annotations }) => annotations.length > 0);
  const isWordTier = ({ name, isAuxiliary }: Tier): boolean =>
    !isAuxiliary && WORD_TIER_NAME.test(name);
  const isSpeakerTier = ({ name, isAuxiliary }: Tier): boolean =>
    !isAuxiliary && !NON_SPEECH_TIER_NAME.test(name);
  const isSpeech = tiers.some(isWordTier) ? isWordTier : isSpeakerTier;
  for (const { name, start } of tiers.filter((tier) => !isSpeech(tier))) {
    builder.addWarning(
      start,
      start,
      `The tier "${name}" is not a speaker's words, and is left out.`,
    );
  }
  return tiers.filter(isSpeech);
}

function createSegments(
  builder: TranscriptBuilder,
  syntax: TierSyntax,
  tier: Tier,
): SpeakerSegment[] {
  const { sourceIndex } = builder;
  const { path, text } = builder.sources[sourceIndex];
  const wordTierName = WORD_TIER_NAME.exec(tier.name);
  const speaker = tier.speaker || (wordTierName ? (wordTierName.at(1) ?? '') : tier.name);
  const recording = getRecordingId(path);
  const runs = wordTierName
    ? [tier.annotations]
    : tier.annotations.map((annotation) => [annotation]);
  const addTimedWords = ({ start, end, beginSeconds, endSeconds }: Annotation): void => {
    const firstWord = builder.words.count;
    if (!PAUSE_LABEL.test(text.slice(start, end))) {
      addAnnotationWords(builder, syntax, start, end);
      builder.words.distributeTiming(firstWord, beginSeconds, endSeconds, NaN);
    }
  };
  const addUntimedWords = ({ start, end }: Annotation): void => {
    const firstWord = builder.words.count;
    addAnnotationWords(builder, syntax, start, end);
    builder.words.distributeTiming(firstWord, NaN, NaN, NaN);
  };
  return runs.map((run) => ({
    recording,
    sourceIndex,
    speaker,
    start: run[0].start,
    beginSeconds: run[0].beginSeconds,
    endSeconds: run[run.length - 1].endSeconds,
    addWords: () => run.forEach(wordTierName ? addTimedWords : addUntimedWords),
  }));
}

/**
 * Transcribers' markup, such as `<UNSURE>so</UNSURE>` and `<UNIN/>`, is not speech. An unpaired tag
 * such as `<unk>` is left to normalisation.
 */
function addAnnotationWords(
  builder: TranscriptBuilder,
  syntax: TierSyntax,
  start: number,
  end: number,
): void {
  const text = builder.sources[builder.sourceIndex].text.slice(start, end);
  for (const { index, 0: token, 1: tagName } of text.matchAll(WORD_OR_TAG)) {
    if (!tagName || !(token.includes('/') || text.includes(`</${tagName}>`))) {
      const id = builder.vocabulary.intern(syntax.decodeWord(token));
      builder.words.add(id, start + index, start + index + token.length);
    }
  }
}
