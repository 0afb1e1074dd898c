import { Lazy } from '../../base/lazy.ts';
import { getStem } from '../../formats/fileNames.ts';
import { sampleWrittenWords } from '../../text/language/detectLanguage.ts';
import { findLanguage } from '../../text/language/findLanguage.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import {
  findAudioSources,
  listSpokenWords,
  type AudioSource,
  type SpokenWord,
} from '../acoustics/audioSources.ts';
import type { EvidenceContext } from '../evidenceContext.ts';
import { findAudio, type AudioFile } from '../findAudio.ts';
import type { VerificationRequest } from './verifierFormat.ts';

export interface PlannedRequest {
  readonly request: VerificationRequest;
  /** For each text of `request`, its word in the transcript. */
  readonly words: readonly number[];
  readonly file: AudioFile;
}

/** With the padding on both sides, this fills Whisper's window of 30 s. */
const MAX_GROUP_SECONDS = 28;
const PADDING_SECONDS = 1;
/** A longer text is truncated, so that its tokens always fit into the decoder. */
const MAX_TEXT_LENGTH = 40;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}`;
const UNSPACED_START = new Lazy(() => new RegExp(`^\\p{P}*[${UNSPACED}]`, 'u'));
const UNSPACED_END = new Lazy(() => new RegExp(`[${UNSPACED}][\\p{M}\\p{P}]*$`, 'u'));
const PIECE = new Lazy(
  () => new RegExp(`\\p{P}*[${UNSPACED}][\\p{M}\\p{P}]*|[^${UNSPACED}]+`, 'gu'),
);
/** Such as `[noise]` or `<unk>`, which nobody says. */
const TAG = /^[[<].*[\]>]$/;

/** Divides the words of `transcript` that have audio into requests. Opens no audio file. */
export function planVerification(
  context: EvidenceContext,
  transcript: Transcript,
): PlannedRequest[] {
  const { list, sources } = transcript.entries;
  const mainLanguage = findLanguage(context, sampleWrittenWords(transcript));
  return findSources(context, transcript).flatMap(({ file, entriesByChannel }) =>
    [...entriesByChannel].flatMap(([channel, entries]) => {
      const bestEntries = entries.filter((entry) => !list?.ranks[entry]);
      const words = listSpokenWords(
        context,
        transcript,
        file,
        file.endSeconds ?? Infinity,
        bestEntries,
      ).filter(({ spelling }) => !TAG.test(spelling));
      const spellings = words.map(({ spelling }) => spelling);
      const language =
        transcript.languages?.[sources[entries[0]]] ||
        (findLanguage(context, spellings) ?? mainLanguage);
      return groupByTime(words, file).map((group): PlannedRequest => {
        const pieces = splitIntoTexts(group.words);
        const { beginSeconds, endSeconds } = group;
        const texts = pieces.map(({ text }) => text);
        return {
          request: { path: file.path, channel, beginSeconds, endSeconds, language, texts },
          words: pieces.map(({ word }) => word),
          file,
        };
      });
    }),
  );
}

/** The lines of `talk.txt` have no ids, and together transcribe `talk.wav`. */
function findSources(context: EvidenceContext, transcript: Transcript): AudioSource[] {
  const id = getStem(context.fileSystem.getBaseName(transcript.path));
  const file = transcript.keyType === 'line' ? findAudio(context, transcript, id) : undefined;
  const entries = [...transcript.entries.ids.keys()];
  return file
    ? [{ id, file, entriesByChannel: new Map([[undefined, entries]]) }]
    : findAudioSources(context, transcript);
}

interface WordGroup {
  readonly words: readonly SpokenWord[];
  readonly beginSeconds: number;
  readonly endSeconds: number;
}

/** Words that share their times stay together, so a group of untimed words has any duration. */
function groupByTime(words: readonly SpokenWord[], file: AudioFile): WordGroup[] {
  const groups: WordGroup[] = [];
  for (let first = 0; first < words.length;) {
    const end = findGroupEnd(words, first);
    const groupWords = words.slice(first, end);
    const begin = groupWords.reduce((min, word) => Math.min(min, word.beginSeconds), Infinity);
    const latest = groupWords.reduce((max, word) => Math.max(max, word.endSeconds), 0);
    const gapBefore = first > 0 ? begin - words[first - 1].endSeconds : Infinity;
    const gapAfter = end < words.length ? words[end].beginSeconds - latest : Infinity;
    groups.push({
      words: groupWords,
      beginSeconds: Math.max(file.offsetSeconds, begin - computePadding(gapBefore)),
      endSeconds: Math.min(file.endSeconds ?? Infinity, latest + computePadding(gapAfter)),
    });
    first = end;
  }
  return groups;
}

function computePadding(gapSeconds: number): number {
  return Math.max(0, Math.min(PADDING_SECONDS, gapSeconds / 2));
}

/** Ends the group at the longest pause in the second half of its window. */
function findGroupEnd(words: readonly SpokenWord[], first: number): number {
  const { beginSeconds } = words[first];
  let best: { end: number; priority: number } | undefined;
  for (let index = first + 1; index < words.length; index++) {
    const [previous, word] = [words[index - 1], words[index]];
    if (word.beginSeconds === previous.beginSeconds && word.endSeconds === previous.endSeconds) {
      continue;
    }
    const isBeforeWindow = word.beginSeconds < beginSeconds - PADDING_SECONDS;
    if (isBeforeWindow) {
      return index;
    }
    const isInSecondHalf = word.beginSeconds - beginSeconds > MAX_GROUP_SECONDS / 2;
    const priority = isInSecondHalf ? word.beginSeconds - previous.endSeconds : -Infinity;
    best = !best || priority >= best.priority ? { end: index, priority } : best;
    if (Math.max(word.endSeconds, previous.endSeconds) - beginSeconds > MAX_GROUP_SECONDS) {
      return best.end;
    }
  }
  return words.length;
}

function splitIntoTexts(words: readonly SpokenWord[]): { word: number; text: string }[] {
  // Whisper rarely writes in capitals, and has few tokens for them.
  const isUpperCase = !words.some(({ spelling }) => /\p{Ll}/u.test(spelling));
  return words.flatMap(({ word, spelling }, index) => {
    const isJoined =
      UNSPACED_START.value.test(spelling) &&
      (index === 0 || UNSPACED_END.value.test(words[index - 1].spelling));
    const written = (isUpperCase ? spelling.toLowerCase() : spelling).normalize();
    return (written.match(PIECE.value) ?? []).map((piece, pieceIndex) => ({
      word,
      text:
        (pieceIndex > 0 || isJoined ? '' : ' ') + piece.slice(0, MAX_TEXT_LENGTH).toWellFormed(),
    }));
  });
}
