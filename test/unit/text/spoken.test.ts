import assert from 'node:assert/strict';
import { createTestEvaluation, getErrorFraction } from '../../support/createTestEvaluation.ts';
import { normalizeLines } from '../../support/normalizeLines.ts';

/** By language, groups of forms that compare equal. */
const EQUAL_FORMS = {
  de: [
    '21 | einundzwanzig',
    '1.250,5 | 1250,5 | tausendzweihundertfünfzig Komma fünf',
    '3,25 | drei Komma zwei fünf | drei Komma fünfundzwanzig | 3.25',
    '1984 | neunzehnhundertvierundachtzig',
    '105 | hundertfünf | einhundertundfünf',
    '-5 °C | minus fünf Grad Celsius',
    '10% | 10 % | zehn Prozent',
    '5 € | €5 | fünf Euro',
    '$20 | zwanzig Dollar',
    '80km | achtzig Kilometer',
    'Er kommt, ähm, um 8:00 | er kommt um acht',
  ],
  fr: [
    '21 | vingt et un | vingt-et-un',
    '10 % | 10\u202f% | dix pour cent',
    '800 000 | 800\u202f000 | huit cent mille',
    '1 250,5 | 1.250,5 | mille deux cent cinquante virgule cinq',
    'cœur | coeur',
    '10ème | dixième',
  ],
  'fr-BE': ['70 | septante'],
  es: ['21 | veintiuno', '1.250,5 | mil doscientos cincuenta coma cinco', '10 % | diez por ciento'],
  'es-MX': ['1,250.5 | mil doscientos cincuenta punto cinco'],
  pt: ['21 | vinte e um', '16 | dezesseis | dezasseis', '10% | dez por cento'],
  it: ['21 | ventuno', '10% | dieci per cento', '1.250,5 | milleduecentocinquanta virgola cinque'],
  nl: ['21 | eenentwintig', '2020 | tweeduizend twintig | tweeduizendtwintig', '1 | één'],
  pl: ['21 | dwadzieścia jeden', '10% | dziesięć procent'],
  ru: ['21 | двадцать один', '2% | два процента', '1200 | тысяча двести', 'ёлка | елка'],
  tr: ['21 | yirmi bir', '%10 | yüzde on', 'İKİ | iki | 2', 'KIRK | kırk | 40'],
  id: ['21 | dua puluh satu', '10% | sepuluh persen'],
  vi: ['21 | hai mươi mốt', '10% | mười phần trăm', '2000 | hai ngàn'],
  zh: [
    '120 | 一百二十 | １２０',
    '12 | 十二',
    '2020年 | 2020 年 | 二〇二〇年 | 二零二零年',
    '约20%的水 | 约百分之二十的水',
    '2000人 | 两千人',
    '气温-3.5度 | 气温负三点五度',
    '80萬 | 八十万',
  ],
  'zh-Hans': ['盟軍攻入法國 | 盟军攻入法国'],
  'zh-Hant': ['120個國家 | 一百二十个国家'],
  ja: [
    '120 | 百二十 | 一百二十',
    '2020年 | 二〇二〇年 | 二千二十年',
    'ｶﾞｲﾄﾞ | ガイド',
    '10000 | 一万',
  ],
  ko: ['120 | 백이십', '120명 | 백이십 명 | 백이십명', '10% | 십 퍼센트'],
  th: ['120 | ๑๒๐ | หนึ่งร้อยยี่สิบ', '20% | ยี่สิบเปอร์เซ็นต์'],
  ar: ['١٢ | 12 | اثنا عشر', 'ذَهَبَ | ذهب', 'أحمد إلى آخر | احمد الى اخر', '٣٫٥ | 3.5'],
  fa: ['۱۲ | ١٢ | 12 | دوازده', 'كِتاب | کتاب', '1100 | هزار و صد'],
  he: ['שָׁלוֹם | שלום', '3 | שלוש'],
  hi: ['१२ | 12 | बारह', '1,00,000 | एक लाख', '5 | पांच'],
};

/** By language, groups of forms that all differ. */
const DISTINCT_FORMS = {
  de: [
    '1.250 | 1,250 | 12,50 | -1.250 | 1.250 %',
    '3,05 | 3,5 | 35 | ,5',
    'schon | schön',
    '1/2 | 1 2',
  ],
  fr: ['20, 300 | 20 300', 'ou | où'],
  tr: ['ılık | ilik'],
  vi: ['ma | má | mà | mã'],
  hi: ['कम | काम | कमी'],
  th: ['ปา | ป่า | ปี'],
  zh: ['國 | 国', '102 | 120 | 12'],
};

function normalizeForms(forms: string[], language: string): string[] {
  return normalizeLines(forms, { normalize: 'spoken', language, unit: 'mixed' });
}

