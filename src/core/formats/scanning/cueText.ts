import { characterEntitiesHtml4 } from 'character-entities-html4';
import { Lazy } from '../../base/lazy.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';

/** Styles and times within a line. Other angle brackets, as in `<unk>`, are left to normalisation. */
const TAG = String.raw`</?(?:[biucv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}`;
const TAGS = RegExp(TAG, 'gi');
/** Captions that were converted from ASS keep its line break, `\N`. */
const ESCAPED_SPACE = String.raw`&nbsp;|\\N`;
const SPACE_TOKEN = RegExp(`^(?:${ESCAPED_SPACE})$`, 'i');
const TOKEN = RegExp(String.raw`(?:(?!${TAG}|${ESCAPED_SPACE})\S)+|${TAG}|${ESCAPED_SPACE}`, 'gi');
/** WebVTT's voice, the labels of WhisperX and whisper.cpp, and the marks for a change of speaker. */
const SPEAKER =
  /^\s*(?:<v(?:\.[^\s<>]*)?\s+([^<>]*)>|\[([^[\]]+)\]:|\((speaker \S+)\)|(SPEAKER[_ ]?(?:\d+|[a-z])):|(?:>>|&gt;&gt;|-)(?=\s))/i;
const ENTITY = /&(?:#(\d{1,6})|#x([\da-f]{1,5})|([a-z][a-z\d]{1,7}));/gi;
/** The directional marks `lrm` and `rlm` decode to an empty string. */
const NAMED_ENTITIES = new Lazy(
  () => new Map(Object.entries({ ...characterEntitiesHtml4, apos: "'", lrm: '', rlm: '' })),
);

/** Removes the tags from part of a cue's text, and decodes its character references. */
export function decodeCueText(rawText: string): string {
  return decodeCharacterReferences(rawText.replace(TAGS, ''));
}

export function decodeCharacterReferences(rawText: string): string {
  return rawText.replace(ENTITY, (entity, decimal?: string, hex?: string, name?: string) =>
    name
      ? (NAMED_ENTITIES.value.get(name) ?? NAMED_ENTITIES.value.get(name.toLowerCase()) ?? entity)
      : String.fromCodePoint(Number(decimal ?? `0x${hex}`)),
  );
}

/**
 * Adds the words of a cue's line that begins at `offset`. Returns the line's speaker, if it names
 * one.
 */
export function addCueWords(
  builder: TranscriptBuilder,
  line: string,
  offset: number,
): string | undefined {
  const [label = '', ...names] = SPEAKER.exec(line) ?? [];
  const spans: { start: number; end: number }[] = [];
  let previousEnd = -1;
  for (const { index, 0: token } of line.slice(label.length).matchAll(TOKEN)) {
    const start = label.length + index;
    const end = start + token.length;
    if (token.replace(TAGS, '') === '') {
      // A tag within a word does not end it.
      previousEnd = previousEnd === start ? end : -1;
    } else if (!SPACE_TOKEN.test(token)) {
      spans.push({ start: previousEnd === start ? (spans.pop()?.start ?? start) : start, end });
      previousEnd = end;
    }
  }
  for (const { start, end } of spans) {
    const word = decodeCueText(line.slice(start, end));
    if (word !== '') {
      builder.words.add(builder.vocabulary.intern(word), offset + start, offset + end);
    }
  }
  return names.find(Boolean);
}
