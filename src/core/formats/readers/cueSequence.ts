/** WhisperX and Whisper underline the current word; stable-ts colours it. */
const HIGHLIGHT_TAG = /<(?:u|b|font|c)[\s.>]/i;

export interface CaptionLine {
  readonly text: string;
  readonly start: number;
  readonly startsBlock: boolean;
}

export interface Cue {
  readonly start: number;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  readonly lines: CaptionLine[];
}

/** Puts `cues` in spoken order, and removes the text that is only displayed again. */
export function toSpokenCues(cues: readonly Cue[]): Cue[] {
  const sortedCues = offsetRestartedTimes(cues).sort(
    (first, second) => first.beginSeconds - second.beginSeconds,
  );
  return mergeHighlightCues(removeRollUpLines(sortedCues));
}

/**
 * The captions of consecutive chunks, once concatenated, each begin near zero. Unlike a cue that is
 * only out of order, such a cue overlaps the first of the chunk before it.
 */
function offsetRestartedTimes(cues: readonly Cue[]): Cue[] {
  let offsetSeconds = 0;
  let chunkStart = cues[0];
  return cues.map((cue, index) => {
    const previous = cues[Math.max(0, index - 1)];
    const overlapsChunkStart =
      cue.beginSeconds < chunkStart.endSeconds && cue.endSeconds > chunkStart.beginSeconds;
    if (
      overlapsChunkStart &&
      2 * cue.beginSeconds < previous.beginSeconds &&
      previous !== chunkStart
    ) {
      offsetSeconds += previous.endSeconds;
      chunkStart = cue;
    }
    const beginSeconds = cue.beginSeconds + offsetSeconds;
    return { ...cue, beginSeconds, endSeconds: cue.endSeconds + offsetSeconds };
  });
}

function stripTags(text: string): string {
  return text.replace(/<[^<>]*>/g, '');
}

/**
 * With highlighted words, a caption is written once for each word and for each pause. A highlight
 * that does not advance means that the words were spoken again.
 */
function mergeHighlightCues(cues: readonly Cue[]): Cue[] {
  const mergedCues: Cue[] = [];
  let previousText = '';
  let lastHighlightOffset = -1;
  for (const cue of cues) {
    const markedText = cue.lines.map(({ text }) => text).join(' ');
    const text = stripTags(markedText).replace(/\s+/g, '');
    const highlightOffset = markedText.search(HIGHLIGHT_TAG);
    const continuesCaption =
      highlightOffset < 0 ? lastHighlightOffset >= 0 : highlightOffset > lastHighlightOffset;
    const previous = mergedCues.at(-1);
    if (previous && continuesCaption && text === previousText) {
      mergedCues[mergedCues.length - 1] = { ...previous, endSeconds: cue.endSeconds };
      lastHighlightOffset = Math.max(lastHighlightOffset, highlightOffset);
    } else {
      mergedCues.push(cue);
      lastHighlightOffset = highlightOffset;
    }
    previousText = text;
  }
  return mergedCues;
}

/** YouTube's automatic captions, like television's, show each line again above the next. */
function removeRollUpLines(cues: Cue[]): Cue[] {
  const repeatsLastLine = ({ lines }: Cue, index: number): boolean => {
    const lastLine = cues[index - 1]?.lines.at(-1);
    return lines.length > 0 && !!lastLine && stripTags(lines[0].text) === stripTags(lastLine.text);
  };
  const repeatingCues = cues.filter(repeatsLastLine);
  const scrollingCues = repeatingCues.filter((cue) => cue.lines.length > 1);
  const isRollUp =
    2 * repeatingCues.length > cues.length && 4 * scrollingCues.length >= cues.length;
  return cues.map((cue, index) =>
    isRollUp && repeatsLastLine(cue, index) ? { ...cue, lines: cue.lines.slice(1) } : cue,
  );
}