describe('spoken normalisation', () => {
  for (const [language, groups] of Object.entries(EQUAL_FORMS)) {
    it(`gives one result for equivalent forms in ${language}`, () => {
      for (const group of groups) {
        const results = normalizeForms(group.split(' | '), language);
        assert.equal(new Set(results).size, 1, `${group}: ${results.join(' | ')}`);
      }
    });

    it(`gives each value its own result in ${language}`, () => {
      const smallValues = Array.from({ length: 130 }, (_, value) => value);
      const largeValues = [1000, 1001, 1010, 1100, 1984, 2000, 10_000, 21_000, 20_001, 1e6, 1e9];
      const forms = [...smallValues, ...largeValues, -5, '007', '0.5', '1.05', '1.5', '1.15', '5%'];
      const results = normalizeForms(forms.map(String), language);
      assert.equal(new Set(results).size, forms.length);
      assert.doesNotMatch(results.join(' '), /\d|undefined/);
    });
  }

  for (const [language, groups] of Object.entries(DISTINCT_FORMS)) {
    it(`keeps different words and values apart in ${language}`, () => {
      for (const group of groups) {
        const results = normalizeForms(group.split(' | '), language);
        assert.equal(new Set(results).size, results.length, results.join(' | '));
      }
    });
  }

  it('equals english for English', () => {
    const lines = ["Um, Mr. Gray's paid $2.5M and it's 10% of that"];
    assert.deepEqual(
      normalizeLines(lines, { normalize: 'spoken' }),
      normalizeLines(lines, { normalize: 'english' }),
    );
  });
});

describe('the language of an evaluation', () => {
  const createFiles = (reference: string, hypothesis = reference) => ({
    'ref.trn': `${reference} (u)\n`,
    'hyp.trn': `${hypothesis} (u)\n`,
  });
  const PORTUGUESE = createFiles(
    'ela comprou um livro e um caderno',
    'ela comprou livro e caderno',
  );
  const getMessages = ({ problems }) => problems.map(({ message }) => message).join('\n');

  for (const [language, text] of Object.entries({
    en: 'please close the window before you leave',
    de: 'bitte schließen Sie das Fenster, bevor Sie gehen',
    fr: 'fermez la fenêtre avant de partir',
    id: 'tolong tutup jendela sebelum kamu pergi',
    ru: 'закройте окно перед уходом',
    ja: '出かける前に窓を閉めてください',
    zh: '请在离开之前把窗户关上好吗',
  })) {
    it(`is detected and stated for ${language}`, () => {
      const { settings } = createTestEvaluation(createFiles(text), { normalize: 'spoken' });
      assert.equal(settings.language, language);
    });
  }

  it('is taken from a file that states it', () => {
    const whisper = {
      language: 'nl',
      text: 'acht',
      segments: [{ start: 0, end: 1, text: 'acht' }],
    };
    const files = { 'ref.trn': '8 (hyp)\n', 'hyp.json': JSON.stringify(whisper) };
    const { settings } = createTestEvaluation(files, {
      normalize: 'spoken',
      systems: ['hyp.json'],
    });
    assert.equal(settings.language, 'nl');
  });

  it('replaces english by spoken for another language, with a warning', () => {
    assert.equal(getErrorFraction(PORTUGUESE, { normalize: 'english' }), '2/7');
    const evaluation = createTestEvaluation(PORTUGUESE, { normalize: 'english' });
    assert.match(getMessages(evaluation), /is Portuguese, so --normalize spoken/);
    assert.equal(getErrorFraction(PORTUGUESE, { normalize: 'english', language: 'en' }), '0/5');
  });

  it('leaves whisper unchanged for another language, with a warning', () => {
    const evaluation = createTestEvaluation(PORTUGUESE, { normalize: 'whisper' });
    assert.equal(evaluation.settings.normalize, 'whisper');
    assert.match(getMessages(evaluation), /applies English rules/);
  });

  it('takes short English text with rare words for English', () => {
    for (const text of ['metformin lisinopril daily', 'kubectl deploy nginx', 'uh-huh', '21']) {
      const evaluation = createTestEvaluation(createFiles(text), { normalize: 'english' });
      assert.equal(evaluation.settings.normalize, 'english', text);
    }
  });

  it("compares Buckwalter's letters as written, by default", () => {
    const files = createFiles('hA*A Hb wktAb ElY AlTAwlp', 'hAA hb wktAb ElY AlTAwlp');
    assert.equal(getErrorFraction(files), '2/5');
    assert.equal(
      getErrorFraction(createFiles('iPhone iPad YouTube', 'iphone ipad youtube')),
      '0/3',
    );
  });

  it('warns if it has no number names', () => {
    const evaluation = createTestEvaluation(PORTUGUESE, { normalize: 'spoken', language: 'eu' });
    assert.match(getMessages(evaluation), /no number names for Basque/);
  });
});
