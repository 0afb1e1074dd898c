import { splitWords } from '../phraseTable.ts';
import type { PhraseRule } from '../stages/phraseStage.ts';

/** An annotation contains at least one of these stems, in any inflection. */
const EVENT_STEMS = `laugh laughter chuckl cough sigh sniff gasp yawn sneez exhal inhal scoff throat smack
  cry hum whistl sing applau clap cheer music jingle noise sound static click beep bleep buzz buzzer
  ring vibrat rustl silence pause audio mut unk inaudible unintelligible unclear indistinct speech
  crosstalk voice affirmative foreign language censor redact expletive speaker interviewer reporter`;

/** The only other stems that an annotation may contain. */
const QUALIFIER_STEMS = `background both clear lip crowd audience play upbeat gentle instrumental intro outro
  on hold phone paper effect human blank no end of cut out off drop skip speak spoken in native
  unknown unidentified male female name`;

const MAX_ANNOTATION_WORDS = 6;
const OPENING_BRACKET = /[([<（［＜]/;
const BRACKETED_TEXT =
  /\([^()[\]<>]*\)|\[[^()[\]<>]*\]|<[^()[\]<>]*>|（[^（）]*）|［[^［］]*］|＜[^＜＞]*＞/g;

const createInflectionPattern = (stems: string): RegExp =>
  new RegExp(`^(${splitWords(stems).join('|')})(e|e?s|se|ed|[mpd]?ing)?$`);

/** Removes `[laughter]` and `(phone ringing)`. Other words in brackets were spoken, and stay. */
export function createAnnotationRule(): PhraseRule {
  const eventPattern = createInflectionPattern(EVENT_STEMS);
  const qualifierPattern = createInflectionPattern(QUALIFIER_STEMS);
  const isAnnotation = (body: string): boolean => {
    const words = body.trim().split(/[\s_-]+/);
    const isKnown = words.every((word) => eventPattern.test(word) || qualifierPattern.test(word));
    return (
      (isKnown && words.some((word) => eventPattern.test(word))) ||
      /^(spk:\d+|\|endoftext\|)$/.test(body)
    );
  };
  return {
    isTrigger: (word) => OPENING_BRACKET.test(word),
    rewrite: (getWord) => {
      let text = getWord(0);
      let length = 1;
      while (
        OPENING_BRACKET.test(text.replace(BRACKETED_TEXT, '')) &&
        length < MAX_ANNOTATION_WORDS &&
        getWord(length)
      ) {
        text += ` ${getWord(length++)}`;
      }
      const spoken = text.replace(BRACKETED_TEXT, (match) =>
        isAnnotation(match.slice(1, -1)) ? ' ' : match,
      );
      return spoken === text ? undefined : { length, words: splitWords(spoken) };
    },
  };
}
