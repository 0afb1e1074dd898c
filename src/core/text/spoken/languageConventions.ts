export type Replacement = readonly [pattern: RegExp, replacement: string];

/** What neither n2words nor `Intl` has for a language. Both sides of a comparison get all of it. */
export interface LanguageConventions {
  /** Applied to each token: optional letter forms, fillers, and variants of number names. */
  readonly variants?: readonly Replacement[];
  /** Equivalent phrases, as `from words = to words, ...`. */
  readonly phrases?: string;
  /** A word for the decimal separator that is used beside the one of n2words. */
  readonly decimalWord?: string;
  /** The reading of `%`, with `#` for the number, where `Intl` has only the sign. */
  readonly percent?: string;
  /** The letters after the digits of an ordinal, as a pattern. */
  readonly ordinalSuffix?: string;
}

const ALEF_FORMS: Replacement = [/[آأإٱ]/g, 'ا'];
const PERSIAN_LETTERS: Replacement[] = [ALEF_FORMS, [/[يى]/g, 'ی'], [/ك/g, 'ک']];

export const LANGUAGE_CONVENTIONS: Readonly<Record<string, LanguageConventions | undefined>> = {
  ar: { variants: [ALEF_FORMS, [/مائ(?=ة|تان)/g, 'مئ']], percent: '# بالمئة' },
  de: {
    variants: [
      [/^(ä+h+m*|ö+h+m*|ehm)$/, ''],
      [/(?<=^|tausend)ein(?=hundert)|^ein(?=tausend)/g, ''],
      [/(?<=hundert|tausend)und(?=\p{L}{3})/u, ''],
      [/^zwo$/, 'zwei'],
    ],
  },
  es: {
    variants: [
      [/^(e+h+m*|em+)$/, ''],
      [/^veinti(ún|una)$/, 'veintiuno'],
    ],
    phrases: 'y un mil = y uno mil, por cien = por ciento',
    decimalWord: 'coma',
    ordinalSuffix: 'º',
  },
  fa: { variants: PERSIAN_LETTERS, phrases: 'هزار و = هزار, میلیون و = میلیون' },
  fr: {
    variants: [
      [/^h?e+u+h+$/, ''],
      [/œ/g, 'oe'],
      [/æ/g, 'ae'],
    ],
    phrases: 'pourcent = pour cent, pourcents = pour cent, quatre vingts = quatre vingt',
    ordinalSuffix: 'er|e|[èe]me',
  },
  he: {
    variants: [
      [/^(ו?)שלוש$/, '$1שלש'],
      [/^(ו?)שתיים$/, '$1שתים'],
    ],
  },
  hi: {
    variants: [
      [/^पांच$/, 'पाँच'],
      [/^हजार$/, 'हज\u093cार'],
    ],
  },
  id: { phrases: 'minus = min, sejuta = satu juta' },
  it: { variants: [[/^e+hm+$/, '']], phrases: 'per cento = percento', ordinalSuffix: 'º' },
  ja: {
    variants: [
      [/えー+っ?と|えっと/g, ''],
      [/(?<![一二三四五六七八九十])一(?=[百千])/g, ''],
    ],
  },
  ko: {
    variants: [
      [
        /^([일이삼사오육칠팔구십백천만억]*[십백천][일이삼사오육칠팔구만억]*)(?=[년월명개원분초번층세퍼])/,
        '$1 ',
      ],
    ],
    percent: '# 퍼센트',
  },
  nl: {
    variants: [
      [/^(u+h+m*|e+h+m*)$/, ''],
      [/^één/, 'een'],
      [
        /(?<=honderd|duizend)(?=een|twe|drie|dert|vier|veer|vijf|zes|zeven|acht|tacht|negen|tien|elf|twa|twin)/g,
        ' ',
      ],
    ],
    ordinalSuffix: 'e|de|ste',
  },
  pl: { variants: [[/^(y{2,}|e{3,})$/, '']] },
  pt: {
    variants: [
      [/^deze(?=sseis$|ssete$|nove$)/, 'deza'],
      [/^quatorze$/, 'catorze'],
      [/^quilô/, 'quiló'],
    ],
    ordinalSuffix: 'º',
  },
  ru: {
    variants: [
      [/^э+м*$/, ''],
      [/ё/g, 'е'],
      [/^нуль$/, 'ноль'],
    ],
    phrases: 'одна тысяча = тысяча, один миллион = миллион',
  },
  th: { variants: [[/เปอร์เซ็นท์|เปอร์เซนต์/g, 'เปอร์เซ็นต์']] },
  ur: { variants: PERSIAN_LETTERS },
  vi: {
    phrases: 'ngàn = nghìn, trăm linh = trăm lẻ, mươi tư = mươi bốn, tỉ = tỷ',
    percent: '# phần trăm',
  },
  zh: {
    variants: [
      [/呃/g, ''],
      [/〇/g, '零'],
      [/[两兩]/g, '二'],
      [/萬/g, '万'],
      [/億/g, '亿'],
      [/(?<=[零一二三四五六七八九十百千])點/g, '点'],
      [/負(?=[零一二三四五六七八九十])/g, '负'],
    ],
    percent: '百分之#',
  },
};
