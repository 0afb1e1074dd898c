// Credits and sign-offs, which models trained on subtitled videos output during silence. The
// patterns match the lower-case letters and digits of a whole segment, without spaces.

const CREDIT_PATTERNS_BY_LANGUAGE = {
  any: ['.*amaraorg.*'],
  ar: ['اشتركوافيالقناة', 'شكراعلىالمشاهدة', 'شكراللمشاهدة', 'ترجمةنانسيقنقر'],
  de: ['untertitel(ung)?(imauftrag)?(des|der|von).+', '(vielendank|danke)fürs(zuschauen|zusehen)'],
  en: [
    'thanks?(you)?((so|very)much)?forwatching',
    '(please)?(likeand)?subscribe(to(my|the|our)channel)?',
    '(subtitles|captions|transcription|transcribed)by.{1,40}',
  ],
  es: [
    'subtítulos(realizados|creados|hechos)?por.+',
    'graciasporver(elv[ií]deo)?',
    'suscríbete(alcanal)?',
  ],
  fr: [
    'soustitr(es|age)(réalisés?|faits?)?(par|société|st\\d).+',
    'mercidavoirregardé(cettevidéo)?',
  ],
  it: [
    'sottotitoli(creati|erevisione)?(acuradi|dalla|di).+',
    'grazie(atutti)?per(lavisione|averguardato(ilvideo)?)',
  ],
  ja: [
    '(最後まで)?ご視聴(いただき|頂き)?(まして)?(誠に)?ありがとうございま(した|す)',
    'チャンネル登録.*お願い.*',
  ],
  ko: [
    '(오늘도)?(영상을?)?(끝까지)?시청해주셔서감사합니다',
    '구독과?좋아요.*',
    '[mk]b[cs]뉴스.{2,4}입니다',
  ],
  nl: ['ondertitel(s|d|ing)(ingediend)?door.+', 'bedanktvoorhetkijken'],
  pl: ['napisy(stworzone|wykonane)przez.+', 'dzięk(uję|i)za(oglądanie|obejrzenie)'],
  pt: ['legendas?(pela|por).+', 'obrigad[oa]porassistir(em)?'],
  ru: [
    'субтитры(сделал|создавал|подготовил|добавил).+',
    'редакторсубтитров.+',
    'продолжениеследует',
    'спасибозапросмотр',
  ],
  tr: ['altyazımk', 'izlediğiniziçinteşekkür(ler|ederim)'],
  zh: [
    '(中文)?字幕(由.+提供|志愿者.+|by.+)',
    '[谢謝感][谢謝](大家|您的)?(观看|觀看|收看)',
    '[请請]不吝[点點][赞贊].*',
  ],
};

const CREDIT_PATTERN = new RegExp(
  `^(${Object.values(CREDIT_PATTERNS_BY_LANGUAGE).flat().join('|')})$`,
);
const MAX_CREDIT_WORDS = 10;
/** In a script without spaces, each character is a token. */
const MAX_CREDIT_CHARACTERS = 40;

/** Whether `tokens`, which are all those of a segment, are only a credit. */
export function isSubtitleCredit(tokens: Int32Array, spellings: readonly string[]): boolean {
  const startsWithCharacter = spellings[tokens[0]].length === 1;
  if (tokens.length > (startsWithCharacter ? MAX_CREDIT_CHARACTERS : MAX_CREDIT_WORDS)) {
    return false;
  }
  const text = Array.from(tokens, (token) => spellings[token]).join('');
  return CREDIT_PATTERN.test(text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''));
}
